from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException

CART = "shop/cart.py"
CONVERT = "Replace with `throw_unless`"
INPUT, INVARIANT = "Record that this assert guards input", "Record that this assert is an invariant"
THREE = """\
def first(a):
    assert a > 0, "a must be positive"  # assertlint: input


def second(b):
    assert b > 0, "b must be positive"  # assertlint: input


def third(c):
    assert c > 0, "c must be positive"  # assertlint: input"""
UNSAFE_IN_THIRD = "--config", "rules = [{function = 'third', fix = 'return-failure'}]"


@pytest.mark.parametrize("plain", [False, True], ids=["edits on demand", "edits at once"])
def test_fixes_are_those_of_check(shop, start, cli, plain):
    cli("init", "shop")
    editor = start(*UNSAFE_IN_THIRD, plain=plain)
    editor.open(CART, THREE)
    actions = editor.actions(CART, "a > 0")
    safe, every = "Apply all safe fixes in this file (2)", "Apply all fixes in this file, unsafe ones too (3)"
    assert list(actions) == [CONVERT, safe, every]
    assert [bool(action.edit) for action in actions.values()] == [plain] * 3
    assert actions[CONVERT].is_preferred
    assert list(actions[CONVERT].diagnostics) == editor.diagnostics(CART)[:1]
    one = editor.choose(CART, actions[CONVERT])
    assert one.startswith("from shop._checks import throw_unless\n")
    assert one.endswith('    throw_unless(a > 0, "a must be positive")\n\n\n' + THREE[THREE.index("def second") :])
    assert len(editor.diagnostics(CART)) == 2
    for title, only, flags in [
        (safe, None, []),
        (every, ["quickfix"], ["--unsafe-fixes"]),
        ("Apply all safe fixes in this file", ["source.fixAll"], []),
    ]:
        editor.type(CART, THREE)
        fixed = editor.choose(CART, editor.actions(CART, "a > 0", only)[title])
        assert (
            fixed == cli("check", "--fix", *UNSAFE_IN_THIRD, *flags, "--stdin-filename", CART, stdin=THREE).out != THREE
        )
    assert editor.actions(CART, "c > 0", ["source.fixAll"]) == {}
    assert editor.actions(CART, "c > 0", ["refactor"]) == {}
    assert editor.actions(CART, "def first") == {}
    assert "assert count" in Path(CART).read_text()


def test_an_edit_adds_the_runtime_that_it_imports(shop, start, cli):
    editor = start()
    editor.open(CART)
    assert editor.choose(CART, editor.actions(CART, "count > 0")[CONVERT]).startswith("from shop._checks import")
    cli("init", "shop")
    assert editor.created == {editor.uri("shop/_checks.py"): Path("shop/_checks.py").read_text()}


def test_an_editor_that_cannot_add_a_file_gets_a_fix_that_imports_nothing(shop, start):
    editor = start(plain=True)
    editor.open(CART)
    fixed = editor.choose(CART, editor.actions(CART, "count > 0")["Raise `AssertionError`"])
    assert fixed.startswith("def add(count):\n    if not count > 0:\n")


def test_an_unsafe_fix_says_so(shop, start):
    editor = start(*UNSAFE_IN_THIRD)
    editor.open(CART, THREE)
    title, action = next(iter(editor.actions(CART, "c > 0").items()))
    assert title.startswith("Return a `Failure` (unsafe: ")
    assert not action.is_preferred
    assert "- unsafe fix: " in editor.hover(CART, "c > 0")
    assert "return Failure(" in editor.choose(CART, action)


def test_the_fixes_in_a_selection_can_be_told_apart(shop, start):
    editor = start()
    editor.open(CART, THREE)
    assert list(editor.actions(CART, "def first", to="    assert c"))[:2] == [f"{CONVERT} at 2:5", f"{CONVERT} at 6:5"]


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-16", "utf-32"])
def test_positions_in_each_encoding(shop, start, cli, encoding):
    cli("init", "shop")
    editor = start(encoding=encoding)
    assert editor.capabilities.position_encoding == (encoding or "utf-16")
    check = 'assert size > 0, "😀 must be positive"'
    body = f'def f(size):\n    é = "😀😀"; {check}; y = "😀"  # assertlint: input'
    texts = [
        f'"""A form feed \f and \u2028 end no line."""\n\f\n{body}\n',
        f"import os\n\n\n{body}\n".replace("\n", "\r\n"),
        f"\ufeffdef f(size): {check}  # assertlint: input",
    ]
    editor.open(CART)
    for text in texts:
        editor.type(CART, text)
        assert [editor.covered(text, each.range) for each in editor.diagnostics(CART)] == [check]
        assert editor.hover(CART, check) and not editor.hover(CART, f" {check}")
        expected = cli("check", "--fix", "--stdin-filename", CART, stdin=text).out
        assert editor.choose(CART, editor.actions(CART, check)[CONVERT]) == expected != text
        editor.type(CART, text)
        assert editor.choose(CART, *editor.actions(CART, check, ["source"]).values()) == expected


def test_a_coding_line_is_obeyed(shop, start):
    editor = start()
    editor.open(CART, '# coding: latin-1\ndef f(x):\n    assert x, "é"  # assertlint: input\n')
    assert editor.choose(CART, editor.actions(CART, "assert x")[CONVERT]).endswith('throw_unless(x, "é")\n')


def test_generated_code_gets_no_fix(shop, start):
    editor = start()
    editor.open(CART, "# @generated\n" + THREE)
    assert editor.rows(CART) == [3, 7, 11]
    assert editor.actions(CART, "a > 0") == editor.actions(CART, "a > 0", ["source.fixAll"]) == {}


def test_an_action_is_refused_once_the_text_has_changed(shop, start):
    editor = start()
    editor.open(CART)
    actions = editor.actions(CART, "count > 0")
    editor.replace(CART, "count > 0", "count > 1")
    for title in CONVERT, INVARIANT:
        with pytest.raises(JsonRpcException, match="has changed since"):
            editor.choose(CART, actions[title])
    assert not Path(".assertlint-answers.json").exists()


def test_an_answer_about_an_unsaved_assert_holds_for_check(shop, start, cli):
    cli("init", "shop")
    editor = start(plain=True)
    editor.open(CART)
    editor.replace(CART, "count > 0", "count > 1")
    assert list(editor.actions(CART, "count > 1")) == [CONVERT, INPUT, INVARIANT]
    assert editor.actions(CART, "total == 6") == {}
    editor.choose(CART, editor.actions(CART, "count > 1")[INVARIANT])
    assert editor.comes_to_show(CART, [])
    assert ".assertlint-answers.json is `invariant`" in editor.hover(CART, "count > 1")
    Path(CART).write_text(editor.texts[CART])
    assert cli("check").code == 0
    assert list(editor.actions(CART, "count > 1")) == [INPUT]
    editor.choose(CART, editor.actions(CART, "count > 1")[INPUT])
    assert editor.comes_to_show(CART, [2])
    assert cli("check").code == 1


def test_an_answer_that_cannot_be_stored_says_why(shop, project, start):
    project({".assertlint-answers.json": '{"version": 1}'})
    Path(".assertlint-answers.json").chmod(0o444)
    editor = start()
    editor.open(CART)
    with pytest.raises(JsonRpcException, match=r"answers\.json: was not written: it is read-only"):
        editor.choose(CART, editor.actions(CART, "count > 0")[INVARIANT])


def test_a_fix_follows_the_projects_own_checks(shop, start):
    editor = start("--config", "style = 'project'")
    editor.open(CART, 'def old(n):\n    if n < 0:\n        raise RuntimeError("n is negative")\n\n\n' + THREE)
    fixed = editor.choose(CART, editor.actions(CART, "a > 0")["Raise `RuntimeError`"])
    assert '    if not a > 0:\n        raise RuntimeError("a must be positive")\n' in fixed
