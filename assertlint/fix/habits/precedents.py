"""The statements with which a project already fails."""

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from assertlint.fix.form import makes_text
from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.callees import Way, call_in, callee_of, is_builtin, way_of, way_of_testing
from assertlint.fix.habits.roles import Role, role_of, role_of_statement, tells_of_success
from assertlint.fix.habits.topic import Topic, topic_of
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import last_name, walk, words
from assertlint.settings.model import COPY_NAME
from assertlint.sources.foreign import VENDOR_FOLDER, says_generated
from assertlint.sources.project import Package

# A line that starts with a call, and soon has some text.
_CALL_WITH_TEXT = re.compile(r"""\n[ \t]+(?:\w+\.)*(\w+)\((?=[^"']{0,200}["'][^"'\n]*\w \w)""")
_OUTPUT = words("print echo debug info warn warning exception write append add_argument")
_MESSAGE_NAMES = words("msg message err_msg errmsg error_msg error_message")
_ENOUGH = 80  # further files are read only while there are fewer statements than this
_MOST_FILES = 150


@dataclass(frozen=True, eq=False, slots=True)
class Precedent:
    site: Site[ast.AST]
    call: ast.Call
    way: Way
    message: ast.expr  # one of the call's arguments
    text: ast.expr  # the same, or the value of the variable that is passed
    test: ast.expr | None  # None for a statement that does not end an `if`
    topic: Topic
    role: Role  # of the code that may fail so
    place_role: Role  # of the code that it stands in

    @property
    def is_helper(self) -> bool:
        return isinstance(self.site.node, ast.Expr)

    @property
    def variable(self) -> str:
        """The name that the message is first given to, if that is a name for any message."""
        return self.message.id if isinstance(self.message, ast.Name) and self.message.id in _MESSAGE_NAMES else ""


@cached
def precedents_near(module: Module) -> list[Precedent]:
    """Those of a file, and then those of the nearest others."""
    around: list[Precedent] = []
    for path in _files_around(module.index, module.package, os.path.dirname(module.path))[:_MOST_FILES]:
        if len(around) >= _ENOUGH:
            break
        if path != module.path:
            around += _lent_by(module.index.module_at(path))[:_ENOUGH]
    return precedents_in(module) + around


@cached
def precedents_calling(module: Module, name: str) -> list[Precedent]:
    """Those that call something by a name, however far away in the package."""
    index, found = module.index, [own for own in precedents_in(module) if last_name(own.call.func) == name]
    holders = set(index.files_with(name, module))
    for path in _files_around(index, module.package, os.path.dirname(module.path)):
        if len(found) < _ENOUGH and path != module.path and (module.package.standalone or path in holders):
            found += [lent for lent in _lent_by(index.module_at(path)) if last_name(lent.call.func) == name]
    return found[:_ENOUGH]


@cached
def kin_of(module: Module, way: Way) -> list[Precedent]:
    """Those near that call the same."""
    return [precedent for precedent in precedents_near(module) if precedent.way == way][:_ENOUGH]


@cached
def _files_around(index: Index, package: Package, folder: str) -> list[str]:
    paths = index.project.modules.get(folder, []) if package.standalone else package.files
    routes = {other: os.path.relpath(other, folder).split(os.sep) for other in set(map(os.path.dirname, paths))}
    distances = {
        other: (route.count(os.pardir), len(route), other != folder)
        for other, route in routes.items()
        if not any(map(VENDOR_FOLDER.fullmatch, route))
    }
    ranked = ((distances[other], path) for path in paths if (other := os.path.dirname(path)) in distances)
    return [path for _, path in sorted(ranked)]


@cached
def _lent_by(module: Module) -> list[Precedent]:
    is_copy = module.stem == COPY_NAME or says_generated(module.index.texts.of(module.path))
    is_left_out = is_copy or module.index.project.leaves_out(module.path)
    return [] if is_left_out else precedents_in(module)


@cached
def precedents_in(module: Module) -> list[Precedent]:
    rows, row, counted = set(module.rows_with("raise")), 0, 0
    for found in _CALL_WITH_TEXT.finditer(module.text):
        row, counted = row + module.text.count("\n", counted, found.end()), found.end()
        if found[1] not in _OUTPUT and module.masked[counted - 1] == "(":
            rows.add(row)
    sites = dict.fromkeys(site for row in sorted(rows) for site in module.sites_at(row))
    return [precedent for site in sites for precedent in _precedent(site)]


def _precedent(site: Site[ast.AST]) -> Iterator[Precedent]:
    # An earlier conversion's `raise AssertionError` says nothing about the project's habits.
    if not (call := call_in(site.node)) or last_name(call.func) == "AssertionError":
        return
    texts = {argument: _text_of(site, argument) for argument in arguments_of(call)}
    message = max(texts, key=lambda argument: _spaces_in(texts[argument]), default=None)
    if not message or not _spaces_in(texts[message]) or tells_of_success(call):
        return
    branch = site.parent.node if site.parent else None
    test = branch.test if isinstance(branch, ast.If) else None
    way = way_of(site.scope, site.node) if site.block[-1] is site.node else None
    if not way and call.args[1:2] == [message] and isinstance(helper := callee_of(site.scope, call.func), Scope):
        test, way = call.args[0], way_of_testing(helper)
    text = texts[message]
    # What `abort(make_response("too big", 400))` is given is no message, though it holds one.
    if way and (is_builtin(way.callee) or makes_text(text.body if isinstance(text, ast.Lambda) else text)):
        topic, role = topic_of(site.scope, test, text), role_of_statement(site.scope, way.error, call)
        yield Precedent(site, call, way, message, text, test, topic, role, role_of(site.scope))


def _text_of(site: Site[ast.AST], argument: ast.expr) -> ast.expr:
    """For a variable that the statement before has just set, its value."""
    match argument, site.block[site.position - 1]:
        case ast.Name(id=name), ast.Assign(targets=[ast.Name(id=target)], value=value) if name == target:
            return value
    return argument


def _spaces_in(node: ast.expr) -> int:
    if isinstance(node, ast.Dict | ast.List | ast.Tuple | ast.Starred):
        return 0
    constants = (part.value for part in walk(node) if isinstance(part, ast.Constant))
    return sum(value.count(" ") for value in constants if isinstance(value, str))
