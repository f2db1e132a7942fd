"""Which of the project's checks a new one is most like: the nearest, and those about the same kind of thing."""

import math
import os
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

from assertlint.fix.habits.callees import Callee, is_builtin, name_of
from assertlint.fix.habits.precedents import Precedent, precedents_in, precedents_near
from assertlint.fix.habits.roles import is_no_refusal, role_of
from assertlint.fix.habits.topic import Topic, words_of
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import lineage
from assertlint.index.scope import Scope

# What the checks of the same function, class, file and folder weigh, and those further away.
_NEARNESS = (8.0, 3.0, 2.0, 1.0, 1.0)
_SAME_CLASS = 1
_CROWDING = 0.4  # n checks at one distance weigh as n to this power
_TYPE_AGAINST_VALUE = 0.2
_OTHER_SUBJECT = 0.5  # one tests an argument, and the other does not
_LIKENESS = 50.0  # what the same words add
_NAMESAKE = 3.0  # a function of the same name, such as another override
_ALIKE = 0.15  # the likeness at which a check lends any class
_MOST_OF_A_FILE = 80

_GENERAL_BUILTINS = ("RuntimeError", "Exception", "SystemExit")
_GENERAL_WORDS = words_of(
    "invalid bad illegal value input validation argument parameter usage user fatal http request general malformed"
)
_SITUATION = re.compile(
    r"(?<!Malform)(?<!Fail)(?<!Unexpect)ed(?![a-z])|(?:No|Not|Too|OutOf)[A-Z]|40[1-9]|Forbidden|Conflict"
    r"|Timeout|Already|Missing|Exists|Unavailable|Unknown|Duplicate|Insufficient|Empty|Full(?![a-z])|Busy|Overflow"
)


class _Voters(NamedTuple):
    weights: dict[Precedent, float]  # by where each stands
    usual: set[Callee]
    usual_for_types: set[Callee]


def weights(scope: Scope, topic: Topic) -> dict[Precedent, float]:
    """The checks that would lend their statement, each with its vote."""
    voters, (rarity, sizes) = _voters(scope), _rarity(scope.module)
    is_type = topic.kind == "type"
    usual = voters.usual | voters.usual_for_types if is_type else voters.usual
    suiting = {error for error in {voter.way.error for voter in voters.weights} if _suits(error, scope, topic, usual)}
    unheard_of = math.log(1 + len(sizes))
    size = math.fsum(rarity.get(word, unheard_of) for word in topic.words)
    found = {}
    for voter, weight in voters.weights.items():
        kind, said, is_of_argument = voter.topic
        error, is_apart = voter.way.error, (kind == "type") != is_type
        # That a project raises ValueError for values says nothing against TypeError for types.
        if (is_apart and error in ("ValueError", "TypeError")) or (topic.kind == "state" and kind != "state"):
            continue
        # The sum is exact, as the order of a set differs from one process to the next.
        shared = math.fsum(map(rarity.__getitem__, said & topic.words))
        likeness = shared and shared**2 / size / sizes[voter]
        if error in suiting or (likeness >= _ALIKE and not is_apart and _may_be_lent(error, scope, topic)):
            weight *= _TYPE_AGAINST_VALUE if is_apart else 1
            weight *= 1 if is_of_argument == topic.is_of_argument else _OTHER_SUBJECT
            found[voter] = weight * (1 + _LIKENESS * likeness)
        elif voter.is_helper and error in usual and _may_be_lent(error, scope, topic):
            found[voter] = weight
    return found


@cached
def _rarity(module: Module) -> tuple[dict[str, float], dict[Precedent, float]]:
    """What each word says, and what all the words of each check say."""
    near = precedents_near(module)
    counts = Counter(word for precedent in near for word in precedent.topic.words)
    rarity = {word: math.log(1 + len(near) / (1 + count)) for word, count in counts.items()}
    return rarity, {precedent: math.fsum(map(rarity.__getitem__, precedent.topic.words)) for precedent in near}


@cached
def _voters(scope: Scope) -> _Voters:
    own = precedents_in(scope.module)
    middle = bisect_left(own, scope.row, key=lambda precedent: precedent.site.place.row)
    first = max(min(middle - _MOST_OF_A_FILE // 2, len(own) - _MOST_OF_A_FILE), 0)
    near = own[first : first + _MOST_OF_A_FILE] + precedents_near(scope.module)[len(own) :]
    distances = {voter: _distance(scope, voter.site.scope) for voter in near if voter.test and _belongs(voter, scope)}
    crowds = Counter(distances.values())
    found = {}
    for voter, distance in distances.items():
        weight = _NEARNESS[distance] * crowds[distance] ** (_CROWDING - 1)
        found[voter] = weight * _NAMESAKE if distance and voter.site.scope.name == scope.name else weight
    of_types = {voter: distance for voter, distance in distances.items() if voter.topic.kind == "type"}
    return _Voters(found, _usual(scope.module, distances), _usual(scope.module, of_types))


def _belongs(precedent: Precedent, scope: Scope) -> bool:
    theirs, callee = precedent.site.scope, precedent.way.callee
    names = _lineage(scope.module, precedent.way.error)
    if is_no_refusal(names, scope) or "AssertionError" in names or "ImportError" in names:
        return False
    if theirs is scope or (theirs.module is scope.module and precedent.place_role == role_of(scope)):
        return True
    if precedent.role not in ("library", role_of(scope)):
        return False
    # What a module raises only for itself is no habit of the project's.
    is_its_own = isinstance(callee, Scope) and callee.module is theirs.module and not callee.owner
    return not is_its_own or _is_close(scope.module, theirs.module)


@cached
def _is_close(module: Module, other: Module) -> bool:
    return _share_a_folder(module, other) or module.holds(other.stem)


@cached
def _share_a_folder(module: Module, other: Module) -> bool:
    return os.path.dirname(module.path) == os.path.dirname(other.path)


def _distance(scope: Scope, other: Scope) -> int:
    if scope.module is not other.module:
        return 3 if _share_a_folder(scope.module, other.module) else 4
    return 0 if scope is other else 1 if scope.owner is other.owner else 2


def _usual(module: Module, distances: dict[Precedent, int]) -> set[Callee]:
    """The classes that half of the functions with checks raise, within some distance."""
    found: set[Callee] = set()
    raising: defaultdict[Callee, set[Scope]] = defaultdict(set)
    for limit in sorted(set(distances.values())):
        for voter, distance in distances.items():
            if distance == limit:
                raising[voter.way.error].add(voter.site.scope)
        functions = len(set().union(*raising.values()))
        for error, scopes in raising.items():
            # It takes more to make a habit of `RuntimeError`, or of a class as narrow as `CircularDependency`.
            is_narrow = not is_builtin(error) and len(_meaning(module, error)[0]) > 1
            share = 0.75 if (is_narrow or error == "RuntimeError") and limit > _SAME_CLASS else 0.5
            if len(scopes) >= share * functions and not (is_narrow and len(scopes) == 1):
                found.add(error)
    return found


def _suits(error: Callee, scope: Scope, topic: Topic, usual: set[Callee]) -> bool:
    """Whether a class will do without a like check. `InvalidSql` is no habit for checks that are not about SQL."""
    name = name_of(error)
    if is_builtin(error):
        is_for_the_kind = name in ("ValueError", {"type": "TypeError", "state": "RuntimeError"}.get(topic.kind))
        return is_for_the_kind or (error in usual and name in _GENERAL_BUILTINS)
    about, is_situation = _meaning(scope.module, error)
    if is_situation:
        return about <= topic.words
    return error in usual or (isinstance(error, Scope) and about <= topic.words | _words_around(scope))


def _may_be_lent(error: Callee, scope: Scope, topic: Topic) -> bool:
    """`LicenceExpired` is not for a licence that is short."""
    about, is_situation = _meaning(scope.module, error)
    return is_builtin(error) or not is_situation or bool(about & topic.words - {"not"})


@cached
def _lineage(module: Module, error: Callee) -> frozenset[str]:
    return lineage(error)


@cached
def _meaning(module: Module, error: Callee) -> tuple[frozenset[str], bool]:
    """The words of its name that say what it is about, and whether they name one situation."""
    name, package = name_of(error), module.package.name.lower()
    about = frozenset(word for word in words_of(name) - _GENERAL_WORDS if word not in package)
    return about | frozenset(re.findall(r"40\d", name)), bool(_SITUATION.search(name))


@cached
def _words_around(scope: Scope) -> frozenset[str]:
    return words_of(f"{scope.module.name.partition('.')[2]} {scope.qualname}")
