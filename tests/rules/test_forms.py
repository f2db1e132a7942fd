"""The rules that go by a statement's form: ASL005, ASL006, ASL007, ASL009 and ASL010."""

import pytest


@pytest.mark.parametrize(
    ("condition", "cannot_fail"),
    [
        ("(a, 'message')", True),
        ("(a,)", True),
        ("[a]", True),
        ("{'key': a}", True),
        ("'message'", True),
        ("f'bad {a}'", True),
        ("'bad %s' % a", True),
        ("'bad {}'.format(a)", True),
        ("lambda: a", True),
        ("a == 1 or a == 2 or 'message'", True),
        ("ValueError('bad')", True),
        ("a or NotImplementedError", True),
        ("Refused(a)", True),
        ("FieldError(a)", False),
        ("Errors(a)", False),
        ("RemoteError", False),
        ("()", False),
        ("(*a,)", False),
        ("{**a}", False),
        ("''", False),
        ("f'{a}'", False),
        ("'%s' % a", False),
        ("True", False),
        ("a or ()", False),
        ("a and 'message'", False),
        ("not 'unreachable'", False),
        ("(a, a) == a", False),
    ],
)
def test_conditions_that_cannot_fail(findings, condition, cannot_fail):
    head = (
        "class Refused(KeyError): ...\nclass FieldError: ...\nclass Errors(KeyError):\n    def __len__(self): ...\n"
        "try:\n    from remote import RemoteError\nexcept ImportError:\n    RemoteError = None\n"
    )
    assert len(findings(f"{head}def f(a):\n    assert {condition}\n", "ASL005")) == cannot_fail


@pytest.mark.parametrize(
    ("message", "is_exception"),
    [
        ("ValueError('bad')", True),
        ("NotImplementedError", True),
        ("json.JSONDecodeError('bad', a, 0)", True),
        ("Refused(a)", True),
        ("FieldError(a)", False),
        ("AssertionError('bad')", False),
        ("str(ValueError('bad'))", False),
        ("Path(a)", False),
        ("SIZE_ERROR", False),
    ],
)
def test_messages_that_are_exceptions(findings, message, is_exception):
    head = "import json\nSIZE_ERROR = 'big'\nclass Refused(KeyError): ...\nclass FieldError: ...\n"
    assert len(findings(f"{head}def f(a):\n    assert a, {message}\n", "ASL006")) == is_exception


@pytest.mark.parametrize(
    ("statement", "is_reported"),
    [
        ("if not a.ok: raise ValueError('bad')", True),
        ("if a not in (1, 2): raise TypeError('bad')", True),
        ("if not a.ok: raise KeyError('bad')", False),
        ("if not a.ok: raise ValueError('bad') from None", False),
        ("if not a.ok: raise ValueError('bad', a)", False),
        ("if not a.ok: a.log(); raise ValueError('bad')", False),
        ("if not a.ok: raise ValueError('bad')\n    else: return 1", False),
        ("if a.done: return 1\n    elif not a.ok: raise ValueError('bad')", False),
        ("if not a.ok: raise ValueError('bad')  # noqa: ASL007", False),
    ],
)
def test_checks_that_could_be_one_line(findings, statement, is_reported):
    text = f"def f(a):\n    {statement}\n"
    assert len(findings(text, "ASL007")) == is_reported
    assert findings(text, "ASL007", style="raise") == []


@pytest.mark.parametrize(
    ("message", "is_mistake"),
    [
        ("2", True),
        ("-1", True),
        ("False", True),
        ("a > 1", True),
        ("print('bad')", True),
        ("a._logger.error('bad')", True),
        ("'2'", False),
        ("len(a)", False),
        ("a.error('bad')", False),
        ("(a, 2)", False),
    ],
)
def test_a_mistaken_message_is_reported_and_never_fixed(findings, message, is_mistake):
    text = f"def f(a):\n    assert len(a), {message}  # assertlint: input\n"
    assert len(findings(text, "ASL009")) == is_mistake
    for comment in ("", "  # noqa: ASL009"):
        (finding,) = findings(text.replace("input", "input" + comment), "ASL001")
        assert (finding.fix is None) == is_mistake


@pytest.mark.parametrize(
    ("name", "statement", "codes"),
    [
        ("f", "assert a > 0  # assertlint: invariant", ["ASL010"]),
        ("f", "assert a > 0, 'counted'  # assertlint: invariant", []),
        ("f", "assert a is None or isinstance(a, int)  # assertlint: invariant", []),
        ("test_f", "assert a > 0  # assertlint: invariant", []),
        ("f", "assert a > 0  # assertlint: input", ["ASL001"]),
        ("f", "assert a.pop() > 0  # assertlint: invariant", ["ASL003"]),
    ],
)
def test_invariants_without_a_message(findings, name, statement, codes):
    found = findings(f"def {name}(a):\n    {statement}\n", "ALL")
    assert [(finding.code, bool(finding.fix)) for finding in found] == [(code, code != "ASL010") for code in codes]
