"""What a new import rests on: the package's name, its build, that nothing lists it, and that the code stays at home."""

import os
import subprocess
import sys

import pytest

RULE = '[[tool.assertlint.rules]]\npath = "**"\nkind = "input"\n'
AREA = 'def area(side):\n    assert side > 0, "side must be positive"\n    return side * side\n'
PACKAGE = {"pkg/__init__.py": "", "pkg/a.py": AREA}
SUBPACKAGE = {"pkg/__init__.py": "", "pkg/sub/__init__.py": "", "pkg/sub/a.py": AREA}
HERE = "import os, pathlib\nHERE = os.path.dirname(os.path.abspath(__file__))\n"


def run(code, *flags, path=""):
    command, environment = [sys.executable, "-S", "-B", *flags, "-c", code], {**os.environ, "PYTHONPATH": path}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def write(project):
    return lambda files: project({**files, "pyproject.toml": files.get("pyproject.toml", "") + "\n" + RULE})


@pytest.fixture
def note(write, cli):
    """Why the one fix imports nothing, after `init`. Empty if it imports the runtime."""

    def found(files):
        write(files)
        cli("init", "pkg")
        (finding,) = cli("check", "--output-format", "json").json
        return finding["fix_note"] or ""

    return found


# The folder that imports start from, the module with the assert, and the project.
STRAYS = {
    "src": ("src", "shop.a", {"src/shop/__init__.py": ""}),
    "src with a namespace package": ("src", "shop.a", {}),
    "src of modules": ("src", "a", {}),
    "dags": ("dags", "a", {}),
    "Django's root": ("web", "shop.a", {"web/manage.py": "", "web/shop/__init__.py": ""}),
    "a root with its namesake": ("web", "web.a", {"web/web/__init__.py": "", "web/run.py": "import web.a\n"}),
    "its own imports": ("back", "shop.a", {"back/shop/__init__.py": "", "back/shop/b.py": "from shop.a import area\n"}),
    "its tests": ("back", "shop.a", {"back/shop/__init__.py": "", "tests/test_a.py": "from shop import a\n"}),
    "the project's own folder": (".", "a", {}),
}


@pytest.mark.parametrize("name", STRAYS)
@pytest.mark.parametrize("command", ["convert", "init"])
def test_a_stray_init_makes_no_package(write, cli, name, command):
    start, module, files = STRAYS[name]
    path = f"{start}/{module.replace('.', '/')}.py"
    root = write({f"{start}/__init__.py": "# empty\n", path: AREA, **files})
    if command == "init":
        cli("init", os.path.dirname(path))
    assert cli(*(["convert"] if command == "convert" else ["check", "--fix"])).code == 0
    assert ("throw_unless" if "." in module else "raise AssertionError") in (root / path).read_text()
    assert run(f"import sys; sys.path[0] = {start!r}; import {module}; print({module}.area(2))") == "4\n"


@pytest.mark.parametrize(
    ("top", "files"),
    [
        ("src", {"src/b.py": "from src.a import area\n"}),
        ("src", {"src/b.py": "from .a import area\n"}),
        ("src", {"main.py": "from src.a import area\n"}),
        ("pkg", {"pkg/yaml.py": "import yaml\n", "pkg/b.py": "import yaml\n"}),
        ("pkg", {"pkg/torch/__init__.py": "", "pkg/b.py": "import torch\nimport torch.nn\n"}),
        ("pkg", {"pkg/pkg.py": "from pkg import a\n"}),
    ],
)
def test_a_folder_that_is_imported_as_a_package_stays_one(write, cli, top, files):
    root = write({f"{top}/__init__.py": "", f"{top}/a.py": AREA, **files})
    assert cli("convert").code == 0
    assert (root / top / "_checks.py").exists()
    assert run(f"from {top}.a import area; print(area(2))") == "4\n"


@pytest.mark.parametrize(
    "build",
    [
        {"setup.cfg": "[options]\npackage_dir =\n  =back\n"},
        {"setup.py": "dict(package_dir={'': 'back'})\n"},
        {"pyproject.toml": "[tool.hatch.build]\npackages = ['back/shop']"},
        {"pyproject.toml": "[tool.poetry]\npackages = [{include = 'shop', from = 'back'}]"},
        {"pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['back']"},
    ],
)
def test_a_folder_that_only_the_build_shows_to_be_no_package_is_not_named(write, cli, build):
    root = write({"back/__init__.py": "", "back/shop/__init__.py": "", "back/shop/a.py": AREA, **build})
    assert cli("convert").code == 0
    assert "assert " not in (root / "back/shop/a.py").read_text()
    assert run("import sys; sys.path[0] = 'back'; import shop.a; print(shop.a.area(2))") == "4\n"


@pytest.mark.parametrize("setup", ["dict(package_dir={'pkg': 'pkg'})", "dict(package_dir={'': 'src'}, name='pkg')"])
def test_a_folder_that_the_build_keeps_is_named(note, setup):
    assert not note({**PACKAGE, "setup.py": setup})


def test_a_folder_that_the_build_renames_is_not_named(write, cli):
    setup = "[tool.setuptools]\npackage-dir = {shop = 'code_'}"
    root = write({"code_/__init__.py": "from shop.a import area\n", "code_/a.py": AREA, "pyproject.toml": setup})
    assert cli("convert").code == 0
    (root / "code_").rename(root / "shop")
    assert run("import shop; print(shop.area(2))") == "4\n"


def test_a_handler_is_found_under_the_name_that_the_project_imports(write, cli):
    caller = "from shop.a import area\ntry:\n    area(0)\nexcept AssertionError:\n    print('caught')\n"
    write({"src/__init__.py": "", "src/shop/__init__.py": "", "src/shop/a.py": AREA, "src/shop/b.py": caller})
    assert cli("convert", "--style", "raise", "--exceptions", "builtin").code == 0
    assert run("import shop.b", path="src") == "caught\n"


def test_a_module_that_imports_its_sibling_bare_has_no_package(write, cli):
    write({"jobs/a.py": "from b import one\n" + AREA, "jobs/b.py": "def one(): ...\n"})
    assert cli("convert").code == 0
    assert run("import sys; sys.path[0] = 'jobs'; import a; print(a.area(2))") == "4\n"


# The build file, its text, and the line to blame. None: the runtime is shipped.
BUILDS = [
    ("setup.py", "setup(\n  py_modules=['pkg.__init__',\n    'pkg.sub.a'])", 3),
    ("setup.py", "MODULES = ['pkg.sub.a']\nsetup(py_modules=MODULES)", 1),
    ("setup.py", "setup(packages=['pkg', 'pkg.sub'])", None),
    ("setup.py", "setup(packages=find_packages(include=['pkg', 'pkg.*'], exclude=['tests']))", None),
    ("setup.py", "setup(packages=['pkg.sub'] + find_packages())", None),
    ("setup.py", "setup(py_modules=['pkg.sub.a', 'pkg._checks'])", None),
    ("setup.py", "setup(", None),
    ("setup.cfg", "[options]\npy_modules =\n    pkg.sub.a\n", 3),
    ("setup.cfg", "[options]\npackages = find:\n[flake8]\nexclude = pkg\n", None),
    ("MANIFEST.in", "include pkg/sub/a.py\nglobal-exclude *.py[co]\n", None),
    ("pyproject.toml", "[tool.setuptools]\npy-modules = ['pkg.sub.a']", 2),
    ("pyproject.toml", "[tool.setuptools.packages.find]\ninclude = ['pkg*']", None),
    ("pyproject.toml", "[tool.hatch.build]\ninclude = ['pkg/**/*.py']", None),
    ("pyproject.toml", "[tool.hatch.build.targets.wheel]\npackages = ['pkg']\nforce-include = {'pkg/sub' = 'b'}", None),
    ("hatch.toml", "[build]\ninclude = ['pkg/sub/a.py']", 2),
    ("pyproject.toml", "[tool.poetry]\ninclude = ['pkg/sub/a.py']", None),
    ("pyproject.toml", "[tool.pdm.build]\nincludes = ['pkg/sub/a.py']", 2),
    ("pyproject.toml", "[tool.mypy]\nexclude = ['pkg/_checks.py']\nfiles = ['pkg/sub/a.py']", None),
    ("meson.build", "project('pkg')\npy.install_sources('pkg/sub/a.py', subdir: 'pkg/')", 2),
    ("pkg/sub/meson.build", "py.install_sources(['__init__.py', 'a.py'])", 1),
    ("CMakeLists.txt", "install(FILES\n  ${CMAKE_SOURCE_DIR}/pkg/sub/a.py DESTINATION pkg/sub)", 2),
    ("CMakeLists.txt", "install(DIRECTORY pkg/ DESTINATION pkg)", None),
    ("pkg/BUILD", "py_library(srcs = glob(['**/*.py']))", None),
    ("Dockerfile", "COPY pkg/sub/a.py /tmp/\nCOPY . .", None),
    ("Dockerfile", "COPY pkg/sub/a.py /tmp/\nCOPY pkg /app/pkg", None),
]


@pytest.mark.parametrize(("name", "text", "row"), BUILDS)
def test_the_runtime_is_imported_only_where_builds_ship_it(note, name, text, row):
    found = note({**SUBPACKAGE, name: text})
    assert f"{os.path.basename(name)}:{row} " in found if row else not found


@pytest.mark.parametrize(("listed", "raised"), [("'pkg.a'", "AssertionError"), ("'pkg.a', 'pkg.errors'", "Bad")])
def test_a_class_of_the_project_is_imported_only_where_builds_ship_it(project, cli, listed, raised):
    files = {"pkg/errors.py": "class Bad(Exception): ...\n", "setup.py": f"setup(py_modules=[{listed}])"}
    root = project({**PACKAGE, **files, "pyproject.toml": RULE + 'exception = "pkg.errors.Bad"\n'})
    assert cli("convert", "--style", "raise").code == 0
    assert f"raise {raised}(" in (root / "pkg/a.py").read_text()


# pkg/b.py, whose last line goes through something. It leaves the outcome in SEEN.
WALKS = [
    "import pkgutil, pkg\nSEEN = [m.name for m in pkgutil.iter_modules(pkg.__path__)]",
    HERE + "import pkgutil\nSEEN = [m.name for m in pkgutil.walk_packages([HERE])]",
    HERE + "SEEN = [f for f in os.listdir(HERE) if f.endswith('.py') and not f.startswith('__')]",
    HERE + "import glob\nSEEN = glob.glob(HERE + '/*.py')",
    HERE + "from glob import glob\nSEEN = glob(os.path.join(HERE, '*.py'))",
    HERE + "SEEN = [p.stem for p in pathlib.Path(__file__).resolve().parent.glob('*.py')]",
    HERE + "SEEN = [p.stem for p in pathlib.Path(__file__).parents[0].iterdir()]",
    HERE + "from importlib import import_module\nSEEN = [f for _, _, names in os.walk(HERE) for f in names]",
    "from importlib import resources\nSEEN = [p.name for p in resources.files(__package__).iterdir()]",
    HERE + "def main(folder=HERE):\n    return os.listdir(folder)",
    HERE + "def main(top=None):\n    top = top if top else HERE\n    return os.listdir(top)",
]
LISTINGS = [
    "import inspect\nfrom pkg import a\nSEEN = dict(inspect.getmembers(a, inspect.isfunction))",
    "import pkg.a\nSEEN = [n for n in dir(pkg.a) if not n.startswith('_')]",
    "from . import a as shapes\nSEEN = [n for n, v in vars(shapes).items() if callable(v)]",
    "from . import a\nSEEN = [n for n in a.__dict__]",
    "from .a import *\nSEEN = [n for n in dir() if n[0] != '_']",
    "from .a import *\nSEEN = list(globals())",
    "from . import a\nSEEN = {}\nSEEN.update(vars(a))",
    "import sys\nfrom .a import *\nSEEN = dir(sys.modules[__name__])",
]
SENT = (
    "import inspect\nfrom pkg import a\ndef call(text):\n    exec(text, names := {})\n    return [names['area'](2)]\n"
)
SOURCES = [
    SENT + "SEEN = call(inspect.getsource(a.area))",
    SENT + "SEEN = call(''.join(inspect.getsourcelines(a.area)[0]))",
    SENT + "def main():\n    return send(a.area)\ndef send(job):\n    return call(inspect.getsource(job))",
]


@pytest.mark.parametrize("text", [*WALKS, *LISTINGS, *SOURCES])
def test_what_is_listed_or_sent_elsewhere_stays_as_it_was(write, note, cli, text):
    files = {**PACKAGE, "pkg/b.py": text + "\n"}
    code = "import pkg.b as b; print(sorted(b.main() if hasattr(b, 'main') else b.SEEN))"
    root = write(files)
    before = run(code)
    assert cli("convert").code == 0
    assert "assert " not in (root / "pkg/a.py").read_text()
    assert run(code) == before
    assert "imports nothing: b.py:" in note(files)
    assert (root / "pkg/_checks.py").exists() == (text not in WALKS)


@pytest.mark.parametrize(
    "text",
    [
        HERE + "SEEN = os.listdir(os.path.join(HERE, 'data'))",
        HERE + "SEEN = list(pathlib.Path(HERE).glob('*.json'))",
        HERE + "SEEN = [f for f in os.listdir(HERE) if f.endswith('.py') and not f.startswith('_')]",
        HERE + "for f in os.listdir(HERE):\n    if f[0] == '_' or f == 'b.py':\n        continue\n    print(f)",
        "import pkgutil, pkg\nSEEN = [m for m in pkgutil.iter_modules(pkg.__path__) if m.ispkg]",
        "import pkgutil, pkg\nfor m in pkgutil.iter_modules(pkg.__path__, 'pkg.'):\n    __import__(m.name)",
        "from . import a\nSEEN = dir(a.area)",
        '"""Give __path__ to pkgutil.walk_packages()."""',
        "import os\ndef files(cache):\n    return os.listdir(os.path.join(cache, 'pkg'))",
        "import os\ndef files(folder):\n    return os.listdir(folder)",
        "from . import a\nSEEN = [n for n in dir(a) if n.startswith('cmd_')]",
        "from . import a\nSEEN = [v for v in vars(a).values() if v.__module__ == a.__name__]",
        "from . import a\nfor v in vars(a).values():\n    if isinstance(v, type) and issubclass(v, Shape): v()",
        "from . import a\nSEEN = vars(a)['area'], 'area' in dir(a), a.__dict__.get('area')",
        "from .a import area\nSEEN = list(globals())",
        "import inspect\ndef show(): ...\nSEEN = inspect.getsource(show)",
        HERE + "import shutil\nshutil.copytree(HERE, 'out')",
    ],
)
def test_what_would_not_meet_the_runtime_is_no_obstacle(note, text):
    assert not note({**PACKAGE, "pkg/b.py": text + "\n"})


@pytest.mark.parametrize(
    "text",
    [
        HERE + "import shutil\nshutil.copy(os.path.join(HERE, 'sub', 'a.py'), 'out')",
        HERE + "pathlib.Path('out/a.py').write_text((pathlib.Path(HERE) / 'sub/a.py').read_text())",
        "import pkgutil\nopen('out/a.py', 'wb').write(pkgutil.get_data('pkg.sub', 'a.py'))",
        "from importlib.resources import files\nopen('out/a.py', 'w').write((files('pkg.sub') / 'a.py').read_text())",
    ],
)
def test_a_file_that_is_copied_imports_nothing(note, cli, text):
    assert f"b.py:{len(text.splitlines())} " in note({**SUBPACKAGE, "pkg/b.py": text + "\n", "out/.keep": ""})
    assert cli("check", "--fix").code == 0
    run("import pkg.b")
    assert run("import sys; sys.path[0] = 'out'; import a; print(a.area(2))") == "4\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/test_a.py", "import pkg, pkgutil\nprint([m.name for m in pkgutil.iter_modules(pkg.__path__)])"),
        ("pkg/b.py", "import subprocess, sys\nsubprocess.check_call([sys.executable, '-IS', 'pkg/a.py'])"),
    ],
)
def test_a_test_that_lists_the_modules_and_a_process_that_runs_one_count(note, path, text):
    assert f"{os.path.basename(path)}:2 " in note({**PACKAGE, path: text + "\n"})


def test_a_plain_module_is_not_taken_for_a_script(note):
    assert not note({**PACKAGE, "pkg/a.py": "import re\nWORD = re.compile('a')\n" + AREA})


def test_a_decorator_that_takes_the_source_keeps_imports_away(note):
    remote = "import inspect\ndef remote(host):\n    def wrap(job):\n        job.text = inspect.getsource(job)\n"
    files = {"pkg/b.py": remote + "        return job\n    return wrap\n"}
    assert "a.py:2 " in note({**PACKAGE, **files, "pkg/a.py": "from .b import remote\n@remote('x')\n" + AREA})


@pytest.mark.parametrize(("link", "target", "module"), [("a.py", "pkg/sub/a.py", "a"), ("sub", "pkg/sub", "sub.a")])
def test_a_file_with_a_second_home_imports_nothing(write, cli, link, target, module):
    root = write({**SUBPACKAGE, "other/.keep": ""})
    (root / "other" / link).symlink_to(root / target)
    assert cli("convert").code == 0
    assert run(f"import sys; sys.path[0] = 'other'; import {module}; print({module}.area(2))") == "4\n"


@pytest.mark.parametrize(
    "edit",
    [
        {"pkg/meson.build": "py.install_sources('sub/a.py')"},
        {"meson.build": "py.install_sources('pkg/sub/a.py')"},
        {"setup.py": "setup(py_modules=['pkg.sub.a'])"},
        {"pkg/b.py": "from .sub import a\nNAMES = dir(a)\n"},
        {"pkg/b.py": "import inspect\nfrom .sub import a\ninspect.getsource(a.area)\n"},
        {"pkg/b.py": "import shutil\nshutil.copy('pkg/sub/a.py', 'out')\n"},
        {"pkg/b.py": "import sub.a\nimport sub.c\n"},
    ],
)
def test_the_cache_follows_the_grounds(write, project, cli, edit):
    files = {**SUBPACKAGE, "pkg/b.py": "", "pkg/sub/c.py": "", "meson.build": "", "setup.py": ""}
    write(files)
    cli("init", "pkg")
    before = cli("check", "--diff").out
    notes = cli("check", "--output-format", "json").out
    project(edit)
    assert (
        cli("check", "--output-format", "json").out
        == cli("check", "--no-cache", "--output-format", "json").out
        != notes
    )
    assert cli("check", "--diff").out != before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (AREA + "if __name__ == '__main__':\n    area(1)\n", "a.py:4 starts a program"),
        (AREA + "print(area(1))\n", "a.py:4 does work"),
    ],
)
def test_a_script_is_known_by_a_line(note, text, words):
    assert words in note({**PACKAGE, "pkg/a.py": text})
