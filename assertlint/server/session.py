"""One editor's messages. The event loop reads and writes them, and a single other thread does all the analysis."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from assertlint import __version__
from assertlint.findings import FileError
from assertlint.server import actions
from assertlint.server.agenda import Agenda
from assertlint.server.answers import ANSWER, Choice, record_choice
from assertlint.server.checker import Checker
from assertlint.server.complaints import NO_DOCUMENT, Complaints, described
from assertlint.server.diagnostics import diagnostics
from assertlint.server.document import Document, path_of
from assertlint.server.fixes import FIX_ALL, Offer, edit_for
from assertlint.server.hover import hover
from assertlint.server.lifecycle import StrictProtocol

_T = TypeVar("_T")
_WATCHED = ("**/*.py", "**/*.toml", "**/*.json", "**/setup.cfg", "**/.gitignore")


class _OutdatedError(Exception):
    """The document has changed, or been closed, since the question was asked."""


class Session:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._editor = checker.editor
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._agenda = Agenda(self._publish, self._look_at_disk)
        self._working: asyncio.Task[None] | None = None
        self._published: dict[str, tuple[int, list[types.Diagnostic]]] = {}  # by URI, with the version
        self._complaints = Complaints(self._show_error)
        self._was_shut_down = False
        self._server = LanguageServer(
            "assertlint", __version__, types.TextDocumentSyncKind.Full, protocol_cls=StrictProtocol
        )
        self._register()

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> int:
        """Returns the exit code that the protocol prescribes."""
        # pygls tells the editor of each error, and would also log a traceback for every request that we refuse.
        logging.getLogger("pygls").setLevel(logging.CRITICAL)
        self._server.start_io(reader, writer)
        self._thread.shutdown(cancel_futures=True)
        return 0 if self._was_shut_down else 1

    def _register(self) -> None:
        # These take the place of pygls's own handlers, which never free a record that they make of each message.
        replace = self._server.protocol.fm.add_builtin_feature
        replace(types.TEXT_DOCUMENT_DID_OPEN, self._did_open)
        replace(types.TEXT_DOCUMENT_DID_CHANGE, self._did_change)
        replace(types.TEXT_DOCUMENT_DID_CLOSE, self._did_close)
        kinds = types.CodeActionOptions(
            code_action_kinds=[types.CodeActionKind.QuickFix, FIX_ALL], resolve_provider=True
        )
        handlers: dict[str, Callable[..., Any]] = {
            types.INITIALIZED: self._initialized,
            types.SHUTDOWN: self._shut_down,
            types.TEXT_DOCUMENT_DID_SAVE: self._disk_changed,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._disk_changed,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._folders_changed,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_CODE_ACTION: self._code_actions,
            types.CODE_ACTION_RESOLVE: self._resolve,
        }
        for method, handler in handlers.items():
            # pygls sets attributes on a handler, which a bound method does not allow.
            self._server.feature(method, kinds if method == types.TEXT_DOCUMENT_CODE_ACTION else None)(partial(handler))

        @self._server.command(ANSWER)
        async def answer(ls: object, fields: dict[str, Any]) -> None:
            # Unless the first parameter is `ls`, pygls takes its annotation for a class.
            choice = Choice(**fields)
            await self._carry_out(choice.uri, choice.version, partial(record_choice, choice=choice))
            self._agenda.note(self._editor.documents, edited=choice.uri)

    def _client_has(self, capability: str) -> Any:
        found: Any = self._server.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def _initialized(self, _: object) -> None:
        encoding = types.PositionEncodingKind(self._server.server_capabilities.position_encoding)
        operations = self._client_has("workspace.workspace_edit.resource_operations") or ()
        creates_files = self._takes_versions and types.ResourceOperationKind.Create in operations
        self._editor = self._editor._replace(position_encoding=encoding.value, creates_files=creates_files)
        self._folders_changed(None)
        self._working = asyncio.create_task(self._agenda.work())
        if self._client_has("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions(
                [types.FileSystemWatcher(glob) for glob in _WATCHED]
            )
            watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            asked = self._server.client_register_capability(types.RegistrationParams([watch]))
            asked.add_done_callback(
                lambda done: setattr(self._agenda, "is_watched", not (done.cancelled() or done.exception()))
            )

    def _shut_down(self, _: object) -> None:
        self._was_shut_down = True
        if self._working:
            self._working.cancel()

    def _folders_changed(self, _: object) -> None:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        self._editor = self._editor._replace(folders=tuple(filter(None, map(path_of, uris))))
        self._disk_changed(None)

    def _disk_changed(self, _: object) -> None:
        self._agenda.note(self._editor.documents, disk=True)

    def _did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if item.language_id == "python" or item.uri.endswith((".py", ".pyw")):
            self._editor = self._editor.having(self._editor.new_document(item.uri, item.version, item.text))
            self._agenda.note(self._editor.documents, edited=item.uri, disk=True)

    def _did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if old := self._editor.documents.get(params.text_document.uri):
            text = params.content_changes[-1].text if params.content_changes else old.text
            self._editor = self._editor.having(old._replace(version=params.text_document.version, text=text))
            self._agenda.note(self._editor.documents, edited=old.uri)

    def _did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._editor = self._editor.without(uri)
        self._agenda.note(self._editor.documents)
        if self._published.pop(uri, None):
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _ask(self, uri: str, question: Callable[[Checker, Document], _T], version: int | None = None) -> _T:
        """Raises _OutdatedError in place of starting work, or returning a result, that an edit has overtaken."""
        document = self._editor.documents.get(uri)

        def answer() -> _T:
            editor = self._editor
            if not document or editor.documents.get(uri) is not document or version not in (None, document.version):
                raise _OutdatedError
            self._checker.follow(editor)
            return question(self._checker, document)

        result = await asyncio.wrap_future(self._thread.submit(answer))
        if self._editor.documents.get(uri) is not document:
            raise _OutdatedError
        return result

    async def _look_at_disk(self) -> None:
        try:
            await asyncio.wrap_future(self._thread.submit(self._checker.refresh))
        except Exception as error:
            self._complaints.make(NO_DOCUMENT, error)

    async def _publish(self, uri: str) -> bool:
        try:
            found = await self._ask(uri, diagnostics)
            self._complaints.withdraw(uri, self._editor.documents)
        except _OutdatedError:
            return False
        except Exception as error:
            self._complaints.make(uri, error)
            found = []
        document = self._editor.documents.get(uri)
        if document and self._published.get(uri) != (document.version, found):
            self._published[uri] = document.version, found
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, document.version))
        return True

    def _show_error(self, message: str) -> None:
        self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    async def _offer(self, uri: str, question: Callable[[Checker, Document], _T]) -> _T | None:
        """For what the editor asks unbidden. What stands in the way has been shown along with the diagnostics."""
        with suppress(_OutdatedError, FileError):
            return await self._ask(uri, question)
        return None

    async def _carry_out(self, uri: str, version: int, deed: Callable[[Checker, Document], _T]) -> _T:
        """For what the user chose, who must hear why it was not done."""
        try:
            return await self._ask(uri, deed, version)
        except _OutdatedError:
            message = "assertlint: the file has changed since this action was offered"
        except FileError as error:
            message = described(error)
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        markdown = types.MarkupKind.Markdown in (self._client_has("text_document.hover.content_format") or ())
        return await self._offer(params.text_document.uri, partial(hover, position=params.position, markdown=markdown))

    @property
    def _takes_versions(self) -> bool:
        return bool(self._client_has("workspace.workspace_edit.document_changes"))

    async def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        resolves = "edit" in (self._client_has("text_document.code_action.resolve_support.properties") or ())
        question = partial(actions.offered, params=params, with_edits=not resolves, versioned=self._takes_versions)
        return await self._offer(params.text_document.uri, question) or []

    async def _resolve(self, action: types.CodeAction) -> types.CodeAction:
        if action.data:
            offer = Offer(**action.data)
            deed = partial(edit_for, offer=offer, versioned=self._takes_versions)
            action.edit = await self._carry_out(offer.uri, offer.version, deed)
        return action
