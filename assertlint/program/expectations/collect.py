"""All of a project's expectations."""

from assertlint.program.expectations import doctests, texts
from assertlint.program.expectations.model import NAME, Expectation
from assertlint.program.expectations.planted import with_planted
from assertlint.program.expectations.written import SYNONYM, written_in
from assertlint.program.model.module import Module
from assertlint.program.model.queries import query


@query
def expectations(first: Module, strict: bool) -> list[Expectation]:
    """`first` stands for the packages under test. With `strict`, those that any subclass satisfies may be missing."""
    program = first.program
    found: list[Expectation] = []
    tests = {path for word in (*texts.SPELLINGS, SYNONYM) for path in program.modules_holding(word, first, tests=True)}
    for module in map(program.module_at, sorted(tests)):
        for each in written_in(module, strict=strict):
            if each.form in ("classes", "member") and not strict:
                each = each._replace(trials=tuple(with_planted(first, trial) for trial in each.trials))
            found.append(each)
        found += texts.in_strings(module)
    for module in map(program.module_at, sorted({*tests, *program.modules_holding(NAME, first)})):
        found += doctests.in_docstrings(module)
    found += [each for path in program.documents_holding(NAME) for each in doctests.in_document(program, path)]
    return sorted(found, key=lambda each: each.place)
