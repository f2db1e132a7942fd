"""What is open in the editor."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

from pygls.uris import to_fs_path

from assertlint.settings.globs import is_within
from assertlint.sources.notebook_magics import as_python

_NOTEBOOK = re.compile(r"^[\w-]*notebook|\.ipynb\b")


class Document(NamedTuple):
    uri: str
    path: str  # made up, unless `is_file`
    is_file: bool
    version: int
    text: str

    @property
    def python(self) -> str:
        """Its text, with plain Python on the rows of a notebook's magics."""
        return as_python(self.text) if not self.is_file and _NOTEBOOK.search(self.uri) else self.text


class Editor(NamedTuple):
    """At one moment. Nothing in it changes, so the analysis can read it while the user types on."""

    working_folder: str
    documents: Mapping[str, Document] = {}  # by URI
    folders: tuple[str, ...] = ()
    position_encoding: str = "utf-16"
    creates_files: bool = False  # whether an edit may add one

    def having(self, document: Document) -> "Editor":
        return self._replace(documents={**self.documents, document.uri: document})

    def without(self, uri: str) -> "Editor":
        return self._replace(documents={key: document for key, document in self.documents.items() if key != uri})

    def folder_of(self, path: str) -> str | None:
        return max((folder for folder in self.folders if is_within(folder, path)), key=len, default=None)

    def new_document(self, uri: str, version: int, text: str) -> Document:
        """Text without a file of its own stands alone, with the settings of its notebook or of the first folder."""
        path = path_of(uri)
        # The text that an editor shows for a notebook is not what the file holds.
        if path and not (os.path.isdir(path) or path.endswith(".ipynb")):
            return Document(uri, path, True, version, text)
        notebook = path_of("file://" + urlsplit(uri).path) if _NOTEBOOK.search(uri) else None
        folder = (
            os.path.dirname(notebook)
            if notebook and os.path.isfile(notebook)
            else (*self.folders, self.working_folder)[0]
        )
        return Document(uri, os.path.join(folder, f"untitled-{crc32(ascii(uri).encode())}"), False, version, text)


def path_of(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.abspath(path) if path else None
