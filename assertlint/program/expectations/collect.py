"""All of a project's expectations."""

import os
import re
from collections import defaultdict

from assertlint.program.expectations import doctests, texts
from assertlint.program.expectations.model import NAME, Expectation
from assertlint.program.expectations.planted import with_planted
from assertlint.program.expectations.written import SYNONYM, written_in
from assertlint.program.model import Module, Program, Scope, lasting, query
from assertlint.settings.globs import is_within
from assertlint.summary.search import words_in

_IMPORT = re.compile(r"^.*(?:import|pytest_plugins)(?:[^\n(\[]*[(\[][^)\]]*|.*)", re.MULTILINE)


@query
def expectations(first: Module, strict: bool) -> list[Expectation]:
    """`first` stands for the packages under test. With `strict`, those that any subclass satisfies may be missing."""
    program = first.program
    found: list[Expectation] = []
    tests = _tests_to_read(first.top)
    for module in map(program.module_at, tests):
        for each in written_in(module, strict=strict):
            if each.form in ("classes", "member") and not strict:
                each = each._replace(trials=tuple(with_planted(first, trial) for trial in each.trials))
            found.append(each)
        found += texts.in_strings(module)
    for module in map(program.module_at, sorted({*tests, *program.modules_holding(NAME, first)})):
        found += doctests.in_docstrings(module)
    found += [each for path in program.documents_holding(NAME) for each in doctests.in_document(program, path)]
    return sorted(found, key=lambda each: each.place)


@lasting(list)
def _tests_to_read(top: Scope) -> list[str]:
    """Not those inside another package that never load this one."""
    first, words = top.module, (*texts.SPELLINGS, SYNONYM)
    paths = {path for word in words for path in top.program.modules_holding(word, first, tests=True)}
    return sorted(path for path in paths if not top.program.project.package_of(path).files or may_load(first, path))


@query
def may_load(first: Module, path: str) -> bool:
    """Whether a file lies in one of the packages under test, or names one: itself, or in a conftest.py or a helper."""
    program = first.program
    packages = set(map(program.project.package_of, program.modules_tied_to(first)))
    names = {each.name for each in packages}
    setup = "conftest.py" if path.endswith(".py") else ("conftest.py", f"{os.sep}conf.py")  # Sphinx's
    setups = (each for each in program.project.files if each.endswith(setup))
    pending = [path, *(each for each in setups if is_within(os.path.dirname(each), path))]
    for each in pending:
        named = words_in(text := program.text_of(each))
        if not named.isdisjoint(names) or any(is_within(package.root, each) for package in packages):
            return True
        own, imported = program.project.package_of(each), words_in(" ".join(_IMPORT.findall(text)))
        for helper in (other for word in sorted(imported) for other in _tests_by_stem(program).get(word, ())):
            home = program.project.package_of(helper)
            pending += [helper] * ((home is own or home.name in named) and helper not in pending)
    return False


@query
def _tests_by_stem(program: Program) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in (path for package in program.project.packages.values() for path in package.tests):
        found[os.path.basename(path.removesuffix(f"{os.sep}__init__.py")).removesuffix(".py")].append(path)
    return found
