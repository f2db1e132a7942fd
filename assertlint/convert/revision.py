"""One round of fixes, together with the edits to the tests and docstrings that they outdate."""

import os
from collections import defaultdict
from collections.abc import Sequence

from assertlint.convert.docstrings import edits_of_docstrings
from assertlint.convert.doctests import edits_of_doctest
from assertlint.convert.outdated import ASSERTION, Update, updates
from assertlint.convert.tests import edits_of_tests
from assertlint.convert.verify import refuse_if_altered
from assertlint.engine.job import Change
from assertlint.engine.run import Run
from assertlint.findings import Edit
from assertlint.fix.render.page import page_of
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.program.model import Module
from assertlint.sources.foreign import foreign_files
from assertlint.sources.read import decode
from assertlint.sources.source import Source


class Revision:
    """Raises FileError if an edit cannot be made, or does not verify."""

    def __init__(self, run: Run, changes: Sequence[Change]) -> None:
        self._run = run
        self._changes = {change.path: change for change in changes}
        self._converted = {each.place: each for change in changes for each in change.conversions}
        self.updates = updates(self._converted.values())
        self.docstrings = 0  # entries of "Raises" sections
        by_path: defaultdict[str, list[Update]] = defaultdict(list)
        for update in self.updates:
            by_path[update.test.place.path] += [update] * (update.action != "leave")
        documented = self._documented()
        revised = (
            PlannedFile(path, *self._revised(path, by_path[path], is_documented=path in documented))
            for path in sorted({*self._changes, *documented, *(path for path in by_path if by_path[path])})
        )
        self.files = [planned for planned in revised if planned.changes]

    def _module(self, path: str) -> Module:
        return self._run.workspace.tracked(path).program.module_at(path)

    def _documented(self) -> set[str]:
        """The files of the run whose docstrings may name the class."""
        near = (self._module(path) for path in self._changes if path.endswith(".py"))
        paths = {path for module in near for path in module.program.modules_holding(ASSERTION, module)}
        jobs = self._run.jobs
        unnamed = {path: jobs[path].data for path in paths & jobs.keys() if path not in self._run.found.named}
        return (paths & jobs.keys()) - foreign_files(unnamed, self._run.found.named, self._run.resolver).keys()

    def _revised(self, path: str, updates: list[Update], *, is_documented: bool) -> tuple[bytes, bytes]:
        change: Change | None = self._changes.get(path)
        if change and not updates and not is_documented:
            return change.old, change.new
        old = change.old if change else self._run.workspace.tracked(path).program.contents.of(path)
        is_code = os.path.splitext(path)[1] == ".py"
        # Latin-1 keeps every byte of a text file, whatever its encoding.
        source = decode(path, old) if is_code else Source(path, old.decode("latin-1"), "latin-1")
        doctests = [update for update in updates if update.test.form == "doctest"]
        edits = [
            edit
            for each in doctests
            for edit in edits_of_doctest(source, each, self._module(each.conversions[0].place.path))
        ]
        classes = {ASSERTION}
        if is_code:
            module, settings = self._module(path), self._run.resolver.for_file(path)
            page = page_of(module, settings.line_length, settings.formatting)
            if tests := [update for update in updates if update.test.form != "doctest"]:
                reworded = edits_of_tests(source, module, tests, page)
                edits, classes = edits + reworded.edits, classes | reworded.classes
            if is_documented:
                found = list(edits_of_docstrings(source, module, self._converted, page.limit))
                edits, self.docstrings = edits + found, self.docstrings + len(found)
        fixed = change.new if change else old
        if not edits:
            return old, fixed
        new = source.edited_bytes([*(change.edits if change else ()), *_with_line_ends(source, edits)])
        if is_code:
            refuse_if_altered(path, fixed, new, classes)
        return old, new


def _with_line_ends(source: Source, edits: Sequence[Edit]) -> list[Edit]:
    first = source.lines[0]
    ending = first[len(first.rstrip("\r\n")) :] or "\n"
    return [edit._replace(content=edit.content.replace("\n", ending)) for edit in edits]
