"""Shows that a file's edits compile, replace the planned statements, add the planned imports, and do nothing else."""

import ast
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from assertlint.findings import Edit, FileError
from assertlint.fix.model import Import, Plan
from assertlint.fix.verify.guards import is_made_by
from assertlint.fix.verify.trees import difference
from assertlint.index.module import Module
from assertlint.index.outline import skeleton_of
from assertlint.index.syntax import start_of
from assertlint.sources.newer_strings import strings_and_comments
from assertlint.sources.source import Source
from assertlint.sources.syntax import compile_error, parse

# What may go with an assert: directives, and the codes of a `noqa`.
_DIRECTIVE = re.compile(r"assertlint\s*:\s*(?:input|unsafe-fix)|(?i:noqa):[\s,]*(?:[A-Z]+\d+[\s,]*)+")


def fault(source: Source, module: Module, edits: Sequence[Edit], plans: Sequence[Plan]) -> str | None:
    """What is wrong with the edits, or None."""
    edits = sorted(edit._replace(content=re.sub("\r\n?", "\n", edit.content)) for edit in edits)
    if any(one.end > other.start for one, other in pairwise(edits)):
        return "two edits overlap"
    try:
        old, old_tree = _abridged(source, module, edits)
        text = old.edited_text(edits)
        new_tree = parse(text, source.path)
    except FileError as error:
        return f"the result would not parse ({error.cause})"
    if error_text := compile_error(text):
        return f"the result would not compile ({error_text})"
    suppressions = {plan.comment_edit.start for plan in plans if plan.comment_edit}
    for edit in edits:
        if edit.start not in suppressions and (lost := lost_comment(_replaced(old, edit), edit.content)):
            return f"the comment `{lost}` would be lost"
    imports = {needed for plan in plans for needed in plan.imports}
    _remove_imports(module, old_tree, imports)
    if missing := imports - _remove_imports(module, new_tree, imports):
        return f"`{min(missing).bound}` would not be imported"
    changed = {start_of(plan.site.node): partial(is_made_by, plan) for plan in plans if plan.site}
    return difference(old_tree, new_tree, changed)


def lost_comment(old: str, new: str) -> str | None:
    # Two comments may now share a line, so each is looked for inside the new ones.
    remarks, kept = _remarks(old), "\n".join(_remarks(new))
    return next((f"# {remark}" for remark in remarks if kept.count(remark) < remarks.count(remark)), None)


def _remarks(code: str) -> list[str]:
    comments = (code[start:end] for start, end in strings_and_comments(code) if code[start] == "#")
    parts = (part for comment in comments for part in _DIRECTIVE.sub("#", comment).split("#"))
    return [remark for part in parts if (remark := part.strip(" \t-:,;.\N{EM DASH}"))]


def _replaced(source: Source, edit: Edit) -> str:
    lines = source.lines[edit.start.row - 1 : edit.end.row] or [""]
    lines[-1] = lines[-1][: edit.end.column - 1]
    return "".join(lines)[edit.start.column - 1 :]


def _abridged(source: Source, module: Module, edits: Sequence[Edit]) -> tuple[Source, ast.Module]:
    """Parsing is the cost, so the functions that no edit touches are read as stubs, before and after."""
    ends = [edit.end.row for edit in edits]
    following = ((span, bisect_left(ends, span.row)) for span in module.spans)
    untouched = [
        span for span, next_edit in following if next_edit == len(edits) or edits[next_edit].start.row > span.last_row
    ]
    text = skeleton_of("\n" + source.code, untouched)
    try:
        return Source(source.path, text), parse(text, source.path)
    except FileError:  # the outline was wrong
        return Source(source.path, source.code), parse(source.code, source.path)


def _remove_imports(module: Module, tree: ast.Module, imports: set[Import]) -> set[Import]:
    """Takes them out of the top of a tree, and says which were there."""
    plain = module.package.without_namespace
    wanted = {(plain(needed.module), needed.name, needed.bound): needed for needed in imports}
    found = set()
    for node in tree.body:
        for alias in list(node.names) if isinstance(node, ast.Import | ast.ImportFrom) else ():
            origin, name = (module.absolute(node), alias.name) if isinstance(node, ast.ImportFrom) else (alias.name, "")
            if needed := wanted.get((plain(origin), name, alias.asname or alias.name.partition(".")[0])):
                found.add(needed)
                node.names.remove(alias)  # type: ignore[attr-defined]
    tree.body = [node for node in tree.body if getattr(node, "names", True)]
    return found
