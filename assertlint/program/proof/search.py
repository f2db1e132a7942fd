"""Looks for a contradiction among facts, trying each alternative in turn."""

from assertlint.program.proof.conflicts import conflict
from assertlint.program.proof.constants import constant_options, may_be_constant
from assertlint.program.proof.facts import Fact, Option, Why
from assertlint.program.proof.formulas import FALSE, negated, replaced
from assertlint.program.proof.frames import Attempt, Frame
from assertlint.program.proof.terms import Term, parts_of

_DEEPEST = 30
_NOTHING: Why = frozenset()


class Search:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.open_frames: list[Frame] = []  # whose callers might rule out the case that is left
        self._options: dict[Term, list[Option] | None] = {}

    def refute(self, facts: list[Fact], wanted: list[Term], taken: Why = _NOTHING) -> Why | None:
        """`wanted` are the terms whose parts are worth looking into, and `taken` marks the way here."""
        self.attempt.budget.spend(1 + len(facts))
        simple: list[Fact] = []
        choices: list[Fact] = []
        pending = list(facts)
        for fact in pending:
            if fact.formula == FALSE:
                return fact.why
            if fact.formula[0] == "all":
                pending += [Fact(part, fact.why) for part in fact.formula[1:]]
            else:
                (choices if fact.formula[0] == "any" else simple).append(fact)
        if (found := conflict(simple, is_strict=self.attempt.is_strict)) is not None or len(taken) > _DEEPEST:
            return found
        facts = list({fact.formula: fact for fact in reversed(simple + choices)}.values())[::-1]
        parts = _worth_opening(wanted)
        if term := self._next(parts, is_far=False):
            return self._each_option(term, facts, wanted, taken)
        if choices:
            return self._each_choice(choices[0], facts, wanted, taken)
        # A call that no simple fact mentions may not have been made, so what it would have checked is not known.
        mentioned = _worth_opening([fact.formula for fact in simple])
        if term := self._next([each for each in mentioned if each in parts or each[0] == "global"], is_far=True):
            return self._each_option(term, facts, wanted, taken)
        parameters = self.attempt.parameters
        self.open_frames = [parameters[term] for term in parts if term in parameters]
        return None

    def _next(self, terms: list[Term], *, is_far: bool) -> Term | None:
        for term in terms:
            if term not in self._options:
                if term[0] == "either":
                    ways = (term[2], term[1]), (term[3], negated(term[1]))
                    self._options[term] = [Option(value, [Fact(test, _NOTHING)], _NOTHING) for value, test in ways]
                elif term[0] == "global":
                    if is_far:
                        self._options[term] = constant_options(self.attempt, term) if self.attempt.looks_far else None
                elif term[1].options and term[1].is_far == is_far:
                    self._options[term] = term[1].options()
            if self._options.get(term) is not None:
                return term
        return None

    def _each_option(self, term: Term, facts: list[Fact], wanted: list[Term], taken: Why) -> Why | None:
        found = taken  # the term may only exist on the way that was taken
        for value, known, why in self._options[term] or ():
            mark = frozenset([object()])
            new = [Fact(fact.formula, fact.why | mark) for fact in known]
            old = []
            for fact in facts:
                formula = replaced(fact.formula, term, value)
                old.append(fact if formula is fact.formula else Fact(formula, fact.why | why | mark))
            result = self.refute(old + new, [replaced(each, term, value) for each in wanted], taken | mark)
            if result is None or not mark <= result:
                return result  # which holds for the other options too
            found |= result - mark
        return found

    def _each_choice(self, choice: Fact, facts: list[Fact], wanted: list[Term], taken: Why) -> Why | None:
        found, others = _NOTHING, [fact for fact in facts if fact.formula != choice.formula]
        for part in choice.formula[1:]:
            mark = frozenset([object()])
            result = self.refute([*others, Fact(part, choice.why | mark)], wanted, taken | mark)
            if result is None or not mark <= result:
                return result
            found |= result - mark
        return found


def _worth_opening(terms: list[Term]) -> list[Term]:
    parts = (part for term in terms for part in parts_of(term))
    return list(dict.fromkeys(part for part in parts if part[0] in ("symbol", "either") or may_be_constant(part)))
