"""Takes the converted findings out of baselines, where they would hide the same assert if it came back."""

from collections import Counter
from collections.abc import Iterator, Mapping

from assertlint.engine.baseline import Baseline, baseline_bytes, entry_for, unknown
from assertlint.engine.job import Outcome
from assertlint.fix.records import PlannedFile
from assertlint.paths.read import read_bytes
from assertlint.settings.load import Resolver

_LARGEST = 100_000_000  # bytes


def pruned(
    baselines: dict[str, Baseline], fixed: Mapping[str, Outcome], resolver: Resolver
) -> Iterator[tuple[PlannedFile, int]]:
    """Each baseline that changes, and how many entries it loses. None gains one."""
    for path, old in baselines.items():
        new = dict(old)
        for file in old.keys() & fixed.keys():
            left, codes = fixed[file].findings, resolver.for_file(file).codes
            new[file] = Counter(map(entry_for, left)) - Counter(map(entry_for, unknown(left, old[file])))
            new[file].update({entry: count for entry, count in old[file].items() if entry.code not in codes})
        if removed := sum(old[file].total() - new[file].total() for file in old):
            yield PlannedFile(path, read_bytes(path, _LARGEST), baseline_bytes(path, new)), removed
