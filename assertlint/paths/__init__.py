"""Files and folders: reading, writing, and where a file sits in its project."""
