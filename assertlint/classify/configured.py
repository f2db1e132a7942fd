"""Which `[[tool.assertlint.rules]]` entry applies to an assert."""

import ast
from fnmatch import fnmatchcase

from assertlint.index.names import qualified
from assertlint.index.site import Site
from assertlint.settings.globs import matches
from assertlint.settings.model import ConfiguredRule, Settings


def matching_rule(site: Site[ast.Assert], settings: Settings) -> ConfiguredRule | None:
    return next((rule for rule in settings.rules if _applies(rule, site, settings.root)), None)


def _applies(rule: ConfiguredRule, site: Site[ast.Assert], root: str) -> bool:
    module, node = site.module, site.node
    around = list(site.scope.outwards())
    classes = [name for scope in around if scope.kind == "class" for name in (scope.name, scope.qualname)]
    functions = [name for scope in around if scope.kind == "function" for name in (scope.name, scope.qualname)]
    written = [name for scope in around for name in scope.decorators]
    applied = [(scope.parent, node) for scope in around if scope.parent for node in scope.decorator_list]
    resolved = [qualified(scope, getattr(node, "func", node)) for scope, node in applied if rule.decorator]
    decorators = [form for name in written for form in (name, name.rpartition(".")[2])] + resolved
    globs = (rule.class_name, classes), (rule.function, functions), (rule.decorator, decorators)
    return (
        all(glob is None or any(fnmatchcase(name, glob) for name in names) for glob, names in globs)
        and (rule.path is None or matches(rule.path, module.path, root))
        and (rule.condition is None or bool(rule.condition.search(module.segment(node.test))))
        and (rule.message is None or bool(rule.message.search(_message(site))))
    )


def _message(site: Site[ast.Assert]) -> str:
    """A literal's text without its quotes, and the code of any other message."""
    message = site.node.msg
    if isinstance(message, ast.Constant) and isinstance(message.value, str):
        return message.value
    return site.module.segment(message) if message else ""
