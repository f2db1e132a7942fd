"""The edits that add imports to a file."""

import ast
import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from assertlint.findings import Edit
from assertlint.fix.model import Import
from assertlint.fix.writer.head import Head, Key, as_spelled, key_of
from assertlint.fix.writer.spelling import spelling
from assertlint.fix.writer.style import Style
from assertlint.index.module import Module
from assertlint.sources.source import Source


def import_line(module: Module, needed: Import) -> str:
    """An import without a name is of the module itself."""
    alias = "" if needed.bound == (needed.name or needed.module.partition(".")[0]) else f" as {needed.bound}"
    if needed.name:
        return f"from {spelling(module, needed.module)} import {needed.name}{alias}"
    return f"import {needed.module}{'' if needed.bound == needed.module else alias}"


def import_edits(source: Source, module: Module, imports: Iterable[Import], first_use: int, style: Style) -> list[Edit]:
    """`first_use` is the row of the first statement that needs one of them."""
    head = Head(module, first_use)
    # Sorters give an alias a statement of its own.
    plain = [line.node for line in head.imports if isinstance(line.node, ast.ImportFrom) and _is_plain(line.node)]
    repeats = any(as_spelled(one) == as_spelled(other) for one, other in pairwise(plain))
    has_one_name_a_line = repeats and all(len(node.names) == 1 for node in plain)
    short = module.package.without_namespace
    open_to_more = {
        short(module.absolute(node)): node
        for node in plain
        if node.lineno >= head.after_stars and "#" not in module.segment(node)
    }
    edits: list[Edit] = []
    new: list[tuple[Key, str]] = []
    for origin, group in groupby(sorted(imports), lambda needed: needed.module):
        key, names = key_of(module, spelling(module, origin), is_from=True), []
        for needed in group:
            if needed.name == needed.bound and not has_one_name_a_line:
                names.append(needed.name)
            else:
                new.append((key if needed.name else key_of(module, origin, is_from=False), import_line(module, needed)))
        if names and (existing := open_to_more.get(short(origin))):
            edits.append(_merged(module, existing, names, style))
        elif names:
            new.append((key, _statement(spelling(module, origin), sorted(names, key=_name_key), style)))
    by_row: dict[int, list[tuple[Key, str]]] = {}
    for key, text in sorted(new):
        by_row.setdefault(head.row_for(key), []).append((key, text))
    edits += [head.inserted(row, by_row[row]) for row in sorted(by_row)]
    return [with_line_ends(source, edit) for edit in edits]


def with_line_ends(source: Source, edit: Edit) -> Edit:
    """New lines end as the edited one does, or as the one before it where the file ends without."""
    nearby = source.lines[max(edit.start.row - 2, 0) : edit.start.row]
    ends = [line[len(line.rstrip("\r\n")) :] for line in reversed(nearby)]
    return edit._replace(content=edit.content.replace("\n", next(filter(None, ends), "\n")))


def _is_plain(statement: ast.ImportFrom) -> bool:
    return not any(alias.asname or alias.name == "*" for alias in statement.names)


def _name_key(name: str) -> tuple[int, str]:
    """Constants, then classes, then the rest."""
    return 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2, name.lower()


def _statement(spelled: str, names: list[str], style: Style, *, exploded: bool = False) -> str:
    line = f"from {spelled} import {', '.join(names)}"
    if len(line) <= style.width and not exploded:
        return line
    return f"from {spelled} import (\n" + "".join(f"{style.unit}{name},\n" for name in names) + ")"


def _merged(module: Module, existing: ast.ImportFrom, names: list[str], style: Style) -> Edit:
    merged = [alias.name for alias in existing.names]
    for name in names:
        later = [number for number, other in enumerate(merged) if _name_key(other) > _name_key(name)]
        merged.insert(min(later, default=len(merged)), name)
    exploded = bool(re.search(r",\s*\)$", module.segment(existing)))
    text = _statement(as_spelled(existing), merged, style, exploded=exploded)
    return Edit(module.place(existing).position, module.end(existing), text)
