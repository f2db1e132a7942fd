"""The message that an assert without one is given."""

import ast

import pytest

HEADER = "class Box:\n    def f(self, a, b, c, name: str, flag: bool, count: int, **kwargs):\n"


@pytest.fixture
def written(fix):
    def run(body, **settings):
        tree = ast.parse(fix(HEADER + body, style="raise", line_length=300, **settings))
        errors = sorted((node for node in ast.walk(tree) if isinstance(node, ast.Raise)), key=lambda node: node.lineno)
        messages = [error.exc.args[0] for error in errors]
        return " / ".join(getattr(each, "value", None) or ast.unparse(each)[2:-1] for each in messages)

    return run


MESSAGES = """
a > 0                               => a must be positive
0 <= a                              => a must not be negative
a < 0                               => a must be negative
0 <= a <= 1                         => a must be between 0 and 1
1 > a >= 0                          => a must be at least 0 and less than 1
a % 2                               => a must be odd
a % b == 0                          => a must be divisible by b
a != ""                             => a must not be empty
a in ("x", "y", "z")                => a must be 'x', 'y' or 'z'
"$" not in a                        => a must not contain '$'
a == b == c                         => a, b and c must be equal
not a == b == c                     => expected not a == b == c
self._size > a                      => size must be greater than a
a == self.a                         => a must equal self.a
self != a                           => a must not equal this Box
self.__curve == a.__curve           => a must have the same curve as this Box
a.dtype == b.dtype                  => a and b must have the same dtype
len(a) == len(b) == len(c)          => a, b and c must have the same length
a.ndim == b.ndim == 2               => a and b must have 2 dimensions
len(a) > 0                          => a must not be empty
len(a) in (2, 3)                    => a must have length 2 or 3, got {len(a)}
len(name) >= 8                      => name must have at least 8 characters, got {len(name)}
len(a.size()) == 3                  => a must have 3 dimensions, got {len(a.size())}
a.ndim == 2 or a.ndim == 3          => a must have 2 or 3 dimensions
a.shape == (3, b)                   => a must have shape (3, b), got {a.shape}
a.shape == b                        => the shape of a must equal b, got {a.shape}
len(next(a)) == 2                   => next(a) must have length 2
isinstance(a, (list, tuple))        => a must be a list or tuple, got {type(a).__name__}
isinstance(a, int | None)           => a must be an int or None, got {type(a).__name__}
isinstance(a, bytes)                => a must be bytes, got {type(a).__name__}
isinstance(a, b)                    => a must be an instance of b, got {type(a).__name__}
type(a) is URL                      => a must be a URL, got {type(a).__name__}
isinstance(a[0], int)               => a[0] must be an int
not isinstance(a, str)              => a must not be a str
a.dtype == np.uint8                 => a must have dtype np.uint8, got {a.dtype}
a.dtype in ("f4", "f8")             => a must have dtype 'f4' or 'f8', got {a.dtype}
a.load().dtype == bool              => a.load() must have dtype bool
np.issubdtype(a.dtype, np.floating) => a must have a dtype of the kind np.floating, got {a.dtype}
type(a) is not type(b)              => a and b must not have the same type
a is None or a > 0                  => a must be None or positive
not a or a == "x"                   => a must be unset or 'x'
a and "$" not in a                  => a must be set and must not contain '$'
not (a == 1 or a == 2)              => a must not be 1 or 2
a is None or b > 0                  => b must be positive unless a is None
not (a == 1 and b == 0)             => b must not be 0 when a is 1
a is None or b is None or c > 0     => c must be positive unless a is None or b is None
not a or b is not None or c > 0     => c must be positive when a is set and b is None
a == 1 or (a == 2 and b > 0)        => a must be 1 unless a is 2 and b is positive
(a and f(b)) or (b and f(a))        => expected (a and f(b)) or (b and f(a))
any(x > 1 for x in a)               => at least one item of a must be greater than 1
not any(x is None for x in a)       => the items of a must not be None
not any(x is not None for x in a)   => every item of a must be None
a == (b is None)                    => a must equal (b is None)
0. < a < 1.                         => a must be strictly between 0.0 and 1.0
a == Mode.FAST                      => a must be Mode.FAST
self.isOpen                         => isOpen must be true
self.seed                           => seed must be set
a is not None and b is not None     => a and b must not be None
a or b or c                         => at least one of a, b and c must be set
a is not None or b is not None      => at least one of a and b must be given
"p" in kwargs                       => p must be given
"p" not in kwargs                   => p must not be given
not (a and b)                       => a and b must not both be set
not flag                            => flag=True is not supported
not self.closed                     => closed must be false
name                                => name must not be empty
not kwargs.pop("lazy", False)       => lazy must not be set
a.startswith(b"\\x00")               => a must start with b'\\x00'
self.space.contains(a)              => space must contain a
os.path.isdir(a)                    => a must be an existing directory
a.isclosed()                        => a must be closed
is_valid_index(a)                   => a must be a valid index
is_array_like(a)                    => a must be array-like
all(x > 0 for x in a)               => every item of a must be positive
not all(x > 0 for x in a)           => all(x > 0 for x in a) must be false
(a >= 0).all()                      => the items of a must not be negative
on_curve( a, b )                    => on_curve(a, b) must be true
(a is None) ^ (b is None)           => exactly one of a and b must be given
(a is None) == (b is not None)      => exactly one of a and b must be given
(a is None) == (b is None)          => a and b must be given together
not ((a is None) ^ (b is None))     => expected not ((a is None) ^ (b is None))
(a > 0) == bool(b)                  => expected (a > 0) == bool(b)
a in (0, 2) or a == 1               => a must be 0, 2 or 1
type(a) is int or a in ("x", "y")   => a must be an int, 'x' or 'y'
len(set(a)) == len(a)               => a must not contain duplicates
len(set(a)) == len(b)               => set(a) and b must have the same length
isinstance(a[0], self.__class__)    => a[0] must be an instance of the class of this Box
a in self.__dict__                  => a must be in self.__dict__
not count                           => count must be 0
not np.iscomplexobj(a)              => a must not be complex
np.array_equal(a, b)                => a must equal b
re.match("[a-z]+", a)               => a must match '[a-z]+'
divisible_by(a, 2)                  => a must be divisible by 2
is_list_of(a, (int, str))           => a must be a list of int or str
all(x.rank > 0 for x in a)          => x.rank must be positive for every x in a
all(x.pin == 1234 for x in a)       => invalid a
a.startswith("BEGIN_DATAGRID_3D")   => a must start with 'BEGIN_DATAGRID_3D'
a == "AKIA_0123456789ABCDEF"        => invalid a
a in ("mean", "token")              => a must be 'mean' or 'token'
self.num_tokens > 5                 => num_tokens must be greater than 5
self.password == "hunter2"          => invalid input
a["token"] == "abc"                 => invalid a
os.getenv("API_KEY") == "abc"       => invalid input
a.startswith("k3y0123456789abcdef") => invalid a
"""


@pytest.mark.parametrize("row", MESSAGES.strip().splitlines())
def test_the_message_names_the_requirement(written, row):
    condition, _, message = row.partition(" => ")
    assert written(f"        assert {condition}\n") == message


CONSTANTS = """
_MODES = frozenset({"r", "w"})
LIMIT: int = 10
_GROWS = ["r"]
_GROWS.append("w")
_RESET = 1
def reset():
    global _RESET
_PUNCTUATION = set(".,") | {":"}
TABLE = load()
ROOM = 2**16
def exists(x):
    return x is not None
_MISSING = object()
MANY = ["nearest", "bilinear", "bicubic", "trilinear", "nearest-exact"]
API_TOKENS = ["nearest", "bilinear", "bicubic", "trilinear", "nearest-exact"]
_EXPECTED = "hunter2"
_PIN_SECRET = 1234
c = 1
"""
INTERNALS = """
a in _MODES                   => a must be 'r' or 'w'
0 < a <= LIMIT                => a must be greater than 0 and at most 10
len(a) == LIMIT               => a must have length 10, got {len(a)}
LIMIT > 0                     => LIMIT must be positive
a in _GROWS                   => unsupported a
a == _RESET                   => invalid a
a[0] not in _PUNCTUATION      => invalid a
a in TABLE                    => unsupported a
a in MANY                     => a must be one of {MANY}
a in API_TOKENS               => unsupported a
a is None or a in _GROWS      => invalid a
a is None or a in _MODES      => a must be None, 'r' or 'w'
a is None or b < _RESET       => b must be less than {_RESET} unless a is None
a is not _MISSING             => a must be given
0 < a <= ROOM                 => a must be greater than 0 and at most {ROOM}
len(a) < ROOM - 1             => the length of a must be less than {ROOM} - 1, got {len(a)}
a.shape == (top, 3)           => a must have shape ({top}, 3), got {a.shape}
len(a) in top                 => a has an unsupported length, got {len(a)}
a < top                       => a must be less than top
top[1] == "/"                 => invalid b: expected '/'
not exists(a)                 => a must not be given
_fits(a, b)                   => invalid a or b
self.password == _EXPECTED    => invalid password
a == _PIN_SECRET              => invalid a
a == c                        => a must equal c
a == top                      => invalid a
top == a                      => invalid a
len(a) == top                 => a must have length {top}, got {len(a)}
a.shape[0] == top             => a.shape[0] must be {top}, got {a.shape[0]}
a.size(0) == top              => a.size(0) must be {top}, got {a.size(0)}
a in _GROWS + ["x"]           => unsupported a
clean(a) in top               => unsupported a
top == sum(a)                 => top must equal sum(a)
"""


@pytest.mark.parametrize("row", INTERNALS.strip().splitlines())
def test_a_message_names_nothing_internal(written, row):
    condition, _, message = row.partition(" => ")
    assert written(f"        top = b.pop()\n        assert {condition}\n{CONSTANTS}") == message


@pytest.mark.parametrize(
    ("made", "condition", "message"),
    [
        ("self._rate = a", "self._rate > 0", "a must be positive"),
        ("rows = np.asarray(a)", "rows.ndim == 2", "a must have 2 dimensions, got {rows.ndim}"),
        (
            "self.paths = find(a); self.paths = [str(p) for p in self.paths]",
            "len(self.paths) > 0",
            "a must not be empty",
        ),
        ("self.all = [b for b in find(a)]", "len(self.all) > 0", "a must not be empty"),
        ("self.size = a - 1", "self.size > 0", "size must be positive"),
        ("self.paths = find(a, b)", "len(self.paths) > 0", "paths must not be empty"),
        ("self.low = a", "self.low <= a", "low must be at most a"),
        ("h, w, depth = a.shape", "depth == 3", "a.shape[2] must be 3"),
        ("n = a.shape[-1]", "b.shape[0] == n", "b.shape[0] must equal a.shape[-1], got {b.shape[0]}"),
        ("a = np.asarray(a); n = len(a)", "n > 2", "len(a) must be greater than 2"),
        ("n = len(a); n += 1", "n > 2", "n must be greater than 2"),
        ("a = a[1:]; n = len(a)", "n > 2", "n must be greater than 2"),
        ("n = len(a); a.pop()", "len(a) < n", "the length of a must be less than n, got {len(a)}"),
        ("match = re.match('x', a)", "match is not None", "invalid a"),
        ("match = re.match(a, b)", "match is not None", "match must not be None"),
        ("self.p = kwargs['p']", "len(self.p) > 0", "p must not be empty"),
    ],
)
def test_a_message_names_what_the_caller_passed(written, made, condition, message):
    assert written(f"        {made}\n        assert {condition}\n") == message


@pytest.mark.parametrize(
    ("items", "condition", "message"),
    [
        ("a", "isinstance(x, int)", "every item of a must be an int, got {type(x).__name__}"),
        ("a or []", "x > 0", "every item of a must be positive"),
        ("a.values()", "x > 0", "x must be positive"),
    ],
)
def test_a_loops_variable_is_an_item_of_what_was_passed(written, items, condition, message):
    assert written(f"        for x in {items}:\n            assert {condition}\n") == message


@pytest.mark.parametrize(
    ("style", "condition", "message"),
    [
        ("raise", "a[i] > 0", "a[1] must be positive"),
        ("raise", "a[i] > a[i - 1]", "a[1] must be greater than a[1 - 1]"),
        ("throw-unless", "a[i] > 0", "every item of a must be positive"),
        ("throw-unless", "a[i] > a[i - 1]", "invalid a"),
        ("throw-unless", "a[0] > ROOM", "a[0] must be greater than 8"),
    ],
)
def test_an_index_or_a_limit_is_not_named_without_its_value(fix, style, condition, message):
    text = f"ROOM = 2**3\ndef f(a):\n    for i in range(1, len(a)):\n        assert {condition}\n"
    assert fix.outcomes(fix(text, style=style), ["f([1, 0])"], 1)[0][1] == message


@pytest.mark.parametrize(("more", "name"), [("", "rate"), ("    def reset(self):\n        self._hz = 0\n", "hz")])
def test_a_field_goes_by_the_constructors_parameter_if_nothing_else_sets_it(written, more, name):
    body = f"        assert self._hz > 0\n    def __init__(self, rate):\n        self._hz = rate\n{more}"
    assert written(body) == f"{name} must be positive"


@pytest.mark.parametrize(("count", "lines"), [(2, 10), (3, 3)])
def test_many_type_checks_keep_to_a_line_each(fix, count, lines):
    assert len(fix.body("def f(a):\n" + "    assert isinstance(a, int)\n" * count).splitlines()) == 1 + lines


@pytest.mark.parametrize(("default", "message"), [("False", "x=True is not supported"), ("0", "x must not be set")])
def test_a_flag_is_known_by_its_default(fix, default, message):
    assert f'"{message}"' in fix(f"def f(a, x={default}, b=False):\n    assert not x\n")


def test_a_flag_that_is_only_sometimes_refused_says_so(written):
    assert written("        if a:\n            assert not flag\n") == "flag=True is not supported in this case"


@pytest.mark.parametrize(("parameters", "shown"), [("a", ", got str"), ("a: object", ", got str"), ("a, type=0", "")])
def test_the_type_is_shown_where_it_can_be_asked_for(fix, parameters, shown):
    fixed = fix.same(f"def f({parameters}):\n    assert isinstance(a, int)\n", "f('s3cret')")
    assert fix.outcomes(fixed, ["f('s3cret')"], 1) == [("refused", f"a must be an int{shown}")]


def test_a_condition_too_long_to_quote_names_its_parameters(written):
    assert written(f"        assert check(a, b, {'padding, ' * 12})\n") == "invalid a or b"


@pytest.mark.parametrize(
    ("branches", "message"),
    [
        ("if isinstance(a, int): pass\nelif isinstance(a, str): pass\nelse:", "a must be an int or a str"),
        ("if a == 1: pass\nelif check(a, b): pass\nelse:", "unsupported a or b"),
        ("if a == 1: pass\nelse:\n    if b: return", "unsupported a"),
        ("if a == _ONE: pass\nelif a == _TWO: pass\nelse:", "unsupported a"),
        ("if a is None:", "a must not be None"),
    ],
)
def test_assert_false_says_what_the_branches_would_have_taken(written, branches, message):
    lines = [*branches.split("\n"), "    assert False"]
    assert written("".join(f"        {line}\n" for line in lines)) == message


@pytest.mark.parametrize(
    ("branches", "message"),
    [
        ("if a == 'x': pass\nelif a in ('y', 'w'): pass", "a must be 'x', 'y', 'w' or 'z'"),
        ("if a == 'x' or a is None: pass", "a must be 'x', None or 'z'"),
        ("if a == 'x': raise KeyError('no')", "no / a must be 'z'"),
        ("if b == 'x': pass", "a must be 'z'"),
    ],
)
def test_the_last_choice_of_a_chain_names_the_earlier_ones_too(written, branches, message):
    lines = [*branches.split("\n"), "else:", "    assert a == 'z'"]
    assert written("".join(f"        {line}\n" for line in lines)) == message


def test_a_message_neither_shows_a_value_nor_repeats_a_call(fix):
    text = "def f(items):\n    assert len(items.pop()) == 2\ndef g(word):\n    assert word == word.lower()\n"
    calls = ["f([['a', 'b'], ['s3cret']])", "g('S3cret')"]
    assert fix.outcomes(fix.same(text, *calls), calls, 1) == [
        ("refused", "items.pop() must have length 2"),
        ("refused", "word must equal word.lower()"),
    ]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("a[key] > 0", "every item of a must be positive"),
        ("n % STEP == 0", "n must be divisible by 4"),
        ("n in range(STEP)", "n must be in range(4)"),
        ("n < Box.MOST", "n must be less than 5"),
        ("name.startswith(STARTS)", "name must start with ('a', 'b')"),
        ("STEP % 3 == 0", "STEP must be divisible by 3"),
    ],
)
def test_a_key_or_a_constant_is_not_named_without_its_value(fix, condition, message):
    head = "STEP = 4\nSTARTS = ('a', 'b')\nclass Box:\n    MOST = 5\n    def f(self, a, n, name):\n"
    fixed = fix(f"{head}        for key in a:\n            assert {condition}\n", style="raise")
    assert fix.outcomes(fixed, ["Box().f({'x': 0}, 7, 'c')"], 1) == [("ValueError", message)]
