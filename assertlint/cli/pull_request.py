"""What `convert` says at the end: what it did, and then only what asks something of the reader."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from assertlint.cli.console import counted, display
from assertlint.convert.branches import grown_functions
from assertlint.convert.halving import FORMS
from assertlint.convert.journal import content_of
from assertlint.convert.outdated import ASSERTION
from assertlint.convert.verified import Verified
from assertlint.convert.whole import WholeChange
from assertlint.engine.answering import is_for_review
from assertlint.findings import Judgement, Place
from assertlint.fix.records import Conversion
from assertlint.report.changes import moved_row
from assertlint.report.terminal import printable
from assertlint.report.tests import name_of_test
from assertlint.settings.load import Resolver
from assertlint.sources.read import decode

_WIDTH, _HEIGHT = 100, 22  # of a screen, with room for the offer to save the style
_MOST_SHOWN = 5  # items of a list on the screen
_LONGEST_QUOTE = 50
_ALWAYS_FALSE = "False", "0", "None"
_SPAN_OR_MARKUP = re.compile(r"`[^`]*`|([^\s`]*(?:[<>\[\]*@#]|\b_|\.py:\d)[^\s`,]*)")


class Report:
    """Markdown that reads as plain text too. Every row that is shown is that of the file on disk."""

    def __init__(self, change: WholeChange, resolver: Resolver, *, is_written: bool, verified: Verified | None) -> None:
        self._change, self._resolver, self._is_written, self._verified = change, resolver, is_written, verified
        self._files = {file.path: file for file in change.files}
        self._staying = sorted(change.verdicts_after, key=lambda verdict: -verdict.probability)
        self._reported = {finding.place for finding in change.findings_after}
        before = change.verdicts_before.values()
        self._dropped = [verdict for verdict in before if verdict.removed_by and verdict.basis == "model"]

    def in_full(self) -> str:
        """For a pull request."""
        lists = self._lists(in_full=True)
        lists["Findings that the model dropped, with its reasons"] = [
            f"{self._line_before(verdict.place)}: {_code(verdict.removed_by.partition(': ')[2])}"
            for verdict in self._dropped
        ]
        parts = [_bullets(f"{title}:", items) for title, items in lists.items() if items]
        return "\n\n".join([self._opening(), *parts]) + "\n"

    def on_one_screen(self) -> str:
        lists = {title: items for title, items in self._lists(in_full=False).items() if items}
        for most in range(_MOST_SHOWN, 0, -1):
            parts = [self._opening()]
            for title, items in lists.items():
                count = f" ({most} of {len(items)})" if items[most:] else ""
                parts.append(_bullets(f"{title}{count}:", items[:most]))
            if any(items[most:] for items in lists.values()):
                parts.append("`--summary FILE` writes this report in full.")
            text = "\n".join(map(_filled, "\n\n".join(parts).split("\n"))) + "\n"
            if text.count("\n") <= _HEIGHT:
                return text
        return text.replace("\n\n", "\n")

    def _opening(self) -> str:
        headline = "No assert was converted." if self._reported else "No assert to convert."
        if conversions := self._change.conversions:
            verb = "Converted" if self._is_written else "Would convert"
            files = counted(len({conversion.place.path for conversion in conversions}), "file")
            headline = f"{verb} {counted(len(conversions), 'assert')} in {files} to checks that `python -O` keeps."
        if self._staying:
            headline += f" {counted(len(self._staying), 'assert stays', 'asserts stay')}"
            reported = sum(verdict.place in self._reported for verdict in self._staying)
            headline += f", {reported} with a finding." if reported else "."
        return _bullets(f"{headline}\n", self._facts()).rstrip()

    def _facts(self) -> Iterator[str]:
        change = self._change
        if verified := self._verified:
            doubt = "" if verified.was_imported else ", but was not seen to import it"
            yield f"The command passes with this change{doubt}: {_code(verified.command)}"
        for is_caught, verb in (True, "still catches"), (False, "no longer catches"):
            group = (conversion for conversion in change.conversions if conversion.is_assertion_error == is_caught)
            raised = Counter(error.rpartition(".")[2] for conversion in group for error in conversion.errors)
            del raised[ASSERTION]
            names = [_code(name) + (f" ({count})" if len(raised) > 1 else "") for name, count in raised.most_common()]
            if names:
                either = " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
                yield f"Callers get {either}. `except AssertionError` {verb} it."
        if self._dropped:
            yield f"The model dropped {counted(len(self._dropped), 'finding')}. `--summary FILE` has its reasons."
        if others := sum(bool(fixed.fixed and not fixed.conversions) for fixed in change.changes):
            yield f"Other findings are fixed in {counted(others, 'file')}."
        if new := [_code(display(path)) for path in change.runtimes]:
            yield f"New, with `throw_unless` and the errors: {', '.join(new)}. `--style project` needs no such file."
        if updated := list(self._updated()):
            yield f"Updated to match: {' and '.join(updated)}."
        quiet = (verdict for verdict in self._staying if not (verdict.place in self._reported or verdict.is_suppressed))
        if order := sum(verdict.kind == "state" and verdict.basis in ("answer", "model") for verdict in quiet):
            checks = counted(order, "assert checks", "asserts check")
            yield f"{checks} the order of calls. `--extend-select ASL002` converts those too."

    def _updated(self) -> Iterator[str]:
        updates = self._change.updates
        left = {name_of_test(update.test, str) for update in updates if update.action == "leave"}
        if names := {name_of_test(update.test, str) for update in updates if update.test.form != "doctest"} - left:
            yield counted(len(names), "test")
        if doctests := sum(update.test.form == "doctest" and update.action != "leave" for update in updates):
            yield counted(doctests, "doctest")
        if self._change.docstrings:
            yield counted(self._change.docstrings, '"Raises" entry', '"Raises" entries')
        for path, removed in self._change.baselines.items():
            yield f"{_code(display(path))}, which loses {counted(removed, 'entry', 'entries')}"

    def _lists(self, *, in_full: bool) -> dict[str, list[str]]:
        conversions = (conversion for conversion in self._change.conversions if conversion.reasons.refused)
        refused = ((_prose(conversion.reasons.refused), _function(conversion)) for conversion in conversions)
        handlers = list(map(self._line_before, self._change.handlers))
        return {
            "Stepped back, because the command failed": list(self._steps(in_full=in_full)),
            "Tests to look at": list(dict.fromkeys(self._tests())),
            "Handlers of `AssertionError`, which no longer catch the new classes": handlers,
            "Functions that grew beyond the linter's limit": list(self._grown()),
            "Worded without the model, whose statement was refused": _by_reason(refused, in_full=in_full),
            "Still raising `AssertionError`, now under `-O` too": _by_reason(self._why_kept(), in_full=in_full),
            "Findings with no safe fix": _by_reason(self._withheld(), in_full=in_full),
            "Left for `assertlint review`, as they may guard input": [
                self._quoted(verdict) for verdict in self._staying if is_for_review(verdict, self._resolver)
            ],
        }

    def _steps(self, *, in_full: bool) -> Iterator[str]:
        for step in sorted(self._verified.steps if self._verified else [], key=lambda step: step.choice is not None):
            is_fixed = step.place in self._change.fixed
            now = f"is written {FORMS[step.choice.form]}" if step.choice and is_fixed else "stays as it was"
            said = "".join(f"\n  - {_code(line)}" for line in step.failure.lines[0 if in_full else -1 :])
            yield f"{self._line_before(step.place)} {now}{said}"

    def _tests(self) -> Iterator[str]:
        for action, problem in ("leave", "could not be updated"), ("widen", "accepts the old class too"):
            for update in self._change.updates:
                if update.action == action:
                    yield f"{_code(name_of_test(update.test, display))} {problem}"

    def _grown(self) -> Iterator[str]:
        for path in sorted({conversion.place.path for conversion in self._change.conversions}):
            for name, excess in grown_functions(self._files[path], self._resolver.for_file(path).root):
                yield f"{_code(f'{display(path)}::{name}')}: {excess}"

    def _withheld(self) -> Iterator[tuple[str, str]]:
        findings = {finding.place: finding for finding in self._change.findings_after if not finding.is_fixable}
        for place, finding in findings.items():
            unsafe = "; `--unsafe-fixes` converts it all the same" if finding.fix else ""
            yield _prose(finding.fix_note or finding.message) + unsafe, self._line_after(place)

    def _why_kept(self) -> Iterator[tuple[str, str]]:
        for conversion in self._change.conversions:
            if (kept := conversion.reasons.kept) and conversion.errors == (ASSERTION,):
                at = "" if kept.place == conversion.place else f"at {self._line_before(kept.place)}, "
                yield at + _prose(kept.sentence), _function(conversion)

    def _quoted(self, verdict: Judgement) -> str:
        """An assert that stays, with its message too where only that tells anything."""
        text = verdict.condition
        if text in _ALWAYS_FALSE:
            file = self._files.get(verdict.path)
            source = decode(verdict.path, file.new if file else content_of(verdict.path) or b"")
            lines = list(source.lines[verdict.start.row - 1 : verdict.end.row]) or [""]  # it may have been edited
            lines[-1] = lines[-1][: verdict.end.column - 1]
            text = " ".join("".join(lines).split()).removeprefix("assert ")
        short = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
        return f"{self._line_after(verdict.place)} {_code(short)}"

    def _line_before(self, place: Place) -> str:
        file = self._files.get(place.path)
        row = moved_row(file.old or b"", file.new, place.row) if file and self._is_written else place.row
        return _code(f"{display(place.path)}:{row}")

    def _line_after(self, place: Place) -> str:
        file = self._files.get(place.path)
        row = moved_row(file.new, file.old or b"", place.row) if file and not self._is_written else place.row
        return _code(f"{display(place.path)}:{row}")


def _by_reason(reasons_and_places: Iterable[tuple[str, str]], *, in_full: bool) -> list[str]:
    places: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for reason, place in reasons_and_places:
        places[reason][place] = None
    items = []
    for reason, (first, *others) in places.items():
        named = ", ".join([first, *others]) if in_full or len(others) < 2 else f"{first} and {len(others)} other places"
        items.append(f"{named}: {reason}")
    return items


def _function(conversion: Conversion) -> str:
    path = display(conversion.place.path)
    return _code(f"{path}::{conversion.scope}" if conversion.scope else path)


def _bullets(title: str, items: Iterable[str]) -> str:
    return "\n".join([title, *(f"- {item}" for item in items)])


def _filled(line: str) -> str:
    if not line.lstrip().startswith("- "):
        return line
    return textwrap.fill(line, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def _prose(text: str) -> str:
    """A note of ours, which may name the user's files outside its code spans."""
    return _SPAN_OR_MARKUP.sub(lambda found: _code(found[1]) if found[1] else found[0], printable(text))
