"""When to collect garbage. By default Python visits every syntax tree again and again, for half a second each time."""

import gc

_MOST_NEW_OBJECTS = 1_000_000
_EDITS_BETWEEN_FULL_COLLECTIONS = 100


def collect_seldom() -> None:
    gc.freeze()
    gc.set_threshold(_MOST_NEW_OBJECTS)
    gc.enable()


def collect_after_edit() -> None:
    """An edit ends the life of most that was made since the last, so the young objects are the ones to visit."""
    _, since_full_collection, _ = gc.get_count()
    gc.collect(0 if since_full_collection < _EDITS_BETWEEN_FULL_COLLECTIONS else 2)
