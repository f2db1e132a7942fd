"""The files of a project while it is being made, and the ways in which one imports from another."""

import ast
from dataclasses import dataclass, field

# Each gives the importing module's statement, and its expression for `name`.
IMPORTS = {
    "from-import": ("from {module} import {name}", "{name}"),
    "renaming import": ("from {module} import {name} as {name}_imported", "{name}_imported"),
    "import of the module": ("import {module}", "{module}.{name}"),
    "renamed module": ("import {module} as {name}_module", "{name}_module.{name}"),
    "star import": ("from {module} import *", "{name}"),
    "optional import": ("try:\n    from {module} import {name}\nexcept ImportError:\n    {name} = None", "{name}"),
}
RELATIVE_IMPORTS = {
    "relative import": ("from .{stem} import {name}", "{name}"),
    "relative import of the module": ("from . import {stem}", "{stem}.{name}"),
    "relative star import": ("from .{stem} import *", "{name}"),
}
# Each is a whole module that passes `name` on.
REEXPORTS = {
    "re-export": 'from {module} import {name}\n\n__all__ = ["{name}"]',
    "re-export by a star": "from {module} import *",
    "re-export by assignment": "import {module} as _source\n\n{name} = _source.{name}",
}


@dataclass
class Module:
    path: str
    name: str = ""  # empty for a file that is not imported by name
    imports: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)

    @property
    def package(self):
        return self.name if self.path.endswith("/__init__.py") else self.name.rpartition(".")[0]

    def add(self, code):
        """Append code, with its imports at the top of the file, where people write them."""
        lines = code.splitlines()
        self.imports += [line for line in lines if line.startswith(("import ", "from ")) and "E402" not in line]
        if rest := "\n".join(line for line in lines if line not in self.imports).strip():
            self.blocks.append(rest)

    def text(self):
        parts = ["\n".join(dict.fromkeys(self.imports)), *self.blocks]
        return "\n\n\n".join(filter(None, parts)) + "\n" if any(parts) else ""


def defined_names(code):
    """The names that the top level of `code` defines, in `try` too, but not those that it merely imports there."""
    names = []
    for statement in ast.parse(code).body:
        for node in statement.handlers[0].body if isinstance(statement, ast.Try) else [statement]:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.append(node.name)
            elif isinstance(node, ast.Assign):
                names.append(node.targets[0].id)
    return names
