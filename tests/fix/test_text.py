"""Comments, layout, and files as people save them."""

import itertools
import json
import subprocess
import sys

import pytest

BOTH = pytest.mark.parametrize("style", ["throw-unless", "raise"])
NAMES_THE_RUNTIME = "[tool.assertlint]\nruntime-module = 'assertlint.runtime'\n"


@BOTH
@pytest.mark.parametrize(
    "body",
    [
        "log(1); assert n; log(2); return seen",
        "assert n; assert n > 1;",
        "if log(1): assert n\n    return seen",
        "if n == 5: pass\n    elif n == 6: pass\n    else: assert n; log(2)\n    return seen",
        "for _ in 1, 2: log(1); assert n\n    return seen",
        "try: assert n\n    finally: log(1)\n    return seen",
        "match n:\n        case 0 | 1: assert n; return 1",
        "log('é' * 2); assert n, 'ü'; return seen",
    ],
)
def test_statements_that_share_a_line_keep_their_order(fix, body, style):
    text = f"seen = []\ndef log(n): return seen.append(n) or 1\ndef f(n):\n    {body}\n"
    fix.same(text, "f(0)", "f(1)", "f(2)", style=style, exceptions="compatible")


@pytest.mark.parametrize("body", ["if n: \\\n  assert n", "print(n); \\\n  assert n", "assert n; \\\n  print(n)"])
def test_an_assert_that_a_backslash_joins_to_other_code_is_left(fix, body):
    fixed = fix(f"def f(n):\n    {body}\n    assert n > 1\n", style="raise")
    assert fixed.startswith(f"def f(n):\n    {body}\n    if not n > 1:")


def test_a_call_that_fits_stays_on_a_shared_line(fix):
    assert fix.body("def f(n): assert n, 'a'; return 1\n") == "def f(n): throw_unless(n, 'a'); return 1\n"


@BOTH
def test_every_comment_survives(fix, style):
    text = """
        def f(a, b):
            # 1
            assert (  # 2
                # 3
                a  # 4
                # 5
                and not  # 6
                b[  # 7
                    0  # 8
                ].real  # 9
                # 10
            ), (  # 11
                "a"  # 12
                f"{a}"  # 13
            )  # 14
            # 15
        """
    fixed = fix.same(text, "f(0, [0])", "f(1, [0])", "f(1, [1])", style=style, exceptions="compatible")
    assert [fixed.count(f"# {n}\n") + fixed.count(f"# {n} ") for n in range(1, 16)] == [1] * 15


@BOTH
@pytest.mark.parametrize("pragma", ["# type: ignore[attr-defined]", "# noqa: F821"])
@pytest.mark.parametrize("length", [1, 30, 60])
def test_a_pragma_stays_with_its_code(fix, style, pragma, length):
    fixed = fix(f'def f(n):\n    assert n.hidden > 0, "{"x" * length}"  {pragma}\n', style=style, line_length=60)
    assert [line for line in fixed.splitlines() if pragma in line] == [
        line for line in fixed.splitlines() if "n.hidden" in line
    ]


@BOTH
def test_a_pragma_on_the_message_stays_there(fix, style):
    text = f'def f(n):\n    assert n, (\n        f"{"x" * 70}{{n.hidden}}"  # type: ignore\n    )\n'
    assert any("n.hidden" in line and "# type: ignore" in line for line in fix(text, style=style).splitlines())


def test_a_comment_after_the_last_operand_stays_in_the_condition(fix):
    condition = "        a\n        # and a.real\n        and b\n        # and b.real\n"
    text = f"def f(a, b):\n    assert (\n{condition}    ), 'no'\n"
    assert "        and b\n        # and b.real\n    ):\n" in fix(text, style="raise")


def test_a_comment_that_no_longer_fits_moves_above(fix):
    text = "def f(n):\n    assert n > 0  # the caller counts from one, as the manual says\n"
    assert fix.body(text, line_length=70).splitlines()[1:] == [
        "    # the caller counts from one, as the manual says",
        '    throw_unless(n > 0, "n must be positive")',
    ]


@BOTH
@pytest.mark.parametrize("message", ['"""a\n  b\n"""', 'f"""{n}\n\tb"""', "'a \\\n b'", "'a\u2028b\x0cc'"])
def test_the_inside_of_a_string_is_untouched(fix, style, message):
    text = f"def f(n):\n    if 1:\n        assert n, {message}\n"
    assert message in fix.same(text, "f(0)", style=style, exceptions="compatible")


PLAIN = "import os\n\nos.sep = '/'\n\n\ndef f(n):\n    if n:\n        assert n > 1\n    return 'é'\n"
SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "Latin-1": lambda text: f"# coding: latin-1\n{text}".encode("latin-1"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "two spaces": lambda text: text.replace("    ", "  ").encode(),
    "form feeds": lambda text: text.replace("\ndef", "\x0c\n\x0cdef").encode(),
    "no final newline": lambda text: text.removesuffix("\n    return 'é'\n").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n").replace("'é'\r\n", "'é'\n").encode(),
}


@BOTH
@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_is_fixed_as_it_was_saved(fix, project, cli, name, style):
    save, marked = SAVED_AS[name], PLAIN.replace("n > 1", "n > 1  # assertlint: input")
    folder = project({"my résumé/a b.py": save(marked)})
    assert cli("check", "--fix", "--style", style).code == 0
    assert (folder / "my résumé/a b.py").read_bytes() == save(fix(marked, style=style))


def test_bytes_that_libcst_would_alter_are_kept(fix):
    rest = 'def g(y):\n    try: y\n    except E :\n        f"{y!r }" if 0 else 1\n\x0c\n'
    rest = rest if sys.version_info >= (3, 12) else rest.replace("!r ", " !r")
    assert fix("def f(n):\n    assert n\n" + rest, style="raise").endswith(rest)


@BOTH
@pytest.mark.parametrize(
    "text",
    [
        "type A[T = int] = list[T]\ndef f[T](n: T):\n    assert n, 'no'\n",
        'def f(n):\n    assert n, f"{n["a"]!r:>{n["b"]}}"\n',
        """def f(n):\n    assert n, f"{n["it's"]} {n["#"]}"\n""",
        'def f(n):\n    assert n, t"{n} is bad"\n',
        "def f(n):\n    try:\n        assert n, 'no'\n    except* KeyError, OSError:\n        pass\n",
    ],
)
def test_syntax_newer_than_the_interpreter_is_fixed(fix, text, style):
    fixed = fix(text, style=style)
    message = text.partition("assert n, ")[2].partition("\n")[0]
    assert "assert n" not in fixed
    assert f"{message})\n" in fixed


@pytest.mark.parametrize("condition", [" and ".join(["n"] * 8000), "n" + " + n" * 600, "n, " + "'a' " * 5000])
def test_what_libcst_cannot_hold_is_left_and_the_rest_is_fixed(fix, condition):
    fixed = fix(f"def f(n):\n    assert {condition}\n    assert n, 'zero'\n")
    assert fixed.endswith(f"    assert {condition}\n    throw_unless(n, 'zero')\n")


@pytest.mark.parametrize(
    "condition", ["-" * 490 + "n", "n" + "()" * 240, "1" + " + 1" * 2000 + " > n", "[" * 90 + "]" * 90]
)
def test_a_deep_condition_is_fixed_or_left(fix, condition):
    assert fix(f"def f(n):\n    assert {condition}\n    assert n, 'zero'\n", style="raise").endswith("Error('zero')\n")


def test_a_deep_neighbour_does_not_stop_a_fix(fix):
    assert "throw_unless(n, 'zero')" in fix("def f(n):\n    assert n, 'zero'\n    return n" + " + n" * 600 + "\n")


def test_a_notebook_is_fixed(project, cli):
    cell = '{"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": null, "source": [%s]}'
    cells = [cell % r'"%time 1\n", "import os"', cell % r'"def f(n):\n", "    assert n  # assertlint: input"']
    folder = project(
        {"a.ipynb": '{"cells": [' + ", ".join(cells) + '], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'}
    )
    project({"pyproject.toml": NAMES_THE_RUNTIME})
    assert cli("check", "--fix").code == 0
    first, second = ("".join(each["source"]) for each in json.loads((folder / "a.ipynb").read_text())["cells"])
    assert first == "%time 1\nimport os\n\nfrom assertlint.runtime import throw_unless"
    assert second == 'def f(n):\n    throw_unless(n, "n must be set")'


CONDITIONS = [
    "alpha",
    "isinstance(alpha_beta_gamma, (DeltaEpsilon, ZetaEtaTheta, IotaKappa))",
    "alpha_beta_gamma is not None and delta_epsilon > 0 or zeta_eta_theta(iota)",
    "alpha_beta.gamma[delta_epsilon] == zeta_eta_theta(iota_kappa, lambda_mu=1)",
    "alpha_beta in ('gamma', 'delta', 'epsilon', 'zeta', 'eta', 'theta', 'iota')",
    "alpha_beta_gamma * delta_epsilon + zeta_eta_theta <= iota_kappa - lambda_mu",
    "all(alpha_beta.gamma > delta for alpha_beta in zeta_eta_theta if iota_kappa)",
    "alpha_beta.gamma(delta_epsilon).zeta_eta(theta_iota).kappa_lambda(mu_nu_xi)",
    "not (alpha_beta_gamma_delta_epsilon or zeta_eta_theta_iota_kappa_lambda_mu)",
    "alpha in {1: 2, 3: 4,}",
    "alpha_beta_gamma is not None and delta_epsilon_zeta not in eta_theta_iota_kappa",
]
MESSAGES = [
    "",
    ", 'short'",
    ", 'a message that is long enough to need a line of its own'",
    ", f'a message about {alpha} that needs a line of its own'",
    ", 'a message about {} and {}'.format(alpha_beta_gamma, delta_epsilon_zeta)",
    ", 'a message about %s and about %s' % (alpha_beta_gamma, delta_epsilon_zeta)",
    ", ('the first half of a message that is long, and goes on, ' 'and its end, %s' % alpha)",
    ", ('the first half of a message that is long, ' f'and {alpha}, which is the second half of it')",
]


NAMED = "def g(n):\n    msg = 'no'\n    raise KeyError(msg)\n" * 2


@pytest.mark.parametrize(
    ("above", "options"),
    [
        ("", {"style": "throw-unless"}),
        ("", {"style": "raise"}),
        (NAMED, {"style": "raise"}),
        ("class E(Exception): ...\n", {"style": "raise", "rule": {"failure": "raise E(400, detail={message})"}}),
    ],
    ids=["call", "raise", "variable", "keyword"],
)
@pytest.mark.parametrize("length", [60, 79, 100])
def test_formatted_code_stays_formatted(fix, above, options, length):
    def formatted(text):
        command = [sys.executable, "-m", "ruff", "format", "--isolated", f"--line-length={length}", "-"]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout

    checks = "".join(f"    assert {test}{message}\n" for test, message in itertools.product(CONDITIONS, MESSAGES))
    fixed = fix(formatted(f"{above}def f():\n{checks}"), line_length=length, **options)
    assert "    assert " not in fixed
    assert fixed == formatted(fixed)


WIDE_LINE = "    print(alpha_beta_gamma, delta_epsilon_zeta, eta_theta_iota, kappa_lambda_mu, nu_xi_omicron)\n"
WIDE_CHECK = '    assert n > 0, "a message of such a length that only a wider page has room for the call"\n'


def test_a_file_that_is_wider_than_the_default_sets_its_own_width(fix):
    def is_on_one_line(wide_lines, **settings):
        return "throw_unless(n > 0" in fix("def f(n):\n" + WIDE_LINE * wide_lines + WIDE_CHECK, **settings)

    assert is_on_one_line(3)
    assert not is_on_one_line(1)
    assert not is_on_one_line(3, line_length=80)


@pytest.mark.parametrize(("wide_modules", "is_on_one_line"), [(3, True), (1, False)])
def test_a_file_takes_the_width_of_its_package(fix, project, wide_modules, is_on_one_line):
    project({"pkg/__init__.py": "", **{f"pkg/m{n}.py": "if 1:\n" + WIDE_LINE for n in range(wide_modules)}})
    assert ("throw_unless(n > 0" in fix("def f(n):\n" + WIDE_CHECK, path="pkg/a.py")) == is_on_one_line


def test_a_file_without_wide_lines_takes_the_width_of_its_package(fix, project):
    project({"pkg/__init__.py": "", **{f"pkg/m{n}.py": "if 1:\n" + WIDE_LINE for n in range(3)}})
    assert "throw_unless(n > 0" in fix("def f(n):\n" + WIDE_CHECK.replace("such a ", ""), path="pkg/a.py")


def test_a_few_wide_lines_among_many_do_not_set_the_width(fix):
    within = f"    print(alpha, {'b' * 68})\n" * 30
    assert "throw_unless(\n" in fix("def f(n):\n" + within + WIDE_LINE * 5 + WIDE_CHECK)


@pytest.mark.parametrize(
    ("other", "has_f_string"),
    [
        ("x = '{}'.format(1)  # not f'{x}'", False),
        ("x = '%f' % 1", False),
        ("x = '{}'.format(1), f'{1}'", True),
        ("x = 1", True),
    ],
)
@BOTH
def test_a_package_that_formats_without_f_strings_gets_none(fix, project, style, other, has_f_string):
    text = "def f(a, b):\n    assert len(a) == len(b)\n"
    project({"pkg/__init__.py": other, "pkg/a.py": text})
    fixed = fix(text, path="pkg/a.py", style=style, line_length=200)
    assert ('f"' in fixed) == has_f_string
    assert ('{}".format(len(a), len(b))' in fixed) != has_f_string


@BOTH
@pytest.mark.parametrize("converted", [False, True])
def test_converting_other_files_does_not_change_the_width(fix, project, style, converted):
    other = f"def f(n):\n    assert n in (1, 2), '{'x' * 90}'\n    assert n in ({'1000, ' * 12}0)\n"
    other = fix(other, style=style, line_length=120) if converted else other
    project({"pkg/__init__.py": "", **{f"pkg/m{n}.py": other for n in range(3)}})
    assert "throw_unless(\n" in fix("def f(n):\n" + WIDE_CHECK, path="pkg/a.py")


@BOTH
@pytest.mark.parametrize(
    ("check", "left"),
    [
        ("assert n  # assertlint: input", []),
        ("assert n  #assertlint:unsafe-fix", []),
        ("assert n  # assertlint: input  # assertlint: unsafe-fix", []),
        ("assert n  # why  # assertlint: input", ["# why"]),
        ("assert n  # assertlint: input  # type: ignore", ["# type: ignore"]),
        ("assert n  # assertlint: input - from argv", ["# from argv"]),
        ("assert (  # assertlint: input\n        n\n    )", []),
        ("assert n in (\n        # assertlint: input\n        1,  # one\n    )", ["# one"]),
        ("assert n  # noqa: S101", []),
        ("assert n  # noqa: S101, F821  # why", ["# noqa: F821  # why"]),
        ("assert n  # why  # noqa:S101 - from argv", ["# why  # from argv"]),
        ("assert n  # assertlint: inputs", ["# assertlint: inputs"]),
        ("assert n, '# assertlint: input'", ["# assertlint: input')"]),
    ],
)
def test_an_obsolete_comment_goes(fix, style, check, left):
    lines = fix(f"def f(n):\n    {check}\n", style=style).splitlines()
    assert not any("assert n" in line or line != line.rstrip() for line in lines)
    assert [line[line.index("#") :] for line in lines if "#" in line] == left


def test_apostrophes_in_a_long_docstring_are_not_taken_for_quotes(fix):
    docstring = '"""' + "it's\n" * 6000 + '"""\n'
    assert '"n must be set"' in fix(docstring + "def f(n):\n    assert n\n")


def test_padding_inside_brackets_is_kept(fix):
    assert "throw_unless(gcd( n, 2 ) == 1, 'gcd(n, 2) must be 1')" in fix(
        "def f(n):\n  assert gcd( n, 2 ) == 1\n  ''\n"
    )


def test_a_message_of_ours_that_would_overflow_is_cut_at_a_space(fix):
    text = "def f(first_number, second):\n    assert first_number > second\n"
    fixed = fix.same(text, "f(0, 1)", line_length=50, style="raise", exceptions="compatible")
    assert 'than "\n' in fixed
    assert max(map(len, fixed.splitlines())) <= 50


def test_each_fix_alone_carries_its_import(project, cli):
    project({"pyproject.toml": NAMES_THE_RUNTIME})
    project({"a.py": "def f(n):\n    assert n  # assertlint: input\n    assert n > 1  # assertlint: input\n"})
    for finding in cli("check", "--output-format", "json").json:
        assert [edit["content"].split()[0][:4] for edit in finding["fix"]["edits"]] == ["from", "thro"]


def test_planning_loads_neither_libcst_nor_black(fix):
    check = "api.check_source('def f(n):\\n    assert n, \\'no\\'  # assertlint: input\\n')[0].fix.preview"
    code = f"import sys; from assertlint import api; print({check}, {{'libcst', 'black'}} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "throw_unless(n, 'no') set()\n"


@pytest.mark.parametrize(("widest", "is_wrapped"), [(79, True), (88, False)])
def test_a_file_that_keeps_to_79_columns_sets_that_width(fix, widest, is_wrapped):
    calls = "".join(f"f(a, {'b' * (width - 6)})\n" for width in range(60, widest + 1)) * 3
    check = f'def f(n):\n    assert n, "{"x" * 58}"\n'
    assert ("throw_unless(\n" in fix(calls + check)) == is_wrapped


SENTENCE = "every colour must have a name, and an empty string is no name, nor None"


@BOTH
@pytest.mark.parametrize(
    "message",
    [
        f'"{SENTENCE} or 0"',
        f"'{SENTENCE} {{0}}'",
        f'f"{{n!r}} {SENTENCE}"',
        f'f"{SENTENCE[:60]} {{{{n}}}} {{n + 1}}"',
        f'"{SENTENCE}" % ()',
        f'"{SENTENCE}\\tx. "\n        f"Got {{n}}."',
    ],
)
def test_a_message_that_only_now_overflows_is_split(fix, style, message):
    text = f"def f(n):\n    assert n, (\n        {message}\n    )\n"
    fixed = fix.same(text, "f(0)", style=style, exceptions="compatible", line_length=max(map(len, text.split("\n"))))
    assert max(map(len, fixed.split("\n"))) <= max(map(len, text.split("\n")))
    assert "noqa" not in fixed


def test_a_split_message_is_filled_anew_and_has_an_f_only_before_fields(fix):
    text = 'def f(n):\n    assert n, (\n        "one two three four five six "\n        f"seven {n}"\n    )\n'
    assert fix(text, style="raise", line_length=40).endswith(
        'raise ValueError(\n            "one two three four five "\n            f"six seven {n}"\n        )\n'
    )


def test_a_split_message_breaks_after_a_clause_if_the_rest_fits(fix):
    text = 'def f(n):\n    assert n, (\n        f"one two three four, five {n} six"\n    )\n'
    assert '"one two three four, "\n            f"five {n} six"\n' in fix(text, style="raise", line_length=43)


@pytest.mark.parametrize("gap", [" ", "\\n"])
def test_strings_that_would_share_a_line_are_joined(fix, gap):
    text = f'def f(n):\n    assert n, "one{gap}" \\\n        "two"\n'
    assert fix(text, style="raise").endswith(f'raise ValueError("one{gap}two")\n')


@BOTH
@pytest.mark.parametrize("comment", ["", "  # noqa: E501"])
def test_a_string_that_overflowed_before_stays_whole(fix, style, comment):
    message = f'"{SENTENCE} {SENTENCE}"'
    fixed = fix(f"def f(n):\n    assert n, {message}{comment}\n", style=style)
    assert [line.strip().replace('",', '"') for line in fixed.splitlines() if "colour" in line] == [message + comment]
    assert fixed.count("noqa") == comment.count("noqa")


def test_an_excuse_for_length_goes_when_the_lines_fit(fix):
    assert "noqa" not in fix(f'def f(n):\n    assert n and n.real, "{SENTENCE}"  # noqa: E501\n', style="raise")


@BOTH
def test_black_leaves_the_authors_literals_alone(fix, style):
    literals = ["0XFF", "1E5", "1.", ".5e-3", "1_0J", "U'a'", 'F"{n !r}"', r"R'\d'", r'"\xAB"', "''", "0xe+1"]
    fixed = fix(f"def f(n):\n    assert n in ({', '.join(literals)}), 'no'\n", style=style, line_length=30)
    assert all(f" {literal},\n" in fixed for literal in [*literals[:-1], "0xe + 1"])


@pytest.mark.parametrize(
    ("branch", "expected"),
    [
        ("else:\n        assert b, 'no'", "elif not b:\n        raise ValueError('no')"),
        ("else: assert b, 'no'  # why", "elif not b:  # why\n        raise ValueError('no')"),
        (
            "else:  # one\n        # two\n        assert b, 'no'",
            "# one\n    # two\n    elif not b:\n        raise ValueError('no')",
        ),
        ("else:\n        assert False, 'no'", "else:\n        raise ValueError('no')"),
        (
            "else:\n        assert b, 'no'\n        pass",
            "else:\n        if not b:\n            raise ValueError('no')\n        pass",
        ),
    ],
)
def test_a_lone_assert_under_else_becomes_elif(fix, branch, expected):
    start = "def f(a, b):\n    if a:\n        print(a)\n    "
    assert fix(f"{start}{branch}\n", style="raise") == f"{start}{expected}\n"


def test_the_else_of_a_loop_stays(fix):
    assert "elif" not in fix("def f(a):\n    for _ in a:\n        break\n    else:\n        assert a\n", style="raise")


@pytest.mark.parametrize(
    ("above", "rest", "variable"),
    [
        (NAMED, "", "msg"),
        (NAMED, "    msg = 'slow'\n    raise KeyError(msg)\n", "msg"),
        (NAMED, "    msg = 'slow'\n    print(msg)\n", "message"),
        (NAMED, "    msg = n.read()\n    return msg\n", "message"),
        (NAMED, "    return msg\n", "message"),
        (NAMED + "def h():\n    raise KeyError('no')\n", "", ""),
        ("", "", ""),
    ],
)
def test_the_message_gets_a_name_where_the_file_gives_it_one(fix, above, rest, variable):
    failure = f"{variable} = 'zero'\n        raise ValueError({variable})" if variable else "raise ValueError('zero')"
    fixed = fix(f"{above}def f(n):\n    assert n, 'zero'\n{rest}", style="raise")
    assert fixed == f"{above}def f(n):\n    if not n:\n        {failure}\n{rest}"


def test_a_directive_above_the_assert_goes_with_it(fix):
    text = "def f(n):\n    # why\n    # assertlint: input\n    assert n, 'no'\n"
    assert fix(text, style="raise") == "def f(n):\n    # why\n    if not n:\n        raise ValueError('no')\n"


def test_check_promises_no_fix_for_an_assert_that_is_too_long(project, cli):
    project({"a.py": f"def f(n):\n    assert {' and '.join(['n'] * 8000)}  # assertlint: input\n"})
    assert "no fix: it is too long to rewrite" in cli("check").out
    assert cli("check", "--fix").code == 1
