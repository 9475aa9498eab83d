"""Sign-in and API access."""
