"""What a name means, and where a function is used."""

import pytest

from assertlint.index.callers import uses
from assertlint.index.names import full_name, lineage_of, qualified, resolve

ERRORS = "class Base(ValueError):\n    pass\n\n\nclass Late(Base):\n    pass\n"


@pytest.mark.parametrize(
    ("imports", "spelled"),
    [
        ("from pkg.errors import Late", "Late"),
        ("from .errors import Late as Tardy", "Tardy"),
        ("from . import errors", "errors.Late"),
        ("import pkg.errors", "pkg.errors.Late"),
        ("from pkg import Late", "Late"),
        ("from pkg.relay import *", "Late"),
        ("from .errors import Late\nOther = Late", "Other"),
    ],
)
def test_a_class_is_found_however_it_is_imported(site, imports, spelled):
    others = {"errors": ERRORS, "__init__": "from .errors import Late\n", "relay": "from .errors import *\n"}
    found = site(f"{imports}\ndef f():\n    assert {spelled}\n", **others)
    assert full_name(resolve(found.scope, found.node.test)) == "pkg.errors.Late"
    assert {"Late", "Base", "ValueError", "Exception"} <= lineage_of(found.scope, found.node.test)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import numpy as np\ndef f():\n    assert np.load", "numpy.load"),
        ("import numpy as np\ndef f(np):\n    assert np.load", ""),
        ("class A:\n    open = 1\n    def f(self):\n        assert open", "open"),
        ("def f():\n    global size\n    size = 1\n    assert size\nsize = 0", "pkg.a.size"),
    ],
)
def test_names_are_scoped_as_python_scopes_them(site, text, expected):
    found = site(text + "\n")
    assert qualified(found.scope, found.node.test) == expected


def test_circles_of_imports_and_bases_end(site):
    found = site("from .b import *\nfrom .b import X\nclass A(A.B, X):\n    pass\nassert A\n", b="from .a import X\n")
    assert lineage_of(found.scope, found.node.test) >= {"A"}


def test_imports_and_self_tell_namesakes_apart(site):
    user = """
        import json
        from .a import Reader as Source
        class Other:
            def go(self, thing):
                self.load()
                json.load()
                thing.load()
        class Child(Source):
            def go(self):
                self.load()  # load
                Source().load()
    """
    found = site("class Reader:\n    def load(self):\n        assert self\n", user=user)
    assert [(use.mention.place.row, use.is_certain) for use in uses(found.scope)] == [
        (7, False),
        (10, True),
        (11, True),
    ]


def test_a_function_is_followed_through_a_second_name(site):
    found = site(
        "def load():\n    assert 1\n", b="from .a import load as read\nread()\n", c="def load(): ...\nload()\n"
    )
    assert [use.mention.place.brief for use in uses(found.scope)] == ["b.py:2"]


def test_a_file_read_in_pieces_has_the_asserts_of_the_whole(module):
    text = '''
        TEXT = """
        def not_code():
            assert 0
        """
        @decorated(
            1)
        class A:
            @property
            def f(self, a=(
        1)): assert a; assert self
            async def g(self):
                def inner():
                    assert 2
        if TEXT: assert 3
    '''
    found = [(site.place.row, site.scope.qualname) for site in module(text).asserts]
    assert found == [(10, "A.f"), (10, "A.f"), (13, "A.g.inner"), (14, "")]
