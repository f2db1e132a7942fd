"""The project's tests that expect an `AssertionError` from a function."""

import ast
import os
import re
from collections import defaultdict
from pathlib import Path

from assertlint.facts.handlers.uses import SURE, nearby_uses
from assertlint.facts.package import Package, per_package
from assertlint.findings import Place
from assertlint.paths.layout import project_folder
from assertlint.paths.testcode import find_tests
from assertlint.program.scope import Scope
from assertlint.program.site import Site

_EXPECTATION = re.compile(
    r"^(?P<indent>[ \t]*)[^\n#]*\b(?:raises|assertRaises\w*|assert_raises\w*|assertFailure)\(\s*\(?AssertionError\b"
    r".*(?:\n(?:(?P=indent)[ \t)].*|[ \t]*$))*",
    re.MULTILINE,
)
_WORD = re.compile(r"\w+")


def tests_expecting_assertion(site: Site[ast.stmt]) -> list[Place]:
    """Those whose expecting block names the site's function, or a function that surely calls it."""
    expectations = _expectations(site.module.package)
    if not expectations or site.scope.kind != "function":
        return []
    functions = [site.scope, *(use.scope for use in nearby_uses(site.scope) if use.doubt == SURE)]
    return sorted({place for function in functions for place in expectations.get(_called_as(function), ())})


def _called_as(function: Scope) -> str:
    return function.owner.name if function.owner and function.name.startswith("__") else function.name


@per_package
def _expectations(package: Package) -> dict[str, list[Place]]:
    """By each word in them."""
    by_word = defaultdict(list)
    project = project_folder(package.root if package.standalone else os.path.join(package.root, "__init__.py"))
    for path in find_tests(None if package.standalone else package.root, project):
        try:
            text = Path(path).read_text(encoding="utf-8", errors="replace")
        except OSError:
            continue
        for found in _EXPECTATION.finditer(text) if "AssertionError" in text else ():
            place = Place(path, text.count("\n", 0, found.start()) + 1, len(found["indent"]) + 1)
            for word in set(_WORD.findall(found[0])):
                by_word[word].append(place)
    return by_word
