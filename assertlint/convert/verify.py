"""Proves that updating tests and docstrings has changed nothing else."""

import ast
from collections.abc import Collection, Iterator

from assertlint.findings import FileError
from assertlint.index.syntax import dotted
from assertlint.sources.read import decode
from assertlint.sources.syntax import compile_error, parse


def refuse_if_altered(path: str, old: bytes, new: bytes, classes: Collection[str]) -> None:
    """Docstrings, the named classes and their imports may differ."""
    before, after = decode(path, old).code, decode(path, new).code
    fault = not compile_error(before) and compile_error(after)
    if fault or list(_outline(parse(before, path), classes)) != list(_outline(parse(after, path), classes)):
        raise FileError(path, f"updating its tests or docstrings would change other code ({fault or 'it differs'})")


def _outline(tree: ast.Module, classes: Collection[str]) -> Iterator[object]:
    def is_named(node: object) -> bool:
        return isinstance(node, ast.AST) and dotted(node) in classes

    def is_import(node: object) -> bool:
        if isinstance(node, ast.ImportFrom):
            return all(map(is_import, node.names))
        return isinstance(node, ast.alias) and (node.asname or node.name) in classes

    pending: list[object] = [tree]
    while pending:
        node = pending.pop()
        if any(map(is_named, members := _flattened(node))):
            yield "classes"
            pending += [member for member in members if not is_named(member)]
        elif isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            yield "docstring"
        elif isinstance(node, ast.AST):
            yield type(node)
            pending += [value for _, value in ast.iter_fields(node)]
        elif isinstance(node, list):
            kept = [item for item in node if not is_import(item)]
            yield len(kept)
            pending += kept
        else:
            yield repr(node)


def _flattened(node: object) -> list[object]:
    """What a tuple and the tuples in it hold, or else the node itself."""
    found = [node]
    for member in found:
        found += member.elts if isinstance(member, ast.Tuple) else ()
    return [member for member in found if not isinstance(member, ast.Tuple)]
