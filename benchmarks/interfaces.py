"""Times each way to use assertlint against ruff, on a small and a large package that nothing was tuned to.

usage: python benchmarks/interfaces.py [--repeats N]

Run it on a quiet Linux machine. Each run starts without a cache.
"""

import argparse
import asyncio
import compileall
import shutil
import tempfile
from pathlib import Path
from statistics import median

from corpus import packages
from server import Editor, edited
from speed import RUFF, files_with_asserts, in_turns

import assertlint

PACKAGES = ("websockets", "twisted")
EDITS = 20
COMMANDS = {
    "`check`": "assertlint check -n",
    "`convert --diff`": "assertlint convert -n --diff",
    "`review --list`": "assertlint review -n --list",
    "`explain`, every assert": "assertlint explain -n .",
    "`explain`, one file": "assertlint explain -n {file}",
    "`check_paths`": """python -c 'import assertlint.api as api; api.check_paths(".")'""",
    "The libcst command": "python -m libcst.tool codemod -x assertlint.codemod.ThrowUnlessCommand -u 3 --no-format .",
}


async def server_seconds(root, path):
    editor, text = Editor(), path.read_text(encoding="utf-8")
    await editor.start(root)
    opening = await editor.seconds_to_show(path, text, opening=True)
    edits = [await editor.seconds_to_show(path, edited(text, number)) for number in range(EDITS)]
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()
    return {"The server, opening a file": opening, "The server, an edit": median(edits)}


def measure(root, repeats):
    path = max(files_with_asserts(root), key=lambda path: path.read_bytes().count(b" assert "))
    commands = [RUFF, *(command.format(file=path) for command in COMMANDS.values())]
    costs = in_turns(repeats, *((command, root) for command in commands))
    seconds = dict(zip(["ruff", *COMMANDS], (cost.seconds for cost in costs), strict=True))
    return seconds | asyncio.run(server_seconds(root, path))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(assertlint.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        roots = [shutil.copytree(packages(name)[name], Path(scratch) / name) for name in PACKAGES]
        columns = [measure(root, arguments.repeats) for root in roots]
    print(f"| Run | {' | '.join(PACKAGES)} |\n|---|---|---|")
    for title in columns[0]:
        cells = (f"{column[title]:.2f} s, {column[title] / column['ruff']:.0f} times ruff" for column in columns)
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
