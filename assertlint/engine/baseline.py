"""The findings that a team has chosen to live with for now.

An entry names a file, a rule, a function and a condition, and no line, so it survives moves and reformatting.
"""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress, product
from typing import Any, NamedTuple

from assertlint.findings import FileError, Finding
from assertlint.paths.read import read_bytes
from assertlint.paths.relative import relative

_FORMAT_VERSION = 1
_LARGEST = 100_000_000  # bytes
_NAMING_FIELDS = ("scope", "code", "subject")
# Which parts of the surroundings agree, from all to none. The neighbours count the same, and less than the others.
_LIKENESSES = [
    [list(compress(range(4), (message, block, *neighbours))) for neighbours in choices]
    for message, block in product((True, False), repeat=2)
    for choices in ([(True, True)], [(True, False), (False, True)], [(False, False)])
]


class Entry(NamedTuple):
    scope: str
    code: str
    subject: str
    surroundings: str = ""  # only chooses among equal findings, and older baselines lack it


Known = Mapping[Entry, int]  # how many copies one file may have
Baseline = dict[str, Counter[Entry]]  # by absolute path


def entry_for(finding: Finding) -> Entry:
    return Entry(finding.scope, finding.code, finding.subject, finding.surroundings)


def anywhere(known: Known) -> Counter[Entry]:
    """The same entries, whatever their surroundings."""
    counts: Counter[Entry] = Counter()
    for entry, count in known.items():
        counts[_with_only(entry, ())] += count
    return counts


def _with_only(entry: Entry, parts: Sequence[int]) -> Entry:
    digests = entry.surroundings.split()
    return entry._replace(surroundings=" ".join(digests[part] for part in parts if part < len(digests)))


def unknown(findings: Sequence[Finding], known: Known) -> Sequence[Finding]:
    """The findings that the baseline lacks. Of equal ones, those in strange surroundings are new, then the later."""
    if not known:
        return findings
    new, unclaimed = list(findings), Counter(known)
    for likenesses in _LIKENESSES:
        new = _without_alike(new, unclaimed, likenesses)
    return new


def _without_alike(findings: list[Finding], unclaimed: Counter[Entry], likenesses: list[list[int]]) -> list[Finding]:
    """Each finding in turn claims an entry that resembles it in one of these ways. Returns those that found none."""
    alike = defaultdict(list)
    for entry in +unclaimed:
        for way, parts in enumerate(likenesses):
            alike[way, _with_only(entry, parts)].append(entry)
    left = []
    for finding in findings:
        for way, parts in enumerate(likenesses):
            entries = alike[way, _with_only(entry_for(finding), parts)]
            while entries and not unclaimed[entries[-1]]:
                entries.pop()
            if entries:
                unclaimed[entries[-1]] -= 1
                break
        else:
            left.append(finding)
    return left


def read_baseline(path: str) -> Baseline:
    if not os.path.lexists(path):
        raise FileError(path, "this baseline does not exist; create it with `assertlint check --write-baseline FILE`")
    try:
        document = json.loads(read_bytes(path, _LARGEST))
        if document["version"] != _FORMAT_VERSION:
            version = json.dumps(document["version"])
            raise FileError(path, f"has format version {version}, and only {_FORMAT_VERSION} can be read")
        return _from_json(document["entries"], os.path.dirname(path))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FileError(path, f"is not a baseline ({cause}); repair it, or delete it and write it again") from None


def _from_json(records: Any, folder: str) -> Baseline:
    baseline: Baseline = {}
    for record in records:
        entry, count = Entry(*(record[field] for field in _NAMING_FIELDS)), record["count"]
        copies = record.get("surroundings", [])
        is_text = isinstance(copies, list) and all(isinstance(field, str) for field in [*entry, *copies])
        if type(count) is not int or count < 1 or not is_text:
            raise ValueError(f"an entry for {record['path']} is malformed")
        known = baseline.setdefault(os.path.normpath(os.path.join(folder, record["path"])), Counter())
        known.update(entry._replace(surroundings=copy) for copy in copies[:count])
        if count > len(copies):
            known[entry] += count - len(copies)
    return baseline


def baseline_bytes(path: str, baseline: Baseline) -> bytes:
    """One entry a line, sorted, with paths from the baseline's own folder."""
    counts: Counter[tuple[str, ...]] = Counter()
    surroundings: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for file, known in baseline.items():
        name = relative(file, os.path.dirname(path))
        for entry, count in sorted(known.items()):
            key = name, entry.scope, entry.code, entry.subject
            counts[key] += count
            surroundings[key] += [entry.surroundings] * count if entry.surroundings else []
    records = (
        dict(zip(("path", *_NAMING_FIELDS), key, strict=True)) | {"count": count, "surroundings": surroundings[key]}
        for key, count in sorted(counts.items())
    )
    lines = ",".join("\n    " + json.dumps(record) for record in records)
    return f'{{\n  "version": {_FORMAT_VERSION},\n  "entries": [{lines}\n  ]\n}}\n'.encode()
