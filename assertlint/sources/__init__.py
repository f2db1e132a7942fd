"""Finding, reading, parsing and writing users' files."""
