"""The rules that go by a statement's form: ASL005, ASL006 and ASL007."""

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
    assert len(findings(f"def f(a):\n    assert {condition}\n", "ASL005")) == cannot_fail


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
