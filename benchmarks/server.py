"""Times the language server from an edit to its diagnostics, on the tree of speed.py, and watches its memory.

usage: python benchmarks/server.py [--edits N]

Run it on a quiet Linux machine. Ruff checks the whole tree between the files, so that a slow spell hits both alike.
"""

import argparse
import ast
import asyncio
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from speed import EDITED_FILES, RUFF, make_tree, run

ROUNDS = 4  # over the same files, so that what the first has to read does not count as growth


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("benchmark", "1")
        self.version = 0
        self.published = asyncio.Queue()
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: sys.exit(params.message))

    async def start(self, tree):
        await self.start_io(sys.executable, "-m", "assertlint", "server", cwd=tree)
        await self.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=tree.as_uri()))
        self.initialized(types.InitializedParams())

    async def seconds_to_show(self, path, text, *, opening=False):
        self.version += 1
        start = time.perf_counter()
        if opening:
            item = types.TextDocumentItem(path.as_uri(), "python", self.version, text)
            self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            name = types.VersionedTextDocumentIdentifier(version=self.version, uri=path.as_uri())
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        while (await self.published.get()).version != self.version:
            pass
        return time.perf_counter() - start

    def close(self, path):
        self.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(path.as_uri())))

    def megabytes(self):
        status = Path(f"/proc/{self._server.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1e3


def sample(tree):
    paths = [path for path in sorted(tree.rglob("*.py")) if {"test", "tests"}.isdisjoint(path.relative_to(tree).parts)]
    return random.Random(0).sample([path for path in paths if b" assert " in path.read_bytes()], EDITED_FILES)


def edited(text, number):
    """With a new assert before an old one. It parses, and is like no earlier text."""
    lines = text.split("\n")
    rows = [node.lineno - 1 for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Assert)]
    rows = [row for row in rows if lines[row].lstrip().startswith("assert")]
    if not rows:
        return f"{text}\nassert EDITED > {number}\n"
    row = random.Random(number).choice(rows)
    lines.insert(row, f"{lines[row].partition('assert')[0]}assert EDITED > {number}")
    return "\n".join(lines)


async def measure(tree, edits):
    editor, paths = Editor(), sample(tree)
    await editor.start(tree)
    opened, typed, ruff, memory = [], [], [], []
    for _ in range(ROUNDS):
        memory.append([])
        for path in paths:
            text = path.read_text(encoding="utf-8")
            opened.append(await editor.seconds_to_show(path, text, opening=True))
            for _ in range(max(edits // ROUNDS // len(paths), 1)):
                typed.append(await editor.seconds_to_show(path, edited(text, len(typed))))
            memory[-1].append(editor.megabytes())
            editor.close(path)
            if path in paths[::5]:
                ruff.append(run(RUFF, tree).seconds)
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()
    print("| Run | Time | Ratio |\n|---|---|---|")
    print(f"| ruff | {median(ruff):.3f} s | |")
    for title, seconds in [
        (f"An edit, median of {len(typed):,}", median(typed)),
        ("An edit, 95th percentile", quantiles(typed, n=20)[-1]),
        (f"Opening a file for the first time, median of {len(paths)}", median(opened[: len(paths)])),
    ]:
        print(f"| {title} | {seconds:.3f} s | {seconds / median(ruff):.2f} times ruff |")
    peaks = ", ".join(f"{max(sizes):.0f}" for sizes in memory)
    print(f"\nMost memory in each round of {len(typed) // ROUNDS} edits, which must not grow: {peaks} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tree = make_tree(Path(scratch) / "tree")
        asyncio.run(measure(tree, arguments.edits))


if __name__ == "__main__":
    main()
