"""What `convert` says at the end: what it did, and then only what asks something of the reader."""

from collections import Counter
from collections.abc import Iterator

from assertlint.classify.judge import is_doubtful
from assertlint.cli.console import counted, display
from assertlint.cli.markdown import by_reason, code, folded_list, prose, short_list
from assertlint.convert.branches import grown_functions
from assertlint.convert.halving import FORMS, StepBack
from assertlint.convert.journal import content_of
from assertlint.convert.outdated import ASSERTION
from assertlint.convert.priority import priority
from assertlint.convert.verified import Verified
from assertlint.convert.whole import WholeChange
from assertlint.findings import Judgement, Place
from assertlint.fix.messages.requirement import listed
from assertlint.fix.records import RUNTIME_BASES, Conversion
from assertlint.report.changes import moved_row
from assertlint.report.tests import name_of_test
from assertlint.settings.load import Resolver
from assertlint.sources.read import decode

_SCREEN = 22  # lines, which leaves room for the offer to save the style
_MOST_SHOWN = 5  # items of a list on the screen
_LONGEST_QUOTE = 60
_ALWAYS_FALSE = "False", "0", "None"


class Report:
    """Every row that is shown is that of the file on disk."""

    def __init__(self, change: WholeChange, resolver: Resolver, *, is_written: bool, verified: Verified | None) -> None:
        self._change, self._resolver, self._is_written, self._verified = change, resolver, is_written, verified
        self._files = {file.path: file for file in change.files}
        verdicts = change.verdicts_before
        self._conversions = sorted(change.conversions, key=lambda conversion: priority(verdicts[conversion.place]))
        self._staying = sorted(change.verdicts_after, key=priority)
        self._reported = {finding.place for finding in change.findings_after}

    def in_full(self) -> str:
        """For a pull request."""
        lists = self._lists(in_full=True)
        lists["Still raising `AssertionError`, now under `-O` too"] = by_reason(self._kept(), in_full=True)
        parts = [self._opening(), *(folded_list(title, items) for title, items in lists.items() if items)]
        return "\n\n".join(parts) + "\n"

    def on_one_screen(self, habit: str) -> str:
        """`habit` is a statement of the project's for which to name `--style project`."""
        opening = self._opening()
        if habit:
            opening += f"\n- The project's own checks use {code(habit)}. With `--style project`, the new ones do too."
        lists = {title: items for title, items in self._lists(in_full=False).items() if items}
        for most in range(_MOST_SHOWN, 0, -1):
            parts = [opening, *(short_list(title, items, most) for title, items in lists.items())]
            if any(items[most:] or "\n" in "".join(items) for items in lists.values()):
                parts.append("`--summary FILE` writes this report in full.")
            text = "\n\n".join(parts) + "\n"
            if text.count("\n") <= _SCREEN:
                return text
        return text.replace("\n\n", "\n")

    def _lists(self, *, in_full: bool) -> dict[str, list[str]]:
        steps = sorted(self._verified.steps if self._verified else [], key=lambda step: step.choice is not None)
        return {
            "Stepped back, because the command failed": [self._step(step) for step in steps],
            "Tests to look at": list(dict.fromkeys(self._tests())),
            "Handlers of `AssertionError`, which no longer catch the new classes": [
                self._line_before(place) for place in self._change.handlers
            ],
            "Functions that grew beyond the linter's limit": list(self._grown()),
            "Worded without the model, whose statement was refused": by_reason(self._refused(), in_full=in_full),
            "Findings with no safe fix": by_reason(self._withheld(), in_full=in_full),
            "Left for `assertlint review`, as they may guard input": [
                f"{self._line_after(verdict.place)} {self._quote(verdict, is_after=True)}"
                + (f": {code(verdict.removed_by)}" if verdict.removed_by else "")
                for verdict in self._for_review()
            ],
        }

    def _opening(self) -> str:
        change = self._change
        headline = "No assert was converted." if change.findings_after else "No assert to convert."
        if change.conversions:
            files = counted(len({conversion.place.path for conversion in change.conversions}), "file")
            verb = "Converted" if self._is_written else "Would convert"
            headline = (
                f"{verb} {counted(len(change.conversions), 'assert')} in {files} to checks that `python -O` keeps."
            )
        if self._staying:
            headline += f" {counted(len(self._staying), 'assert stays', 'asserts stay')}"
            reported = sum(verdict.place in self._reported for verdict in self._staying)
            headline += f", {reported} with a finding." if reported else "."
        facts = "\n".join(f"- {fact}" for fact in self._facts())
        return f"{headline}\n\n{facts}" if facts else headline

    def _facts(self) -> Iterator[str]:
        change = self._change
        if verified := self._verified:
            doubt = "" if verified.was_imported else ", but was not seen to import it"
            runs = counted(verified.runs, "time")
            yield f"{code(verified.command)} passes with this change{doubt}. It was run {runs}."
        yield from _noticed_by_callers(change.conversions)
        if kept := len(list(self._kept())):
            checks = counted(kept, "check still raises", "checks still raise")
            yield f"{checks} `AssertionError`, since code may depend on that. `--summary FILE` names it."
        if others := sum(bool(fixed.fixed and not fixed.conversions) for fixed in change.changes):
            yield f"Other findings are fixed in {counted(others, 'file')}."
        if new := [code(display(path)) for path in change.runtimes]:
            yield f"New, with `throw_unless` and the errors: {listed(new, 'and')}."
        if updated := list(self._updated()):
            yield f"Updated to match: {listed(updated, 'and')}."
        unreported = (verdict for verdict in self._staying if verdict.place not in self._reported)
        answered = (verdict for verdict in unreported if verdict.basis in ("answer", "model"))
        if order := sum(verdict.kind == "state" and not verdict.is_suppressed for verdict in answered):
            checks = counted(order, "assert checks", "asserts check")
            yield f"{checks} the order of calls. `--extend-select ASL002` converts those too."

    def _updated(self) -> Iterator[str]:
        updates = self._change.updates
        left = {name_of_test(update.test, str) for update in updates if update.action == "leave"}
        tests = [update.test for update in updates if name_of_test(update.test, str) not in left]
        if names := {name_of_test(test, str) for test in tests if test.form != "doctest"}:
            yield counted(len(names), "test")
        if doctests := sum(test.form == "doctest" for test in tests):
            yield counted(doctests, "doctest")
        if self._change.docstrings:
            yield counted(self._change.docstrings, '"Raises" entry', '"Raises" entries')
        for path, removed in self._change.baselines.items():
            yield f"{code(display(path))}, which loses {counted(removed, 'entry', 'entries')}"

    def _step(self, step: StepBack) -> str:
        """The screen has room for the first line."""
        verdict = self._change.verdicts_before.get(step.place)
        what = f"{self._line_before(step.place)} {self._quote(verdict) if verdict else ''}".rstrip()
        is_fixed = step.place in self._change.needs_import
        now = f"is written {FORMS[step.choice.form]}" if step.choice and is_fixed else "stays as it was"
        more = f", like {len(step.followers)} more that followed a sample untried" if step.followers else ""
        said = next((failure.lines[-1] for failure in step.failures if failure.lines), "")
        lines = [f"{what} {now}{more}" + (f": {code(_shortened(said))}" if said else "")]
        for failure, choice in step.failures.items():
            lines.append(f"  - Written {FORMS[choice.form]}, the command {failure.how}{':' if failure.lines else '.'}")
            lines += [f"    - {code(line)}" for line in failure.lines]
        if step.followers:
            lines.append(f"  - Those that followed: {', '.join(map(self._line_before, step.followers))}")
        return "\n".join(lines)

    def _tests(self) -> Iterator[str]:
        for action, problem in ("leave", "could not be updated"), ("widen", "accepts the old class too"):
            for update in self._change.updates:
                if update.action == action:
                    yield f"{code(name_of_test(update.test, display))} {problem}"

    def _grown(self) -> Iterator[str]:
        for path in sorted({conversion.place.path for conversion in self._conversions}):
            for grown in grown_functions(self._files[path], self._resolver.for_file(path).root):
                yield f"{code(f'{display(path)}::{grown.name}')}: {grown.size}, and `{grown.setting}` is {grown.limit}"

    def _withheld(self) -> Iterator[tuple[str, str]]:
        rank = {verdict.place: number for number, verdict in enumerate(self._staying)}
        findings = {finding.place: finding for finding in self._change.findings_after if not finding.is_fixable}
        for place in sorted(findings, key=lambda place: rank.get(place, len(rank))):
            finding = findings[place]
            unsafe = "; `--unsafe-fixes` converts it all the same" if finding.fix else ""
            yield prose(finding.fix_note or finding.message) + unsafe, self._line_after(place)

    def _for_review(self) -> Iterator[Judgement]:
        for verdict in self._staying:
            is_open = verdict.place not in self._reported and (is_doubtful(verdict) or verdict.removed_by)
            if is_open or verdict.place in self._change.held_back:
                yield verdict

    def _refused(self) -> Iterator[tuple[str, str]]:
        for conversion in self._conversions:
            if conversion.reasons.refused:
                yield prose(conversion.reasons.refused), _where(conversion)

    def _kept(self) -> Iterator[tuple[str, str]]:
        for conversion in self._conversions:
            if (kept := conversion.reasons.kept) and conversion.errors == (ASSERTION,):
                at = "" if kept.place == conversion.place else f"at {self._line_before(kept.place)}, "
                yield at + prose(kept.sentence), _where(conversion)

    def _quote(self, verdict: Judgement, *, is_after: bool = False) -> str:
        """The condition, or all of the assert where only its message tells anything."""
        if verdict.condition not in _ALWAYS_FALSE:
            return code(_shortened(verdict.condition))
        file = self._files.get(verdict.path)
        data = (file.new if is_after else file.old) if file else content_of(verdict.path)
        lines = list(decode(verdict.path, data or b"").lines[verdict.start.row - 1 : verdict.end.row]) or [""]
        lines[-1] = lines[-1][: verdict.end.column - 1]
        return code(_shortened(" ".join("".join(lines)[verdict.start.column - 1 :].split()).removeprefix("assert ")))

    def _line_before(self, place: Place) -> str:
        file = self._files.get(place.path)
        row = moved_row(file.old or b"", file.new, place.row) if file and self._is_written else place.row
        return code(f"{display(place.path)}:{row}")

    def _line_after(self, place: Place) -> str:
        file = self._files.get(place.path)
        row = moved_row(file.new, file.old or b"", place.row) if file and not self._is_written else place.row
        return code(f"{display(place.path)}:{row}")


def _noticed_by_callers(conversions: list[Conversion]) -> Iterator[str]:
    for is_compatible in True, False:
        group = (conversion for conversion in conversions if conversion.is_assertion_error == is_compatible)
        raised = Counter(error.rpartition(".")[2] for conversion in group for error in conversion.errors)
        del raised[ASSERTION]
        named = [f"{code(name)} ({count})" if len(raised) > 1 else code(name) for name, count in raised.most_common()]
        bases = [f"`{RUNTIME_BASES[name]}`" for name, _ in raised.most_common() if name in RUNTIME_BASES]
        if raised and is_compatible:
            also = f", and now so does a handler for {listed(bases, 'or')}" if bases else ""
            yield f"Callers get {listed(named, 'or')}. `except AssertionError` still catches it{also}."
        elif raised:
            yield f"Callers get {listed(named, 'or')}. `except AssertionError` no longer catches it."


def _where(conversion: Conversion) -> str:
    path = display(conversion.place.path)
    return code(f"{path}::{conversion.scope}" if conversion.scope else path)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
