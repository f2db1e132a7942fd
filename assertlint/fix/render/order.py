"""The order that isort and ruff give to imports, and the blank lines that they put between them."""

import ast
import os
import re
import sys
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.paths.layout import project_folder
from assertlint.program.model import Module
from assertlint.settings.tools.sorters import FIRST_PARTY, RELATIVE, STANDARD, Sorting


class Entry(NamedTuple):
    """What decides the place of a statement."""

    module: str  # as it is spelled
    member: str = ""  # the first; none in a plain `import`


def entry_of(statement: ast.stmt) -> Entry:
    if isinstance(statement, ast.ImportFrom):
        return Entry("." * statement.level + (statement.module or ""), statement.names[0].name)
    return Entry(statement.names[0].name if isinstance(statement, ast.Import) else "")


class Order:
    def __init__(self, module: Module, sorting: Sorting) -> None:
        self._package, self._sorting = module.package, sorting
        project, beside = project_folder(module.path), os.path.dirname(module.package.root)
        self._own_folders = [project, os.path.join(project, "src")] if project else []
        self._own_folders += [beside] * (os.path.basename(beside) != "site-packages")

    def section(self, module: str) -> str:
        top = module.partition(".")[0]
        if self._sorting.no_sections:
            return FIRST_PARTY
        if not top:
            return RELATIVE
        for pattern, section in self._sorting.known:
            if fnmatchcase(module + ".", pattern + ".*"):
                return section
        if self._package.without_namespace(module).partition(".")[0] == self._package.name:
            return FIRST_PARTY
        if top in sys.stdlib_module_names:
            return STANDARD
        paths = (os.path.join(folder, top) for folder in self._own_folders)
        is_own = any(os.path.isdir(path) or os.path.isfile(path + ".py") for path in paths)
        return FIRST_PARTY if is_own else self._sorting.default_section

    def rank(self, section: str) -> int:
        return (*self._sorting.sections, section).index(section)

    def key(self, entry: Entry) -> tuple[object, ...]:
        """Within a section."""
        sorting, name, is_from = self._sorting, entry.module.lstrip("."), bool(entry.member)
        is_ordinary = entry.module not in sorting.force_to_top
        last = is_from, self.member_key(entry.member)
        if sorting.force_sort_within_sections and sorting.tool == "isort":  # which then compares whole lines
            joint = "." if sorting.lexicographical else " import "
            line = entry.module + (joint + entry.member) * (is_from and not sorting.group_by_package)
            return is_ordinary, _natural(line if sorting.order_by_type else line.lower()), last
        kind = not sorting.force_sort_within_sections and is_from != sorting.from_first
        dots = len(entry.module) - len(name)
        distance = dots if sorting.reverse_relative else -dots
        return kind, is_ordinary, len(entry.module) * sorting.length_sort, distance, self._folded(name), last

    def member_key(self, member: str) -> tuple[int, int, str]:
        name = member.partition(" ")[0]
        kind = 0 if name.isupper() and len(name) > 1 else 1 if name[:1].isupper() else 2
        return kind * self._sorting.order_by_type, len(name) * self._sorting.length_sort, self._folded(member)

    def _folded(self, name: str) -> str:
        return _natural(name if self._sorting.case_sensitive else name.lower())

    def lines_between_sections(self, one: str, other: str) -> int:
        passed = self._sorting.sections[self.rank(one) + 1 : self.rank(other)]
        return not {*passed, other}.issubset(self._sorting.no_lines_before)

    def lines_within_section(self, one: Entry, other: Entry) -> int:
        is_border = bool(one.member) != bool(other.member) and not self._sorting.force_sort_within_sections
        return self._sorting.lines_between_types * is_border


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), text)
