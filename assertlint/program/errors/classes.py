"""The classes of errors that an expression means. They are known by their last names."""

import ast
import builtins
import sys
from collections.abc import Iterable

from assertlint.program.errors.libraries import behaviour_of
from assertlint.program.model import Scope, query
from assertlint.program.resolve import Foreign, foreign_bases, lineage, lookup, meaning
from assertlint.summary.selectors import ITEM
from assertlint.summary.syntax import dotted, last_name, root_name

BLANKET = frozenset({"Exception", "BaseException"})
ASSERTION = BLANKET | {"AssertionError"}
ANY_CLASS = "?"  # stands for classes that could not be resolved
_BUILTIN_BASES = {
    name: tuple(base.__name__ for base in value.__mro__[:-1])
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}


def with_bases(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(_BUILTIN_BASES.get(name, [name]) for name in names))


def class_names(cls: Scope | Foreign) -> frozenset[str]:
    """A class and its ancestors."""
    if isinstance(cls, Foreign):
        return with_bases([cls.last_name])
    return with_bases([*(each.name for each in lineage(cls)), *(each.last_name for each in foreign_bases(cls))])


def is_exception(scope: Scope, named: ast.expr) -> bool:
    """Whether a dotted name means a class of errors. What a class of the project is called proves nothing."""
    bases = (
        class_names(each) - {each.name} if isinstance(each, Scope) else class_names(each)
        for each in lookup(scope, named)
        if isinstance(each, Foreign) or each.kind == "class"
    )
    return any(name.endswith(("Error", "Exception")) for names in bases for name in names)


@query
def named_classes(scope: Scope, first: ast.expr) -> frozenset[str]:
    """The classes that the expression of an `except` may mean, through tuples, variables and aliases."""
    names: set[str] = set()
    pending = [first]
    for node in pending:
        if isinstance(node, ast.Tuple | ast.BinOp | ast.Starred):
            pending += [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
            continue
        meant = meaning(scope, node, ())
        if any(each.name in ("tuple()", "list()") for each in meant.foreign):
            meant = meaning(scope, node, (ITEM,))
        names.update(each.name for each in meant.classes)
        names.update(_BUILTIN_BASES.get(each.last_name, [each.last_name])[0] for each in meant.foreign)
        is_variable = any(not _is_class_name(each.last_name) and not behaviour_of(each) for each in meant.foreign)
        is_a_librarys = any(
            each.library != "builtins" and each.library not in sys.stdlib_module_names for each in meant.foreign
        )
        if is_variable or not (meant.complete or is_a_librarys or _is_class_name(last_name(node))):
            names.add(ANY_CLASS)
    return frozenset(names)


def _is_class_name(name: str) -> bool:
    name = name.lstrip("_")
    return name[:1].isupper() and not name.isupper()


def tested_classes(scope: Scope, nodes: list[ast.AST], errors: set[str]) -> frozenset[str]:
    """Those that the variables named in `errors`, or their types, are tested for."""
    tested: list[ast.expr] = []
    for node in nodes:
        if isinstance(node, ast.Call) and dotted(node.func) in ("isinstance", "issubclass") and len(node.args) == 2:
            subject, classes = node.args
        elif isinstance(node, ast.Compare) and isinstance(
            node.ops[0], ast.Is | ast.IsNot | ast.Eq | ast.NotEq | ast.In
        ):
            subject, classes = node.left, node.comparators[0]
        else:
            continue
        subject = subject.args[0] if isinstance(subject, ast.Call) and dotted(subject.func) == "type" else subject
        is_error = isinstance(subject, ast.Subscript) and root_name(subject) in errors  # of `*details`
        tested += [classes] * (is_error or dotted(subject).removesuffix(".__class__") in errors)
    return frozenset().union(*(named_classes(scope, each) for each in tested))


def classes_among_arguments(scope: Scope, call: ast.Call) -> frozenset[str]:
    """The classes of errors that a call is given, as `suppress` and `retry` are."""
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    if Foreign("contextlib.suppress") in lookup(scope, call.func):
        return frozenset().union(*(named_classes(scope, each) for each in arguments))
    named = (
        name
        for each in arguments
        if not isinstance(each, ast.Constant | ast.Call)
        for name in named_classes(scope, each)
    )
    return frozenset(name for name in named if name in _BUILTIN_BASES or name.endswith(("Error", "Exception")))
