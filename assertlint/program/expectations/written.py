"""The places where test code names the class. What is not understood is taken to need that very class."""

import ast
import re
from collections.abc import Iterator

from assertlint.program.expectations.model import NAME, Expectation, Form, Trial
from assertlint.program.expectations.parameters import Given, runs_of
from assertlint.program.expectations.trials import (
    assigned_by,
    expected_by,
    needed_of,
    outermost_function,
    tests_near,
    trials_around,
    trials_of,
    uses_of,
)
from assertlint.program.model import Mention, Module, limits
from assertlint.summary.search import not_raised
from assertlint.summary.syntax import last_name

SYNONYM = "failureException"  # of unittest

_PLAIN_OPENINGS = ("aises(", "aises=", "Regex(", "Message(", "except ")
_CLOSER_LOOK = re.compile(r"""\^\$|(?:==|,) *(?:""|''|\(\))(?!["'])|typename|exconly|repr\(|\btype\(|__class__""")
_NEARBY = 400  # characters
_RAISING_KEYWORDS = ("side_effect", "exc", SYNONYM)
_STRICTEST_FIRST: tuple[Form, ...] = ("opaque", "exact", "fixed", "classes")


def _maybe_strict(text: str, start: int, end: int) -> bool:
    """Passes over the plainest forms, unless an empty message or the very class may be asked for soon after."""
    is_plain = text.endswith(_PLAIN_OPENINGS, 0, start)
    return not_raised(text, start, end) and (not is_plain or bool(_CLOSER_LOOK.search(text, end, end + _NEARBY)))


def written_in(module: Module, *, strict: bool) -> Iterator[Expectation]:
    for mention in (*module.mentions(NAME, _maybe_strict if strict else not_raised), *module.mentions(SYNONYM)):
        if isinstance(mention.node, ast.Constant | ast.keyword) or makes_an_error(mention) or _is_declared(mention):
            continue
        whole = mention.up() if isinstance(mention.parent, ast.Tuple) and not _is_row(mention) else mention
        form, trials = _read(whole, runs_of(mention.scope), limits.HOPS)
        if any(trial.needs == "class" for trial in trials):
            form = "exact"
        elif form == "classes":
            form = "fixed" if getattr(mention.node, "id", "") != NAME else "classes" if whole is mention else "member"
        yield expectation_at(mention, form, trials)


def expectation_at(mention: Mention, form: Form, trials: list[Trial]) -> Expectation:
    test = outermost_function(trials[0].scope if trials else mention.scope)
    return Expectation(mention.place, test.qualname.replace(".", "::"), form, tuple(trials))


def makes_an_error(mention: Mention) -> bool:
    """Whether it is raised, called, or given to a mock to raise."""
    holder = next(each for each in mention.chain[1:] if not isinstance(each, ast.List | ast.Tuple))
    keys = [getattr(holder, "arg", ""), *assigned_by(holder)]
    is_called = isinstance(holder, ast.Call) and holder.func is mention.node
    return is_called or isinstance(holder, ast.Raise) or any(key in _RAISING_KEYWORDS for key in keys)


def _is_declared(mention: Mention) -> bool:
    """Whether it is inherited from, named in an annotation, or imported under its own name."""
    if isinstance(mention.node, ast.alias):
        return mention.node.asname is None
    annotations = [getattr(each, field, None) for each in mention.chain for field in ("annotation", "returns")]
    return isinstance(mention.parent, ast.ClassDef) or any(each in annotations for each in mention.chain)


def _is_row(mention: Mention) -> bool:
    """Whether the tuple that it stands in holds other things than classes."""
    names = [last_name(each) for each in getattr(mention.parent, "elts", ())]
    return not all(name[:1].isupper() for name in names) or any(_as_parameter(mention))


def _read(mention: Mention, runs: list[Given], handovers: int) -> tuple[Form, list[Trial]]:
    scope, node, parent, statement = mention.scope, mention.node, mention.parent, mention.step.node
    call = mention.chain[2] if isinstance(parent, ast.keyword) else parent
    called = last_name(call.func) if isinstance(call, ast.Call) else ""
    if isinstance(parent, ast.ExceptHandler | ast.withitem) or called == "suppress":
        holder = mention.step.ancestors[-1] if isinstance(parent, ast.ExceptHandler) else statement
        need = needed_of(scope, getattr(parent, "name", None) or "", node)
        trials = [Trial(scope, tuple(getattr(holder, "body", ())), tuple(run.items()), needs=need) for run in runs]
        # Another handler may be meant for the new class.
        return "fixed" if len(getattr(holder, "handlers", ())) > 1 else "classes", trials
    if isinstance(parent, ast.Compare) or called in ("assertEqual", "assertIs", "assertIn"):
        return "exact", trials_around(mention)
    if isinstance(call, ast.Call) and expected_by(call) is node:
        trials = [trial for run in runs for trial in trials_of(scope, call, run)]
        if "group" in called.lower():
            return "fixed", trials or trials_around(mention)  # each class stands for one member, so no tuple will do
        if trials:
            # A helper of the project's own may do more with the class than catch it.
            return _handed_on(mention, handovers)[0] or "classes", trials
        form, trials = _handed_on(mention.up(mention.chain.index(call)), handovers)
        return ("classes", trials) if form and trials else ("fixed", trials_around(mention))
    form, trials = _handed_on(mention, handovers)
    if called in ("isinstance", "issubclass", "errisinstance"):
        # Anywhere but in a plain assert, an error of the new class may be meant to give False.
        form = "classes" if isinstance(statement, ast.Assert) and statement.test is call else "fixed"
    elif called == "assertIsInstance" or getattr(parent, "arg", "") == "raises":
        form = form or "classes"
    return form or "opaque", trials or trials_around(mention)


def _handed_on(mention: Mention, handovers: int) -> tuple[Form | None, list[Trial]]:
    """For a class, or a `raises(...)`, that gets to where it is used through a parameter or a variable."""
    uses = [*_as_parameter(mention), *_as_variable(mention)]
    if uses and not handovers:
        return "opaque", []
    forms: set[Form] = set()
    trials: list[Trial] = []
    for use, runs in uses:
        if makes_an_error(use):
            forms.add("fixed")
        elif not _asks_if_set(use):
            is_member = isinstance(use.parent, ast.Tuple)  # where no other tuple may stand
            form, found = _read(use.up(is_member), runs, handovers - 1)
            forms.update([form], ["fixed"] if is_member else [])
            trials += found
    return next((form for form in _STRICTEST_FIRST if form in forms), None), trials


def _as_parameter(mention: Mention) -> Iterator[tuple[Mention, list[Given]]]:
    for test in tests_near(mention):
        for run in runs_of(test):
            for name in (name for name, value in run.items() if value.node is mention.node):
                yield from ((use, [run]) for use in test.module.mentions(name, within=test) if _is_read(use, ast.Name))


def _as_variable(mention: Mention) -> Iterator[tuple[Mention, list[Given]]]:
    scope, statement = mention.scope, mention.step.node
    for name in assigned_by(statement) if getattr(statement, "value", None) is mention.node else ():
        is_local = scope.kind == "function" and bool(scope.bindings(name))
        for use in scope.module.mentions(name, within=scope) if is_local else uses_of(scope, name):
            if _is_read(use, ast.Attribute) or (_is_read(use, ast.Name) and name not in use.scope.parameters):
                yield use, runs_of(use.scope)


def _is_read(use: Mention, kind: type[ast.Name | ast.Attribute]) -> bool:
    return isinstance(use.node, kind) and isinstance(use.node.ctx, ast.Load)


def _asks_if_set(use: Mention) -> bool:
    is_constant = any(isinstance(each, ast.Constant) for each in getattr(use.parent, "comparators", ()))
    return is_constant or isinstance(use.parent, ast.UnaryOp) or getattr(use.parent, "test", None) is use.node
