"""All SQL, one module a topic. Functions take a connection, so that callers decide what commits together."""
