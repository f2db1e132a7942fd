"""The tests that are worth a walk for one function, chosen by their words alone."""

import ast
import re

from assertlint.fix.expectations.examples import examples_in
from assertlint.fix.expectations.model import ASSERTION, Expectation
from assertlint.fix.expectations.reach import package_of
from assertlint.fix.expectations.wording import TELLING
from assertlint.fix.expectations.written import SYNONYM, setting_up, written_in
from assertlint.index.callers import named_by
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, walk

_MOST_FILES = 12  # that use a function, or its module
_WORD = re.compile(r"\w+")
_DEFINED = re.compile(rb"\n *(?:async )?(?:def|class) (\w+)")


@cached
def files_around(function: Scope) -> frozenset[str]:
    """Its own, and the nearest that may use it. There are none where no test expects the class."""
    module = function.module
    if not _expectations(package_of(module)):
        return frozenset()
    words = module.anchor.rpartition(".")[2] if module.is_init else module.stem, named_by(function).name
    users = (path for word in words for path in module.index.files_with(word, module)[:_MOST_FILES])
    return frozenset({module.path, *users})


def tests_related_to(module: Module, around: frozenset[str], *, strict: bool) -> list[Expectation]:
    """Those that quote the module, or name something that is defined in the files around it.

    With `strict`, those that take any subclass with any message are left out.
    """
    near = package_of(module)
    tests = (test for test in _expectations(near) if not strict or test.wording or test.form in ("exact", "doctest"))
    return [
        test
        for test in tests
        if _quotes(module, test) or any(_defined_in(module.index, path) & _words_of(near, test) for path in around)
    ]


@cached
def _expectations(near: Module) -> list[Expectation]:
    index, found = near.index, list[Expectation]()
    # A search for words takes the `\n` before the name for the start of one.
    paths = {path for word in (ASSERTION, f"n{ASSERTION}", SYNONYM) for path in index.tests_with(word)}
    tests = [path for path in sorted(paths) if _may_test(near, path)]
    for path in tests:
        found += written_in(index.module_at(path))
    for path in (*tests, *index.files_with(ASSERTION, near)):
        if b">>>" in index.texts.of(path):
            module = index.module_at(path)
            found += examples_in(path, module.text[1:], module)
    for path in index.documents_with(ASSERTION):
        found += examples_in(path, index.text_of(path), None)
    return sorted(found, key=lambda test: test.place)


def _may_test(near: Module, path: str) -> bool:
    """A test must name a script to load it, and likewise a package other than the one that it lies in."""
    package, home = near.package, near.index.project.package_of(path)
    is_apart = package.standalone or (home is not package and bool(home.files))
    return not is_apart or package.name.encode(errors="replace") in near.index.texts.of(path)


@cached
def _defined_in(index: Index, path: str) -> set[str]:
    return {name.decode() for name in _DEFINED.findall(b"\n" + index.texts.of(path))}


@cached
def _quotes(module: Module, test: Expectation) -> bool:
    """Two words in a row will do, since a message is often split over lines, or shows values."""
    text = test.wording.text if test.wording else ""
    if test.wording and not text and test.scope and test.scope.decorator_list:
        return True  # the messages may stand in a table of parameters
    words = text.split()
    phrases = (" ".join(words[start : start + 2]) for start in range(len(words)))
    return any(phrase in module.text for phrase in phrases if len(phrase) >= min(len(text), TELLING // 2))


@cached
def _words_of(near: Module, test: Expectation) -> set[str]:
    """Unless it calls imported names, the words of the rest of the test, its helpers and its fixtures count too."""
    nodes = [node for root in test.code for node in walk(root)]
    words, scope = set(map(last_name, nodes)), test.scope
    called = {last_name(node.func) for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
    if scope and scope.kind == "function":
        helpers = [helper for name in called for helper in scope.module.top.definitions(name)]
        if helpers or not called or any(name in scope.signature or name in scope.bindings for name in called):
            words.update(*(_WORD.findall(function.text) for function in (*setting_up(scope), *helpers)))
            words.update(last_name(node) for root in scope.decorator_list for node in walk(root))
    return words
