"""A set of fixes, together with the edits to the tests and docstrings that they outdate."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from assertlint.convert.docstrings import edits_of_docstrings
from assertlint.convert.outdated import ASSERTION, Expected, Update, updates
from assertlint.convert.tests import edit_of_doctest, edits_of_tests
from assertlint.convert.verify import refuse_if_altered
from assertlint.engine.job import Change
from assertlint.engine.workspace import Workspace
from assertlint.findings import Place
from assertlint.fix.records import PlannedFile
from assertlint.fix.writer.style import style_of
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found
from assertlint.sources.foreign import foreign_files
from assertlint.sources.read import decode
from assertlint.sources.source import Source


class Revision:
    """Raises FileError if an edit cannot be made, or does not verify."""

    def __init__(
        self, workspace: Workspace, found: Found, resolver: Resolver, changes: Sequence[Change], expected: Expected
    ) -> None:
        self._workspace, self._resolver = workspace, resolver
        self._changes = {change.path: change for change in changes}
        self._converted = {conversion.place: conversion for change in changes for conversion in change.conversions}
        self.updates = [
            update if self._can_edit(update.test.place.path) else Update(update.test, update.conversions)
            for update in updates(self._converted, expected)
        ]
        self.docstrings = 0  # entries of "Raises" sections
        self._naming = self._files_naming_the_class()
        by_path: defaultdict[str, list[Update]] = defaultdict(list)
        for update in self.updates:
            if update.errors:
                by_path[update.test.place.path].append(update)
        documented = self._naming.intersection(found.files)
        documented -= foreign_files(dict.fromkeys(documented - set(found.named)), found.named, resolver).keys()
        revised = (
            self._revised(path, by_path[path], is_documented=path in documented)
            for path in sorted({*self._changes, *documented, *by_path})
        )
        self.files = [planned for planned in revised if planned.changes]
        self.handlers = self._handlers()

    def _can_edit(self, path: str) -> bool:
        """A test is found by parsing its own function, and the rest of its file may not parse."""
        return not path.endswith(".py") or bool(self._workspace.module(path).tree.body)

    def _files_naming_the_class(self) -> set[str]:
        """In the converted packages, and in the code that imports them."""
        one_of_each = {self._workspace.project(path).package_of(path).root: path for path in self._changes}
        modules = (self._workspace.module(path) for path in one_of_each.values() if path.endswith(".py"))
        return {path for module in modules for path in module.index.files_with(ASSERTION, module)}

    def _handlers(self) -> list[Place]:
        if all(conversion.is_assertion_error for conversion in self._converted.values()):
            return []
        mentions = (mention for path in self._naming for mention in self._workspace.module(path).mentions(ASSERTION))
        return sorted({mention.site.place for mention in mentions if isinstance(mention.site.node, ast.ExceptHandler)})

    def _revised(self, path: str, updates: list[Update], *, is_documented: bool) -> PlannedFile:
        self._workspace.make_room()
        change = self._changes.get(path)
        if change and not updates and not is_documented:
            return PlannedFile(path, change.old, change.new)
        # A document may lie in a folder without code, so it is read as the checked package sees it.
        near = updates[0].conversions[0].place.path if updates else path
        old = change.old if change else self._workspace.index(near).texts.of(path)
        fixed, is_code = change.new if change else old, path.endswith(".py")
        # Latin-1 keeps every byte of a text file, whatever its encoding.
        source = decode(path, old) if is_code else Source(path, old.decode("latin-1"), "latin-1")
        edits = [
            edit_of_doctest(update, self._workspace.module(near)) for update in updates if update.test.form == "doctest"
        ]
        classes = {ASSERTION}
        if tests := [update for update in updates if update.test.form != "doctest"]:
            module = self._workspace.module(path)
            more, written = edits_of_tests(source, module, tests, style_of(module, self._resolver.for_file(path)))
            edits, classes = edits + more, classes | written
        if is_documented:
            entries = list(edits_of_docstrings(self._workspace.module(path), self._converted))
            edits += entries
            self.docstrings += len(entries)
        if not edits:
            return PlannedFile(path, old, fixed)
        new = source.edited_bytes([*(change.edits if change else ()), *edits])
        if is_code:
            refuse_if_altered(path, fixed, new, classes)
        return PlannedFile(path, old, new)
