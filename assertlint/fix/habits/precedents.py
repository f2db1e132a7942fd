"""The checks that a project already has."""

import ast
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.fix.habits.endings import Ending, callee_of, calling, raising, testing
from assertlint.fix.habits.topic import Topic, topic_of
from assertlint.program.model import Module, Scope, Site, query, sites
from assertlint.settings.globs import matches
from assertlint.settings.model import Settings
from assertlint.sources.foreign import VENDOR_FOLDER, says_generated
from assertlint.summary.steps import block_around, start_of
from assertlint.summary.syntax import last_name, walk, words

# A line that starts with a call, and soon has some text.
_CALL_WITH_TEXT = re.compile(r"""\n[ \t]+(?:\w+\.)*(\w+)\((?=[^"']{0,200}["'][^"'\n]*\w \w)""")
_OUTPUT = words("print echo debug info warn warning exception log write append add_argument")
_MESSAGE_NAMES = words("msg message err_msg errmsg error_msg error_message")
# Further files are read only while there are fewer checks than this.
_ENOUGH = 150
_MOST_FILES = 150


class Precedent(NamedTuple):
    site: Site[ast.stmt]  # the statement that fails
    call: ast.Call
    message: ast.expr  # one of its arguments
    variable: str  # that the message is first given to, if any
    test: ast.expr  # for a helper that tests, its first argument
    ending: Ending
    topic: Topic

    @property
    def tests_itself(self) -> bool:
        return self.test in self.call.args


def precedents_near(scope: Scope, settings: Settings) -> list[Precedent]:
    """The nearest of its module, and those of the nearest other modules."""
    module = scope.module
    own = sorted(precedents_in(module), key=lambda each: abs(each.site.node.lineno - scope.row))[:_ENOUGH]
    first = module.program.representative(module)
    left_out = (*(settings.test_paths or ()), *(settings.exclude or ()), *settings.extend_exclude)
    around = _around(first, os.path.dirname(module.path), settings.root, left_out)
    return own + [each for each in around if each.site.module is not module][: 2 * _ENOUGH]


@query
def _around(first: Module, folder: str, root: str, left_out: tuple[str, ...]) -> list[Precedent]:
    program = first.program
    found: list[Precedent] = []
    ways = {path: os.path.relpath(path, folder).split(os.sep) for path in program.modules_tied_to(first)}
    paths = [path for path, way in ways.items() if not any(map(VENDOR_FOLDER.fullmatch, way[:-1]))]
    for path in sorted(paths, key=lambda path: (ways[path].count(os.pardir), len(ways[path]), path))[:_MOST_FILES]:
        if len(found) >= _ENOUGH:
            break
        if not (any(matches(glob, path, root) for glob in left_out) or program.project.is_test(path)):
            module = program.module_at(path)
            found += [] if says_generated(module.text.encode()) else precedents_in(module)
    return found


@query
def precedents_in(module: Module) -> list[Precedent]:
    called = sorted(set(_CALL_WITH_TEXT.findall(module.text)) - _OUTPUT)
    calls = {site.node: site for name in called for site in sites(module, name, ast.Expr)}
    return [found for site in (*sites(module, "raise", ast.Raise), *calls.values()) for found in _precedent(site)]


def _precedent(site: Site[ast.stmt]) -> Iterator[Precedent]:
    node, scope, branch = site.node, site.scope, site.step.ancestors[-1]
    call = node.exc if isinstance(node, ast.Raise) else getattr(node, "value", None)
    if not isinstance(call, ast.Call) or last_name(call.func) in _OUTPUT:
        return
    arguments = [*call.args, *(each.value for each in call.keywords)]
    said = {each: _said(scope, each) for each in arguments}
    message = max(arguments, key=lambda each: _prose_in(said[each]), default=None)
    if not message or not _prose_in(said[message]):
        return
    is_failing = isinstance(branch, ast.If) and block_around(branch, start_of(node))[-1] is node
    may_test = isinstance(node, ast.Expr) and call.args[1:2] == [message]
    if not (is_failing or may_test) or not (callee := callee_of(scope, call.func)):
        return
    test, ending = getattr(branch, "test", None), None
    if is_failing:
        ending = raising(callee) if isinstance(node, ast.Raise) else calling(callee)
    if may_test and not ending:
        test, ending = call.args[0], testing(callee, scope, call)
    if test and ending:
        variable = last_name(message) if isinstance(message, ast.Name) and message.id in _MESSAGE_NAMES else ""
        yield Precedent(site, call, message, variable, test, ending, topic_of(scope, test, said[message]))


def _said(scope: Scope, argument: ast.expr) -> ast.expr:
    """For a variable, what it was last given."""
    bindings = scope.reaching(argument.id, start_of(argument)).bindings if isinstance(argument, ast.Name) else ()
    return next((each.value for each in bindings if each.value and not each.selectors), argument)


def _prose_in(node: ast.expr) -> int:
    """How many spaces its strings have."""
    if isinstance(node, ast.Dict | ast.List | ast.Tuple | ast.Starred):
        return 0
    return sum(
        each.value.count(" ") for each in walk(node) if isinstance(each, ast.Constant) and type(each.value) is str
    )
