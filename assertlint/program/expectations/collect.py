"""All of a project's expectations."""

import os

from assertlint.program.expectations import doctests, texts
from assertlint.program.expectations.model import NAME, Expectation
from assertlint.program.expectations.planted import with_planted
from assertlint.program.expectations.written import SYNONYM, written_in
from assertlint.program.model import Module, query
from assertlint.settings.globs import is_within
from assertlint.summary.search import words_in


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


@query
def may_load(first: Module, path: str) -> bool:
    """Whether a file lies in one of the packages under test, or names one: itself, or in a conftest.py or a helper."""
    program = first.program
    packages = set(map(program.project.package_of, program.modules_tied_to(first)))
    names = {each.name for each in packages}
    tests = [each for package in program.project.packages.values() for each in package.tests]
    setup = "conftest.py" if path.endswith(".py") else ("conftest.py", f"{os.sep}conf.py")  # Sphinx's
    setups = (each for each in program.project.files if each.endswith(setup))
    pending = [path, *(each for each in setups if is_within(os.path.dirname(each), path))]
    for each in pending:
        named = words_in(program.text_of(each))
        if not named.isdisjoint(names) or any(is_within(package.root, each) for package in packages):
            return True
        pending += [other for other in tests if _stem(other) in named and other not in pending]
    return False


def _stem(path: str) -> str:
    return os.path.basename(path.removesuffix(f"{os.sep}__init__.py")).removesuffix(".py")
