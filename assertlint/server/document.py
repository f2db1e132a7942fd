"""What is open in the editor."""

import os
from collections.abc import Mapping
from typing import NamedTuple
from zlib import crc32

from pygls.uris import to_fs_path

from assertlint.settings.globs import is_within


class Document(NamedTuple):
    uri: str
    path: str  # made up, unless `is_file`
    is_file: bool
    version: int
    text: str


class Editor(NamedTuple):
    """At one moment. Nothing in it changes, so the analysis can read it while the user types on."""

    documents: Mapping[str, Document] = {}  # by URI
    folders: tuple[str, ...] = ()
    position_encoding: str = "utf-16"

    def having(self, document: Document) -> "Editor":
        return self._replace(documents={**self.documents, document.uri: document})

    def without(self, uri: str) -> "Editor":
        return self._replace(documents={key: each for key, each in self.documents.items() if key != uri})

    def folder_of(self, path: str) -> str | None:
        return max((folder for folder in self.folders if is_within(folder, path)), key=len, default=None)

    def new_document(self, uri: str, version: int, text: str) -> Document:
        """Text without a file of its own stands alone, with the settings of the first folder."""
        path = path_of(uri)
        # The text that an editor shows for a notebook is not what the file holds.
        if path and not (os.path.isdir(path) or path.endswith(".ipynb")):
            return Document(uri, path, True, version, text)
        folder = self.folders[0] if self.folders else os.getcwd()
        return Document(uri, os.path.join(folder, f"untitled-{crc32(ascii(uri).encode())}"), False, version, text)


def path_of(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.abspath(path) if path else None
