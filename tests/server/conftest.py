"""An editor for the tests: pygls's client, talking to `assertlint server` over standard input and output."""

import asyncio
import os
import re
import sys
import textwrap
from pathlib import Path

import pytest
from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.lsp.client import LanguageClient

REPOSITORY = Path(__file__).parents[2]
PATIENCE = 60  # seconds, after which a test fails in place of hanging
CONVERTER = get_converter()
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
MODERN = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
    },
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"resolveSupport": {"properties": ["edit"]}},
    },
}


class Client(LanguageClient):
    def __init__(self):
        super().__init__("tests", "1")
        # lsprotocol takes any code action that has a command for a bare command.
        self.protocol._converter.register_structure_hook(
            types.Command | types.CodeAction, lambda fields, _: CONVERTER.structure(fields, types.CodeAction)
        )
        self.published, self.messages, self.registrations, self.faults = [], [], [], []
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.append(params))
        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params.message))
        self.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: self.registrations.extend(params.registrations))

    def report_server_error(self, error, source):
        self.faults.append(error)


class Editor:
    """Files go by their names in the working folder, or by a URI."""

    def __init__(self, flags, folders, capabilities, encoding, start_in):
        self.loop, self.client, self.encoding = asyncio.new_event_loop(), Client(), encoding or "utf-16"
        self.texts, self.versions, self.created = {}, {}, {}
        self.messages = self.client.messages
        command = sys.executable, "-m", "assertlint", "server", *flags
        self.wait(
            lambda: self.client.start_io(*command, env=os.environ | {"PYTHONPATH": str(REPOSITORY)}, cwd=start_in)
        )
        capabilities = capabilities | ({"general": {"positionEncodings": [encoding]}} if encoding else {})
        params = types.InitializeParams(
            CONVERTER.structure(capabilities, types.ClientCapabilities),
            workspace_folders=[types.WorkspaceFolder(self.uri(name), name) for name in folders],
        )
        self.capabilities = self.wait(lambda: self.client.initialize_async(params)).capabilities
        self.client.initialized(types.InitializedParams())

    def wait(self, start):
        async def run():
            return await asyncio.wait_for(start(), PATIENCE)

        return self.loop.run_until_complete(run())

    def until(self, condition):
        async def watch():
            while not (result := condition()):
                assert not self.client.stopped
                await asyncio.sleep(0.01)
            return result

        return self.wait(watch)

    def quit(self):
        self.wait(lambda: self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop)
        errors = self.wait(self.client._server.stderr.read).decode()
        self.loop.close()
        return self.client._server.returncode, errors

    def uri(self, name):
        return name if ":" in name else Path(name).absolute().as_uri()

    def _identifier(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text=None, language="python"):
        self.texts[name] = Path(name).read_bytes().decode() if text is None else textwrap.dedent(text)
        self.versions[name] = self.versions.get(name, 0) + 1
        item = types.TextDocumentItem(self.uri(name), language, self.versions[name], self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[name] = text
        self.versions[name] += 1
        identifier = types.VersionedTextDocumentIdentifier(version=self.versions[name], uri=self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))

    def replace(self, name, old, new):
        assert old in self.texts[name]
        self.type(name, self.texts[name].replace(old, new))

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._identifier(name)))

    def saw_change(self, name):
        event = types.FileEvent(self.uri(name), types.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    def latest(self, name):
        return next((each for each in reversed(self.client.published) if each.uri == self.uri(name)), None)

    def diagnostics(self, name):
        """Those for the text as it is now."""
        self.until(lambda: self.latest(name) and self.latest(name).version == self.versions[name])
        return list(self.latest(name).diagnostics)

    def rows(self, name):
        return [each.range.start.line + 1 for each in self.diagnostics(name)]

    def comes_to_show(self, name, rows):
        return self.until(
            lambda: (last := self.latest(name)) and [each.range.start.line + 1 for each in last.diagnostics] == rows
        )

    def position(self, name, word):
        """Of the first occurrence."""
        codec, unit = CODECS[self.encoding]
        lines = re.split("\r\n|\r|\n", self.texts[name][: self.texts[name].index(word)])
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)

    def _offset(self, text, position):
        codec, unit = CODECS[self.encoding]
        lines = re.findall("[^\r\n]*(?:\r\n|\r|\n|$)", text)
        before = lines[position.line].encode(codec)[: position.character * unit].decode(codec)
        return sum(map(len, lines[: position.line])) + len(before)

    def covered(self, text, where):
        return text[self._offset(text, where.start) : self._offset(text, where.end)]

    def hover(self, name, word):
        params = types.HoverParams(self._identifier(name), self.position(name, word))
        found = self.wait(lambda: self.client.text_document_hover_async(params))
        return found and found.contents.value

    def actions(self, name, word, only=None, to=None):
        where = types.Range(self.position(name, word), self.position(name, to or word))
        params = types.CodeActionParams(self._identifier(name), where, types.CodeActionContext([], only))
        found = self.wait(lambda: self.client.text_document_code_action_async(params))
        return {action.title.removeprefix("assertlint: "): action for action in found}

    def choose(self, name, action):
        if action.command:
            params = types.ExecuteCommandParams(action.command.command, action.command.arguments)
            return self.wait(lambda: self.client.workspace_execute_command_async(params))
        edit = action.edit or self.wait(lambda: self.client.code_action_resolve_async(action)).edit
        if edit.document_changes:
            *others, own = edit.document_changes
            assert own.text_document.version == self.versions[name]
            for creation, content in zip(others[::2], others[1::2], strict=True):
                assert creation.uri == content.text_document.uri
                self.created[creation.uri] = content.edits[0].new_text
        edits = edit.changes[self.uri(name)] if edit.changes else own.edits
        old, done, pieces = self.texts[name], 0, []
        for each in edits:
            assert done <= self._offset(old, each.range.start)
            pieces += old[done : self._offset(old, each.range.start)], each.new_text
            done = self._offset(old, each.range.end)
        self.type(name, "".join(pieces) + old[done:])
        return self.texts[name]


@pytest.fixture
def start(project):
    """`start(*flags)` gives an Editor. A `plain` one has no optional capability, so it cannot watch files."""
    started = []

    def run(*flags, folders=(".",), plain=False, encoding=None, start_in=None):
        started.append(Editor(flags, folders, {} if plain else MODERN, encoding, start_in))
        return started[-1]

    yield run
    for editor in started:
        assert editor.quit() == (0, "")
        assert editor.client.faults == []


@pytest.fixture
def shop(project):
    """A project with a package, in which shop/cart.py has an input check on row 2 and an invariant on row 4."""
    cart = """
        def add(count):
            assert count > 0, "count must be positive"
            total = 2 * 3
            assert total == 6  # assertlint: invariant
            return total * count
    """
    init = "from shop.cart import add\n"
    return project({"pyproject.toml": "[tool.assertlint]\n", "shop/__init__.py": init, "shop/cart.py": cart})
