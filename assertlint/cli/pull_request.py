"""What `convert` says at the end."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from assertlint.classify.judge import is_doubtful
from assertlint.cli.console import counted, display
from assertlint.cli.markdown import by_reason, code, prose, titled_list
from assertlint.convert.halving import FORMS, StepBack, Verified
from assertlint.convert.outdated import ASSERTION
from assertlint.convert.priority import priority
from assertlint.convert.whole import WholeChange
from assertlint.findings import Judgement, Place
from assertlint.fix.conversions import RUNTIME_BASES
from assertlint.fix.plan.wording.clause import listed
from assertlint.fix.records import Conversion
from assertlint.report.changes import moved_row
from assertlint.report.tests import name_of_test

_TESTS = re.compile(r"(?:.*?/)??(?:(?:unit_?tests?|test_?suites?|test_?cases)(?=/)|tests?\.py$)")
_LONGEST_CONDITION = 60
_LINES_OF_A_FAILURE = 4  # in the terminal; a file has all that were kept


class Report:
    """With `is_chosen`, the user picked the hunks. `habit` is a statement for which to name `--style project`."""

    def __init__(
        self, change: WholeChange, *, is_written: bool, is_chosen: bool, verified: Verified | None, habit: str
    ) -> None:
        self._change, self._is_written, self._verified, self._habit = change, is_written, verified, habit
        self._is_chosen = is_chosen
        self._files = {planned.path: planned for planned in change.files}
        self._conversions = sorted(change.conversions, key=lambda each: priority(change.verdicts_before[each.place]))
        self._staying = sorted(change.verdicts_after, key=priority)
        self._reported = {each.place for each in change.findings_after}

    def text(self, *, in_full: bool) -> str:
        parts = self._parts(in_full=in_full)
        if not in_full and parts != self._parts(in_full=True):
            parts.append(
                "Long lists are cut short to fit a terminal, and start with what matters most."
                " With `--summary FILE`, `convert` also writes them in full."
            )
        if self._habit:
            parts.append(
                f"The project has its own way to write checks, such as {code(self._habit)}."
                " With `--style project`, `convert` writes checks that way too, and adds no runtime."
            )
        return "\n\n".join(filter(None, parts)) + "\n"

    def _parts(self, *, in_full: bool) -> list[str]:
        converted = [self._change.verdicts_before[each.place] for each in self._conversions]
        unreported = [each for each in self._staying if each.place not in self._reported]
        doubtful = [each for each in unreported if is_doubtful(each)]
        fixable = {each.place for each in self._change.findings_after if each.is_fixable}
        lists = {
            "Converted, though they may be test code (if so, list them in the setting `test-paths`)": list(
                dict.fromkeys(code(found[0]) for each in converted if (found := _TESTS.match(display(each.path))))
            ),
            "Tests and examples that may reach a converted check but could not be updated": self._tests("leave"),
            "Findings that stay as asserts, since no fix is known to be safe": by_reason(
                self._withheld(), in_full=in_full
            ),
            "Findings that were not taken, which `check` still reports": [
                f"{self._line_after(each.place)} {_condition(each)}"
                for each in self._staying
                if self._is_chosen and each.place in fixable
            ],
            "Still raising `AssertionError`, now under `-O` too": by_reason(self._kept(), in_full=in_full),
            "Tests that now accept either class, as it is unclear which assert they reach": self._tests("widen"),
            "Given a new class, though not all of their callers could be searched for handlers": list(
                dict.fromkeys(
                    _where(each.place.path, each.scope)
                    for each in self._conversions
                    if each.reasons.gave_up and not each.reasons.kept and each.errors != (ASSERTION,)
                )
            ),
            "Converted, though they may be invariants": [
                f"{_where(each.path, each.scope)} {_condition(each)}"
                for each in converted
                if is_doubtful(each) and each.kind == "input" and not self._is_chosen
            ],
            "Left as asserts, because an answer took their finding away": [
                f"{self._line_after(each.place)} {_condition(each)}: {code(each.removed_by)}"
                for each in unreported
                if each.removed_by
            ],
            "Left as asserts, though they may guard input (see `assertlint review`)": [
                f"{self._line_after(each.place)} {_condition(each)}" for each in doubtful if not each.removed_by
            ],
            "Left as asserts, as they check the order of calls (`--extend-select ASL002` converts them)": [
                f"{self._line_after(each.place)} {_condition(each)}"
                for each in unreported
                if each.kind == "state" and each.basis in ("answer", "model") and not each.is_suppressed
            ],
            "Written in another form than their neighbours": by_reason(self._unusual(), in_full=in_full),
            "Written like the project's own checks": by_reason(self._habits(in_full=in_full), in_full=in_full),
        }
        parts = [self._headline(len(doubtful)), "\n".join(f"- {fact}" for fact in self._facts())]
        if self._verified and self._verified.steps:
            steps = (line for step in self._verified.steps for line in self._step(step, in_full=in_full))
            parts.append("\n".join(["Stepped back, because the command failed:", *steps]))
        return parts + [titled_list(title, items, in_full=in_full) for title, items in lists.items() if items]

    def _headline(self, doubtful: int) -> str:
        change = self._change
        if converted := change.conversions:
            files = counted(len({each.place.path for each in converted}), "file")
            verb = "Converted" if self._is_written else "Would convert"
            done = f"{verb} {counted(len(converted), 'assert')} in {files} to checks that `python -O` keeps."
        else:
            done = "No assert was taken." if self._is_chosen and change.findings_after else "No assert to convert."
        staying = len(change.verdicts_after)
        withheld = sum(each.place in self._reported for each in self._staying)
        open_ = [f"{withheld} with a finding"] * bool(withheld) + [f"{doubtful} doubtful"] * bool(doubtful)
        stay = f"{counted(staying, 'assert stays', 'asserts stay')}{': ' * bool(open_)}{' and '.join(open_)}."
        return f"{done} {stay}" if staying else done

    def _facts(self) -> Iterator[str]:
        change = self._change
        if self._verified:
            runs = counted(self._verified.runs, "time")
            yield f"{code(self._verified.command)} passes with this change. It was run {runs}."
        yield from _noticed_by_callers(change.conversions)
        if worded := sum(bool(each.new_message) for each in change.conversions):
            yield f"{worded} had no message and now {'has' if worded == 1 else 'have'} one."
        if others := sum(each.fixed and not each.conversions for each in change.changes):
            yield f"Other findings are fixed in {counted(others, 'file')}."
        for path in change.runtimes:
            yield f"{code(display(path))} is new. It has `throw_unless` and the errors, and needs no other package."
        left = {name_of_test(each.test, str) for each in change.updates if each.action == "leave"}
        updated = [each for each in change.updates if name_of_test(each.test, str) not in left]
        doctests = sum(each.test.form == "doctest" for each in updated)
        tests = len({name_of_test(each.test, str) for each in updated if each.test.form != "doctest"})
        counts = (
            (tests, "test", ""),
            (doctests, "doctest", ""),
            (change.docstrings, '"Raises" entry', '"Raises" entries'),
        )
        if named := [counted(*each) for each in counts if each[0]]:
            yield f"Updated to match: {listed(named, 'and')}."
        if unsearched := [each for each in change.conversions if each.reasons.gave_up]:
            checks = counted(len(unsearched), "check")
            yield f"The search for handlers gave up for {checks}, as some callers cannot be followed."
        for path, removed in change.baselines.items():
            yield f"{code(display(path))} loses {counted(removed, 'entry', 'entries')}, now fixed."

    def _withheld(self) -> Iterator[tuple[str, str]]:
        rank = {each.place: number for number, each in enumerate(self._staying)}
        found = {each.place: each for each in self._change.findings_after if not each.is_fixable}
        for place in sorted(found, key=lambda place: rank.get(place, len(rank))):
            unsafe = "; `--unsafe-fixes` converts it all the same" * bool(found[place].fix)
            yield prose(found[place].fix_note or found[place].message) + unsafe, self._line_after(place)

    def _kept(self) -> Iterator[tuple[str, str]]:
        for each in self._conversions:
            if (kept := each.reasons.kept) and each.errors == (ASSERTION,):
                at = "" if kept.place == each.place else f"at {self._line_before(kept.place)}, "
                yield at + prose(kept.sentence), _where(each.place.path, each.scope)

    def _unusual(self) -> Iterator[tuple[str, str]]:
        for each in self._conversions:
            is_a_habit = each.reasons.habit and each.reasons.statement in each.reasons.form
            if each.reasons.form and not each.reasons.kept and not is_a_habit:
                yield prose(each.reasons.form), _where(each.place.path, each.scope)

    def _habits(self, *, in_full: bool) -> Iterator[tuple[str, str]]:
        """One reason for each class or helper, whatever its other arguments."""
        groups: defaultdict[str, list[Conversion]] = defaultdict(list)
        for each in self._conversions:
            if each.reasons.habit and not each.reasons.kept:
                groups[each.reasons.statement.partition("(")[0]].append(each)
        for start, group in groups.items():
            statements = {each.reasons.statement for each in group}
            statement = code(statements.pop() if len(statements) == 1 else f"{start}(...)")
            lines = [self._line_before(place) for place in dict.fromkeys(each.reasons.habit for each in group) if place]
            shown = lines if in_full or len(lines) < 3 else [lines[0], f"{len(lines) - 1} other lines"]
            for each in group:
                yield f"{statement}, as at {listed(shown, 'and')}", _where(each.place.path, each.scope)

    def _step(self, step: StepBack, *, in_full: bool) -> Iterator[str]:
        verdict = self._change.verdicts_before.get(step.place)
        is_fixed = step.place in self._change.needs_import
        now = f"is written {FORMS[step.choice.form]}" if step.choice and is_fixed else "stays as it was"
        yield " ".join(["-", self._line_before(step.place), *([_condition(verdict)] if verdict else []), f"{now}."])
        for failure, choice in step.failures.items():
            yield f"  - Written {FORMS[choice.form]}, the command {failure.how}{':' if failure.lines else '.'}"
            yield from (f"    - {code(line)}" for line in failure.lines[0 if in_full else -_LINES_OF_A_FAILURE :])
        if step.followers:
            files = Counter(display(place.path) for place in step.followers)
            where = listed([f"{code(path)} ({count})" for path, count in files.items()], "and")
            if len(files) > 2 and not in_full:
                where = counted(len(files), "file")
            yield f"- {len(step.followers)} more in {where} took the same step untried, as a sample needed it."

    def _tests(self, action: str) -> list[str]:
        found = (each for each in self._change.updates if each.action == action)
        return list(dict.fromkeys(code(name_of_test(each.test, display)) for each in found))

    def _line_before(self, place: Place) -> str:
        """Every row that is shown is that of the file on disk."""
        planned = self._files.get(place.path)
        row = moved_row(planned.old or b"", planned.new, place.row) if planned and self._is_written else place.row
        return code(f"{display(place.path)}:{row}")

    def _line_after(self, place: Place) -> str:
        planned = self._files.get(place.path)
        row = moved_row(planned.new, planned.old or b"", place.row) if planned and not self._is_written else place.row
        return code(f"{display(place.path)}:{row}")


def _noticed_by_callers(conversions: list[Conversion]) -> Iterator[str]:
    for is_compatible in True, False:
        group = (each for each in conversions if each.is_assertion_error == is_compatible)
        raised = Counter(error.rpartition(".")[2] for each in group for error in each.errors if error != ASSERTION)
        classes = listed([code(name) + f" ({count})" * (len(raised) > 1) for name, count in raised.most_common()], "or")
        bases = listed([f"`{RUNTIME_BASES[name]}`" for name, _ in raised.most_common() if name in RUNTIME_BASES], "or")
        if raised and is_compatible:
            also = f", and now so does a handler for {bases}" if bases else ""
            yield f"Callers get {classes}. `except AssertionError` still catches it{also}."
        elif raised:
            yield f"Callers get {classes}. `except AssertionError` no longer catches it."


def _where(path: str, scope: str) -> str:
    return code(f"{display(path)}::{scope}" if scope else display(path))


def _condition(judgement: Judgement) -> str:
    text = judgement.condition
    return code(text if len(text) <= _LONGEST_CONDITION else text[: _LONGEST_CONDITION - 3] + "...")
