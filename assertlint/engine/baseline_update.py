"""Keeping a baseline in step with the code. A run speaks only for the files and rules that it covered."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.engine.baseline import Baseline, Entry, anywhere, baseline_bytes, entry_for, read_baseline
from assertlint.engine.job import Outcome
from assertlint.engine.run import Run
from assertlint.paths.write import write_file
from assertlint.settings.globs import is_within


class Stale(NamedTuple):
    baseline: str
    path: str
    entry: Entry


def stale_entries(run: Run) -> Iterator[Stale]:
    # A higher threshold hides findings that are still there.
    if "min-confidence" in run.resolver.overrides:
        return
    for baseline_path, baseline in run.baselines.items():
        for path, known in baseline.items():
            for entry in anywhere(known) - anywhere(_current(run, path, known)):
                yield Stale(baseline_path, path, entry)


def existing_baseline(path: str) -> Baseline:
    """Raises FileError for another kind of file, which a slip on the command line must not overwrite."""
    return read_baseline(path) if os.path.exists(path) and os.path.getsize(path) else {}


def write_baseline(path: str, old: Baseline, run: Run) -> int:
    """Returns how many findings the baseline now holds."""
    new = {file: _current(run, file, old.get(file, Counter())) for file in old.keys() | run.outcomes.keys()}
    write_file(path, baseline_bytes(path, new))
    return sum(known.total() for known in new.values())


def _current(run: Run, path: str, known: Counter[Entry]) -> Counter[Entry]:
    """A file's entries: what the run found where it looked, and the known ones elsewhere."""
    outcome = run.outcomes.get(path)
    if outcome is None and any(is_within(folder, path) for folder in run.found.folders) and not os.path.lexists(path):
        outcome = Outcome()
    if outcome is None or (outcome.error and not outcome.findings):
        return known
    codes = run.resolver.for_file(path).codes
    unchecked = Counter({entry: count for entry, count in known.items() if entry.code not in codes})
    return unchecked + Counter(map(entry_for, outcome.findings))
