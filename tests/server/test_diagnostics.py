import os
from pathlib import Path

import pytest
from lsprotocol import types

CART = "shop/cart.py"
CHECK = 'def scale(size):\n    assert size > 0, "size must be positive"\n'
HANDLER = """\
from shop.cart import add

def buy(count):
    try:
        add(count)
    except ValueError:
        pass
"""


def test_an_unsaved_buffer_gets_what_check_would_report(shop, start, cli):
    editor = start()
    editor.open(CART)
    assert editor.rows(CART) == [2]
    editor.type(CART, CHECK + editor.texts[CART])
    found = editor.diagnostics(CART)
    reported = cli("check", "--output-format", "json", "--stdin-filename", CART, stdin=editor.texts[CART]).json
    assert [(each.code, each.message) for each in found] == [(each["code"], each["message"]) for each in reported]
    assert [editor.covered(editor.texts[CART], each.range) for each in found] == [
        'assert size > 0, "size must be positive"',
        'assert count > 0, "count must be positive"',
    ]
    assert [len(each.related_information) for each in found] == [len(each["evidence"]) for each in reported]
    editor.close(CART)
    assert editor.comes_to_show(CART, [])
    assert sorted(os.listdir()) == ["pyproject.toml", "shop"]


def places_in(editor, name, other):
    found = editor.latest(name).diagnostics[0].related_information
    return [each.location.range for each in found if each.location.uri == editor.uri(other)]


def test_evidence_follows_another_buffer_and_then_its_file(shop, project, start):
    project({"shop/till.py": HANDLER})
    editor = start()
    editor.open(CART)
    editor.diagnostics(CART)
    on_disk = places_in(editor, CART, "shop/till.py")
    assert "except ValueError:" in [editor.covered(HANDLER, each) for each in on_disk]
    editor.open("shop/till.py", "# moved\n" + HANDLER)
    moved = [each.start.line + 1 for each in on_disk]
    editor.until(lambda: [each.start.line for each in places_in(editor, CART, "shop/till.py")] == moved)
    editor.type("shop/till.py", "")
    editor.until(lambda: not places_in(editor, CART, "shop/till.py"))
    editor.close("shop/till.py")
    editor.until(lambda: places_in(editor, CART, "shop/till.py") == on_disk)


@pytest.mark.parametrize("plain", [False, True], ids=["watching", "not watching"])
def test_changes_on_disk_are_followed(shop, project, start, cli, plain):
    cli("init", "shop")
    editor = start(plain=plain)
    editor.open(CART)
    assert editor.rows(CART) == [2]
    assert [each.method for each in editor.client.registrations] == ["workspace/didChangeWatchedFiles"] * (not plain)

    def change(name, text=None):
        project({} if text is None else {name: text})
        if not plain:
            editor.saw_change(name)

    change("shop/till.py", HANDLER)
    editor.until(lambda: places_in(editor, CART, "shop/till.py"))
    Path("shop/till.py").unlink()
    change("shop/till.py")
    editor.until(lambda: not places_in(editor, CART, "shop/till.py"))
    cli("check", "-n", "--write-baseline", "known.json")
    change("pyproject.toml", "[tool.assertlint]\nbaseline = 'known.json'\n")
    assert editor.comes_to_show(CART, [])
    change("known.json", '{"version": 1, "entries": []}')
    assert editor.comes_to_show(CART, [2])
    change(".assertlint-answers.json", '{"shop/cart.py::add::count>0": {"kind": "invariant"}, "version": 1}')
    assert editor.comes_to_show(CART, [])


def test_a_buffer_stays_in_force_when_its_folder_becomes_part_of_a_project(project, start):
    project(
        {
            "deep/shop/__init__.py": "from shop.cart import add",
            "deep/shop/cart.py": CHECK.replace("scale", "add"),
            "deep/shop/till.py": "",
        }
    )
    editor = start()
    editor.open("deep/shop/till.py", HANDLER)
    editor.open("deep/shop/cart.py")
    assert editor.rows("deep/shop/cart.py") == [2]
    project({"pyproject.toml": ""})
    editor.saw_change("pyproject.toml")
    editor.replace("deep/shop/cart.py", "def", "\ndef")
    assert editor.rows("deep/shop/cart.py") == [3]
    assert places_in(editor, "deep/shop/cart.py", "deep/shop/till.py")


def test_diagnostics_hold_still_while_the_buffer_does_not_parse(shop, start):
    editor = start()
    editor.open(CART)
    good = editor.texts[CART] + CHECK
    editor.type(CART, good)
    assert editor.rows(CART) == [2, 7]
    editor.replace(CART, "    return", "    if (\n\n    return")
    assert editor.rows(CART) == [2, 9]
    assert editor.hover(CART, "count > 0") is None
    assert editor.actions(CART, "count > 0") == {}
    editor.type(CART, good.replace("size > 0", "size >"))
    assert editor.rows(CART) == [2]
    editor.type(CART, good)
    assert editor.rows(CART) == [2, 7]
    assert editor.messages == []


def test_no_text_ends_the_server(shop, start):
    editor = start()
    texts = ["assert (", "", "assert x\0", "# coding: none\nassert x", "assert '\ud83d'", "assert " + "(" * 9000]
    for number, text in enumerate([*texts, "assert x" + "+x" * 50_000]):
        editor.open(f"shop/odd{number}.py", text)
        assert editor.rows(f"shop/odd{number}.py") == []
    editor.open(CART)
    assert editor.rows(CART) == [2]


def test_a_buffer_that_is_too_large_says_so_once(shop, start):
    editor = start("--config", "max-file-size = 300")
    editor.open(CART)
    assert editor.rows(CART) == [2]
    for _ in range(2):
        editor.type(CART, editor.texts[CART] + "#" * 300)
        assert editor.rows(CART) == []
    assert editor.messages == [f"assertlint: {shop / CART}: is too large: over the max-file-size of 300 bytes"]


def test_text_outside_any_project(project, start):
    project({"my scripts/é #1.py": CHECK})
    editor = start(folders=())
    names = ["my scripts/é #1.py", "no/such/folder.py", "a.ipynb", "untitled:Untitled-1", "untitled:2", "file://"]
    for number, name in enumerate(names):
        editor.open(name, "#\n" * number + CHECK)
    assert [editor.rows(name) for name in names] == [[2], [3], [4], [5], [6], [7]]
    related = editor.diagnostics("untitled:2")[0].related_information
    assert {each.location.uri for each in related} == {"untitled:2"}
    assert list(editor.actions("untitled:2", "assert")) == ["Replace with `throw_unless`"]
    assert editor.messages == []


def test_test_code_and_excluded_files_get_only_hovers(shop, project, start):
    names = ["tests/helpers.py", "shop/test_cart.py", "shop/old.py", ".venv/lib/site-packages/other/a.py"]
    project(dict.fromkeys(names, CHECK) | {"pyproject.toml": "[tool.assertlint]\nextend-exclude = ['old.py']\n"})
    editor = start()
    for name in names:
        editor.open(name)
        assert editor.rows(name) == []
        assert editor.actions(name, "assert") == {}
        assert "not reported: the file is test code, or is excluded" in editor.hover(name, "assert")


def test_each_folder_has_its_own_settings_wherever_the_server_starts(project, start):
    # `check` would enter neither `build` nor `vendor` from above.
    settings = {"build/one": "style = 'raise'", "vendor/two": "", "three": "ignore = ['ASL001']"}
    for folder, setting in settings.items():
        project({f"{folder}/pyproject.toml": f"[tool.assertlint]\n{setting}\n", f"{folder}/a.py": CHECK})
    editor = start(folders=["build/one", "three"])
    event = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(editor.uri("vendor/two"), "two")], [])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    for folder in settings:
        editor.open(f"{folder}/a.py")
    assert [editor.rows(f"{folder}/a.py") for folder in settings] == [[2], [2], []]
    for name, word in ("build/one/a.py", "raise ValueError("), ("vendor/two/a.py", "raise AssertionError("):
        assert word in editor.choose(name, next(iter(editor.actions(name, "assert").values())))


@pytest.mark.parametrize(
    ("name", "bad", "good"),
    [
        ("pyproject.toml", "[tool.assertlint]\nstile = 1\n", "[tool.assertlint]\n"),
        (".assertlint-answers.json", "{", '{"version": 1}'),
    ],
)
def test_a_bad_configuration_is_shown_once_each_time_it_breaks(shop, project, start, name, bad, good):
    project({name: bad})
    editor = start()
    for each in CART, "shop/__init__.py":
        editor.open(each)
        editor.type(each, editor.texts[each] + "\n")
        assert editor.rows(each) == []
    assert editor.hover(CART, "assert") is None
    assert editor.actions(CART, "assert") == {}
    assert [message.startswith(f"assertlint: {shop / name}: ") for message in editor.messages] == [True]
    for text, rows in (good, [2]), (bad, []):
        project({name: text})
        editor.saw_change(name)
        assert editor.comes_to_show(CART, rows)
    assert editor.messages == [editor.messages[0]] * 2


def test_a_configuration_that_was_mended_with_its_files_closed_is_shown_again(shop, project, start):
    editor = start()
    for name, setting, rows in (CART, "stile = 1", []), ("a.py", "", [2]), ("b.py", "stile = 1", []):
        project({"pyproject.toml": f"[tool.assertlint]\n{setting}"})
        editor.open(name, CHECK)
        assert editor.rows(name) == rows
        editor.close(name)
    assert len(editor.messages) == 2


def test_quick_typing_is_not_checked_key_by_key(shop, start):
    editor = start()
    editor.open(CART)
    for _ in range(300):
        editor.type(CART, "#\n" + editor.texts[CART])
    assert editor.rows(CART) == [302]
    assert len(editor.client.published) < 150
    assert all(each.diagnostics[0].range.start.line == each.version for each in editor.client.published)
