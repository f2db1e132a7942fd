"""The findings that a team has chosen to live with for now.

An entry names a file, a rule, a function and a condition, and no line, so it survives moves and reformatting.
"""

import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from assertlint.findings import FileError, Finding
from assertlint.paths.read import read_bytes

_FORMAT_VERSION = 1
_LARGEST = 100_000_000  # bytes


class Entry(NamedTuple):
    scope: str
    code: str
    subject: str


Known = Mapping[Entry, int]  # how many copies one file may have
Baseline = dict[str, Counter[Entry]]  # by absolute path


def entry_for(finding: Finding) -> Entry:
    return Entry(finding.scope, finding.code, finding.subject)


def unknown(findings: Sequence[Finding], known: Known) -> Sequence[Finding]:
    """The findings that the baseline lacks. Of equal ones, the later count as new."""
    if not known:
        return findings
    seen: Counter[Entry] = Counter()
    new = []
    for finding in findings:
        entry = entry_for(finding)
        seen[entry] += 1
        if seen[entry] > known.get(entry, 0):
            new.append(finding)
    return new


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
        entry, count = Entry(*(record[field] for field in Entry._fields)), record["count"]
        if type(count) is not int or count < 1 or not all(isinstance(field, str) for field in entry):
            raise ValueError(f"an entry for {record['path']} is malformed")
        baseline.setdefault(os.path.normpath(os.path.join(folder, record["path"])), Counter())[entry] += count
    return baseline


def baseline_bytes(path: str, baseline: Baseline) -> bytes:
    """One entry a line, sorted, with paths from the baseline's own folder."""
    records = sorted(
        (os.path.relpath(file, os.path.dirname(path)).replace(os.sep, "/"), *entry, count)
        for file, known in baseline.items()
        for entry, count in known.items()
    )
    fields = "path", *Entry._fields, "count"
    lines = ",".join("\n    " + json.dumps(dict(zip(fields, record, strict=True))) for record in records)
    return f'{{\n  "version": {_FORMAT_VERSION},\n  "entries": [{lines}\n  ]\n}}\n'.encode()
