"""Which Python files the user's command imported, as the bytecode that it leaves shows."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from assertlint.convert.journal import content_of
from assertlint.fix.records import PlannedFile


class Loaded(NamedTuple):
    fresh: list[str]  # the files that were imported, themselves or as up-to-date copies
    stale: dict[str, str]  # for a file that was not, the outdated copy that was imported in its place


def environment_for(bytecode_folder: str) -> dict[str, str]:
    """In it, Python mirrors the path of every module that it imports below that folder. No code of ours runs."""
    return {**os.environ, "PYTHONPYCACHEPREFIX": bytecode_folder, "PYTHONDONTWRITEBYTECODE": ""}


def loaded(bytecode_folder: str, files: Sequence[PlannedFile]) -> Loaded:
    """`files` must be on disk, as the command has just had them."""
    imported: defaultdict[str, set[Path]] = defaultdict(set)
    for compiled in Path(bytecode_folder).rglob("*.pyc"):
        name = compiled.name.partition(".")[0] + ".py"
        source = Path(os.sep, compiled.parent.relative_to(bytecode_folder), name)
        imported[name].add(source)
    fresh, stale = [], {}
    for file in files:
        path = Path(file.path)
        namesakes = {other: content_of(str(other)) for other in sorted(imported[path.name]) if os.path.isfile(other)}
        if content_of(file.path) in namesakes.values():
            fresh.append(file.path)
            continue
        parts = _dotted_name(file.path)
        for other, data in namesakes.items():
            # Outside a package a name says too little.
            if data == file.old or (len(parts) > 1 and _dotted_name(str(other)) == parts):
                stale[file.path] = str(other)
    # A tool in the command may depend on a released copy of the very package that the tests take from here.
    tested = {_dotted_name(path)[0] for path in fresh}
    return Loaded(fresh, {path: copy for path, copy in stale.items() if _dotted_name(path)[0] not in tested})


def _dotted_name(path: str) -> list[str]:
    parts = [Path(path).stem]
    for folder in Path(path).parents:
        if not os.path.exists(folder / "__init__.py"):
            break
        parts.insert(0, folder.name)
    return parts
