"""Where the file with the assert lies, how it is loaded, and how the program is started."""

from typing import NamedTuple


class Layout(NamedTuple):
    package: str  # the dotted name of the main package
    root: str  # the folder from which it is imported
    sibling_root: str  # the same for the package `app`, which uses it


LAYOUTS = {
    "flat layout": Layout("shop", "", ""),
    "src layout": Layout("shop", "src/", "src/"),
    "namespace package": Layout("acme.shop", "", ""),
    "namespace package in src": Layout("acme.shop", "src/", "src/"),
    "two distributions": Layout("shop", "libs/shop/src/", "services/app/"),
}

# Modules that are imported by name: `{package}` is the main package.
IMPORTED = {
    "module of a package": "{package}.core",
    "private module": "{package}._core",
    "module of a subpackage": "{package}.parts.core",
    "package's __init__": "{package}",
    "module of a second package": "app.core",
    "loose module": "helpers",
}


class Script(NamedTuple):
    """A file that holds the whole program. `{folder}` is the main package's."""

    path: str
    arguments: str = "{path}"
    installed: bool = False  # whether the project's packages can be imported
    guarded: bool = True


SCRIPTS = {
    "script in the package": Script("{folder}/tool.py"),
    "script in the package, without a guard": Script("{folder}/tool.py", guarded=False),
    "script in the installed package": Script("{folder}/tool.py", installed=True),
    "script outside the package": Script("scripts/tool.py"),
    "script outside the package, without a guard": Script("examples/demo.py", guarded=False),
    "module run with -m": Script("{folder}/tool.py", "-m {package}.tool", installed=True),
    "package run with -m": Script("{folder}/__main__.py", "-m {package}", installed=True, guarded=False),
    "folder run as a script": Script("tools/report/__main__.py", "tools/report", guarded=False),
    "setup.py": Script("setup.py", guarded=False),
}

# Each is the statements that load `{path}` without its package, and an expression for `{name}` in it.
BY_PATH = {
    "exec": ('names = {{}}\nwith open("{path}") as file:\n    exec(file.read(), names)', 'names["{name}"]'),
    "exec of a joined path": (
        "from pathlib import Path\nnames = {{}}\n"
        'source = Path(__file__).parent.joinpath(*{folders}) / "{stem}.py"\n'
        'exec(compile(source.read_text(), str(source), "exec"), names)',
        'names["{name}"]',
    ),
    "runpy.run_path": ('import runpy\nnames = runpy.run_path("{path}")', 'names["{name}"]'),
    "importlib by path": (
        'import importlib.util\nimport sys\nspec = importlib.util.spec_from_file_location("loaded", "{path}")\n'
        'loaded = sys.modules["loaded"] = importlib.util.module_from_spec(spec)\nspec.loader.exec_module(loaded)',
        "loaded.{name}",
    ),
    "folder put on sys.path": (
        'import sys\nsys.path.insert(0, "{folder}")\nimport {stem}  # noqa: E402',
        "{stem}.{name}",
    ),
}
LOADED_FILES = ("{folder}/meta.py", "{folder}/plugins/extra.py", "build_support/meta.py")
LOADERS = ("setup.py", "main.py")

# Statements that run the module `{module}`, whose top level holds the assert, and leave its `result`.
IMPORTS_THAT_CHECK = {
    "assert run by a from-import": "from {module} import result",
    "assert run by an import": "import {module} as loaded\nresult = loaded.result",
}


def main_block(function, guarded):
    """Code that calls `function` on each argument. It catches nothing, so it gives a fix no reason for caution."""
    loop = f"for argument in sys.argv[1:]:\n    print({function}(json.loads(argument)))"
    if guarded:
        loop = 'if __name__ == "__main__":\n    ' + loop.replace("\n", "\n    ")
    return f"import json\nimport sys\n{loop}"
