"""A path as it is shown and stored."""

import os


def relative(path: str, folder: str = os.curdir) -> str:
    """From the folder, with forward slashes. It is absolute if it is on another Windows drive."""
    try:
        path = os.path.relpath(path, folder)
    except ValueError:
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")
