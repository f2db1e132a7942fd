"""The project's tests that expect an `AssertionError` from a function."""

import ast
import os
import re
from collections import defaultdict
from pathlib import Path

from assertlint.facts.handlers.uses import SURE, uses
from assertlint.facts.layout import project_folder
from assertlint.facts.package import Package, per_package
from assertlint.facts.scope import Scope
from assertlint.facts.site import Site
from assertlint.findings import Place
from assertlint.sources.testcode import TEST_FOLDERS, is_test_file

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
    functions = [site.scope, *(use.scope for use in uses(site.scope) if use.doubt == SURE)]
    return sorted({place for function in functions for place in expectations.get(_called_as(function), ())})


def _called_as(function: Scope) -> str:
    return function.owner.name if function.owner and function.name.startswith("__") else function.name


@per_package
def _expectations(package: Package) -> dict[str, list[Place]]:
    """By each word in them."""
    by_word = defaultdict(list)
    for path in _test_files(package):
        try:
            text = Path(path).read_text(encoding="utf-8", errors="replace")
        except OSError:
            continue
        for found in _EXPECTATION.finditer(text) if "AssertionError" in text else ():
            place = Place(path, text.count("\n", 0, found.start()) + 1, len(found["indent"]) + 1)
            for word in set(_WORD.findall(found[0])):
                by_word[word].append(place)
    return by_word


def _test_files(package: Package) -> list[str]:
    """Those inside the package, and in the test folders of its project."""
    project = project_folder(package.root)
    tops = [package.root, *(os.path.join(project, name) for name in sorted(TEST_FOLDERS) if project)]
    paths = {
        os.path.join(folder, name)
        for top in tops
        for folder, _, names in os.walk(top)
        for name in names
        if name.endswith(".py")
        and (is_test_file(name) or TEST_FOLDERS & set(Path(folder[len(top) :]).parts) or top != package.root)
    }
    return sorted(filter(os.path.isfile, paths))
