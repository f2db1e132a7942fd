"""Results that outlive a run or an edit, each with the keys of all that it depended on."""

import json
import os
from array import array
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from assertlint.findings import Place
from assertlint.keys import key_of


class Record(NamedTuple):
    """Plain bytes, so that the records which a run does not need cost nothing to load."""

    variant: str  # a digest of the arguments
    value: bytes  # JSON
    keys: bytes

    @classmethod
    def of(cls, variant: str, value: object, keys: Iterable[int]) -> "Record":
        return cls(variant, _encoded(_plain(value)), array("I", keys).tobytes())

    def read(self) -> Any:
        """The value, with lists for tuples, but with its places as they were."""
        return json.loads(self.value, object_hook=lambda place: Place(*place["at"]))


def _encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _plain(value: object) -> object:
    if isinstance(value, Place):
        return {"at": value}
    return list(map(_plain, value)) if isinstance(value, tuple | list) else value


class Ledger:
    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self._added: list[str] = []

    def get(self, name: str, variant: str) -> Record | None:
        record = self.records.get(name)
        return record if record and record.variant == variant else None

    def add(self, records: dict[str, Record]) -> None:
        self.records |= records
        self._added += records

    def take_added(self) -> dict[str, Record]:
        """Those that have come since the last call, and still hold."""
        added, self._added = self._added, []
        return {name: self.records[name] for name in added if name in self.records}

    def drop(self, outdated: set[int]) -> None:
        """A record's name is a key too, so those that used a dropped one go with it.

        One pass is enough: a record is added after those that it used, and none uses one that has a variant.
        """
        outdated = set(outdated)
        for name, record in sorted(self.records.items(), key=lambda each: bool(each[1].variant)):
            if (key := key_of(name)) in outdated or not outdated.isdisjoint(array("I", record.keys)):
                outdated.add(key)
                del self.records[name]

    def keys_of_rows_in_words(self, paths: Iterable[str]) -> set[int]:
        """Of the records that have a row of one of these files in a sentence, where it cannot be moved."""
        spelled = [_encoded(f"{os.path.basename(path)}:")[1:-1] for path in paths]
        return {key_of(name) for name, each in self.records.items() if any(map(each.value.__contains__, spelled))}

    def move_rows(self, new_rows: Mapping[str, Callable[[int], int]]) -> None:
        """For the results that point into edited files."""

        def moved(place: dict[str, Any]) -> dict[str, Any]:
            path, row, column = place["at"]
            return {"at": [path, new_rows[path](row) if path in new_rows else row, column]}

        spelled = list(map(_encoded, new_rows))
        for name, record in self.records.items():
            if any(map(record.value.__contains__, spelled)):
                self.records[name] = record._replace(value=_encoded(json.loads(record.value, object_hook=moved)))
