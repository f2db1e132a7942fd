"""ASL004."""

import pytest

SIGN_IN = """
    from hmac import compare_digest


    class Gate:
        def __init__(self, secrets):
            self._secrets = secrets

        def _match(self, name, secret):
            assert compare_digest(secret, self._secrets[name])

        def enter(self, form):
            try:
                self._match(form["name"], form["secret"])
                answer = "welcome"
            except (AssertionError, KeyError):
                answer = "denied"
            return answer
"""


def test_a_password_compared_by_an_assert_is_found_and_refused_under_optimisation(project, cli):
    root = project({"lib/__init__.py": "", "lib/gate.py": SIGN_IN})

    def answers():
        names = {}
        exec(compile((root / "lib/gate.py").read_text(), "gate.py", "exec", optimize=1), names)
        return [names["Gate"]({"a": "right"}).enter({"name": "a", "secret": secret}) for secret in ("right", "wrong")]

    (finding,) = cli("check", "--select", "ASL004", "--output-format", "json").json
    assert (finding["location"]["row"], finding["confidence"]) == (9, "high")
    assert [evidence["location"]["row"] for evidence in finding["evidence"][:2]] == [15, 13]
    assert answers() == ["welcome", "welcome"]
    assert cli("check", "--select", "ASL004", "--fix").code == 0
    assert answers() == ["welcome", "denied"]


def guarded(body, handler="except AssertionError:\n        return None"):
    return f"def _use(value):\n    try:\n        {body}\n    {handler}\n"


CHECK = "def _check(value):\n    assert value.ok\n\n\n"
FALL_BACK = "except Exception:\n        return None"
STEERS = {
    "own handler": guarded("assert value.ok"),
    "a jump": guarded("if not value:\n            assert False"),
    "suppress": "from contextlib import suppress\ndef _use(value):\n    with suppress(AssertionError):\n"
    "        assert value.ok\n        value.run()\n",
    "a named tuple of errors": "ERRORS = (KeyError, AssertionError)\n"
    + guarded("assert value.ok", "except ERRORS:\n        pass"),
    "a short blanket": guarded("assert value.ok", FALL_BACK),
    "a caller": CHECK + guarded("_check(value)"),
    "a caller's caller": CHECK + "def _outer(value):\n    _check(value)\n\n\n" + guarded("_outer(value)"),
    "a blanket around a mere check": CHECK + guarded("_check(value)", FALL_BACK),
    "a check on an object of unknown class": "class _Key:\n    def authorise(self):\n        assert self.ok\n\n\n"
    + guarded("value.authorise()"),
    "an override of what the handler calls": "class _Base:\n    def _admit(self):\n        pass\n"
    "    def _enter(self):\n        try:\n            self._admit()\n        except AssertionError:\n"
    "            return None\nclass _Strict(_Base):\n    def _admit(self):\n        assert self.ok\n",
}
DOES_NOT = {
    "another class": guarded("assert value.ok", "except KeyError:\n        pass"),
    "a translation": guarded("assert value.ok", "except AssertionError:\n        raise ValueError from None"),
    "the else branch": guarded("pass", "except AssertionError:\n        pass\n    else:\n        assert value.ok"),
    "a function that runs later": guarded("def later():\n            assert value.ok"),
    "a probe for -O": guarded("assert False", "except AssertionError:\n        return True"),
    "a blanket around much": guarded(
        "assert value.ok\n        for item in value:\n" + "            item.step()\n" * 5, FALL_BACK
    ),
    "a blanket that would catch the next line": guarded(
        "assert value is not None\n        return value.size", FALL_BACK
    ),
    "a namesake's invariant": "class _Grammar:\n    def translate_all(self):\n        rules = self.build()\n"
    "        assert len(rules) == len(set(rules))  # assertlint: invariant\n        return rules\n\n\n"
    + guarded("return value.engine.translate_all()"),
}


@pytest.mark.parametrize("text", STEERS.values(), ids=STEERS)
def test_an_assert_that_steers_a_handler_is_reported(findings, text):
    assert [finding.code for finding in findings(text, "ASL004")] == ["ASL004"]


@pytest.mark.parametrize("text", DOES_NOT.values(), ids=DOES_NOT)
def test_others_are_not(findings, text):
    assert findings(text, "ASL004") == []


def test_a_handler_in_another_module_counts_for_a_file_checked_alone(project, cli):
    user = "from lib.checks import _check\n\n\n" + guarded("_check(value)")
    project({"lib/__init__.py": "", "lib/checks.py": CHECK, "lib/user.py": user})
    (finding,) = cli("check", "lib/checks.py", "--select", "ASL004", "--output-format", "json").json
    assert finding["evidence"][0]["filename"] == "lib/user.py"
