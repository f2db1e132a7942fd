import pytest

CHECK = "def f(n):\n    assert n, 'zero'\n"
OURS = "from pkg._checks import throw_unless\n"
RELATIVE = "from ._checks import throw_unless\n"


@pytest.fixture
def above(fix, project):
    """What stands above the function after the fix."""
    project({"pkg/__init__.py": "", "pkg/sub/__init__.py": "", "pkg/_checks.py": "def throw_unless(): ...\n"})
    project({"pkg/sub/user.py": "import pkg.a\n"})  # which shows that it is no script

    def run(header, path="pkg/a.py", check=CHECK):
        fixed = fix.exactly(header + check, path=path, runtime_module="pkg._checks")
        assert "assert n" not in fixed
        return fixed.partition("def f")[0]

    return run


@pytest.mark.parametrize(
    "marked",
    [
        "@\n\n",
        "#!/usr/bin/env python\n# coding: utf-8\n@\n\n",
        '"a" "b"\n\n@\n\n',
        '"""Doc."""\n\nfrom __future__ import annotations\n\n@\n\n',
        "from __future__ import annotations; import os\n\n@\n\n",
        "import os\n\n@\n\n",
        "import os\n\nimport numpy\n\n@from pkg.b import c\n\n\n",
        "import os\n\nimport pkg\nfrom pkg import b\n@from pkg._compat import c\n\n\n",
        "import sys\n\nsys.path.insert(0, '..')\n\nimport numpy\n\n@\n\n",
        "from gevent import monkey; monkey.patch_all()\n\n@\n\n",
        "import os\n\ntry:\n    import a\nexcept ImportError:\n    a = None\n\n@from pkg.b import c\n\n\n",
        "import os\n\n@\nif TYPE_CHECKING:\n    import a\n\n\n",
        "__version__ = '1'\n\nfrom pkg import (\n    b,\n)  # why\n@\n\n",
    ],
)
def test_the_import_goes_where_isort_would_put_it(above, marked):
    before = marked.replace("\n\n@\n", "\n\n").replace("@from", "from").replace("@\n\n", "").replace("@", "")
    assert above(before).rstrip("\n") == marked.replace("@", OURS).rstrip("\n")


def test_a_comment_stays_with_the_definition_below_it(above):
    assert above("# Copyright\n\n# About f.\n") == f"# Copyright\n\n{OURS}\n\n# About f.\n"


def test_the_import_goes_above_the_comment_on_another(above):
    start, own = "import os\n\n", "from .b import c\n"
    assert above(f"{start}# c is slow\n{own}") == f"{start}{RELATIVE}\n# c is slow\n{own}"


@pytest.mark.parametrize(
    "stars", ["from .compiled import *\n", "import os\n\ntry:\n    from fast import *\nexcept ImportError:\n    pass\n"]
)
def test_the_import_follows_a_star_import_that_could_replace_it(above, stars):
    fixed = above(stars)
    assert fixed.startswith(stars)
    assert fixed.rstrip().endswith("_checks import throw_unless")


def test_a_parent_is_named_in_full_where_the_neighbours_do_so(above, project):
    project({"pkg/sub/b.py": "from pkg.other import c\nfrom .c import d\n"})
    assert above("from .b import c\n", "pkg/sub/a.py") == f"{OURS}\nfrom .b import c\n"


@pytest.mark.parametrize(
    ("header", "path", "expected"),
    [
        ("from .b import c\n", "pkg/a.py", RELATIVE + "from .b import c\n"),
        ("from . import b\n", "pkg/__init__.py", "from . import b\n" + RELATIVE),
        ("from .b import c\n", "pkg/sub/a.py", "from .._checks import throw_unless\nfrom .b import c\n"),
        ("from pkg import b\n\nfrom .c import d\n", "pkg/sub/a.py", f"from pkg import b\n{OURS}\nfrom .c import d\n"),
    ],
)
def test_the_import_is_relative_where_the_files_are(above, header, path, expected):
    assert above(header, path) == expected


def test_a_file_without_imports_follows_its_neighbours_unless_it_is_a_script(above, project):
    project({"pkg/b.py": "from .c import d\n"})
    assert above("") == RELATIVE + "\n\n"
    script = CHECK + "if __name__ == '__main__':\n    f(1)\n"
    assert above("import pkg.b\n", check=script) == f"import pkg.b\n{OURS}"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (OURS, OURS),
        ("from pkg._checks import throw_unless as need\n", "from pkg._checks import throw_unless as need\n"),
        (
            "from ._checks import Failure, unwrap  # why\n",
            "from ._checks import Failure, throw_unless, unwrap  # why\n",
        ),
        ("from ._checks import (\n    unwrap,\n)\n", "from ._checks import (\n    throw_unless,\n    unwrap,\n)\n"),
    ],
)
def test_an_import_of_the_runtime_is_reused(above, header, expected):
    assert above(header) == expected


def test_the_import_comes_before_a_check_at_the_top_of_the_module(fix):
    fix.same("import sys\nassert not sys.argv, 'arguments'\nimport os\n", "1")


def test_a_check_on_the_line_of_a_future_import_is_left(fix):
    text = "from __future__ import annotations; assert annotations, 'no'\n"
    assert fix(text) == text


def test_the_runtime_never_imports_itself(fix, project):
    project({"pkg/__init__.py": ""})
    assert fix(CHECK, path="pkg/_checks.py", runtime_module="pkg._checks") == CHECK


def test_a_build_script_does_not_import_the_package_that_it_builds(fix):
    assert "import" not in fix(CHECK + "setup()\n", path="setup.py", runtime_module="pkg._checks")


def test_our_names_do_not_replace_the_packages_own_through_a_star_import(above, project):
    project({"pkg/__init__.py": "from pkg.b import *\nfrom pkg.a import *\n", "pkg/b.py": "def throw_unless(): ...\n"})
    assert "throw_unless as _throw_unless" in above("")


def test_a_built_module_among_the_projects_own_imports_starts_no_section(above):
    start = "import numpy\n\nimport pkg.b\nfrom _pkg_version import version\n"
    assert above(f"{start}from pkg.c import d\n\n\n") == f"{start}{OURS}from pkg.c import d\n\n\n"


def test_a_parent_is_relative_where_deeper_modules_show_that_it_may_be(above, project):
    project({"pkg/sub/deep/__init__.py": "", "pkg/sub/deep/m.py": "from ..b import c\nfrom ...d import e\n"})
    project({"pkg/sub/other.py": "from pkg.d import e\n"})
    assert above("from .b import c\n", "pkg/sub/a.py") == "from .._checks import throw_unless\nfrom .b import c\n"


def test_the_authors_names_keep_their_order_in_an_import_that_gains_one(above):
    header = above("from pkg._checks import unwrap, attempt\n\n\n")
    assert sorted(header.replace(",", "").split()[3:]) == ["attempt", "throw_unless", "unwrap"]
    assert header.index("unwrap") < header.index("attempt")


def test_a_module_that_is_imported_from_on_several_lines_gets_another(above):
    header = "from pkg._checks import attempt, unwrap\nfrom pkg._checks import Failure, InputError\n"
    assert above(header + "\n\n") == header + OURS + "\n\n"


def test_the_docstring_of_a_constant_does_not_push_an_import_down(above):
    assert above('import os\n\nSIZE = 1\n"""In metres."""\n\n\n').startswith(f"import os\n\n{OURS}")
