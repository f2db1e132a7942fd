"""The side effects of a condition that the rest of the program can see."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import Confidence, Evidence
from assertlint.index.names import home_of, method, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted, last_name, own_nodes, walk, words
from assertlint.rules.assertion import Assertion
from assertlint.rules.commands import target_of
from assertlint.rules.liveness import is_fresh, is_reset_next, later_read

_TAKING = words("pop popleft popitem get_nowait fetchone fetchmany fetchall __next__")
_READING = words("read read1 readline readlines readinto readexactly readuntil recv recv_into recvfrom")
_READING_A_FIELD = re.compile(r"(?:read|pull)_?(?:u?int|byte|word|short|long|float|double|char|bit|var|str)\w*", re.I)
_CHANGING = words("append appendleft extend insert remove discard setdefault seek put put_nowait")
_CHANGING_OR_COPYING = words("add update clear sort")
_ACTING = words("write writelines write_text write_bytes send sendall sendto acquire communicate commit unlink mkdir")
_ADVANCING_FUNCTIONS = words("next anext heapq.heappop heapq.heappushpop heapq.heapreplace os.read")
_ACTING_FUNCTIONS = words(
    "input os.system os.write os.remove os.unlink os.mkdir os.makedirs os.rmdir os.rename os.replace os.chdir "
    "os.waitpid shutil.copy shutil.copy2 shutil.copyfile shutil.copytree shutil.move shutil.rmtree subprocess.call "
    "subprocess.run subprocess.check_call cv2.imwrite requests.post requests.put requests.patch requests.delete"
)
_QUESTION = re.compile(r"_*(?:is|has|have|can|should|are|get|check|valid|verify|find|match|contains|to|as|num|all|any)")
_CHANGING_STATE = words("append add extend update clear remove pop popleft write send sendall")


class Effect(NamedTuple):
    node: ast.expr
    does: str  # as in "changes `stack`"
    confidence: Confidence
    evidence: tuple[Evidence, ...] = ()


def needed_effects(assertion: Assertion) -> Iterator[Effect]:
    unrun: set[ast.AST] = set()
    for node in assertion.parts:
        if node in unrun:
            continue
        if isinstance(node, ast.Lambda):
            unrun.update(walk(node))
        elif isinstance(node, ast.NamedExpr):
            if read := _read_later(assertion, node.target.id):
                yield Effect(node, f"binds `{node.target.id}`", "high", (read,))
        elif isinstance(node, ast.Yield | ast.YieldFrom):
            yield Effect(node, "hands control to the caller", "high")
        elif isinstance(node, ast.Call) and (effect := _of_call(assertion, node)):
            yield effect


def _of_call(assertion: Assertion, call: ast.Call) -> Effect | None:
    scope = assertion.site.scope
    name = qualified(scope, call.func)
    if name in _ACTING_FUNCTIONS:
        return Effect(call, "acts outside the program", "high")
    if name in _ADVANCING_FUNCTIONS and call.args:
        return None if _expects_nothing(assertion, call) else _change(assertion, call, call.args[0], "advances")
    callee = _callee(scope, call)
    if callee and callee.kind == "function":
        if effect := _of_function(call, callee):
            return effect
        if last_name(call.func) not in _READING | _TAKING | _ACTING:
            return None
    if not callee and (effect := _of_command(assertion, call)):
        return effect
    if not isinstance(call.func, ast.Attribute) or _is_module(assertion, call.func.value):
        return None
    name, receiver = call.func.attr, call.func.value
    if name in _ACTING:
        return Effect(call, f"acts on {assertion.quote(receiver)}", "high")
    if _is_read(name) or name in _TAKING:
        verb = "consumes from" if _is_read(name) else "takes from"
        return None if _expects_nothing(assertion, call) else _change(assertion, call, receiver, verb)
    return _change(assertion, call, receiver, "changes") if _works_in_place(assertion, call, name) else None


def _callee(scope: Scope, call: ast.Call) -> Scope | None:
    """It also knows the methods of a variable whose class the function spells out."""
    found = resolve(scope, call.func)
    if not found and isinstance(call.func, ast.Attribute):
        name = dotted(call.func.value)
        made = (binding.value.func for binding in scope.bindings.get(name, ()) if isinstance(binding.value, ast.Call))
        cls = resolve(scope, scope.signature[name].annotation if name in scope.signature else next(made, None))
        found = method(cls, call.func.attr) if isinstance(cls, Scope) and cls.kind == "class" else None
    return found if isinstance(found, Scope) else None


def _is_read(name: str) -> bool:
    return name in _READING or bool(_READING_A_FIELD.fullmatch(name))


def _of_command(assertion: Assertion, call: ast.Call) -> Effect | None:
    target = target_of(call, assertion.node.test)
    if target == "world" and (isinstance(call.func, ast.Attribute) or qualified(assertion.site.scope, call.func)):
        return Effect(call, "is called for its effect", "medium")
    # A module's `load` or `open` gives what it read, and changes nothing.
    if target and isinstance(call.func, ast.Attribute) and not qualified(assertion.site.scope, call.func.value):
        effect = _change(assertion, call, call.func.value, "changes")
        return effect and effect._replace(confidence="medium")
    return None


def _works_in_place(assertion: Assertion, call: ast.Call, name: str) -> bool:
    """Immutable types have methods of the same names, whose result is then compared with a value."""
    comparisons = [part for part in assertion.parts if isinstance(part, ast.Compare)]
    if any(part.left is call and getattr(part.comparators[0], "value", True) is None for part in comparisons):
        return name in _CHANGING or name in _CHANGING_OR_COPYING
    return name in ("setdefault", "seek") or (name in _CHANGING and not comparisons)


def _is_module(assertion: Assertion, receiver: ast.expr) -> bool:
    """As `np` is in `np.append(...)`."""
    scope, name = assertion.site.scope, dotted(receiver)
    home = home_of(scope, name)
    return home is not None and any(
        isinstance(binding.site.node, ast.Import) for binding in home.bindings.get(name, ())
    )


def _change(assertion: Assertion, call: ast.Call, target: ast.expr, verb: str) -> Effect | None:
    root = target
    while isinstance(root, ast.Attribute | ast.Subscript):
        if isinstance(root, ast.Subscript) and isinstance(root.slice, ast.Slice):
            return None
        root = root.value
    if not isinstance(root, ast.Name):
        return None  # a temporary, as in `next(iter(items))`
    if is_reset_next(assertion.site, dotted(target)):
        return None
    does = f"{verb} {assertion.quote(target)}"
    if read := _read_later(assertion, root.id):
        return Effect(call, does, "high", (read,) if root is target else ())
    return None if is_fresh(assertion.site.scope, root.id) else Effect(call, f"{does}, which lives on", "high")


def _read_later(assertion: Assertion, name: str) -> Evidence | None:
    place = later_read(assertion.site, name)
    return place and Evidence("read-later", f"`{name}` is used here.", place)


def _expects_nothing(assertion: Assertion, call: ast.Call) -> bool:
    """Whether the assert passes only if the call finds the source used up, and so changes nothing."""
    test = assertion.node.test
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return last_name(call.func) != "pop" and _awaited(test.operand) is call
    if not isinstance(test, ast.Compare) or not all(isinstance(op, ast.Is | ast.Eq) for op in test.ops):
        return False
    *operands, expected = map(_awaited, [test.left, *test.comparators])
    if isinstance(operands[0], ast.Call) and dotted(operands[0].func) == "len":
        operands = [*map(_awaited, operands[0].args)]
    if last_name(call.func) in _READING or last_name(call.func) == "fetchone":
        return call in operands and isinstance(expected, ast.Constant) and not expected.value
    segment = assertion.site.module.segment
    return call in operands and len(call.args) == 2 and segment(call.args[1]) == segment(expected)


def _awaited(node: ast.expr) -> ast.expr:
    return node.value if isinstance(node, ast.Await) else node


def _of_function(call: ast.Call, function: Scope) -> Effect | None:
    """The state that a function of the package changes, unless it is a cache of its answer."""
    nodes = walk(function.node)
    if _QUESTION.match(function.name) or any(
        word in last_name(node).lower() for node in nodes for word in ("cache", "memo")
    ):
        return None
    answers = {dotted(site.node.value) for site in function.sites if isinstance(site.node, ast.Return)}
    for site in function.sites:
        for name in _changed_by(function, site.node):
            if isinstance(site.node, ast.AugAssign) or name not in answers:
                sentence = f"`{function.name}()` changes `{name.rpartition('.')[2]}` here."
                return Effect(call, "changes state", "medium", (Evidence("changes-state", sentence, site.place),))
    return None


def _changed_by(function: Scope, statement: ast.AST) -> Iterator[str]:
    """The attributes of its instance, and the globals."""
    if isinstance(statement, ast.Global):
        yield from statement.names
    for node in own_nodes(statement):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGING_STATE:
            target = node.func.value
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            target = node.value if isinstance(node, ast.Subscript) else node
        else:
            continue
        if isinstance(target, ast.Attribute) and dotted(target.value) == function.receiver:
            yield dotted(target)
