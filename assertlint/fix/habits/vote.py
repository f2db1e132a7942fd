"""The project's checks vote on how a new one fails: the nearest count most, and those about the same thing."""

import ast
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from assertlint.classify.exception import suited_exception
from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.precedents import Precedent, precedents_in, precedents_near
from assertlint.fix.habits.statement import copied, failure_of, is_no_refusal
from assertlint.fix.habits.ways import Callee, Way, foreign_bases, is_builtin, name_of
from assertlint.fix.habits.web import holds_what_was_sent, is_in_view, read_in, status_passed, tells_too_much
from assertlint.fix.messages.secrets import names_a_secret
from assertlint.fix.model import Failure, UnfixableError
from assertlint.fix.names import Names
from assertlint.index.index import cached
from assertlint.index.names import lineage
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import last_name, walk, words
from assertlint.settings.template import MESSAGE

_NEARNESS = (16.0, 4.0, 2.0, 1.0, 0.5)  # of the same function, class, file and folder, and of all the rest
_CROWDING = 0.4  # n checks at one distance weigh as n to this power
_SUITED = 0.2  # the vote for the built-in class that suits the condition
_OTHER_KIND = 0.2  # one tests a type, and the other a value
_LIKENESS = 50.0  # what the same words add
_ALIKE = 0.2  # the likeness at which a check lends any class
_USUAL = 0.17  # the share of the votes that a class needs without a like check
_USUAL_IF_NARROW = 0.5  # the same for a name such as `CircularDependency`
_MOST_OF_A_FILE = 80
_MOST_MODELS = 4  # of one class, whose statements are tried

_FILLER = words("self cls the for and with this that but got not must error exception isinstance")
_GENERAL = words("invalid bad illegal valu input validation argument parameter usag user fatal http request general")
_SITUATION = re.compile(
    r"(?<!Malform)(?<!Fail)(?<!Unexpect)ed(?![a-z])|(?:No|Not|Too|OutOf)[A-Z]"
    r"|Conflict|Timeout|Already|Missing|Exists|Unknown|Duplicate"
)
_OF_A_COMMAND = re.compile(r"SystemExit|CommandError|^(?:click|typer|argparse)\.")
# These call for another status than 400.
_NO_BAD_REQUEST = re.compile(r"(?i)log(?:ged|_?in)|auth|allowed|permi|forbid|denied|admin|owner|role|code|found|exist")


class _Topic(NamedTuple):
    builtin: str  # the class that suits the condition
    words: frozenset[str]


def ways_to_fail(site: Site[ast.Assert], condition: ast.expr, builtin: str) -> Iterator[Failure]:
    """Those that work there, best first. `builtin`, the class that suits the check, is always among them."""
    weights = _weights(site.scope, _Topic(builtin, _words_in(condition, site.node.msg)))
    votes: dict[Callee, float] = defaultdict(float, {builtin: _SUITED})
    for voter, weight in weights.items():
        votes[voter.way.error] += weight
    for error in sorted(votes, key=lambda error: -votes[error]):
        models = sorted((voter for voter in weights if voter.way.error == error), key=lambda voter: -weights[voter])
        for model in models[:_MOST_MODELS]:
            with suppress(UnfixableError):
                if not _may_leak(site, condition, model):
                    yield copied(site, condition, model, models)
        if error == builtin:
            names = Names(site)
            yield failure_of(f"raise {names.builtin(builtin)}({MESSAGE})", names, Way(builtin, builtin))


def _weights(scope: Scope, topic: _Topic) -> dict[Precedent, float]:
    """The checks that would lend their statement, each with its vote."""
    found = {}
    for voter, weight in _voters(scope).items():
        theirs, error = _topic_of(voter.site.scope, voter), voter.way.error
        is_apart = (theirs.builtin == "TypeError") != (topic.builtin == "TypeError")
        # That a project raises ValueError for values says nothing against TypeError for types.
        if (is_apart and is_builtin(error)) or (topic.builtin == "RuntimeError" != theirs.builtin):
            continue
        likeness = len(theirs.words & topic.words) ** 2 / (len(theirs.words) * len(topic.words) or 1)
        if _suits(voter, scope, topic, likeness >= _ALIKE):
            found[voter] = weight * (_OTHER_KIND if is_apart else 1) * (1 + _LIKENESS * likeness)
    return found


def _suits(voter: Precedent, scope: Scope, topic: _Topic, is_alike: bool) -> bool:
    """`BadSql` is no habit for checks that are not about SQL, and `LicenceExpired` is not for a short licence."""
    error = voter.way.error
    if error == "Exception" and topic.builtin == "TypeError":  # whatever catches that catches this too
        return False
    if is_builtin(error):
        is_general = error in (topic.builtin, "ValueError", "Exception", "SystemExit") or voter.way.callee != error
        return is_alike or is_general or (error == "RuntimeError" and _share(scope, error) >= _USUAL_IF_NARROW)
    about = {word for word in _words_of(name_of(error)) - _GENERAL if word not in scope.module.package.name.lower()}
    if _SITUATION.search(name_of(error)):
        return about <= topic.words or (is_alike and bool(about & topic.words))
    is_spoken_of = not about or bool(about & (topic.words | _words_of(f"{scope.module.stem} {scope.qualname}")))
    return is_alike or is_spoken_of or _share(scope, error) > (_USUAL_IF_NARROW if len(about) > 1 else _USUAL)


@cached
def _share(scope: Scope, error: Callee) -> float:
    """Of the votes, before words count. It is halved for what only one function raises."""
    raising = {voter: weight for voter, weight in _voters(scope).items() if voter.way.error == error}
    share = sum(raising.values()) / sum(_voters(scope).values())
    return share if len({voter.site.scope for voter in raising}) > 1 else share / 2


@cached
def _voters(scope: Scope) -> dict[Precedent, float]:
    """With what each weighs by its place."""
    own = precedents_in(scope.module)
    first = max(bisect_left(own, scope.row, key=lambda voter: voter.site.scope.row) - _MOST_OF_A_FILE // 2, 0)
    near = own[first : first + _MOST_OF_A_FILE] + precedents_near(scope.module)[len(own) :]
    distances = {voter: _distance(scope, voter.site.scope) for voter in near if voter.test and _belongs(voter, scope)}
    crowds = Counter(distances.values())
    return {voter: _NEARNESS[distance] * crowds[distance] ** (_CROWDING - 1) for voter, distance in distances.items()}


def _distance(scope: Scope, other: Scope) -> int:
    if scope.name == other.name:  # such as another override
        return 0 if scope is other else 1
    if scope.module is not other.module:
        return 3 if scope.module.anchor == other.module.anchor else 4
    return 1 if scope.owner is other.owner else 2


def _belongs(voter: Precedent, scope: Scope) -> bool:
    """An exit is for commands, and for a file whose other functions exit already."""
    theirs, error = voter.site.scope, voter.way.error
    names = lineage(error)
    if is_no_refusal(names, scope) or names & {"AssertionError", "ImportError"} or voter.status not in (None, 400, 422):
        return False
    if theirs is scope or not any(map(_OF_A_COMMAND.search, [*names, *foreign_bases(error)])):
        return True
    is_beside = theirs.module is scope.module and not _is_command(theirs)
    return "ArgumentTypeError" not in names and (is_beside or _is_command(scope))


def _is_command(scope: Scope) -> bool:
    return scope.name.strip("_") == "main" or any(name.endswith(("command", "group")) for name in scope.decorators)


@cached
def _topic_of(scope: Scope, voter: Precedent) -> _Topic:
    assert voter.test
    is_of_state = {node.id for node in walk(voter.test) if isinstance(node, ast.Name)} == {scope.receiver}
    return _Topic("RuntimeError" if is_of_state else suited_exception([voter.test]), _words_in(voter.test, voter.text))


def _words_in(test: ast.expr, message: ast.expr | None) -> frozenset[str]:
    nodes = walk(test) + walk(message) if message else walk(test)
    return _words_of(" ".join(str(node.value) if isinstance(node, ast.Constant) else last_name(node) for node in nodes))


def _words_of(text: str) -> frozenset[str]:
    """Without their endings, so that `supports` and `supported` agree."""
    found = set(map(str.lower, re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])", text))) - _FILLER
    return frozenset(re.sub(r"(?<=...)(?:ing|ed|es|e|s)$", "", word) for word in found)


def _may_leak(site: Site[ast.Assert], condition: ast.expr, model: Precedent) -> bool:
    """In a view, the application's handlers may send the client any class of its own."""
    is_plain = all(argument is model.message or status_passed(argument) for argument in arguments_of(model.call))
    if model.status and not (is_plain and _tests_the_request(site, condition)):
        return True
    is_sent = model.status or (is_in_view(site.scope) and not is_builtin(model.way.error))
    return bool(is_sent) and tells_too_much(site, condition, site.node.msg)


def _tests_the_request(site: Site[ast.Assert], condition: ast.expr) -> bool:
    """Whether it is about the form of what was sent, and not about who sent it or what the server has."""
    text = site.module.segment(site.node)
    # A constant may be a limit or a list of choices. One that must be equalled is a gate.
    variables = [name for name in read_in(condition) if not name.isupper() or "==" in text]
    is_of_form = variables and not names_a_secret(condition) and not _NO_BAD_REQUEST.search(text)
    return bool(is_of_form) and all(holds_what_was_sent(site.scope, name) for name in variables)
