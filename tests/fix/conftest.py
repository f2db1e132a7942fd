"""Fixes a text as if every assert checked input, and runs it before and after."""

import ast
import textwrap

import pytest

from assertlint import api

EVERY_ASSERT = {"path": "**", "kind": "input"}


class Fixer:
    def __init__(self, folder):
        self.folder = folder

    def _arguments(self, path, rule, settings):
        named = {key.replace("_", "-"): value for key, value in settings.items()}
        return {"path": self.folder / path, "settings": {"rules": [EVERY_ASSERT | (rule or {})], **named}}

    def exactly(self, text, path="sample.py", rule=None, unsafe=False, **settings):
        return api.fix_source(text, unsafe=unsafe, **self._arguments(path, rule, settings))

    def __call__(self, text, **options):
        return self.exactly(clean(text), **options)

    def body(self, text, **options):
        """The fixed text without the import of the runtime above it."""
        fixed = self(text, **options)
        return fixed.split("\n\n", 1)[1].lstrip("\n") if fixed.startswith("from assertlint.runtime") else fixed

    def finding(self, text, path="sample.py", rule=None, **settings):
        return api.check_source(clean(text), **self._arguments(path, rule, settings))[0]

    def same(self, text, *calls, **options):
        """The fixed text, once it has no assert left and behaves with and without -O as the old one does without."""
        before, after = clean(text), self(text, **options)
        assert not any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(after)))
        old = self.outcomes(before, calls, 0)
        assert old != self.outcomes(before, calls, 1), "the calls must reach a failing assert"
        for optimize in (0, 1):
            new = self.outcomes(after, calls, optimize)
            # An assert without a message gains one.
            assert [now[:1] if then == ("refused", "") else now for then, now in zip(old, new, strict=True)] == [
                then[:1] if then == ("refused", "") else then for then in old
            ]
        return after

    @staticmethod
    def outcomes(text, calls, optimize):
        results = []
        for call in calls:
            names = {"__name__": "sample"}
            try:
                exec(compile(text, "sample", "exec", optimize=optimize), names)
                results.append(("returned", eval(call, names)))
            except AssertionError as error:
                results.append(("refused", str(error)))
            except Exception as error:
                results.append((type(error).__name__, str(error)))
        return results


def clean(text):
    return textwrap.dedent(text).removeprefix("\n")


@pytest.fixture
def fix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").write_text('[project]\ndependencies = ["assertlint"]\n[tool.assertlint]\n')
    return Fixer(tmp_path)
