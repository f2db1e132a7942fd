import json
import re
from pathlib import Path

import pytest

CART = "shop/cart.py"


def framed(*messages):
    bodies = [each if isinstance(each, bytes) else json.dumps({"jsonrpc": "2.0", **each}).encode() for each in messages]
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def unframed(output):
    messages = []
    while output:
        header = re.match(r"Content-Length: (\d+)\r\n(?:Content-Type: .*\r\n)?\r\n", output)
        end = header.end() + int(header[1])
        messages.append(json.loads(output[header.end() : end]))
        output = output[end:]
    return messages


def test_without_the_extra_it_says_how_to_install_it(project, cli_process):
    result = cli_process("server", setup="import sys; sys.modules['pygls'] = None")
    assert (result.code, result.out) == (2, "")
    assert "pip install '/path/to/assertlint[server]'" in result.err


def test_a_bad_flag_is_refused_at_the_start(project, cli_process):
    result = cli_process("server", "--select", "X")
    assert (result.code, result.out) == (2, "")
    assert "--select" in result.err


@pytest.mark.parametrize(("ending", "code"), [([{"id": 3, "method": "shutdown"}, {"method": "exit"}], 0), ([], 1)])
def test_bad_messages_do_not_end_it_and_the_output_is_the_protocol_alone(shop, cli_process, ending, code):
    messages = framed(
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "initialized", "params": {}},
        b"{not JSON",
        {"method": "textDocument/didOpen", "params": {}},
        {"method": "textDocument/didClose", "params": {"textDocument": {"uri": "file:///never/opened.py"}}},
        {"id": 2, "method": "no/such/method", "params": {}},
        *ending,
    )
    noisy = """
        from assertlint.server.session import Session
        serve = Session.serve
        Session.serve = lambda *arguments: print("stray") or serve(*arguments)
    """
    result = cli_process("server", "--stdio", stdin=messages, setup=noisy)
    assert result.code == code
    assert [each["id"] for each in unframed(result.out) if "id" in each] == [1, 2, 3][: 2 + bool(ending)]


def test_flags_choose_the_settings_and_the_baseline(shop, project, start, cli):
    cli("check", "-n", "--write-baseline", "known.json")
    project({"pyproject.toml": "[tool.assertlint]\nignore = ['ASL001']\n"})
    for flags, rows in ([], []), (["--isolated", "-n"], [2]), (["--isolated", "--baseline", "known.json"], []):
        editor = start(*flags)
        editor.open(CART)
        assert editor.rows(CART) == rows


def test_the_cache_is_not_given_unsaved_text(shop, start, cli):
    before = cli("check")
    cached = {path: path.read_bytes() for path in Path(".assertlint_cache").iterdir()}
    editor = start()
    editor.open(CART)
    assert editor.rows(CART) == [2]
    editor.replace(CART, "def", "\ndef")
    assert editor.rows(CART) == [3]
    assert {path: path.read_bytes() for path in Path(".assertlint_cache").iterdir()} == cached
    assert cli("check") == before
