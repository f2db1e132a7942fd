import ast
import subprocess
import sys

import pytest

from assertlint.findings import FileError
from assertlint.sources.newer import _Lowering
from assertlint.sources.syntax import compile_error, parse

# Each has the name `seen` once, and is followed by an assert on its last line.
NEWER = {
    "except star": "try: pass\nexcept* seen: pass; ",
    "except star tuple": "try: pass\nexcept *(A, seen) as group: pass; ",
    "bare exception list": "try: pass\nexcept É, seen: pass; ",
    "bare starred exception list": "try: pass\nexcept* A if b else C, \\\n  seen,: pass; ",
    "starred index": "a[*seen]; ",
    "starred among indexes": "a[1:2, *b if c else d, *seen] = [*e]; ",
    "starred annotation": "def f(a, *rest: *seen): ",
    "generic function": "def f[T: (int, str), *Ts, **P](a: seen): ",
    "generic class over lines": "class Café[\n    T,  # é ]\n\n    Ü = int](seen): ",
    "alias": "type Pair[T = int] = tuple[T, seen]; ",
    "alias after a colon": "if a: type X=seen; ",
    "alias of a string": 'type X = t"{seen}"; ',
    "same quotes": 'f"é{a["k"]} {seen["é"]!r:>{b["w"]}}"; ',
    "backslash in a field": "f\"{'\\n'.join(seen)}\"; ",
    "field over lines": 'f"é{\n  a  # a "comment" }\n  + seen\n}é"; ',
    "nested strings": 'f"{f"é{f"{seen}"}"}"; ',
    "adjacent strings": '("é"  # between\n f"{a["k"]}"\n\n rf"\\{seen}"); ',
    "template": 't"é{seen = }"; ',
    "raw template over lines": "Rt'''\n{{é}} {seen!s:{a}.2f}\n'''; ",
    "template in an index": 'a[*t"{seen}"]; ',
}


def place_of(code, word):
    above = code[: code.index(word)].split("\n")
    return len(above), len(above[-1].encode())


@pytest.mark.parametrize("before", NEWER.values(), ids=NEWER)
def test_newer_syntax_keeps_rows_columns_and_names(before):
    code = before + "assert ok\n"
    nodes = list(ast.walk(parse(code, "m.py")))
    [statement] = [node for node in nodes if isinstance(node, ast.Assert)]
    [name] = [node for node in nodes if isinstance(node, ast.Name) and node.id == "seen"]
    assert (statement.lineno, statement.col_offset) == place_of(code, "assert")
    assert (name.lineno, name.col_offset) == place_of(code, "seen")
    assert compile_error(code) is None


def test_a_newer_message_ends_where_its_text_does():
    [statement] = parse('assert a, f"é{\n  b["é"]}"  # why\n', "m.py").body
    assert isinstance(statement.msg, ast.JoinedStr)
    assert (statement.end_lineno, statement.end_col_offset) == (2, len('  b["é"]}"'.encode()))


def test_bare_exceptions_are_a_tuple():
    [handler] = parse("try: pass\nexcept ValueError, KeyError: pass\n", "m.py").body[0].handlers
    assert [name.id for name in handler.type.elts] == ["ValueError", "KeyError"]


@pytest.mark.parametrize(
    "string",
    [
        'f""',
        'f"{{a}} {a}{b!r}}}"',
        'f"{a = } {a=!s} {a=:>9} {a==b} {a!=b}"',
        'f"{a:{b}.{b}f} {a:}"',
        'f"\\N{BULLET} \\t{a}\\\\{b}\\""',
        "rf'\\N{a}\\{b}'",
        "f'''it's \"{a}\"\n{ {a: b}[a] }'''",
        '"{a}" f"{(lambda: a)()}" "\\n"',
        'f"{a, b}"',
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_rebuilt_string_has_the_value_of_the_original(string, monkeypatch):
    monkeypatch.setattr(_Lowering, "_is_native", lambda self, piece: False)
    names = {"a": 1.5, "b": 3}
    exec(compile(_Lowering(f"value = {string}", ast.parse).tree(), "m.py", "exec"), names)
    assert names["value"] == eval(string, names)


def test_older_code_that_looks_newer_is_left_alone():
    code = "match [*a]:\n  case [*b]: type = c[d, e * f]\nfor g in [*h]: type(g)[0] = 'except A, B: t\"'\n"
    assert ast.dump(parse(code + "type X = int\n", "m.py").body[1]) == ast.dump(ast.parse(code).body[1])
    assert _Lowering(code, ast.parse).pieces == []


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("a = 1\nb = (\n", 2),
        ("print 'a'\n", 1),
        ("type X = int\ndef f[T](): pass\n\na b\n", 4),
        ("\ndef f[](): pass\n", 2),
        ("\ndef f[1 + 2](): pass\n", 2),
        ("\ntype X[T]\n", 2),
        ('\n\nt"{a b}"\n', 3),
        ('\nt"{}"\n', 2),
        ('\nt"{a!z}"\n', 2),
        ('\nt"{a\n', 2),
        ('t"{a}"\n"never closed\n', 2),
        ('\nt"\\N{NO SUCH NAME}"\n', 2),
        ("try: pass\nexcept A, B as error: pass\n", 2),
        ("try: pass\nexcept*: pass\n", 2),
    ],
)
def test_a_syntax_error_names_its_line(code, line):
    with pytest.raises(FileError) as raised:
        parse(code, "m.py")
    assert raised.value.path == "m.py"
    assert raised.value.cause.startswith(f"syntax error at line {line}: ")


def test_a_null_byte_is_a_syntax_error():
    with pytest.raises(FileError, match=r"syntax error: .*null bytes"):
        parse("a = 1\0\n", "m.py")


@pytest.mark.parametrize(
    "code",
    [
        "async def f(): g(lambda: await a)",
        'async def f[T](): g(lambda: f"{await a["k"]}")',
        "import os\nfrom __future__ import annotations",
        "def f(): assert (await a)",
    ],
)
def test_compiling_finds_what_parsing_does_not(code):
    parse(code, "m.py")
    assert compile_error(code).startswith("syntax error at line")


def test_a_notebook_may_await_at_the_top_level():
    assert compile_error("await a\n") is None


def test_deep_code_never_kills_the_process():
    script = """
from assertlint.findings import FileError
from assertlint.sources.syntax import parse
for code in "x" + "+x" * 300_000, 't"{x' + "()" * 300_000 + '}"', 't"{' * 500 + "x" + '}"' * 500, "-" * 20_000 + "x":
    try:
        parse(code, "m.py")
    except FileError as error:
        print("nest" in error.cause)
parse('t"{x' + " and x" * 10_000 + '}"', "m.py")
print("wide is fine")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["True"] * 4 + ["wide is fine"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_running_out_of_memory_is_not_called_deep_nesting(project, cli_process):
    project({"big.py": "assert x\n" + "x = [1, 2, 3]\n" * 300_000})
    setup = "import resource; resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))"
    code, _, err = cli_process("check", "--no-cache", "big.py", setup=setup)
    assert (code, err) == (2, "error: big.py: there is not enough memory to check it\n")
