"""From the paths that a user names to the files to check."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.paths.gitignore import IgnoreRules, under_ignore_rules
from assertlint.paths.layout import TOOL_FOLDERS, is_regular
from assertlint.settings.globs import entries_below, is_within, matches_entry
from assertlint.settings.load import Resolver
from assertlint.settings.model import Settings
from assertlint.sources.testcode.places import is_test_entry
from assertlint.sources.walk import folders_under, installed_names, is_separate

_SUFFIXES = (".py", ".pyw", ".ipynb")
_EDITOR_LOCK = ".#"
_NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".assertlint_cache", ".ipynb_checkpoints", "__pycache__"})


class Found(NamedTuple):
    files: list[str]  # absolute and sorted
    folders: list[str]  # those that were named and walked
    errors: list[FileError]
    named: frozenset[str] = frozenset()  # the paths that a person chose; `force_exclude` says that a tool did


def discover(paths: Iterable[str], resolver: Resolver, *, force_exclude: bool) -> Found:
    absolute = dict.fromkeys(map(os.path.abspath, paths))
    found = Found([], [], [], frozenset(() if force_exclude else absolute))
    links: list[str] = []
    for path in absolute:
        is_folder = os.path.isdir(path)
        if os.path.exists(path) and is_passed_over(path, resolver, force_exclude=force_exclude):
            continue
        if is_folder:
            found.folders.append(path)
            _walk(path, resolver, found, links)
        else:
            (links if os.path.islink(path) else found.files).append(path)
    return found._replace(files=sorted(_without_duplicates(found.files, links)))


def stand_in(path: str, resolver: Resolver, *, force_exclude: bool) -> Found:
    """For text that stands for the file at an absolute path, which need not exist and is not read."""
    files = [] if is_passed_over(path, resolver, force_exclude=force_exclude, reads=False) else [path]
    return Found(files, [], [], frozenset(() if force_exclude else files))


def is_passed_over(
    path: str, resolver: Resolver, *, force_exclude: bool, top: str | None = None, reads: bool = True
) -> bool:
    """For a path that was named: test code always is, and what a walk would leave out only with `force_exclude`.

    That walk starts at `top`, or else in the working folder. `holds_tests` has the last word on a file's contents.
    """
    is_folder = os.path.isdir(path)
    root = resolver.for_folder(path if is_folder else os.path.dirname(path)).root
    top = top or os.getcwd()
    if force_exclude and is_within(top, root):
        root = top
    for entry in entries_below(root, path) if path != root else ():
        folder, name = os.path.split(entry)
        settings, entry_is_folder = resolver.for_folder(folder), is_folder or entry != path
        if is_test_entry(entry, entry_is_folder, settings, reads=reads):
            return True
        if force_exclude and (
            _is_excluded(entry, entry_is_folder, settings)
            or is_separate(entry, _names_in(entry))
            or name in installed_names(folder, _names_in(folder), is_top=folder == root)
        ):
            return True
    return False


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _is_excluded(path: str, is_folder: bool, settings: Settings) -> bool:
    name = path.rpartition(os.sep)[2]
    patterns = (settings.exclude or ()) + settings.extend_exclude
    if (is_folder and name in _NEVER_ENTERED) or matches_entry(patterns, path, settings.root):
        return True
    # A subpackage may well be called `build`.
    return is_folder and settings.exclude is None and name in TOOL_FOLDERS and not is_regular(path)


def _walk(top: str, resolver: Resolver, found: Found, links: list[str]) -> None:
    rules_in = {os.path.dirname(top): IgnoreRules(top) if under_ignore_rules(top) else None}
    for folder, entries, boundary in folders_under(top, found.errors):
        settings, rules = resolver.for_folder(boundary), rules_in[os.path.dirname(folder)]
        if (rules is None and ".gitignore" in entries) or (".git" in entries and folder != top):
            rules = IgnoreRules(folder)
        rules_in[folder] = rules
        for name, entry in list(entries.items()):
            is_folder, path = entry.is_dir(follow_symlinks=False), entry.path
            if not (is_folder or name.endswith(_SUFFIXES)) or name.startswith(_EDITOR_LOCK):
                continue
            is_ignored = rules and rules.ignore(path)
            if is_ignored or _is_excluded(path, is_folder, settings) or is_test_entry(path, is_folder, settings):
                del entries[name]
            elif not (is_folder or (entry.is_symlink() and os.path.isdir(path))):
                (links if entry.is_symlink() else found.files).append(path)


def _without_duplicates(files: list[str], links: list[str]) -> set[str]:
    """Leaves out the links to a file that is checked anyway."""
    chosen = set(files)
    if links:
        real_folders = {folder: os.path.realpath(folder) for folder in map(os.path.dirname, files)}
        seen = {os.path.join(real_folders[folder], name) for folder, name in map(os.path.split, files)}
        for link in sorted(links):
            if (target := os.path.realpath(link)) not in seen:
                seen.add(target)
                chosen.add(link)
    return chosen
