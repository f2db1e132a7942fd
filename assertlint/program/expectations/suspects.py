"""The asserts that an expectation may be waiting for."""

import ast

from assertlint.program.expectations.model import NAME, Expectation, Raiser, Suspects, Trial
from assertlint.program.expectations.reach import reached
from assertlint.program.expectations.simulation import Simulation
from assertlint.program.expectations.wording import fit
from assertlint.program.model import Module, query, sites


@query
def suspects_of(first: Module, expectation: Expectation) -> Suspects:
    found = [_suspects(first, trial) for trial in expectation.trials]
    raisers = frozenset(raiser for each in found for raiser in each.raisers)
    return Suspects(raisers, bool(found) and all(each.complete for each in found))


def _suspects(first: Module, trial: Trial) -> Suspects:
    raisers, complete = reached(first, Simulation(first, trial).effects)
    fits = {raiser: fit(trial.wording, raiser) for raiser in raisers}
    possible = frozenset(raiser for raiser in raisers if fits[raiser] != "impossible")
    # The test is taken to pass, so if nothing was found that raises, the search has missed something.
    complete &= bool(possible)
    quoted = frozenset(raiser for raiser in raisers if fits[raiser] == "quoted")
    if trial.wording and not complete:
        quoted |= {
            raiser for raiser in _every_raiser(first, trial.scope.module) if fit(trial.wording, raiser) == "quoted"
        }
    return Suspects(quoted, True) if quoted else Suspects(possible, complete)


@query
def _every_raiser(first: Module, test: Module) -> list[Raiser]:
    program = first.program
    paths = dict.fromkeys(path for word in ("assert", NAME) for path in program.modules_holding(word, first))
    return [
        Raiser(site.scope, site.node)
        for module in (test, *map(program.module_at, paths))
        for site in (*sites(module, "assert", ast.Assert), *sites(module, NAME, ast.Raise))
    ]


def may_be_waiting(first: Module, expectation: Expectation, raiser: Raiser) -> bool:
    """Whether the error that is expected may be this one."""
    raisers, complete = suspects_of(first, expectation)
    if raiser in raisers or complete:
        return raiser in raisers
    return not expectation.trials or any(fit(trial.wording, raiser) != "impossible" for trial in expectation.trials)
