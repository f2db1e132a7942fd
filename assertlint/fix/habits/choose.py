"""The ways to fail that work at a check, best first."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from assertlint.fix.habits.callees import Callee, Way
from assertlint.fix.habits.clients import is_plain_refusal, is_sent_on, tells_too_much, tests_the_request
from assertlint.fix.habits.copying import copied
from assertlint.fix.habits.precedents import Precedent, kin_of
from assertlint.fix.habits.statement import failure_of
from assertlint.fix.habits.topic import topic_of
from assertlint.fix.habits.vote import weights
from assertlint.fix.model import Failure, UnfixableError
from assertlint.fix.names import Names
from assertlint.index.site import Site
from assertlint.settings.template import MESSAGE

_SUITED = 0.2  # the vote for the built-in class that suits the condition
_MOST_MODELS = 4  # of one class, whose statements are tried


def ways_to_fail(site: Site[ast.Assert], condition: ast.expr, builtin: str) -> Iterator[Failure]:
    """`builtin` is the class that suits the check. It is always among them, without a source if no check raises it."""
    topic = topic_of(site.scope, condition, site.node.msg)
    if builtin != "ValueError":
        topic = topic._replace(kind="type" if builtin == "TypeError" else "state")
    elif topic.kind == "state":
        topic = topic._replace(kind="value")
    voters = weights(site.scope, topic)
    votes: dict[Callee, float] = defaultdict(float, {builtin: _SUITED})
    for voter, weight in voters.items():
        votes[voter.way.error] += weight
    for error in _ranked(votes, voters, builtin, site):
        models = sorted((voter for voter in voters if voter.way.error == error), key=lambda voter: -voters[voter])
        found = {failure.code: failure for failure in reversed(list(_statements_like(site, condition, models)))}
        yield from reversed(found.values())
        if error == builtin and not any(failure.plain_class for failure in found.values()):
            names = Names(site)
            yield failure_of(f"raise {names.builtin(builtin)}({MESSAGE})", names, Way(builtin, builtin))


def _ranked(
    votes: dict[Callee, float], voters: dict[Precedent, float], builtin: str, site: Site[ast.Assert]
) -> list[Callee]:
    ranked = sorted(votes, key=lambda error: -votes[error])
    if builtin == "TypeError":
        # One function in another file that raises ValueError for types is no habit, however many checks it has.
        lax = {voter.site.scope for voter in voters if voter.way.error == "ValueError"}
        if len(lax) == 1 and lax.pop().module is not site.module:
            ranked.insert(ranked.index("ValueError"), builtin)
        if "Exception" in ranked:  # whatever catches that catches this too
            ranked.insert(ranked.index("Exception"), builtin)
    return list(dict.fromkeys(ranked))


def _statements_like(site: Site[ast.Assert], condition: ast.expr, models: list[Precedent]) -> Iterator[Failure]:
    for model in [model for model in models if model.role != "request" or is_plain_refusal(model)][:_MOST_MODELS]:
        if _may_leak(site, condition, model):
            continue
        with suppress(UnfixableError):
            yield copied(site, condition, model, kin_of(site.module, model.way))


def _may_leak(site: Site[ast.Assert], condition: ast.expr, model: Precedent) -> bool:
    if model.role == "request" and not tests_the_request(site, condition):
        return True
    return is_sent_on(site.scope, model) and tells_too_much(site, condition, site.node.msg)
