"""What a field of `self` can hold, where only its class and the subclasses store it."""

import ast
from functools import partial

from assertlint.program.model.queries import query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.proof import elsewhere, knowledge, variables
from assertlint.program.proof.facts import Option
from assertlint.program.proof.frames import Frame
from assertlint.program.proof.mutations import mutations_of
from assertlint.program.proof.terms import Symbol, Term, bare, changed, unknown
from assertlint.program.proof.writes import Spot
from assertlint.program.resolve.classes import enclosing_class, lineage, related, subclasses
from assertlint.program.resolve.fields import Store, declaration, stores
from assertlint.summary.search import anywhere, maybe_member
from assertlint.summary.steps import END
from assertlint.summary.syntax import dotted

_MOST_STORES = 6
_MOST_MENTIONS = 200
_REFLECTION = ("setattr", "__setattr__", "__dict__", "vars")


def field(frame: Frame, cls: Scope, name: str, stamp: Term) -> Term:
    attempt = frame.attempt
    key = bare(elsewhere.parameter(frame, frame.scope.receiver or "")), name, stamp
    if key not in attempt.symbols:
        is_instance = "classmethod" not in frame.scope.decorators and frame.looks_far
        options = partial(_options, frame, cls, name) if is_instance else None
        attempt.symbols[key] = "symbol", Symbol(None, options, is_far=True)
    return attempt.symbols[key]


def is_settled(method: Scope, cls: Scope, name: str) -> bool:
    """Whether nothing stores the field any more by the time that a method runs."""
    own = [store for store in stores(cls, name) if variables.rebinds(store.binding)]
    if method.name in CONSTRUCTORS or not own or any(store.scope.name not in CONSTRUCTORS for store in own):
        return False
    return _stores_of_heirs(cls, name) == []


def _options(frame: Frame, cls: Scope, name: str) -> list[Option] | None:
    found = declaration(cls, name)
    if found and (found.is_field or getattr(found.node, "value", None)):
        return None  # users give it, or override it
    every = [store for store in stores(cls, name) if variables.rebinds(store.binding)]
    if not any(store.scope.name in CONSTRUCTORS for store in every) or len(every) > _MOST_STORES:
        return None
    if frame.attempt.is_strict:
        if (more := _stores_of_heirs(cls, name)) is None:
            return None
        every += more
    options = []
    counted = [store for store in every if variables.counts_up(store.binding)]
    for scope, spot in dict.fromkeys((each.scope, _first_seen(each)) for each in every if each not in counted):
        if not scope.owner:
            return None
        view = Frame.first(frame.attempt, scope, spot, (*frame.key, "stores", name, spot), frame.depth + 1)
        option = knowledge.option(view, partial(variables.read, view, spot, f"{scope.receiver}.{name}"))
        # Whatever it held then, anyone may have filled or emptied it since.
        options.append(option._replace(value=changed(option.value, unknown())))
    return variables.counted_up(options) if counted else options


def _first_seen(store: Store) -> Spot:
    """Where other code can first see what was stored. A constructor may go on to check or replace it before that."""
    scope, step = store.scope, store.binding.step
    if scope.name not in CONSTRUCTORS or not all(isinstance(block, ast.If) for block in step.blocks):
        return Spot.after(step)
    body, mutations = scope.body, mutations_of(scope)
    points = [each.point for every in mutations.to_attributes(scope.receiver or "") for each in every]
    points += [each.point for each in body.steps if isinstance(each.node, ast.Return)]
    escape = min((point for point in points if point > step.point), default=END)
    passed = [each for each in body.steps if not each.blocks and Spot.after(each).point < escape]
    return Spot.after(passed[-1] if passed and Spot.after(passed[-1]).point > step.point else step)


@query
def _stores_of_heirs(cls: Scope, name: str) -> list[Store] | None:
    """Those of subclasses and their mixins. None if any other code may store the field."""
    program, found = cls.program, []
    for ancestor in lineage(cls):
        if any(next(ancestor.module.mentions(word, anywhere, ancestor), None) for word in _REFLECTION):
            return None
    modules = map(program.module_at, program.modules_holding(name, cls.module))
    for number, mention in enumerate(each for module in modules for each in module.mentions(name, _maybe_set)):
        node, scope = mention.node, mention.scope
        if number > _MOST_MENTIONS or (
            isinstance(node, ast.Constant) and dotted(getattr(mention.parent, "func", None)) == "setattr"
        ):
            return None
        if not isinstance(node, ast.Attribute) or isinstance(node.ctx, ast.Load):
            continue
        other = enclosing_class(scope)
        if other is None or dotted(node.value) != "self":
            return None
        if other not in lineage(cls) and (related(other, cls) or any(related(each, cls) for each in subclasses(other))):
            bindings = scope.bindings(dotted(node))
            found += [Store(scope, each) for each in bindings if each.step is mention.step]
    return found


def _maybe_set(text: str, start: int, end: int) -> bool:
    line = text[text.rfind("\n", 0, start) : text.find("\n", end)]
    is_bound = text[end : end + 1] != "(" and "=" in text[end : text.find("\n", end)].replace("==", "")
    return maybe_member(text, start, end) and (is_bound or "setattr" in line or " as " in line or "for " in line)
