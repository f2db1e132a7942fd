"""What an expression stands for. In each example it is the argument of `show`, and `?` means "or something else"."""

import ast
import textwrap

import pytest

from assertlint.engine.workspace import Workspace
from assertlint.program.resolve.classes import lineage, subclasses
from assertlint.program.resolve.lookup import full_name
from assertlint.program.resolve.meaning import meaning
from assertlint.program.resolve.referents import Instance

SHAPES = """\
class Box:
    def grow(self): ...
class Bag:
    def grow(self): ...
def make():
    return Box()
def _hidden(): ...
"""
BOX, BAG, MAKE = "pkg.shapes.Box()", "pkg.shapes.Bag()", "pkg.shapes.make"
HEAD = "from typing import *\nfrom pkg.shapes import Bag, Box, make\n"


def shown(module):
    mention = next(each for each in module.mentions("show") if isinstance(each.parent, ast.Call))
    meant = meaning(mention.scope, mention.parent.args[0], ())
    names = {f"{full_name(each.cls)}()" if isinstance(each, Instance) else full_name(each) for each in meant.referents}
    return " ".join(sorted(names) + ["?"] * (not meant.complete))


@pytest.fixture
def means(module):
    return lambda text, **others: shown(module(text, shapes=SHAPES, **others))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from pkg.shapes import make\nshow(make)", MAKE),
        ("from .shapes import make as build\nshow(build)", MAKE),
        ("from . import shapes\nshow(shapes.make)", MAKE),
        ("import pkg.shapes\nshow(pkg.shapes.make)", MAKE),
        ("import pkg.shapes as forms\nshow(forms.make)", MAKE),
        ("def f():\n    from .shapes import make\n    show(make)", MAKE),
        ("from .shapes import *\nshow(make)", MAKE),
        ("from .shapes import *\nshow(_hidden)", "_hidden ?"),
        ("from .shapes import make\nbuild = make\nagain = build\nshow(again)", MAKE),
        ("from . import shapes\nshow(getattr(shapes, 'make'))", MAKE),
        ("from . import shapes\nshow(shapes.missing)", "?"),
        (
            "try:\n    from fast import make\nexcept ImportError:\n    from .shapes import make\nshow(make)",
            f"fast.make {MAKE}",
        ),
        ("import numpy as np\nshow(np.linalg.norm)", "numpy.linalg.norm"),
        ("show(len)", "len"),
        ("from numpy import *\nshow(array)", "array ?"),
        ("show(undefined)", "undefined ?"),
    ],
)
def test_imports_and_aliases(means, text, expected):
    assert means(text) == expected


@pytest.mark.parametrize(
    "relay",
    [
        "from .shapes import make",
        "from .shapes import *",
        "from . import shapes\nmake = shapes.make",
        "from .shapes import make\n__all__ = ['make']",
    ],
)
@pytest.mark.parametrize("text", ["from pkg import make", "from pkg import *", "from .relay import *"])
def test_reexports(means, relay, text):
    assert means(f"{text}\nshow(make)", relay=relay, __init__="from .relay import *") == MAKE


def test_a_star_import_takes_only_what_is_listed(means):
    assert means("from .b import *\nshow(f)", b="def f(): ...\ndef g(): ...\n__all__ = ['g']") == "f ?"
    assert means("from .b import *\nshow(_f)", b="def _f(): ...\n__all__ = []\n__all__ += ['_f']") == "pkg.b._f"


@pytest.mark.parametrize("count", [2, 9])
def test_the_last_star_import_wins(means, count):
    others = {f"m{number}": "def f(): ..." for number in range(count)}
    assert means("".join(f"from .{name} import *\n" for name in others) + "show(f)", **others) == f"pkg.m{count - 1}.f"


def test_a_package_may_bind_a_function_to_the_name_of_its_module(means):
    assert means("import pkg\nshow(pkg.b)", b="def b(): ...", __init__="from .b import b") == "pkg.b.b"


@pytest.mark.parametrize(
    ("annotation", "part", "expected"),
    [
        ("Box", "x", BOX),
        ("Box", "x.grow", "pkg.shapes.Box.grow"),
        ("'Box'", "x", BOX),
        ("Optional['Box']", "x", BOX),
        ("Box | Bag | None", "x", f"{BAG} {BOX}"),
        ("Annotated[Box, Bag]", "x", BOX),
        ("type[Box]", "x()", BOX),
        ("list[Box]", "x", "list()"),
        ("List[Box]", "x[0]", BOX),
        ("Iterable[Box]", "next(x)", BOX),
        ("tuple[Box, Bag]", "x[1]", BAG),
        ("tuple[Box, 'Bag']", "x[0]", BOX),
        ("tuple[Box, ...]", "x[3]", BOX),
        ("Callable[[], Box]", "x()", BOX),
        ("Any", "x", "?"),
        ("object", "x", "?"),
        ("'not a type!'", "x", "?"),
    ],
)
def test_annotations(means, annotation, part, expected):
    head = "from typing import Annotated, Any, Callable, Iterable, List, Optional\nfrom .shapes import Bag, Box\n"
    assert means(f"{head}def f(x: {annotation}):\n    show({part})") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("show(x)", "?"),
        ("show(Box())", BOX),
        ("show(make())", BOX),
        ("x = Box()\nx = Bag()\nshow(x)", BAG),
        ("if x:\n    x = Box()\nshow(x)", f"{BOX} ?"),
        ("if x:\n    x = Box()\nelse:\n    x = Bag()\nshow(x)", f"{BAG} {BOX}"),
        ("if x:\n    x = Box()\n    return\nx = Bag() if x else None\nshow(x)", BAG),
        ("y = Box()\nwhile x:\n    show(y)\n    y = Bag()", f"{BAG} {BOX}"),
        ("y: Box = x\nshow(y)", BOX),
        ("y: object = Box()\nshow(y)", BOX),
        ("from typing import cast\nshow(cast(Bag, x))", BAG),
        ("one, two = Box(), Bag()\nshow(two)", BAG),
        ("def pair():\n    return Box(), Bag()\none, two = pair()\nshow(one)", BOX),
        ("for n, each in enumerate((Box(),)):\n    show(each)", BOX),
        ("[show(each) for each in (Box(), Bag())]", f"{BAG} {BOX}"),
        ("found = []\nfound.append(Box())\nshow(found[0])", f"{BOX} ?"),
        ("def each():\n    yield Box()\nfor y in each():\n    show(y)", BOX),
        ("with Box() as y:\n    show(y)", BOX),
        ("try:\n    pass\nexcept Bag as y:\n    show(y)", BAG),
        ("y = Box()\ndef change():\n    nonlocal y\n    y = Bag()\nshow(y)", f"{BAG} {BOX}"),
        ("lambda make: show(make)", "?"),
        ("from functools import partial\nshow(partial(make, 1))", MAKE),
        ("show(type(Box()))", "pkg.shapes.Box"),
        ("show(x.cache(Box()))", "?"),
        ("show(x.type(Box()))", "?"),
        ("import pathlib\nshow(pathlib.Path(x).parent)", "pathlib.Path().parent"),
        ("import pickle\nshow(pickle.loads(x))", "pickle.loads() ?"),
        ("import weakref\nshow(weakref.proxy(Box()))", "weakref.proxy() ?"),
        ("class Local: ...\ndef g(y: 'Local'):\n    show(y)", "pkg.a.f.Local()"),
        ("def g(Box: Box):\n    show(Box)", BOX),
    ],
)
def test_values_in_a_function(means, body, expected):
    assert means(f"{HEAD}def f(x):\n{textwrap.indent(body, '    ')}") == expected


@pytest.mark.parametrize("first", ["", "shared = None\n"])
def test_a_global_that_a_function_sets(means, first):
    assert means(f"{HEAD}{first}def start():\n    global shared\n    shared = Box()\ndef f():\n    show(shared)") == BOX


@pytest.mark.parametrize(
    ("members", "part", "expected"),
    [
        ("pass", "self", "pkg.a.Child()"),
        ("pass", "self.missing", "?"),
        ("def __init__(self):\n    self.part = Box()", "self.part", BOX),
        ("def __init__(this, part: Bag):\n    this.part = part", "self.part", BAG),
        ("def __init__(self, part):\n    self.part: Bag = part", "self.part", BAG),
        ("def __init__(self):\n    self.one, self.two = Box(), Bag()", "self.two", BAG),
        ("def __init__(self):\n    self.part = None", "self.part", "?"),
        ("def __init__(self, other):\n    other.part = Box()", "self.part", "?"),
        ("part: Box", "self.part", BOX),
        ("part = Box()", "self.part", f"{BOX} ?"),
        ("@property\ndef part(self) -> Box: ...\n@part.setter\ndef part(self, value): ...", "self.part", BOX),
        ("def part(self):\n    return Box()", "self.part()", f"{BOX} ?"),
        ("def part(self) -> Self: ...", "self.part()", "pkg.a.Base()"),
        ("def run(self): ...", "self.run", "pkg.a.Child.run"),
        ("def run(self): ...", "super().run", "pkg.a.Base.run"),
        ("def __call__(self) -> Bag: ...", "self()", BAG),
        ("async def __aenter__(self) -> Bag: ...", "entered", BAG),
    ],
)
def test_members(means, members, part, expected):
    child = (
        f"class Child(Base):\n    async def run(self):\n        async with self as entered:\n            show({part})"
    )
    assert means(f"{HEAD}class Base:\n{textwrap.indent(members, '    ')}\n{child}") == expected


def test_decorators(means):
    assert means("import functools\n@functools.cache\ndef f(): ...\nshow(f)") == "pkg.a.f"
    assert means("class A:\n    @classmethod\n    def f(cls):\n        show(cls)") == "pkg.a.A"
    assert means("class A:\n    @staticmethod\n    def f(x):\n        show(x)") == "?"
    managed = "from contextlib import contextmanager\n@contextmanager\ndef f():\n    yield Box()\n"
    assert means(f"{HEAD}{managed}with f() as x:\n    show(x)") == BOX


def test_a_protocol_says_nothing_about_the_class(means):
    assert means("from typing import Protocol\nclass P(Protocol): ...\ndef f(x: P):\n    show(x)") == "?"


def test_a_search_that_gives_up_says_so(means):
    def chain(length):
        return HEAD + "x0 = Box()\n" + "".join(f"x{n + 1} = x{n}\n" for n in range(length)) + f"show(x{length})"

    assert (means(chain(20)), means(chain(3000))) == (BOX, "?")


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("from .b import x\nshow(x)", "from .a import x"),
        ("from .b import *\nshow(x)", "from .a import *"),
        ("from .b import B\nclass A(B): ...\nshow(A().x)", "from .a import A\nclass B(A): ..."),
        ("def f():\n    show(x)\nx = x.y", ""),
        ("from .b import x\nshow(x)", "x = = 1"),
    ],
)
def test_cycles_and_broken_neighbours_resolve_to_nothing_of_the_project(means, text, other):
    assert means(text, b=other).endswith("?")


def test_ancestors_come_in_the_order_that_python_looks_in(module):
    top = module("class A: ...\nclass B(A): ...\nclass C(A): ...\nclass D(B, C): ...").top
    assert [each.name for each in lineage(top.definitions("D")[0])] == ["D", "B", "C", "A"]


@pytest.mark.parametrize(
    "heir",
    [
        "from .a import Base\nclass Heir(Base): ...",
        "from .a import Base as Other\nclass Heir(Other): ...",
        "from .a import Base\nOther = Base\nclass Heir(Other): ...",
        "from .a import Base\nclass Heir(Base[int]): ...",
        "from .a import Base\nclass Heir(six.with_metaclass(Meta, Base)): ...",
        "from . import a as v2\nclass Heir(\n    v2.Base\n): ...",
        "from .a import Base\nclass Heir(\n    Mixin, Base  # why\n): ...",
    ],
)
def test_subclasses(module, heir):
    base = module("class Base: ...", b=heir, c="class Base: ...\nclass Stranger(Base): ...").top.definitions("Base")[0]
    assert [each.name for each in subclasses(base)] == ["Heir"]


@pytest.mark.parametrize(
    ("importer", "defining", "name", "others"),
    [
        ("one/a.py", "two/b.py", "two.b", ["one/__init__.py", "two/__init__.py"]),
        ("one/a.py", "two/b.py", "two.b", ["one/__init__.py", "two/__init__.py", "pyproject.toml"]),
        ("one/a.py", "loose.py", "loose", ["one/__init__.py", "setup.cfg"]),
        ("a.py", "b.py", "b", []),
        ("scripts/a.py", "scripts/b.py", "b", ["pyproject.toml"]),
        ("tests/test_a.py", "src/one/b.py", "one.b", ["src/one/__init__.py", "pyproject.toml"]),
        ("tests/test_a.py", "tests/helpers.py", "helpers", ["pyproject.toml"]),
        ("src/space/a.py", "src/space/inner/b.py", "space.inner.b", ["pyproject.toml"]),
        ("org/one/a.py", "org/two/b.py", "org.two.b", ["org/one/__init__.py", "org/two/__init__.py", "setup.py"]),
        ("x/one/a.py", "y/src/two/b.py", "two.b", [".git/HEAD", "x/setup.py", "y/setup.py", "y/src/two/__init__.py"]),
    ],
)
def test_layouts(project, importer, defining, name, others):
    root = project({**dict.fromkeys(others, ""), importer: f"from {name} import f\nshow(f)", defining: "def f(): ..."})
    module = opened(root / importer)
    (mention,) = module.mentions("show")
    (found,) = meaning(mention.scope, mention.parent.args[0], ()).functions
    assert found.module.path == str(root / defining)


def opened(path):
    return Workspace().tracked(str(path)).program.module_at(str(path))


def test_of_two_copies_the_nearer_is_meant(project):
    files = {"setup.py": "", "app.py": "from lib2 import f\nshow(f)", "lib2/__init__.py": "from {0} import f"}
    root = project({f"{top}/{name}": text.format(top) for top in "xy" for name, text in files.items()} | {".git/a": ""})
    assert [shown(opened(root / top / "app.py")) for top in "xy"] == ["x.f", "y.f"]


@pytest.mark.parametrize(
    "path", ["tests/data/json/__init__.py", ".venv/json/__init__.py", "build/lib/json/__init__.py"]
)
def test_a_fixture_or_an_installed_copy_does_not_stand_in_for_a_library(project, path):
    root = project({"setup.py": "", "a.py": "import json\nshow(json.loads)", path: "loads = len"})
    assert shown(opened(root / "a.py")) == "json.loads"


def test_a_test_may_star_import_many_modules(project):
    modules = {f"pkg/m{number}.py": f"def f{number}(): ..." for number in range(9)}
    test = "".join(f"from pkg.m{number} import *\n" for number in range(9)) + "show(f4)"
    root = project({"setup.py": "", "pkg/__init__.py": "", "tests/test_a.py": test, **modules})
    assert shown(opened(root / "tests/test_a.py")) == "pkg.m4.f4"
