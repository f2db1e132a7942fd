"""pyproject.toml and flags, as validated and frozen settings."""
