"""What `convert` says at the end, in Markdown that reads as plain text too."""

import ast
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from assertlint.classify.judge import is_doubtful
from assertlint.cli.console import counted, display
from assertlint.convert.outdated import ASSERTION, Update
from assertlint.convert.whole import WholeChange
from assertlint.findings import Finding, Judgement
from assertlint.fix.conversions import RUNTIME_BASES
from assertlint.fix.plan.wording.clause import listed
from assertlint.fix.records import Conversion
from assertlint.report.terminal import printable
from assertlint.report.tests import name_of_test
from assertlint.settings.load import Resolver

_MOST_SHOWN = 5  # items of a list; a file has the rest too, folded away
_LONGEST_CONDITION = 60
_RULE = "[[tool.assertlint.rules]]\npath = {}\nexception = {}"
_SPAN_OR_MARKUP = re.compile(r"`[^`]*`|([^\s`]*(?:[<>\[\]*@#]|\b_|\.py:\d)[^\s`,]*)")
_KEPT = re.compile(r"it keeps raising AssertionError[^:]*: |; `# assertlint: unsafe-fix`.*")


class Report:
    def __init__(self, change: WholeChange, resolver: Resolver, *, is_written: bool) -> None:
        self._change, self._resolver, self._is_written = change, resolver, is_written

    def text(self, *, in_full: bool) -> str:
        change = self._change
        kept = [each for each in change.conversions if each.errors == (ASSERTION,) and _KEPT.match(each.note)]
        doubted = [each for each in change.verdicts_before if is_doubtful(each) and each.kind == "input"]
        reported = {(each.path, each.start) for each in change.withheld}
        left = [each for each in change.verdicts_after if is_doubtful(each) and (each.path, each.start) not in reported]
        lists = {
            "Still raising `AssertionError`, now under `-O` too": _by_reason(
                [(_KEPT.sub("", each.note), _where(each.place.path, each.scope)) for each in kept], in_full=in_full
            ),
            "Tests that now accept either class, as it is unclear which assert they reach": self._tests("widen"),
            "Tests that may reach a converted check but could not be updated": self._tests("leave"),
            "Findings whose fix was withheld": _by_reason(
                [(each.fix_note or each.message, _line(each)) for each in change.withheld], in_full=in_full
            ),
            "Converted, though they may be invariants": [
                f"{_where(each.path, each.scope)} {_condition(each.subject)}" for each in doubted
            ],
            "Left as asserts, though they may guard input (see `assertlint review`)": [
                f"{_line(each)} {_condition(each.subject)}" for each in sorted(left, key=lambda each: -each.probability)
            ],
        }
        parts = [self._headline(len(left)), "\n".join(f"- {fact}" for fact in self._facts())]
        parts += [_list(title, items, in_full=in_full) for title, items in lists.items() if items]
        parts += self._advice()
        return "\n\n".join(filter(None, parts)) + "\n"

    def _headline(self, doubtful: int) -> str:
        change = self._change
        if converted := change.conversions:
            files = counted(len({each.place.path for each in converted}), "file")
            verb = "Converted" if self._is_written else "Would convert"
            done = f"{verb} {counted(len(converted), 'assert')} in {files} to checks that `python -O` keeps."
        else:
            done = "No assert to convert."
        staying = len(change.verdicts_after)
        withheld = len(
            {(each.path, each.start) for each in change.withheld}
            & {(each.path, each.start) for each in change.verdicts_after}
        )
        open_ = [f"{withheld} with a finding"] * bool(withheld) + [f"{doubtful} doubtful"] * bool(doubtful)
        stay = f"{counted(staying, 'assert stays', 'asserts stay')}{': ' * bool(open_)}{' and '.join(open_)}."
        return f"{done} {stay}" if staying else done

    def _facts(self) -> Iterator[str]:
        change = self._change
        yield from _noticed_by_callers(change.conversions)
        if worded := sum(bool(each.new_message) for each in change.conversions):
            yield f"{worded} had no message and now {'has' if worded == 1 else 'have'} one."
        if others := sum(each.fixed and not each.conversions for each in change.changes):
            yield f"Other findings are fixed in {counted(others, 'file')}."
        for path in change.runtimes:
            yield f"{_code(display(path))} is new. It has `throw_unless` and the errors, and needs no other package."
        updated = [each for each in change.updates if each.action != "leave"]
        doctests = sum(each.test.form == "doctest" for each in updated)
        tests = len({name_of_test(each.test, str) for each in updated if each.test.form != "doctest"})
        counts = (
            (tests, "test", ""),
            (doctests, "doctest", ""),
            (change.docstrings, '"Raises" entry', '"Raises" entries'),
        )
        if named := [counted(*each) for each in counts if each[0]]:
            yield f"Updated to match: {listed(named, 'and')}."
        for path, removed in change.baselines.items():
            yield f"{_code(display(path))} loses {counted(removed, 'entry', 'entries')}, now fixed."

    def _tests(self, action: str) -> list[str]:
        found: Iterable[Update] = (each for each in self._change.updates if each.action == action)
        return list(dict.fromkeys(_code(name_of_test(each.test, display)) for each in found))

    def _advice(self) -> Iterator[str]:
        change = self._change
        instead = "revert this change and convert again" if self._is_written else "convert"
        settings = [self._resolver.for_file(each.place.path) for each in change.conversions]
        if change.customs.plain_checks and any(each.style != "raise" for each in settings):
            yield (
                f"The project writes {change.customs.plain_checks} other checks as `if ...: raise`."
                f" For that form, with built-in errors and no runtime, {instead} with `--style raise`."
            )
        if own := change.customs.own_classes:
            names = listed([_code(name) for name in dict.fromkeys(each.name.rpartition(".")[2] for each in own)], "and")
            yield f"Such checks raise {names} elsewhere. To match, add this to `pyproject.toml`, then {instead}:"
            rules = (_RULE.format(_quoted(self._from_root(each.path)), _quoted(each.name)) for each in own)
            yield "```toml\n" + "\n\n".join(rules) + "\n```"

    def _from_root(self, path: str) -> str:
        root = self._resolver.for_file(path if os.path.isfile(path) else os.path.join(path, "__init__.py")).root
        return os.path.relpath(path, root).replace(os.sep, "/")


def _noticed_by_callers(conversions: list[Conversion]) -> Iterator[str]:
    for is_compatible in True, False:
        group = (each for each in conversions if each.is_assertion_error == is_compatible)
        raised = Counter(error.rpartition(".")[2] for each in group for error in each.errors if error != ASSERTION)
        classes = listed(
            [_code(name) + f" ({count})" * (len(raised) > 1) for name, count in raised.most_common()], "or"
        )
        bases = listed([f"`{RUNTIME_BASES[name]}`" for name, _ in raised.most_common() if name in RUNTIME_BASES], "or")
        if raised and is_compatible:
            also = f", and now so does a handler for {bases}" if bases else ""
            yield f"Callers get {classes}. `except AssertionError` still catches it{also}."
        elif raised:
            yield f"Callers get {classes}. `except AssertionError` no longer catches it."


def _by_reason(reasons_and_places: list[tuple[str, str]], *, in_full: bool) -> list[str]:
    """The commonest reason first."""
    places: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for reason, place in reasons_and_places:
        places[reason][place] += 1
    items = []
    for reason, counts in sorted(places.items(), key=lambda pair: -pair[1].total()):
        named = [place + f" ({count})" * (count > 1) for place, count in counts.items()]
        shown = named if in_full or len(named) < 3 else [named[0], f"{len(named) - 1} other places"]
        items.append(f"{listed(shown, 'and')}: {_prose(reason)}")
    return items


def _list(title: str, items: list[str], *, in_full: bool) -> str:
    lines = [f"- {item}" for item in items]
    shown, rest = (lines, []) if len(lines) <= _MOST_SHOWN + 1 else (lines[:_MOST_SHOWN], lines[_MOST_SHOWN:])
    if rest and in_full:
        shown += ["", f"<details><summary>{len(rest)} more</summary>", "", *rest, "", "</details>"]
    elif rest:
        shown.append(f"- and {len(rest)} more, which `--summary FILE` lists")
    return "\n".join([f"{title}:", *shown])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _line(found: Finding | Judgement) -> str:
    return _code(f"{display(found.path)}:{found.start.row}")


def _where(path: str, scope: str) -> str:
    return _code(f"{display(path)}::{scope}" if scope else display(path))


def _condition(subject: str) -> str:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        subject = ast.unparse(ast.parse(subject))  # for its spaces
    return _code(subject if len(subject) <= _LONGEST_CONDITION else subject[: _LONGEST_CONDITION - 3] + "...")


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text)
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def _prose(text: str) -> str:
    """A note of ours, which may name the user's files outside its code spans."""
    return _SPAN_OR_MARKUP.sub(lambda found: _code(found[1]) if found[1] else found[0], printable(text))
