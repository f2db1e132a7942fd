"""Only the project's own product code is reported, however a file is reached."""

import subprocess

import pytest

from assertlint.sources.project import Project

SETTINGS = '[[tool.assertlint.rules]]\npath = "**"\nkind = "input"\n'
PRODUCT = "def area(side):\n    assert side > 0\n    return side * side\n"
HELPER = "def log_in(client, name):\n    assert client.post(name).ok\n"
MIXIN = "class Priced:\n    def check_price(self, item):\n        assert item.price\n"
PYTEST = "import pytest\n\n@pytest.mark.slow\ndef test_total(cart):\n    assert cart.total == 3\n"
BARE = "def test_one():\n    assert 1 + 1 == 2\n\ndef test_two():\n    assert 2 + 2 == 4\n"
UNITTEST = (
    "from django.test import TestCase\n\nclass Cart(TestCase):\n    def test_sum(self):\n        assert self.sum\n"
)
BASE = {"pyproject.toml": SETTINGS, "shop/__init__.py": "", "shop/core.py": PRODUCT}


@pytest.fixture
def product(project, cli):
    """The files with findings besides shop/core.py, once a walk, naming, a hook, stdin and Project have agreed."""

    def reported(*arguments, stdin=""):
        result = cli("check", "--no-cache", "--output-format", "concise", *arguments, stdin=stdin)
        assert result.code in (0, 1), result.err
        return {line.partition(":")[0] for line in result.out.splitlines() if " ASL" in line}

    def run(files):
        files = BASE | files
        root, modules = project(files), [name for name in files if name.endswith(".py") and "assert" in files[name]]
        found = reported()
        assert reported(*modules) == reported("--force-exclude", *modules) == found
        assert {name for name in modules if reported("--stdin-filename", name, stdin=files[name])} == found
        assert {name for name in modules if not Project(str(root)).is_test(str(root / name))} == found
        assert "shop/core.py" in found
        return sorted(found - {"shop/core.py"})

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shop/tests.py", UNITTEST),
        ("test.py", "import shop\nassert shop.area(2) == 4\n"),
        ("shop/tests_cart.py", HELPER + "def test_it(client):\n    log_in(client, 'x')\n"),
        ("shop/cart_tests.py", PYTEST),
        ("shop/cart_spec.py", PYTEST),
        ("shop/testcart.py", UNITTEST),
        ("shop/verify.py", PYTEST),
        ("scripts/sums.py", BARE),
        ("shop/cases.py", "class TestCart:\n    def test_sum(self, cart):\n        assert cart.sum\n"),
        ("shop/fixtures.py", "import pytest\n@pytest.fixture\ndef cart(db):\n    assert db\n    return db.cart\n"),
        ("features/steps/cart.py", "from behave import then\n@then('x')\ndef step(context):\n    assert context.x\n"),
    ],
)
def test_a_test_module_is_known_by_what_it_holds(product, name, text):
    assert product({name: text}) == []


@pytest.mark.parametrize(
    "folder",
    ["testsuite", "Tests", "shop/_tests", "test_shop", "shop_tests", "shop/selftest", "testing", "e2e", "spec"],
)
def test_the_helpers_in_a_test_package_are_test_code(product, folder):
    files = {"__init__": "", "helpers": HELPER, "mixins/priced": MIXIN, "test_cart": PYTEST}
    assert product({f"{folder}/{name}.py": text for name, text in files.items()}) == []


def test_a_folder_of_any_name_is_known_by_its_conftest_and_tests(product):
    files = {"conftest": "", "helpers": HELPER, "test_a": PYTEST, "test_b": BARE}
    assert product({f"proving/{name}.py": text for name, text in files.items()}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"shop/testing.py": HELPER},
        {"shop/test.py": "import unittest\nclass Base(unittest.TestCase):\n    def go(self, a):\n        assert a\n"},
        {"shop/db.py": "def test_connection(host):\n    assert host\n    connect(host)\n"},
        {"shop/db.py": "class Db:\n    def test_connection(self, host):\n        assert host\n"},
        {"shop/tests.py": "def test_normality(sample):\n    assert sample\n    return 0.5\n"},
        {"shop/plugin.py": "import pytest\n@pytest.fixture\ndef cart(db):\n    assert db\n    return db.cart\n"},
        {"shop/scaffold.py": f'{PRODUCT}TEMPLATE = """\n{PYTEST * 9}"""\n'},
        {"shop/both.py": f"import pytest\n{PRODUCT}{BARE}"},
        {"shop/testing/client.py": HELPER, "shop/testing/tests/test_client.py": PYTEST},
        {"shop/testing/client.py": HELPER, "shop/testing/client_test.py": PYTEST},
        {"shop/lab_tests/order.py": PRODUCT, "shop/lab_tests/tests.py": UNITTEST},
        {"shop/test_runner/run.py": PRODUCT, "shop/test_runner/test_case.py": "class Case: ..."},
        {"integration/views.py": PRODUCT, "integration/tests.py": UNITTEST},
    ],
)
def test_product_code_with_a_like_name_stays(product, files):
    assert product(files) == [next(iter(files))]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pytest.ini", "[pytest]\ntestpaths = proving\npython_files = try_*.py\n"),
        (".pytest.ini", "[pytest]\ntestpaths =\n  ./proving/\npython_files = try_*.py\n"),
        ("tox.ini", "[tox]\n[pytest]\ntestpaths = docs prov*\npython_files = proving/try_*.py\n"),
        ("setup.cfg", "[tool:pytest]\ntestpaths = proving\npython_files = try_*.py\n"),
        ("pytest.toml", '[pytest]\ntestpaths = ["proving"]\npython_files = ["try_*.py"]\n'),
        ("pyproject.toml", SETTINGS + '[tool.pytest]\ntestpaths = ["proving"]\npython_files = ["try_*.py"]\n'),
        ("pyproject.toml", SETTINGS + '[tool.pytest.ini_options]\ntestpaths = "proving"\npython_files = "try_*.py"\n'),
    ],
)
def test_pytests_settings_say_where_the_tests_are(product, name, text):
    one_test = "def test_it(cart):\n    assert cart\n"
    files = {name: text, "proving/try_cart.py": one_test, "proving/helpers.py": HELPER, "shop/try_on.py": one_test}
    assert product(files) == ["shop/try_on.py"]


def test_pytests_names_for_test_functions_count(product):
    settings = "[pytest]\npython_files = *_proof.py\npython_functions = it_*\n"
    assert product({"pytest.ini": settings, "shop/cart_proof.py": "def it_sums(cart):\n    assert cart\n"}) == []


@pytest.mark.parametrize(
    "settings",
    [
        "testpaths = shop tests\n",
        "testpaths = .\npython_files = *.py\n",
        "testpaths = shop\naddopts = --doctest-modules\npython_files = *.py\n",
        "testpaths = [\n[broken\n",
    ],
)
def test_settings_that_name_the_package_itself_hide_nothing(product, settings):
    tests = {"shop/test_a.py": PYTEST, "shop/test_b.py": BARE, "tests/__init__.py": ""}
    assert product({"pytest.ini": f"[pytest]\n{settings}", **tests}) == []


def test_test_paths_alone_decides_when_it_is_set(product):
    settings = f'[tool.assertlint]\ntest-paths = ["proving"]\n{SETTINGS}'
    files = {"pyproject.toml": settings, "proving/a.py": PRODUCT, "shop/tests.py": UNITTEST}
    assert product(files) == ["shop/tests.py"]


def test_standard_input_is_judged_by_its_own_text(project, cli):
    project(BASE | {"shop/tests.py": UNITTEST})
    assert cli("check", "--stdin-filename", "shop/tests.py", stdin=PRODUCT).code == 1
    assert cli("check", "--stdin-filename", "shop/core.py", stdin=PYTEST).code == 0


def checked(cli, *arguments):
    return sorted(
        {finding["filename"].rpartition("/")[2] for finding in cli("check", "--output-format", "json", *arguments).json}
    )


def test_other_repositories_inside_a_project_are_left_out(project, cli):
    worktree = {"work/.git": "gitdir: elsewhere\n", "work/copy.py": PRODUCT}
    root = project(BASE | worktree | {"libs/dep/dep.py": PRODUCT})
    subprocess.run(["git", "init", "-q", "libs/dep"], check=True)
    assert checked(cli) == checked(cli, "--force-exclude", "shop", "work/copy.py", "libs/dep/dep.py") == ["core.py"]
    assert checked(cli, "libs/dep") == ["dep.py"]
    assert sorted(Project(str(root)).packages) == [str(root / "shop")]


def test_a_folder_of_repositories_is_checked_whole(project, cli):
    guard = "def area(side):\n    assert side > 0  # assertlint: input\n"
    project({"one/.git": "", "one/a.py": guard, "two/.git": "", "two/b.py": guard})
    assert checked(cli) == ["a.py", "b.py"]


@pytest.mark.parametrize("target", ["", "bundle/"])
def test_what_pip_installed_is_left_out(project, cli, target):
    record = "dep/__init__.py,,\ndep/inner.py,,\nlone.py,,\n"
    files = {"dep-1.dist-info/RECORD": record, "dep/inner.py": PRODUCT, "lone.py": PRODUCT, "handler.py": PRODUCT}
    root = project(BASE | {target + name: text for name, text in files.items()})
    named = [target + name for name in files if name.endswith(".py")]
    assert checked(cli) == checked(cli, "--force-exclude", "shop", *named) == ["core.py", "handler.py"]
    assert [Project(str(root)).leaves_out(str(root / name)) for name in named] == [True, True, False]


def test_a_named_folder_of_installed_packages_is_checked(project, cli):
    project(BASE | {"bundle/dep-1.dist-info/RECORD": "dep/inner.py,,\n", "bundle/dep/inner.py": PRODUCT})
    assert checked(cli, "bundle") == ["inner.py"]


def test_a_project_knows_what_a_run_leaves_out(project):
    settings = {"pyproject.toml": '[tool.assertlint]\nextend-exclude = ["old"]', ".gitignore": "local.py\n"}
    left_out = {"shop/old/a.py": PRODUCT, "shop/local.py": PRODUCT, "shop/verify.py": PYTEST}
    root = project(BASE | settings | left_out)
    names = [*left_out, "tests/deleted.py", "shop/core.py", "shop/deleted.py"]
    assert [Project(str(root)).leaves_out(str(root / name)) for name in names] == [True] * 4 + [False] * 2


@pytest.mark.parametrize(
    ("files", "path", "name"),
    [
        ({"src/__init__.py": "", "src/app/__init__.py": ""}, "src/app/a.py", "app.a"),
        ({"src/__init__.py": "", "src/app/__init__.py": "", "run.py": "import src.app"}, "src/app/a.py", "src.app.a"),
        ({"web/__init__.py": "", "web/src/__init__.py": "", "web/src/ui/__init__.py": ""}, "web/src/ui/a.py", "ui.a"),
        ({"web/__init__.py": "", "web/manage.py": "", "web/app/__init__.py": ""}, "web/app/a.py", "app.a"),
        ({"web/__init__.py": "", "web/app/__init__.py": "", "web/b.py": "import app.a"}, "web/app/a.py", "app.a"),
        ({"web/__init__.py": "", "web/redis.py": "import redis", "web/b.py": "import redis"}, "web/a.py", "web.a"),
        ({"app/__init__.py": "", "app/sub/__init__.py": "", "app/sub/setup.py": ""}, "app/sub/a.py", "app.sub.a"),
    ],
)
def test_a_module_is_named_as_the_project_imports_it(project, files, path, name):
    root = project({"pyproject.toml": "", path: ""} | files)
    assert Project(str(root)).package_of(str(root / path)).module_name(str(root / path)) == name
