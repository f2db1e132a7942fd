"""The workspace, kept in step with the editor. It knows nothing of the protocol, and only one thread may use it."""

import ast
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from assertlint.engine.job import Detail, Fixes
from assertlint.engine.run import Options, Run
from assertlint.engine.tracked import Tracked
from assertlint.engine.workspace import Workspace
from assertlint.findings import Edit, FileError, Finding, Judgement
from assertlint.paths.read import refuse_if_too_large
from assertlint.server.document import Document, Editor
from assertlint.server.garbage import collect_after_edit
from assertlint.settings.globs import is_within
from assertlint.settings.load import Resolver
from assertlint.settings.model import Settings
from assertlint.sources.discovery import Found, is_passed_over
from assertlint.sources.read import decode, encode
from assertlint.sources.syntax import parse
from assertlint.index.syntax import statements


class _Buffer(NamedTuple):
    """The last text of a document that parsed. It stands in for those that do not, so that verdicts hold still."""

    text: str
    data: bytes
    assert_rows: list[range]
    tracked: Tracked


class _UnsavedWorkspace(Workspace):
    def save(self) -> None:
        """The cache is for files as they are on disk, so it is only read."""


class Checker:
    """Its questions raise FileError for bad settings, and for a document that cannot be checked."""

    def __init__(self, new_resolver: Callable[[], Resolver], cache_folder: str | None) -> None:
        self.editor = Editor(os.getcwd())
        self._new_resolver = new_resolver
        self._latest_resolver: Resolver | None = None
        self._workspace = _UnsavedWorkspace(cache_folder, remembers=True)
        self._buffers: dict[str, _Buffer] = {}  # by path
        self._tried: dict[str, str] = {}  # the text that was last given to the parser, by path

    @property
    def _resolver(self) -> Resolver:
        self._latest_resolver = self._latest_resolver or self._new_resolver()
        return self._latest_resolver

    def follow(self, editor: Editor) -> None:
        """Takes the buffers as they are now. Settings and answers are few, and are simply read again."""
        self.editor, self._latest_resolver = editor, None
        self._return_to_working_folder()
        for path in self._tried.keys() - {document.path for document in editor.documents.values()}:
            del self._tried[path]
            if buffer := self._buffers.pop(path, None):
                buffer.tracked.set_buffer(path, None)
                self._relist_if_unsaved(path)
        for document in editor.documents.values():
            with suppress(FileError):  # raised again when that document is asked about
                self._take(document)

    def _take(self, document: Document) -> None:
        path, text = document.path, document.text
        if self._tried.get(path) == text:
            return
        limit = self.settings(document).max_file_size
        refuse_if_too_large(path, len(text), limit)
        self._tried[path] = text
        try:
            data = encode(path, document.python)
            tree = parse(decode(path, data).code, path)
        except FileError:
            return  # usual in mid-edit, and other tools report it
        found = (node for node, _ in statements(tree, nested=True) if isinstance(node, ast.Assert))
        rows = [range(node.lineno, (node.end_lineno or 0) + 1) for node in found]
        if old := self._buffers.get(path):
            self._hold(path, _Buffer(text, data, rows, old.tracked))
        else:
            beside = os.path.join(_existing(os.path.dirname(path)), os.path.basename(path))
            self._hold(path, _Buffer(text, data, rows, self._workspace.tracked(beside)))
            self._relist_if_unsaved(path)

    def _relist_if_unsaved(self, path: str) -> None:
        """A module that is only in the editor comes and goes with its buffer."""
        if path.endswith(".py") and not os.path.exists(path):
            self.refresh()

    def _return_to_working_folder(self) -> None:
        """It may have been deleted, or made anew, and then `os.getcwd` fails."""
        os.chdir(_existing(self.editor.working_folder))

    def _hold(self, path: str, buffer: _Buffer) -> None:
        if (old := self._buffers.get(path)) and old.tracked is not buffer.tracked:
            old.tracked.set_buffer(path, None)
        self._buffers[path] = buffer
        buffer.tracked.set_buffer(path, buffer.data)
        collect_after_edit()

    def refresh(self) -> None:
        """Looks for changes on disk, which may also put a buffer in another project."""
        self._return_to_working_folder()
        self._workspace.refresh(self._buffers)
        for path, buffer in list(self._buffers.items()):
            if (tracked := self._workspace.tracked(path)) is not buffer.tracked:
                self._hold(path, buffer._replace(tracked=tracked))

    def settings(self, document: Document) -> Settings:
        return self._resolver.for_file(document.path)

    def analysed_text(self, document: Document) -> str | None:
        """The text that positions refer to. None means the file on disk."""
        buffer = self._buffers.get(document.path)
        return buffer.text if buffer else None

    def is_current(self, document: Document) -> bool:
        return self.analysed_text(document) == document.text

    def top_folder(self, document: Document) -> str:
        """Where a user would run `check`. The folder that the editor started the server in says nothing."""
        root, folder = self.settings(document).root, self.editor.folder_of(document.path)
        return folder if folder and not is_within(root, folder) else root

    def is_left_out(self, document: Document) -> bool:
        return is_passed_over(document.path, self._resolver, force_exclude=True, top=self.top_folder(document))

    def findings(self, document: Document, detail: Detail = "fixes") -> list[Finding]:
        """Those that `check` would report."""
        if self.is_left_out(document):
            return []
        self._take(document)
        return self._run(document, detail).findings if document.path in self._buffers else []

    def baselined(self, document: Document) -> set[Finding]:
        run = self._run(document, "fixes")
        return set(run.outcomes[document.path].findings) - set(run.findings)

    def judgements(self, document: Document, first_row: int, last_row: int) -> Sequence[Judgement]:
        """Of the asserts on these rows. Editors ask at every move of the cursor, and mostly there is none."""
        rows = self._buffers[document.path].assert_rows
        if not any(each.start <= last_row and first_row < each.stop for each in rows):
            return []
        judged = self._run(document, "reasons").outcomes[document.path].judgements
        return [each for each in judged if each.start.row <= last_row and first_row <= each.end.row]

    def edits(self, document: Document, fixes: Fixes) -> list[Edit]:
        """Of the fixes that `check --diff` would print."""
        return sorted(edit for change in self._run(document, "fixes", fixes).changes for edit in change.edits)

    def _run(self, document: Document, detail: Detail, fixes: Fixes = "none") -> Run:
        path, top = document.path, self.top_folder(document)
        found = Found([path], [], [], frozenset([top if os.path.isdir(top) else path]))
        options = Options(fixes, detail=detail, workers=1)
        run = Run(found, self._resolver, options, self._buffers[path].data, self._workspace)
        run.execute()
        if run.errors:
            raise run.errors[0]
        return run


def _existing(folder: str) -> str:
    """The folder, or else the nearest above it that there is."""
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder
