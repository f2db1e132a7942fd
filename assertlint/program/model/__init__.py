"""The files of a project, and their scopes and statements."""
