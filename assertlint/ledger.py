"""Results that outlive a run or an edit, each with the keys of all that it depended on."""

import json
import os
from array import array
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from assertlint.findings import Place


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

    def dependencies(self) -> "array[int]":
        return array("I", self.keys)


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
        self.records = {name: each for name, each in self.records.items() if outdated.isdisjoint(each.dependencies())}

    def move_rows(self, new_rows: dict[str, Callable[[int], int]]) -> None:
        """For the results that point into edited files. Those that have such a row in a sentence are dropped."""

        def moved(place: dict[str, Any]) -> dict[str, Any]:
            path, row, column = place["at"]
            return {"at": [path, new_rows[path](row) if path in new_rows else row, column]}

        for path in new_rows:
            in_words = _encoded(f"{os.path.basename(path)}:")[1:-1]
            self.records = {name: each for name, each in self.records.items() if in_words not in each.value}
        spelled = list(map(_encoded, new_rows))
        for name, record in self.records.items():
            if any(map(record.value.__contains__, spelled)):
                self.records[name] = record._replace(value=_encoded(json.loads(record.value, object_hook=moved)))
