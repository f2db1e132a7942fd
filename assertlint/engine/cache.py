"""A project's stamps and results on disk, in one file. Any fault in it costs only time.

The file has a line that seals the rest, a line of JSON, and then the fingerprints and records end to end. Those are
most of it, and as JSON they would take longer to load and save than an edit takes to check.
"""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from itertools import accumulate, pairwise
from zlib import crc32

import assertlint
from assertlint.engine.stamps import Stamp, digest, take_stamp
from assertlint.engine.tracked import Listing, Tracked
from assertlint.findings import FileError
from assertlint.ledger import Record
from assertlint.paths.layout import package_files
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file

_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}
_LARGEST_FILE = 500_000_000  # bytes


def _path(folder: str, tracked: Tracked) -> str:
    return os.path.join(folder, digest(os.fsencode(tracked.project.root)) + ".ledger")


def load(folder: str, tracked: Tracked) -> None:
    with suppress(FileError):
        data = read_bytes(_path(folder, tracked), _LARGEST_FILE)
        start = data.find(b"\n") + 1
        if tracked.ledger and data.startswith(_seal(memoryview(data)[start:])):
            end = data.index(b"\n", start) + 1
            shape, unlisted, unstamped, stamps, fingerprinted, variants, sizes = json.loads(data[start:end])
            parts = (data[first:last] for first, last in pairwise(accumulate(sizes, initial=end)))
            tracked.listing = Listing(stamps.keys() - set(unlisted) | set(unstamped), shape)
            tracked.stamps = {path: Stamp._make(fields) for path, fields in stamps.items()}
            tracked.fingerprints = {path: next(parts) for path in fingerprinted}
            tracked.ledger.records = {name: Record(each, next(parts), next(parts)) for name, each in variants.items()}


def save(folder: str, tracked: Tracked) -> None:
    if not (tracked.ledger and tracked.is_unsaved):
        return
    (listed, shape), stamps = tracked.listing, tracked.stamps
    listing = shape, sorted(stamps.keys() - listed), sorted(listed - stamps.keys())
    with suppress(OSError, FileError):
        if _is_unchanged(tracked):
            records, fingerprints = tracked.ledger.records, tracked.fingerprints
            parts = [*fingerprints.values(), *(part for each in records.values() for part in (each.value, each.keys))]
            variants = {name: each.variant for name, each in records.items()}
            head = [*listing, stamps, list(fingerprints), variants, list(map(len, parts))]
            payload = b"".join([json.dumps(head, separators=(",", ":")).encode(), b"\n", *parts])
            _prepare(folder)
            write_file(_path(folder, tracked), _seal(payload) + payload, durable=False)
            tracked.is_unsaved = False


def _is_unchanged(tracked: Tracked) -> bool:
    """Whether the analysis saw the files that were stamped."""
    read = ((path, old) for path, old in tracked.stamps.items() if path in tracked.fingerprints or not old.settled)
    pairs = ((old, take_stamp(path, old, tracked.project)) for path, old in read)
    return all((old.status, old.digest) == (new.status, new.digest) for old, new in pairs)


def _prepare(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    for name, content in _MARKERS.items():
        if not os.path.exists(os.path.join(folder, name)):
            write_file(os.path.join(folder, name), content, durable=False)


def _seal(payload: bytes | memoryview) -> bytes:
    """It fails for a damaged file, and for one that other code wrote."""
    return b"%s %d\n" % (_program_digest().encode(), crc32(payload))


@cache
def _program_digest() -> str:
    """The version alone would miss an upgrade from one commit to the next."""
    files = [(path, os.stat(path).st_mtime_ns) for path in package_files(os.path.dirname(assertlint.__file__))]
    return digest(ascii((assertlint.__version__, sys.version, files)).encode())
