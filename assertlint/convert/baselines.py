"""Takes the converted findings out of baselines, where they would hide the same assert if it came back."""

from collections import Counter
from collections.abc import Collection, Iterator

from assertlint.engine.baseline import Baseline, baseline_bytes, entry_for, unknown
from assertlint.engine.run import Run
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.paths.read import read_bytes

_LARGEST = 100_000_000  # bytes


def pruned(baselines: dict[str, Baseline], last: Run, fixed: Collection[str]) -> Iterator[tuple[PlannedFile, int]]:
    """Each baseline that changes, and how many entries it loses. None gains one."""
    for path, old in baselines.items():
        new = dict(old)
        for file in old.keys() & fixed:
            left, codes = last.outcomes[file].findings, last.jobs[file].settings.codes
            new[file] = Counter(map(entry_for, left)) - Counter(map(entry_for, unknown(left, old[file])))
            new[file].update({entry: count for entry, count in old[file].items() if entry.code not in codes})
        if removed := sum(old[file].total() - new[file].total() for file in old):
            yield PlannedFile(path, read_bytes(path, _LARGEST), baseline_bytes(path, new)), removed
