"""One requirement in words, and how several read together."""

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

_WITHOUT_NOT = {"be negative": "be at least 0", "be empty": "be non-empty", "be 0": "be non-zero", "be set": "be unset"}
_THIRD_PERSON = {
    "be": "is",
    "have": "has",
    **{verb: f"{verb}s" for verb in ("equal", "contain", "start", "end", "exist")},
}
_SHARED_OPENING = re.compile(r"\w+ (?:with|length|shape|dtype|the attribute) ")
_QUANTIFIERS = ("every item of", "the items of", "at least one")
_LITERAL = r"'[^']*'|-?\d[\d.]*"
_LITERALS = re.compile(rf"be (?:(?:{_LITERAL})(?:,| or) )+(?:{_LITERAL})")


class Clause(NamedTuple):
    """Reads `subject must [not] predicate`."""

    subject: str
    predicate: str
    negative: bool = False
    measured: ast.expr | None = None  # a shape, rank, length or type of what the condition has read

    def __str__(self) -> str:
        return f"{self.subject} {self.demand}"

    @property
    def demand(self) -> str:
        return f"must {'not ' * self.negative}{self.predicate}"

    @property
    def fact(self) -> str:
        """As in `mode is not None`. Empty if the subject is not one thing."""
        verb, space, rest = self.predicate.partition(" ")
        if verb not in _THIRD_PERSON or self.subject.startswith(_QUANTIFIERS) or " and " in self.subject:
            return ""
        if self.negative:
            verb = "is not" if verb == "be" else f"does not {verb}"
        is_simple = not re.search(r"\b(?:must|and|or (?:be|have|equal|start|end|contain))\b", rest)
        return f"{self.subject} {verb if self.negative else _THIRD_PERSON[verb]}{space}{rest}" * is_simple

    def negated(self) -> "Clause":
        return Clause(self.subject, self.predicate, not self.negative)


def listed(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def joined(clauses: Sequence[Clause], conjunction: str) -> Clause | None:
    """One clause for several that share their subject, or their demand."""
    subjects = list(dict.fromkeys(clause.subject for clause in clauses))
    if len(subjects) == 1:
        return _about_one(clauses, conjunction)
    if len({clause.demand for clause in clauses}) > 1 or any(" and " in subject for subject in subjects):
        return None
    subject = "at least one of " * (conjunction == "or") + listed(subjects, "and")
    if conjunction == "or" and clauses[0].demand == "must not be None":
        return Clause(subject, "be given")
    return Clause(subject, clauses[0].predicate, clauses[0].negative)


def _about_one(clauses: Sequence[Clause], conjunction: str) -> Clause:
    first = clauses[0]
    if conjunction == "and" and all(clause.negative for clause in clauses):
        return Clause(first.subject, _alternatives([clause.predicate for clause in clauses], "or"), negative=True)
    predicates = [_WITHOUT_NOT.get(each.predicate, "") if each.negative else each.predicate for each in clauses]
    if all(predicates):
        if conjunction == "or":
            predicates = [each for predicate in predicates for each in _choices(predicate)]
        return Clause(first.subject, _alternatives(predicates, conjunction))
    demands = [first.predicate, *(clause.demand for clause in clauses[1:])]
    return Clause(first.subject, f" {conjunction} ".join(demands), first.negative)


def _choices(predicate: str) -> list[str]:
    """`be 1` and `be 2` for `be 1 or 2`, so that they join the other alternatives in one list."""
    is_list = _LITERALS.fullmatch(predicate)
    return [f"be {each}" for each in re.findall(_LITERAL, predicate)] if is_list else [predicate]


def _alternatives(predicates: list[str], conjunction: str) -> str:
    """`have 2 or 3 dimensions`, with the words that they share said once."""
    verb, shared_end = predicates[0].partition(" ")[0] + " ", " dimensions"
    if all(predicate.endswith(shared_end) for predicate in predicates):
        predicates = [*(predicate.removesuffix(shared_end) for predicate in predicates[:-1]), predicates[-1]]
    shared = _SHARED_OPENING.match(predicates[0])
    opening = shared[0] if shared and all(predicate.startswith(shared[0]) for predicate in predicates) else verb
    parts = [predicates[0], *(predicate.removeprefix(opening) for predicate in predicates[1:])]
    other = " and " if conjunction == "or" else " or "
    return f", {conjunction} ".join(parts) if any(other in part for part in parts) else listed(parts, conjunction)
