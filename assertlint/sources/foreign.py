"""Code that is maintained elsewhere. A fix there would be lost with the next copy or the next run of its generator."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Set

from assertlint.paths.git import ask_git
from assertlint.paths.layout import upwards
from assertlint.paths.read import start_of
from assertlint.settings.globs import entries_below, is_within
from assertlint.settings.load import Resolver

VENDOR_FOLDER = re.compile(r"_*(?:vendor(?:ed)?|(?:third|3rd)[-_]?party|extern(?:als)?)", re.IGNORECASE)
_HEADER_SIZE = 4096  # bytes
_LARGEST_ATTRIBUTES = 10_000_000  # bytes
_COMMENTS_AND_DOCSTRING = re.compile(r"""(?:\s|#.*|[rRuU]?("{3}|'{3})(?s:.*?)(?:\1|\Z))*""")
_GENERATED = re.compile(
    r"(?<![\w`])@generated\b|DO NOT EDIT(?! (?:BELOW|ABOVE))"
    r"|^[\W_]*(?:Code generated|Generated) (?:by|from|with|using|automatically)\b"
    r"|(?i:\bdo not (?:edit|modify) (?:this file|(?:it )?(?:by hand|manually|directly))"
    r"|\bthis (?:file|code|module) (?:is|was|has been) (?:an? )?(?:auto\w*[- ]?|machine[- ])?generated"
    r"|^[\W_]*(?:(?:file|code) )?auto(?:matically)?[- ]?generated(?: (?:by|from|with|using|file|code)\b|[^\w\n]*$))",
    re.MULTILINE,
)
_ATTRIBUTES = ("linguist-generated", "linguist-vendored")


def foreign_files(files: Mapping[str, bytes | None], named: Set[str], resolver: Resolver) -> dict[str, str]:
    """Those of the files that are vendored or generated, each with the reason. Bytes stand in for a file on disk."""
    reasons = {}
    by_top = defaultdict(list)
    for path, data in files.items():
        top = _top(path, named, resolver)
        folders = map(os.path.basename, entries_below(top, path))
        if vendor := next(filter(VENDOR_FOLDER.fullmatch, folders), None):
            reasons[path] = f"the file is vendored, in `{vendor}`"
        elif says_generated(data or start_of(path, _HEADER_SIZE)):
            reasons[path] = "the file's header says that it is generated"
        else:
            by_top[top].append(path)
    for top, paths in by_top.items():
        reasons |= _marked_in_attributes(top, paths)
    return reasons


def _top(path: str, named: Set[str], resolver: Resolver) -> str:
    """The folder below which names count: a project may itself be checked out in some `third_party`."""
    if folders := [folder for folder in upwards(os.path.dirname(path)) if folder in named]:
        return folders[0]
    return os.getcwd() if is_within(os.getcwd(), path) else resolver.for_file(path).root


def says_generated(data: bytes) -> bool:
    text = "\n".join(data[:_HEADER_SIZE].decode("utf-8-sig", "replace").splitlines())
    header = _COMMENTS_AND_DOCSTRING.match(text)
    return bool(header and _GENERATED.search(header[0]))


def _marked_in_attributes(top: str, paths: list[str]) -> dict[str, str]:
    if not any(map(_has_linguist_attributes, {folder for path in paths for folder in upwards(os.path.dirname(path))})):
        return {}
    # A mark that any file in the top folder would get was either named, or is there to steer language statistics.
    any_file = {path: os.path.join(top, "-" + os.path.splitext(path)[1]) for path in paths}
    fields = ask_git(top, "check-attr", "--stdin", *_ATTRIBUTES, paths=[*paths, *set(any_file.values())])
    answers = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    marked = {(path, attribute) for path, attribute, value in answers if value in ("set", "true")}
    return {
        path: f".gitattributes marks the file as {attribute}"
        for path in paths
        for attribute in _ATTRIBUTES
        if (path, attribute) in marked and (any_file[path], attribute) not in marked
    }


def _has_linguist_attributes(folder: str) -> bool:
    return b"linguist-" in start_of(os.path.join(folder, ".gitattributes"), _LARGEST_ATTRIBUTES)
