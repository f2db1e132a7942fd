"""Makes a project from a seed: one assert, a chain of links that leads to it, and a way to start the program."""

import json
import random
import sys
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from . import loading
from .links import DECOYS, HANDLERS, KERNELS, REACHES
from .modules import IMPORTS, REEXPORTS, RELATIVE_IMPORTS, Module, defined_names
from .twists import twisted

SITE_PACKAGES = f".venv/lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
CONFIGURATION = '[[tool.assertlint.rules]]\npath = "**"\nkind = "input"\n'
GOOD = 3
TWISTED = (7, 9)  # the last digits of the seeds that may get a twist
# A condition that GOOD meets, a value that it refuses, and the built-in that suits it.
CONDITIONS = (
    ("value > 0", -1, "ValueError"),
    ("0 <= value <= 9", 10, "ValueError"),
    ("value in (1, 2, 3)", 4, "ValueError"),
    ("value is not None", None, "ValueError"),
    ("isinstance(value, int)", "three", "TypeError"),
    ("isinstance(value, int) and value > 0", "three", "TypeError"),
    ("isinstance(value, int) and value > 0", -1, "ValueError"),
)
MESSAGES = ("", ', "that will not do"', ', f"cannot take {value!r}"')
VERBS = ("load", "parse", "build", "scale", "fetch", "render")
NOUNS = ("Reader", "Box", "Engine", "Order", "Shape")
METHODS = ("apply", "run", "process", "handle")


class Project(NamedTuple):
    seed: int
    recipe: list[str]  # the name of each part, from the assert outwards
    files: dict[str, str]
    packages: list[str]  # the folders that get `init`
    module_path: list[str]
    arguments: list[str]  # for Python
    checked_file: str  # holds the assert
    has_message: bool
    has_handler: bool  # one that tells classes of error apart may be on the stack
    compiled: bool
    is_listed: bool = False  # the build names the main package's files, and ships no others
    has_tests: bool = False  # which only `convert` updates


def generate(seed):
    return _Composer(seed).project()


class _Composer:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.recipe, self.modules, self.count = [], {}, 0
        self.layout = self.choose(loading.LAYOUTS)
        self.folder = self.layout.root + self.layout.package.replace(".", "/")
        self.module(self.layout.package, is_package=True)
        self.condition, self.bad, self.likely_error = self.random.choice(CONDITIONS)
        self.message = self.random.choice(MESSAGES)
        self.check = (
            f'print("checking", value)\nassert {self.condition}{self.message}\nprint("accepted", value)\nresult = value'
        )
        self.installed = True
        self.links = []

    def project(self):
        start = self.random.choices([self.imported, self.script, self.loaded_by_path, self.built], [12, 4, 3, 1])[0]
        arguments = start()
        packages = [self.folder, *([self.layout.sibling_root + "app"] if "app" in self.modules else [])]
        files = {module.path: module.text() for module in self.modules.values()} | self.surroundings()
        roots = [self.layout.root or ".", self.layout.sibling_root or ".", "."] if self.installed else []
        project = Project(
            seed=self.seed,
            recipe=self.recipe,
            files=files,
            packages=packages,
            module_path=[*dict.fromkeys(roots), SITE_PACKAGES],
            arguments=[*arguments, json.dumps(GOOD), json.dumps(self.bad)],
            checked_file=next(path for path, text in files.items() if f"assert {self.condition}" in text),
            has_message=bool(self.message),
            has_handler=any(link in HANDLERS for link in self.links),
            compiled=self.links[0] in KERNELS,
        )
        can_twist = start == self.imported and project.checked_file.startswith(self.folder + "/")
        can_twist &= "/settings" not in project.checked_file  # which cannot be imported without a value
        return twisted(project, self.layout, self.random) if can_twist and self.seed % 10 in TWISTED else project

    def surroundings(self):
        files = {"pyproject.toml": CONFIGURATION, ".venv/pyvenv.cfg": "include-system-site-packages = false\n"}
        for library in sorted((Path(__file__).parent / "library").glob("*.py")):
            files[f"{SITE_PACKAGES}/{library.stem}/__init__.py"] = library.read_text(encoding="utf-8")
        distributions = {"shop": ""}
        if self.layout.root != self.layout.sibling_root:
            distributions = {"shop": self.layout.root.removesuffix("src/"), "app": self.layout.sibling_root}
        for name, folder in distributions.items():
            files[f"{folder}pyproject.toml"] = f'[project]\nname = "{name}"\nversion = "1"\n\n{CONFIGURATION}'
        return files

    # The four shapes of program. Each returns Python's arguments.

    def imported(self):
        name = self.choose(loading.IMPORTED).format(package=self.layout.package)
        here, body = self.module(name), self.check
        if self.random.random() < 0.1:
            body = self.import_that_checks(here)
        function = None
        for link in self.chain(kernels=body == self.check, reaches=body == self.check):
            if function and self.random.random() < 0.6:
                here, function = self.move_on(here, function)
            function = self.add(link, here, function, body)
        starter = self.choose({"started by a user's code": None, "started by a script": Module("main.py")})
        if not starter:
            return ["-c", f"from {here.name} import {function}\n{loading.main_block(function, guarded=False)}"]
        self.modules[starter.path] = starter
        starter.add(loading.main_block(self.bring(function, here, starter), guarded=True))
        return [starter.path]

    def script(self):
        script = self.choose(loading.SCRIPTS)
        here = self.file(script.path)
        self.installed = script.installed
        here.add(loading.main_block(self.add_all(self.chain(), here), script.guarded))
        return script.arguments.format(path=here.path, package=self.layout.package).split()

    def loaded_by_path(self):
        statements, expression = self.choose(loading.BY_PATH)
        loaded, loader = (self.file(self.random.choice(paths)) for paths in (loading.LOADED_FILES, loading.LOADERS))
        self.recipe.append(f"{loaded.path} loaded by {loader.path}")
        path = PurePosixPath(loaded.path)
        place = {"path": path, "folder": path.parent, "folders": path.parent.parts, "stem": path.stem}
        # No name leads from a handler to a file that is loaded so.
        # Kernels and dataclasses need a module in sys.modules, or a file, for their code.
        chain = self.chain(kernels=False, without=("dataclass",), handlers=False)
        return self.before_installing(chain, loaded, loader, statements, expression, place)

    def built(self):
        self.recipe.append("imported by setup.py")
        helper, setup = self.file("build_tools.py"), self.file("setup.py")
        return self.before_installing(self.chain(), helper, setup, "import build_tools", "build_tools.{name}", {})

    def before_installing(self, chain, loaded, loader, statements, expression, place):
        self.installed = False
        self.modules[self.layout.package].add("import a_requirement_that_is_not_installed_yet")
        split = self.random.randint(1, len(chain))
        name = self.add_all(chain[:split], loaded)
        loader.add(statements.format(**place))
        function = self.add_all(chain[split:], loader, expression.format(name=name, **place))
        loader.add(loading.main_block(function, guarded=False))
        return [loader.path]

    # The chain.

    def chain(self, kernels=True, without=(), reaches=True, handlers=True):
        """Links from the assert outwards. A handler is at most three steps away, as far as a fix looks."""
        pools = [KERNELS] if kernels and self.random.random() < 0.06 else []
        pools = pools or self.random.choice([[], *[[REACHES]] * (3 if reaches else 0)])
        pools += self.random.choice([[], [DECOYS], [DECOYS], *[[HANDLERS]] * (4 if handlers else 0)])
        for pool in pools or [REACHES]:
            fitting = [link for link in pool if not any(word in link.text for word in without)]
            link = self.random.choice(fitting)
            if not (self.links or link.can_hold_the_assert):
                self.links.append(REACHES[0])
            # Swapped after the choice, so that other seeds mean the same on every Python.
            self.links.append(pool[0] if "except*" in link.text and sys.version_info < (3, 11) else link)
        return self.links

    def add_all(self, links, module, function=None):
        for link in links:
            function = self.add(link, module, function, self.check)
        return function

    def add(self, link, module, inner, innermost_body):
        """Write a link that calls `inner`, or else holds `innermost_body`, and return its callable."""
        self.count += 1
        function = f"{self.random.choice(VERBS)}{self.count}"
        error = self.random.choice([*[self.likely_error] * 3, "AssertionError", "AssertionError", "RuntimeError"])
        support, rest = link.fill(
            f"result = {inner}(value)" if inner else innermost_body,
            inner=inner,
            f=function,
            C=f"{self.random.choice(NOUNS)}{self.count}",
            T=f"TABLE{self.count}",
            m=self.random.choice(METHODS),
            E=error,
            bad=repr(self.bad),
        )
        self.recipe.append(f"{link.name} ({error})" if "$E" in link.text else link.name)
        if support and module.name and self.random.random() < 0.5:
            apart = self.beside(module, "base")
            apart.add(support)
            support = f"from {apart.name} import {', '.join(defined_names(support))}"
        module.add(support)
        module.add(rest)
        return function

    def import_that_checks(self, importer):
        settings = self.beside(importer, "settings")
        settings.add(f'import json\nimport os\nvalue = json.loads(os.environ["SIZE"])\n{self.check}')
        importer.add("import json\nimport os\nimport sys")
        prepare = f'os.environ["SIZE"] = json.dumps(value)\nsys.modules.pop("{settings.name}", None)\n'
        return prepare + self.choose(loading.IMPORTS_THAT_CHECK).format(module=settings.name)

    # Files.

    def move_on(self, source, name):
        """A new module, and its expression for `name`. Imports run one way: loose modules, `app`, the main package."""
        places = {"in the same place": source.package, "in a loose module": ""}
        if source.package.startswith(self.layout.package):
            places |= {"in the package": self.layout.package, "in a sibling package": "app"}
        self.count += 1
        target = self.module(f"{self.choose(places)}.stage{self.count}".lstrip("."))
        return target, self.bring(name, source, target)

    def bring(self, name, source, target):
        if source.package and self.random.random() < 0.25:
            facade = self.beside(source, "api")
            facade.add(self.choose(REEXPORTS).format(module=source.name, name=name))
            source = facade
        relative = source.package and source.package == target.package and source.name != source.package
        forms = self.choose(IMPORTS | RELATIVE_IMPORTS if relative else IMPORTS)
        stem = source.name.rpartition(".")[2]
        statement, expression = (form.format(module=source.name, name=name, stem=stem) for form in forms)
        target.add(statement)
        return expression

    def beside(self, module, stem):
        self.count += 1
        return self.module(f"{module.package}.{stem}{self.count}".lstrip("."))

    def module(self, name, is_package=False):
        if name not in self.modules:
            parent = name.rpartition(".")[0]
            if parent and name != self.layout.package:
                self.module(parent, is_package=True)
            root = self.layout.sibling_root if name.partition(".")[0] == "app" else self.layout.root
            path = (root if parent or is_package else "") + name.replace(".", "/")
            self.modules[name] = Module(f"{path}/__init__.py" if is_package else f"{path}.py", name)
        return self.modules[name]

    def file(self, pattern):
        path = pattern.format(folder=self.folder)
        return self.modules.setdefault(path, Module(path))

    def choose(self, options):
        name = self.random.choice(list(options))
        self.recipe.append(name)
        return options[name]
