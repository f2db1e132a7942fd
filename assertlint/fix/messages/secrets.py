"""Names and conditions that may hold a secret, which no message repeats."""

import ast
import re
from functools import cache

from assertlint.index.syntax import last_name, walk

_SECRET = re.compile(
    r"passw(?:or)?d|passphrase|passcode|secret|credential|mnemonic|(?:api|priv(?:ate)?|access|signing|master)_?key"
    r"|_(?:pass|pwd?|pin|puk|otp|jwt|psk|dsn|creds|cookies?|auth|authorization|bearer|signature|(?:db|database)_ur[il])_"
    r"|(?<!_[be]os_)(?<!_pad_)(?<!_mask_)(?<!_cls_)token_(?!ids?_)|_(?:encryption|ssh|auth|session|licen[cs]e)_key"
)
_ABOUT_A_SECRET = re.compile(r"_(?:len|length|size|count|type|mode|method|index|timeout)_$")
_RANDOM = re.compile(r"(?=\w*\d\w*\d)(?=\w*[A-Za-z])[A-Za-z\d]{16,}")


@cache
def is_secret(name: str) -> bool:
    """For a variable, an attribute or a key, in any spelling: `api_key`, `apiKey` or `X-Api-Key`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", "_", f"_{name}_").lower()
    return bool(_SECRET.search(words)) and not _ABOUT_A_SECRET.search(words)


def names_a_secret(code: ast.AST) -> bool:
    return any(is_secret(last_name(node) or _key_of(node)) for node in walk(code))


def spells_a_secret(condition: ast.expr) -> bool:
    """Whether a literal in it may be the very secret that it asks for."""
    nodes = walk(condition)
    keys = {_key_of(node) for node in nodes}
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)]
    if any(_RANDOM.search(repr(text)) for text in texts):
        return True
    tests = (node for node in nodes if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.In))
    numbers = (node for test in tests for node in walk(test) if type(getattr(node, "value", None)) is int)
    has_code = any(abs(getattr(node, "value", 0)) > 99 for node in numbers)
    return (has_code or any(text and text not in keys for text in texts)) and names_a_secret(condition)


def _key_of(node: ast.AST) -> str:
    """What names the value in `headers["token"]`, `getenv("TOKEN")` or `"token" in form`."""
    match node:
        case ast.Subscript(slice=ast.Constant(str(key))) | ast.Compare(ast.Constant(str(key)), [ast.In()]):
            return key
        case ast.Call(called, [ast.Constant(str(key)), *_] | [_, ast.Constant(str(key)), *_]):
            return key if last_name(called).startswith(("get", "pop", "hasattr")) else ""
    return ""
