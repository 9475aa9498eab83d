"""The source types. A file's name is the `type` that vedette.toml gives."""
