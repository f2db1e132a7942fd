"""The habits that work at a check, best first."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from assertlint.fix.habits.endings import Callee
from assertlint.fix.habits.place import belongs
from assertlint.fix.habits.precedents import Precedent, precedents_near
from assertlint.fix.habits.statement import Check, like, plainly
from assertlint.fix.habits.status import status_fit
from assertlint.fix.habits.topic import Topic, topic_of
from assertlint.fix.habits.vote import tally, weights
from assertlint.fix.plan.model import Habit
from assertlint.program.model import Scope, query
from assertlint.program.resolve import Foreign
from assertlint.settings.model import Settings

_DECISIVE = 3  # how many times the votes of its neighbours' class another needs
_MOST_NEIGHBOURS = 20
_MOST_MODELS = 8  # of one class, whose statements are tried


def habits(check: Check, suited: str, settings: Settings, *, only_classes: bool) -> Iterator[Habit]:
    """`suited` is the built-in class that suits the check. It comes without a source if no check raises it."""
    scope = check.site.scope
    topic = topic_of(scope, check.condition, check.message)
    topic = topic._replace(kind="type") if suited == "TypeError" else topic
    precedents = [each for each in precedents_near(scope, settings) if belongs(each, scope)]
    if suited == "RuntimeError":  # calls in the wrong order are no fault of a value
        topic = topic._replace(kind="state")
        precedents = [each for each in precedents if each.topic.kind == "state"]
    if 2 * sum(bool(each.variable) for each in precedents) <= len(precedents):
        precedents = [each._replace(variable="") for each in precedents]  # a long message got one, and no more
    weighed = weights(scope, topic, precedents)
    own = tally(weighed, suited)
    # The asserts of one kind in a function vote together, so that they come out alike.
    alike = [each.words for each in _topics(scope) if each.kind == topic.kind]
    together = weights(scope, topic._replace(words=topic.words.union(*alike)), precedents) if alike[1:] else weighed
    shared = tally(together, suited)
    usual = max(shared, key=shared.__getitem__)
    ranked = sorted(own, key=lambda each: -own[each] * (_DECISIVE if each == usual else 1))
    # One function in another file that raises ValueError for types is no habit, however many checks it has.
    lax = {each.site.scope for each in weighed if weighed[each] and each.ending.error == Foreign("ValueError")}
    if suited == "TypeError" and len(lax) == 1 and lax.pop().module is not scope.module:
        ranked.insert(ranked.index(Foreign("ValueError")), Foreign(suited))
    if suited == "TypeError" and Foreign("Exception") in ranked:  # whatever catches that catches this too
        ranked.insert(ranked.index(Foreign("Exception")), Foreign(suited))
    for error in dict.fromkeys(ranked):
        found = statements_for(error, together, check._replace(words=topic.words))
        if only_classes:
            found = iter(sorted((each for each in found if each.is_a_class), key=lambda each: not each.plain_class))
        yield from found


def statements_for(error: Callee, weighed: dict[Precedent, float], check: Check) -> Iterator[Habit]:
    fit = {each: status_fit(each, check.words) for each in weighed if each.ending.error == error}
    models = sorted(fit, key=lambda each: (-fit[each], -weighed[each]))
    votes: dict[str, float] = defaultdict(float)
    written: dict[str, Habit] = {}
    for model in models[:_MOST_MODELS]:
        if habit := like(model, check):
            written.setdefault(habit.code, habit)
            votes[habit.code] += weighed[model] * (fit[model] == fit[models[0]])
    yield from sorted(written.values(), key=lambda habit: -votes[habit.code])
    if (habit := plainly(error, check, next(iter(models), None))) and habit.code not in written:
        yield habit


@query
def _topics(scope: Scope) -> list[Topic]:
    nodes = [step.node for step in scope.body.steps if isinstance(step.node, ast.Assert)]
    return [topic_of(scope, node.test, node.msg) for node in nodes[:_MOST_NEIGHBOURS]]
