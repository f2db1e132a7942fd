"""Which files may import the runtime, and whose. Each program runs before the fix, after it, and under -O."""

import json
import os
import subprocess
import sys

import pytest

from assertlint import api

RULE = '[[tool.assertlint.rules]]\npath = "**"\nkind = "input"\n'
DEPENDS = '[project]\ndependencies = ["assertlint>=1"]\n'
AREA = 'def area(side):\n    assert side > 0, "side must be positive"\n    return side * side\n'
GUARD = 'if __name__ == "__main__":\n    print(area(2))\n'
UNINSTALLED = {"pkg/__init__.py": "import not_installed_yet\n", "pkg/meta.py": AREA}

# The files, and Python's arguments. The package is on the path only where the current folder is.
ALONE = {
    "script in the package": ({"pkg/tool.py": AREA + GUARD}, "pkg/tool.py"),
    "script that is also imported": ({"pkg/tool.py": AREA + GUARD, "pkg/b.py": "from . import tool\n"}, "pkg/tool.py"),
    "script without a guard": ({"pkg/tool.py": AREA + "print(area(2))\n"}, "pkg/tool.py"),
    "script that reads its arguments": (
        {"pkg/tool.py": f"import sys\n{AREA}print(area(int(sys.argv[1])))\n", "pkg/b.py": "from . import tool\n"},
        "pkg/tool.py 2",
    ),
    "script outside the package": ({"scripts/tool.py": AREA + GUARD}, "scripts/tool.py"),
    "folder run as a script": ({"pkg/__main__.py": AREA + "print(area(2))\n"}, "pkg"),
    "sibling of a script": ({"pkg/meta.py": AREA, "pkg/tool.py": "from meta import area\n" + GUARD}, "pkg/tool.py"),
    "script with a fallback import": (
        {
            "pkg/b.py": "",
            "pkg/tool.py": "try:\n    from . import b\nexcept ImportError:\n    import b\n" + AREA + GUARD,
        },
        "pkg/tool.py",
    ),
    "helper of the build": (
        {**UNINSTALLED, "pkg/meta.py": "", "tools.py": AREA, "setup.py": "import tools\n"},
        "setup.py",
    ),
    "exec": ({**UNINSTALLED, "setup.py": 'exec(open("pkg/meta.py").read())\nprint(area(2))\n'}, "setup.py"),
    "exec of __init__.py": (
        {"pkg/__init__.py": AREA, "docs/conf.py": 'import os\nexec(open(os.path.join("pkg", "__init__.py")).read())\n'},
        "docs/conf.py",
    ),
    "run_path in a function": (
        {**UNINSTALLED, "main.py": 'import runpy\ndef load(path):\n    runpy.run_path(path)\nload("pkg/meta.py")\n'},
        "main.py",
    ),
    "a listed folder": (
        {
            "pkg/__init__.py": "import not_installed_yet\n",
            "pkg/plugins/one.py": AREA,
            "main.py": "import os, runpy\nfor f in os.scandir('pkg/plugins'):\n    runpy.run_path(f.path)\n",
        },
        "main.py",
    ),
    "a folder on sys.path": (
        {**UNINSTALLED, "main.py": "import sys\nsys.path.append('pkg')\nimport meta\n"},
        "main.py",
    ),
    "a package that is imported late": (
        {
            "pkg/__init__.py": "import os\nprint(os.environ.get('THREADS'))\n",
            "main.py": f"import os\nos.environ['THREADS'] = '1'\nimport pkg\n{AREA}",
        },
        "main.py",
    ),
}
IMPORTING = {
    "module that only defines": {"pkg/a.py": AREA},
    "module that acts and is imported": {"pkg/a.py": AREA + "print(area(1))\n", "pkg/b.py": "from pkg.a import area\n"},
    "module run with -m": {"pkg/a.py": "from . import b\n" + AREA + GUARD, "pkg/b.py": ""},
    "script that imports the package": {"a.py": '"""Doc."""\nimport os\nimport pkg\n' + AREA + GUARD},
    "neighbour of a file that is executed": {"pkg/a.py": AREA, "setup.py": 'exec(open("pkg/meta.py").read())\n'},
    "namesake of a standard module": {"pkg/json.py": AREA, "pkg/b.py": "import json\n"},
}


def run(*arguments, path=""):
    environment = {**os.environ, "PYTHONPATH": path}
    done = subprocess.run([sys.executable, "-S", "-B", *arguments], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def convert(project, cli):
    """The text, after `init` and the fix, of the files that had an assert."""

    def fixed(files, *flags, packages=("pkg",)):
        root = project({"pyproject.toml": RULE, **files})
        for package in packages:
            cli("init", package)
        assert cli("check", "--fix", *flags).code == 0
        return "".join((root / name).read_text() for name, text in files.items() if "assert side" in text)

    return fixed


@pytest.mark.parametrize("name", ALONE)
def test_a_file_that_may_be_loaded_alone_imports_nothing(project, convert, name):
    files, arguments = {"pkg/__init__.py": ""} | ALONE[name][0], ALONE[name][1].split()
    project(files)
    before = run(*arguments)
    assert "raise AssertionError(" in convert(files)
    assert run(*arguments) == run("-O", *arguments) == before


@pytest.mark.parametrize("name", IMPORTING)
def test_a_file_that_has_its_package_at_hand_imports_the_runtime(convert, name):
    assert "_checks import throw_unless" in convert({"pkg/__init__.py": ""} | IMPORTING[name])


def test_a_package_does_not_come_to_import_another_for_its_runtime(convert):
    files = {"pkg/__init__.py": "from core import area\nUNIT = area(1)\n", "core/__init__.py": AREA}
    assert "from core._checks import" in convert(files)
    assert run("-c", "import core; print(core.area(2))") == "4\n"


def test_a_script_raises_a_builtin_if_that_was_asked_for(convert):
    fixed = convert({"pkg/__init__.py": "", "tool.py": AREA + GUARD}, "--config", "exceptions = 'builtin'")
    assert "raise ValueError(" in fixed
    assert "import" not in fixed


def test_a_script_does_not_import_a_configured_class(convert):
    files = {"pkg/__init__.py": "class Bad(Exception): ...\n", "bin/tool.py": AREA + GUARD}
    assert "raise AssertionError(" in convert(files | {"pyproject.toml": RULE + 'exception = "pkg.Bad"\n'})
    assert run("bin/tool.py") == "4\n"


@pytest.mark.parametrize("second", ["b/src/two", "b/src/acme/two"])
def test_each_package_uses_its_own_copy_and_no_copy_is_reported(convert, cli, second):
    files = {"a/setup.cfg": "", "a/src/one/__init__.py": AREA, "b/setup.cfg": "", f"{second}/__init__.py": AREA}
    name = second.removeprefix("b/src/").replace("/", ".")
    fixed = convert(files, packages=["a/src/one", second])
    assert "from one._checks import" in fixed
    assert fixed.count("_checks import") == 2
    assert run("-c", f"import {name}; print({name}.area(2))", path="b/src") == "4\n"
    assert cli("check", "--select", "ASL007").code == 0


def test_a_module_that_only_has_the_name_is_no_copy(convert):
    assert "import" not in convert({"pkg/__init__.py": "", "app/__init__.py": AREA, "app/_checks.py": "LIMIT = 1\n"})


def test_a_runtime_in_a_subpackage_closes_no_cycle(convert):
    convert(
        {"pkg/__init__.py": "", "pkg/a.py": AREA, "pkg/sub/__init__.py": "from pkg.a import area\n"},
        packages=["pkg/sub"],
    )
    assert run("-c", "import pkg.a; print(pkg.a.area(2))") == "4\n"


def test_a_package_that_cannot_have_a_copy_does_not_come_to_need_assertlint(convert):
    assert "import" not in convert({"pkg/__init__.py": "_checks = []\n", "pkg/a.py": AREA})


@pytest.mark.parametrize(
    ("files", "imports"),
    [
        ({"tool.py": AREA + GUARD}, True),
        ({"tool.py": "# /// script\n# dependencies = []\n# ///\n" + AREA}, False),
        ({"tools.py": AREA, "setup.py": "import tools\n"}, False),
    ],
)
def test_a_loose_file_imports_the_library_where_that_is_installed(convert, files, imports):
    assert ("assertlint.runtime" in convert({**files, "pyproject.toml": DEPENDS + RULE}, packages=())) == imports


@pytest.mark.parametrize(
    ("files", "runtime"),
    [
        ({}, "pkg._checks"),
        ({"pyproject.toml": '[dependency-groups]\ndev = ["assertlint"]\n' + RULE}, "pkg._checks"),
        ({"pyproject.toml": '[project]\ndependencies = ["assertlint-extras"]\n' + RULE}, "pkg._checks"),
        ({"setup.py": "setup(install_requires=['a[b]'], tests_require=['assertlint'])"}, "pkg._checks"),
        ({"pyproject.toml": DEPENDS + RULE}, "assertlint.runtime"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\nassertlint = "*"\n' + RULE}, "assertlint.runtime"),
        ({"setup.py": "setup(install_requires=['a[b]', 'assertlint>=1'])"}, "assertlint.runtime"),
        ({"setup.cfg": "[options]\ninstall_requires =\n    six\n    assertlint\n"}, "assertlint.runtime"),
        ({"pyproject.toml": '[tool.assertlint]\nruntime-module = "assertlint.runtime"\n' + RULE}, "assertlint.runtime"),
        ({"pyproject.toml": '[tool.assertlint]\nruntime-module = "pkg.guards"\n' + RULE}, "pkg.guards"),
    ],
)
def test_a_fix_needs_assertlint_only_where_the_project_does(convert, files, runtime):
    assert f"from {runtime} import" in convert({"pkg/__init__.py": "", "pkg/a.py": AREA, **files}, packages=())
    assert os.path.exists(runtime.replace(".", "/") + ".py") == runtime.startswith("pkg")
    if runtime.startswith("pkg"):
        assert run("-O", "-c", "import pkg.a; print(pkg.a.area(2))") == "4\n"


def test_a_loose_file_comes_to_need_nothing(convert):
    assert "import" not in convert({"tool.py": AREA}, packages=())


def test_a_text_imports_the_library_only_without_a_project_around_it(project):
    project({})
    assert "assertlint.runtime" in api.fix_source(AREA)
    root = project({"pyproject.toml": RULE, "pkg/__init__.py": "", "pkg/a.py": AREA})
    for path in ("-", "pkg/a.py"):
        assert "raise AssertionError(" in api.fix_source(AREA, path)
    assert not (root / "pkg/_checks.py").exists()


@pytest.mark.parametrize(
    ("first", "packages", "imports"),
    [
        ("import os", (), False),
        ("import os", ("pkg",), False),
        ("import pkg", ("pkg",), True),
        ("import os\n%reset -f", (), False),
        ("import pkg\n%reset -f", ("pkg",), False),
    ],
)
def test_a_notebook_imports_only_what_will_be_there(convert, first, packages, imports):
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": source} for source in (first, AREA)]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    fixed = convert({"pkg/__init__.py": "", "study.ipynb": notebook}, packages=packages)
    assert ("throw_unless" in fixed) == imports
    assert "globals" not in fixed


def test_a_namespace_that_only_the_users_of_a_package_spell_is_not_lost(convert):
    files = {"acme/shop/__init__.py": "", "acme/shop/a.py": AREA, "main.py": "import acme.shop.a\n" + AREA + GUARD}
    assert convert(files, packages=["acme/shop"]).count("_checks import") == 2
    assert run("main.py") == "4\n"
