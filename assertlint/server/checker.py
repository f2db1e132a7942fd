"""The workspace, kept in step with the editor. It knows nothing of the protocol, and only one thread may use it."""

import ast
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from assertlint.engine.job import Change, Detail, Fixes
from assertlint.engine.run import Options, Run
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding, Judgement, Position
from assertlint.fix.records import Choice
from assertlint.index.syntax import statements
from assertlint.paths.read import refuse_if_too_large
from assertlint.server.document import Document, Editor
from assertlint.server.garbage import collect_after_edit
from assertlint.settings.globs import is_within
from assertlint.settings.load import Resolver
from assertlint.settings.model import Settings
from assertlint.sources.discovery import Found, is_passed_over
from assertlint.sources.read import decode, encode
from assertlint.sources.syntax import parse
from assertlint.sources.testcode.contents import holds_tests


class _Buffer(NamedTuple):
    """The last text of a document that parsed. It stands in for those that do not, so that verdicts hold still."""

    text: str
    data: bytes
    assert_rows: list[range]


class Checker:
    """Its questions raise FileError for bad settings, and for a document that cannot be checked."""

    def __init__(self, new_resolver: Callable[[], Resolver]) -> None:
        self.editor = Editor(os.getcwd())
        self._new_resolver = new_resolver
        self._latest_resolver: Resolver | None = None
        self._workspace = Workspace()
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
            if self._buffers.pop(path, None):
                self._workspace.set_buffer(path, None)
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
        is_new = path not in self._buffers
        self._buffers[path] = _Buffer(text, data, rows)
        self._workspace.set_buffer(path, data)
        collect_after_edit()
        if is_new:
            self._relist_if_unsaved(path)

    def _relist_if_unsaved(self, path: str) -> None:
        """A module that is only in the editor comes and goes with its buffer."""
        if path.endswith(".py") and not os.path.exists(path):
            self.refresh()

    def _return_to_working_folder(self) -> None:
        """It may have been deleted, or made anew, and then `os.getcwd` fails."""
        os.chdir(_existing(self.editor.working_folder))

    def refresh(self) -> None:
        """Looks for changes on disk."""
        self._return_to_working_folder()
        with suppress(FileError):  # shown when a document is asked about
            self._workspace.resolver = self._new_resolver()
        self._workspace.refresh()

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
        buffer = self._buffers.get(document.path)
        if buffer and holds_tests(document.path, buffer.data, self.settings(document)):
            return True
        return is_passed_over(document.path, self._resolver, force_exclude=True, top=self.top_folder(document))

    def findings(self, document: Document) -> list[Finding]:
        """Those that `check` would report."""
        if self.is_left_out(document):
            return []
        self._take(document)
        return self._run(document, "fixes").findings if document.path in self._buffers else []

    def baselined(self, document: Document) -> set[Finding]:
        run = self._run(document, "fixes")
        return set(run.outcomes[document.path].findings) - set(run.findings)

    def judgements(self, document: Document, first_row: int, last_row: int) -> Sequence[Judgement]:
        """Of the asserts on these rows. Editors ask at every move of the cursor, and mostly there is none."""
        rows = self._buffers[document.path].assert_rows
        if not any(span.start <= last_row and first_row < span.stop for span in rows):
            return []
        judged = self._run(document, "reasons").outcomes[document.path].judgements
        return [verdict for verdict in judged if verdict.start.row <= last_row and first_row <= verdict.end.row]

    def change(self, document: Document, fixes: Fixes, only: Position | None = None) -> Change:
        """As `check --diff` would print it, or with `only` the fix that starts there."""
        run = self._run(document, "fixes", fixes, only)
        if not run.changes:
            reason = next(iter(run.outcomes[document.path].refused.values()), "`assertlint check --diff` says why")
            raise FileError(document.path, f"was not fixed: {reason}")
        return run.changes[0]

    def _run(self, document: Document, detail: Detail, fixes: Fixes = "none", only: Position | None = None) -> Run:
        path, top = document.path, self.top_folder(document)
        found = Found([path], [], [], frozenset([top if os.path.isdir(top) else path]))
        options = Options(fixes, detail=detail, workers=1)
        run = Run(found, self._resolver, options, self._buffers[path].data, self._workspace)
        job = run.jobs[path]
        settings = job.settings._replace(adds_files=self.editor.creates_files and document.is_file)
        choices = {only: Choice()} if only else None
        run.jobs[path] = job._replace(settings=settings, choices=choices, includes_tests=detail == "reasons")
        run.execute()
        if run.errors:
            raise run.errors[0]
        return run


def _existing(folder: str) -> str:
    """The folder, or else the nearest above it that there is."""
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder
