"""When a call cannot stand in for an assert, so that `if ...: raise` must."""

import ast
import re
from collections.abc import Iterator

from assertlint.facts.scope import Scope, per_scope
from assertlint.facts.site import Site
from assertlint.facts.syntax import dotted, last_name, statements, walk
from assertlint.rewrite.guard import always_fails, is_literal
from assertlint.rewrite.names import bindings, bindings_in, nodes_of
from assertlint.rewrite.obstacles import compiler_of, may_be_scripted

_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_SUSPENDS = (ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)
_SEES_ITS_FRAME = frozenset({"super", "locals", "vars", "dir", "eval", "exec"})
_SEES_THE_STACK = frozenset(
    {"_getframe", "currentframe", "stack", "extract_stack", "format_stack", "print_stack", "walk_stack", "warn"}
)
_TYPE_TESTS = frozenset({"isinstance", "issubclass", "callable", "hasattr"})
_ALTERNATIVES = re.compile(r"\||\b(?:None|Optional|Union|Literal)\b")
_PLAIN_TYPE = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|int|float|bool|list|tuple|dict|set|sequence|mapping|iterable)\b")


def why_not_a_call(site: Site[ast.stmt], condition: ast.expr, message: ast.expr | None) -> str | None:
    """None if a call will do."""
    if always_fails(condition):
        return "it always fails"
    if compiler := compiler_of(site.scope):
        return f"{compiler} cannot compile the call"
    if may_be_scripted(site.scope):
        return "TorchScript, which may compile this function, cannot compile the call"
    if any(dotted(node) in ("sys.platform", "sys.version_info") for node in walk(condition)):
        return "type checkers read this test of the platform, and a call would hide it"
    if subject := _narrowing_relied_on(site, condition):
        return f"the code below relies on the narrowed type of `{subject}`, and a call narrows nothing"
    return why_not_a_lambda(site, message) if message and not is_literal(message) else None


def why_not_a_lambda(site: Site[ast.stmt], message: ast.expr) -> str | None:
    nodes = walk(message)
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - bindings(nodes).keys()
    if any(isinstance(node, _SUSPENDS) or getattr(node, "is_async", False) for node in nodes):
        return "a lambda cannot hold the message's `await`, `yield` or `:=`"
    if any(_sees_frames(node) for node in nodes):
        return "the message looks at its own frame, which a lambda would change"
    if site.scope.kind == "class" and names:
        return "a lambda cannot see the names of a class body"
    for block in site.blocks:
        if isinstance(block, _LOOPS) and (found := names & _assigned_in(site.scope, block)):
            return f"a lambda would capture the loop's variable `{min(found)}`"
    if found := names & _unbound_later(site.scope):
        return f"a lambda would capture `{min(found)}`, which is later unbound"
    if _is_annotated(site.scope) and (found := _relied_on(nodes) & _narrowed_for_lambdas(site)):
        return f"a lambda would lose the narrowed type of `{min(found)}`"
    return None


def _sees_frames(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = dotted(node.func)
    if name in _SEES_ITS_FRAME:
        return not node.args or name in ("eval", "exec")
    return last_name(node.func) in _SEES_THE_STACK


@per_scope
def _loop_names(scope: Scope) -> dict[ast.AST, set[str]]:
    return {}


def _assigned_in(scope: Scope, loop: ast.AST) -> set[str]:
    known = _loop_names(scope)
    if loop not in known:
        known[loop] = set(bindings(walk(loop)))
    return known[loop]


@per_scope
def _unbound_later(scope: Scope) -> set[str]:
    """Linters call these undefined inside a lambda."""
    names: set[str] = set()
    for node, _ in statements(scope.node, nested=False):
        if isinstance(node, ast.Delete):
            names.update(target.id for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names


@per_scope
def _annotations(scope: Scope) -> dict[str, str]:
    """The declared type of each parameter, with `None` added where that is its default."""
    function = scope.function
    if function is None:
        return {}
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    declared = {}
    for parameter, default in zip([*positional, *arguments.kwonlyargs], defaults, strict=True):
        if parameter.annotation:
            optional = isinstance(default, ast.Constant) and default.value is None
            declared[parameter.arg] = scope.module.segment(parameter.annotation).strip("\"'") + " | None" * optional
    return declared


def annotation_of(scope: Scope, name: str) -> str:
    return _annotations(scope).get(name, "")


@per_scope
def _is_annotated(scope: Scope) -> bool:
    """Whether a type checker looks into this scope."""
    if function := scope.function:
        starred = (function.args.vararg, function.args.kwarg)
        annotated = function.returns or _annotations(scope) or any(each and each.annotation for each in starred)
        return bool(annotated) or "# type: (" in scope.module.text[scope.start : scope.end]
    return "->" in scope.module.masked or "typing" in scope.module.masked


def _subject(node: ast.AST) -> str:
    """The text of an expression that type checkers can narrow: a name with attributes and constant indexes."""
    node = node.target if isinstance(node, ast.NamedExpr) else node
    suffix = ""
    while isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute):
            suffix = f".{node.attr}{suffix}"
        elif isinstance(node.slice, ast.Constant | ast.Name):
            suffix = f"[{getattr(node.slice, 'id', None) or getattr(node.slice, 'value', '')}]{suffix}"
        else:
            return ""
        node = node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def _narrowed(scope: Scope, condition: ast.expr) -> Iterator[str]:
    pending = [condition]
    for test in pending:
        if isinstance(test, ast.BoolOp):
            pending += test.values
        elif isinstance(test, ast.UnaryOp):
            pending.append(test.operand)
        elif isinstance(test, ast.Call):
            yield from _narrowed_by_call(scope, test)
        elif isinstance(test, ast.Compare):
            yield from _narrowed_by_comparison(scope, test)
        elif _may_be_none(scope, _subject(test)):
            yield _subject(test)


def _may_be_none(scope: Scope, subject: str) -> bool:
    declared = annotation_of(scope, subject)
    return bool(subject) and not (_PLAIN_TYPE.match(declared) and not _ALTERNATIVES.search(declared))


def _narrowed_by_call(scope: Scope, call: ast.Call) -> Iterator[str]:
    name = last_name(call.func)
    if not call.args or not (name in _TYPE_TESTS or (name.lstrip("_").startswith("is") and len(call.args) == 1)):
        return
    subject = _subject(call.args[0])
    declared = annotation_of(scope, subject)
    if name == "isinstance" and len(call.args) == 2:
        tested = call.args[1].elts if isinstance(call.args[1], ast.Tuple) else call.args[1:]
        alternatives = {part.strip() for part in re.sub(r"\[.*\]", "", declared).split("|")}
        if alternatives <= {dotted(each) for each in tested} and declared:
            return
    elif name not in _TYPE_TESTS and not _may_be_none(scope, subject):
        return
    yield subject


def _narrowed_by_comparison(scope: Scope, test: ast.Compare) -> Iterator[str]:
    left, operator = test.left, test.ops[0]
    if isinstance(left, ast.Call) and len(left.args) == 1:
        subject = _subject(left.args[0])
        if dotted(left.func) == "type" or (
            "tuple" in annotation_of(scope, subject).lower() and "|" in annotation_of(scope, subject)
        ):
            yield subject
    elif isinstance(operator, ast.Is | ast.IsNot):
        yield from filter(lambda subject: _may_be_none(scope, subject), [_subject(left)])
    elif isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
        # Comparing a tag narrows the union that holds it.
        subject = _subject(left)
        for each in {subject, re.split(r"[.\[]", subject)[0]}:
            if _ALTERNATIVES.search(annotation_of(scope, each)):
                yield each


@per_scope
def _last_reads(scope: Scope) -> dict[str, tuple[int, int]]:
    last: dict[str, tuple[int, int]] = {}
    for node in nodes_of(scope):
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load):
            subject = _subject(node)
            last[subject] = max(last.get(subject, (0, 0)), (node.lineno, node.col_offset))
    return last


def _narrowing_relied_on(site: Site[ast.stmt], condition: ast.expr) -> str | None:
    if not _is_annotated(site.scope):
        return None
    end = condition.end_lineno or 0, condition.end_col_offset or 0
    narrowed = filter(None, _narrowed(site.scope, condition))
    return next((subject for subject in narrowed if _last_reads(site.scope).get(subject, end) > end), None)


def _relied_on(nodes: list[ast.AST]) -> set[str]:
    """What a message uses in a way that depends on its type. Anything can be formatted."""
    formatted = {node.value for node in nodes if isinstance(node, ast.FormattedValue)}
    return {_subject(node) for node in nodes[1:] if node not in formatted} - {""}


@per_scope
def _narrowed_anywhere(scope: Scope) -> set[str]:
    """Attributes and items, and names that change, whose type some statement narrows."""
    subjects: set[str] = set()
    for node, _ in statements(scope.node, nested=False):
        if isinstance(node, ast.If | ast.While | ast.Assert):
            subjects.update(_narrowed(scope, node.test))
        elif isinstance(node, ast.Assign):
            subjects.update(_subject(target) for target in node.targets if not isinstance(target, ast.Name))
    return {subject for subject in subjects if not subject.isidentifier() or bindings_in(scope)[subject] != 1}


def _narrowed_for_lambdas(site: Site[ast.stmt]) -> set[str]:
    test = getattr(site.node, "test", None)
    return _narrowed_anywhere(site.scope) | set(_narrowed(site.scope, test) if test else ())
