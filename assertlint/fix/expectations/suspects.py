"""Which asserts a test may be waiting for: by the message that it quotes, or else by what it calls."""

import ast
import builtins
import re
from typing import NamedTuple

from assertlint.fix.expectations.model import NO_MESSAGE, Expectation, Wording
from assertlint.fix.expectations.reach import Raiser, functions_of, reached
from assertlint.fix.expectations.wording import TELLING, fit, pieces_of
from assertlint.fix.expectations.written import setting_up
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import resolve
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted, last_name, walk

_PLANTED = re.compile(r"side_effect\W+AssertionError")
_PATCHES = re.compile(r"side_effect|patch\b|setattr\(")
_DISPLAYS = {ast.List: list, ast.Tuple: tuple, ast.Dict: dict, ast.Set: set, ast.JoinedStr: str}


class Suspects(NamedTuple):
    raisers: list[Raiser]  # likeliest first
    is_certain: bool  # whether the error is taken to come from one of them


@cached
def suspects_of(near: Module, test: Expectation) -> Suspects:
    scope = test.scope
    levels = reached(near, scope, test.code, is_direct=test.form == "editable")
    is_certain = not (scope and _PLANTED.search(scope.module.text))
    if test.wording and (quoted := _quoted(near, test.wording, levels)):
        return Suspects(quoted, is_certain)
    if scope and test.wording and not test.wording.text and test.wording != NO_MESSAGE:
        # The messages may stand in a table of parameters.
        texts = {piece for node in scope.decorator_list for piece in pieces_of(scope, node) if len(piece) >= TELLING}
        quoted = [raiser for text in sorted(texts) for raiser in _quoted(near, Wording(re.escape(text), text), {})]
        levels, is_certain = dict.fromkeys(quoted, 1) | levels, False
    if scope and scope.kind == "function" and _PATCHES.search(scope.text + " ".join(scope.decorators)):
        is_certain = False  # the error may come from a fake
    if not levels and test.code and scope and scope.kind == "function":
        # What it calls was made elsewhere in the test, by a fixture, or by the test that uses this helper.
        walks = (reached(near, function, [function.node]) for function in setting_up(scope))
        levels, is_certain = {raiser: level for found in walks for raiser, level in found.items() if level}, False
    if wording := test.wording:
        levels = {raiser: level for raiser, level in levels.items() if _fit(wording, raiser) is not None}
    return Suspects(_by_arguments(test, levels), is_certain)


def _fit(wording: Wording, raiser: Raiser) -> int | None:
    return 0 if isinstance(raiser.node, ast.Call) else fit(wording, raiser.scope, raiser.message)


def _quoted(near: Module, wording: Wording, levels: dict[Raiser, int]) -> list[Raiser]:
    """Those with the most of the test's words in their message, wherever in the package they are."""
    anywhere: list[Raiser] = []
    is_found = any(_fit(wording, raiser) == len(wording.text) for raiser in levels)
    if wording.text and not is_found and (len(wording.text) >= TELLING or not levels):
        # The longest word may be a value that the message only shows.
        longest = sorted(re.findall(r"[A-Za-z]+", wording.text), key=len)[-3:]
        paths = sorted({path for word in longest for path in near.index.files_with(word, near)})
        modules = (near.index.module_at(path) for path in paths if b"assert" in near.index.texts.of(path))
        anywhere = [Raiser(site.scope, site.node) for module in modules for site in module.asserts]
    scores = {raiser: _fit(wording, raiser) or 0 for raiser in (*levels, *anywhere)}
    most = max(scores.values(), default=0)
    best = [raiser for raiser, score in scores.items() if score == most and score]
    return [raiser for raiser in best if raiser in levels] or best


def _by_arguments(test: Expectation, levels: dict[Raiser, int]) -> list[Raiser]:
    """Literal arguments settle the `isinstance` checks of the function that a test calls. Keywords hint at others."""
    call = getattr(test.code[0], "value", test.code[0]) if len(test.code) == 1 else None
    called = resolve(test.scope, call.func) if isinstance(call, ast.Call) and test.scope else None
    if not isinstance(call, ast.Call) or not isinstance(called, Scope):
        return sorted(levels, key=lambda raiser: (levels[raiser], _checked_type(raiser) is not None))
    functions, keywords = functions_of(called), {keyword.arg for keyword in call.keywords}
    passes = {raiser: _passes(raiser, call) for raiser in levels if raiser.scope in functions}
    for raiser, outcome in passes.items():
        if outcome is False and raiser.node in getattr(raiser.scope.node, "body", ()):
            earlier = (other for other in passes if other.place < raiser.place and not passes[other])
            return [raiser, *earlier]

    def rank(raiser: Raiser) -> tuple[int, bool, bool]:
        is_named = not keywords.isdisjoint(map(dotted, walk(getattr(raiser.node, "test", raiser.node))))
        return levels[raiser], not is_named, _checked_type(raiser) is not None

    return sorted((raiser for raiser in levels if not passes.get(raiser)), key=rank)


def _checked_type(raiser: Raiser) -> tuple[str, list[str]] | None:
    """The variable and the classes of `assert isinstance(...)`."""
    match getattr(raiser.node, "test", None):
        case ast.Call(ast.Name("isinstance"), [ast.Name(name), classes]):
            return name, list(map(last_name, getattr(classes, "elts", [classes])))
    return None


def _passes(raiser: Raiser, call: ast.Call) -> bool | None:
    name, class_names = _checked_type(raiser) or ("", [])
    function = raiser.scope
    parameter = function.parameters.get(name)
    is_spread = any(isinstance(node, ast.Starred) for node in call.args) or any(not word.arg for word in call.keywords)
    if not parameter or parameter.stars or name in function.bindings or is_spread:
        return None
    positional = [name for name, parameter in function.parameters.items() if parameter.position is not None]
    given = dict(zip(positional, call.args, strict=False)) | {word.arg: word.value for word in call.keywords}
    value = given.get(name, parameter.default)
    value = value.operand if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.USub) else value
    kind = type(value.value) if isinstance(value, ast.Constant) else _DISPLAYS.get(type(value))
    classes = tuple(cls for name in class_names if isinstance(cls := getattr(builtins, name, None), type))
    if kind and issubclass(kind, classes):
        return True
    return False if kind and len(classes) == len(class_names) else None
