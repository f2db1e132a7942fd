"""The message that an assert without one is given."""

import ast

import pytest

HEADER = "class Box:\n    def f(self, a, b, c, name: str, flag: bool, count: int, low=None, high=None, **kwargs):\n"
SHOWING = "def g(kind):\n    raise ValueError(f'unknown kind {kind!r}')\n"
CONSTANTS = "LIMIT = 10\nMODES = ('r', 'w')\nTABLE = {'x': 1}\nPIN = 1234\nHELP = 'see the manual'\n"


@pytest.fixture
def written(fix):
    """The messages for a body whose lines are parted by semicolons."""

    def run(body, after=CONSTANTS):
        lines = "".join(f"        {line}\n" for line in body.split("; "))
        tree = ast.parse(fix(HEADER + lines + after, style="raise", line_length=300))
        errors = (node for node in ast.walk(tree.body[0]) if isinstance(node, ast.Raise))
        return " / ".join(_text(error.exc.args[0]) for error in sorted(errors, key=lambda node: node.lineno))

    return run


def _text(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_text, node.values))
    if isinstance(node, ast.FormattedValue):
        return f"{{{ast.unparse(node.value)}{'!r' if node.conversion == ord('r') else ''}}}"
    return node.value if isinstance(node, ast.Constant) else f"<{ast.unparse(node)}>"


def rows(table):
    return pytest.mark.parametrize(
        ("code", "message"), [[side.strip() for side in row.split(" => ")] for row in table.strip().splitlines()]
    )


@rows("""
a > 0                             => a must be positive
0 <= a                            => a must be non-negative
0 <= a <= 1                       => a must be between 0 and 1
0 <= a < 1                        => a must be at least 0 and less than 1
a <= b                            => a must be at most b
a <= LIMIT                        => a must be at most {LIMIT}
self._size > a                    => a must be less than self._size
a % 2 == 0                        => a must be even
a % b == 0                        => a must be divisible by b
a != ""                           => a must not be empty
a == Mode.FAST                    => a must be Mode.FAST
a == self.a                       => a must equal self.a
a in ("x", "y", "z")              => a must be 'x', 'y' or 'z'
a in MODES                        => a must be one of {MODES}
a in TABLE                        => a must be in TABLE
"$" not in a                      => a must not contain '$'
len(a) > 0                        => a must not be empty
len(a) in (2, 3)                  => a must have length 2 or 3, got {len(a)}
len(a) >= 8                       => a must have length at least 8, got {len(a)}
len(a) == len(b)                  => a and b must have the same length, got {len(a)} and {len(b)}
len(a) == count                   => len(a) must equal count, got {len(a)} and {count}
a.shape[0] == b.shape[1]          => a.shape[0] must equal b.shape[1], got {a.shape[0]} and {b.shape[1]}
a.shape == (3, b)                 => a.shape must equal (3, b), got {a.shape}
a.dim() >= 1                      => a must have at least 1 dimension, got {a.dim()}
a.dtype == np.uint8               => a must have dtype np.uint8, got {a.dtype}
isinstance(a, (list, tuple))      => a must be a list or a tuple, got {type(a).__name__}
not isinstance(a, str)            => a must not be a str
name                              => name must not be empty
not flag                          => flag must not be True
low is not None                   => low must not be None
low is None or low > 0            => low must be None or positive
any((a, b, c))                    => at least one of a, b and c must be set
low is None or high is None       => at least one of low and high must be None
a > 0 and b > 0                   => a and b must be positive
isinstance(a, int) and b > 0      => a must be an int, got {type(a).__name__} / b must be positive
""")
def test_the_message_states_the_requirement(written, code, message):
    assert written(f"assert {code}") == message


@rows("""
on_curve( a, b )                  => expected on_curve(a, b)
isinstance(a, b)                  => expected isinstance(a, b), got {type(a).__name__}
len(a) == len(b) == len(c)        => expected len(a) == len(b) == len(c)
low is None or b > 0              => expected low is None or b > 0
not a == b == c                   => expected not a == b == c
not all(x > 0 for x in a)         => expected not all(x > 0 for x in a)
not (f(a) and b)                  => expected not (f(a) and b)
""")
def test_any_other_condition_is_stated_as_it_stands(written, code, message):
    assert written(f"assert {code}") == message


@rows("""
self._rate = a; assert self._rate > 0           => a must be positive
rows = np.asarray(a); assert rows.ndim == 2     => a must have 2 dimensions, got {rows.ndim}
self.low = a; assert self.low <= a              => a must be at least self.low
for key in ("x", "y"):;     assert key in a     => a must contain {key!r}
n = len(a); assert len(b) == n                  => expected len(b) == n, got {len(b)} and {n}
start, end = a.span(); assert end > start       => expected end > start
found = re.match("x", a); assert found          => expected found to be set
head, *tail = a; assert len(tail) == 3          => expected len(tail) == 3, got {len(tail)}
a = a[1:]; assert len(a) == 3                   => expected len(a) == 3, got {len(a)}
if b:;     low = b; assert low is not None      => expected low is not None
""")
def test_a_template_speaks_only_of_what_the_caller_gave(written, code, message):
    assert written(code) == message


@rows("""
if a == "x": pass; else:;     assert a == "y"                 => expected a == 'y'
if isinstance(a, str): a = [a]; assert isinstance(a, list)    => expected isinstance(a, list), got {type(a).__name__}
if a == 1: pass; elif a == 2: pass; else:;     assert False   => unsupported a
if low is None:;     assert False                             => invalid low
if flag:;     assert low is None                              => expected low is None
if low is not None:;     assert low > 0                       => low must be positive
if a < 0: raise KeyError("no"); assert a < 9                  => no / a must be less than 9
""")
def test_it_is_true_in_the_branch_where_it_stands(written, code, message):
    assert written(code) == message


@rows("""
assert a in ("x", "y")                          => a must be 'x' or 'y', got {a!r}
assert a < b                                    => a must be less than b, got {a} and {b}
assert a.num_tokens > 5                         => a.num_tokens must be greater than 5, got {a.num_tokens}
assert next(a) > 0                              => next(a) must be positive
assert a.api_key in b                           => a.api_key must be in b
assert a.url == "x"                             => a.url must be 'x'
assert len(a.password) > 7                      => a.password must have length greater than 7
assert a.password == "hunter2"                  => invalid a
assert a["token"] == "abc"                      => invalid a
assert a == "AKIA0123456789ABCDEF"              => invalid a
assert a >= PIN                                 => a must be at least PIN, got {a}
given = b.get("secret"); assert given in c      => expected given in c
""")
def test_values_are_shown_where_the_project_shows_them_but_never_a_secret(written, code, message):
    assert written(code, CONSTANTS + SHOWING) == message


@rows("""
assert isinstance(a, str), a                    => a must be a str, got {a!r}
assert len(a) == 2, f"{len(a)}"                 => a must have length 2, got {len(a)}
assert a in (4, 8), str(a)                      => a must be 4 or 8, got {a!r}
assert flag, name                               => flag must be True: {name}
assert flag, HELP                               => <HELP>
text = "not like that"; assert flag, text       => <text>
assert flag, describe(a)                        => <describe(a)>
assert flag, 'x' if a else 'y'                  => <'x' if a else 'y'>
assert flag, a.error                            => <a.error>
""")
def test_a_message_that_is_only_a_value_gets_a_sentence(written, code, message):
    assert written(code) == message


@pytest.mark.parametrize(
    ("text", "call", "message"),
    [
        ("def f(a):\n    assert len(a.pop()) == 2\n", "f([[1]])", "a.pop() must have length 2"),
        ("def f(a, type=0):\n    assert isinstance(a, int)\n", "f('x')", "a must be an int"),
        ("def f(a, b):\n    assert len(a) == 1 == len(b)\n", "f([], None)", "expected len(a) == 1 == len(b)"),
        ("def f(a):\n    assert a and len(a) == 2\n", "f(None)", "a must be set"),
        ("def f(a):\n    assert a in ('{', '}')\n", "f('x')", "a must be '{' or '}'"),
    ],
)
def test_writing_the_message_neither_fails_nor_runs_anything_again(fix, text, call, message):
    assert fix.outcomes(fix(text, style="raise"), [call], 1)[0][1] == message


def test_a_module_for_python_2_gets_no_f_string(fix):
    fixed = fix("from __future__ import print_function\ndef f(a):\n    assert len(a) == 2\n", style="raise")
    assert 'ValueError("a must have length 2")' in fixed


def test_a_huge_condition_names_its_parameters(written):
    assert written(f"assert max({', '.join(['a'] * 150)}) > b") == "invalid a or b"
