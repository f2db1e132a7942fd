import json
import re

HOVER = {"textDocument": {"uri": "untitled:1"}, "position": {"line": 0, "character": 0}}
OPENED = {"textDocument": {"uri": "untitled:1", "languageId": "python", "version": 1, "text": "assert (1, 2)\n"}}


def test_a_request_out_of_turn_or_malformed_gets_the_error_that_the_protocol_names(project, cli_process):
    messages = [
        ({"method": "textDocument/hover", "params": HOVER}, -32002),
        ({"method": "shutdown"}, -32002),
        ({"method": "initialize", "params": {"capabilities": {}}}, None),
        ({"method": "initialize", "params": {"capabilities": {}}}, -32600),
        ({"method": "textDocument/hover", "params": {}}, -32602),
        ({"method": "shutdown"}, None),
        ({"method": "textDocument/hover", "params": HOVER}, -32600),
        ({"method": "shutdown"}, -32600),
    ]
    requests = [{"id": number, **message} for number, (message, _) in enumerate(messages)]
    sent = [{"method": "textDocument/didOpen", "params": OPENED}, *requests, {"method": "exit"}]
    bodies = [json.dumps({"jsonrpc": "2.0", **each}) for each in sent]
    result = cli_process("server", stdin="".join(f"Content-Length: {len(b)}\r\n\r\n{b}" for b in bodies).encode())
    received = [json.loads(body) for body in re.split(r"Content-Length: [^{]*", result.out)[1:]]
    answers = [(each["id"], each.get("error", {}).get("code")) for each in received if "id" in each]
    assert answers == list(enumerate(code for _, code in messages))
    assert result.code == 0
