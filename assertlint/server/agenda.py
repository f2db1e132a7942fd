"""What to check next. It lists documents and not edits, so however fast the typing, no stale work piles up."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

_LULL = 0.25  # seconds without a change, after which the less urgent work starts
_SHORTEST_PAUSE, _LONGEST_PAUSE = 1.0, 10.0  # seconds between two looks at the disk
_PAUSE_FOR_A_LOOK = 30  # times what the look, and checking each document after it, cost
_SLOWER_IF_WATCHED = 10  # an editor watches only its own folders, so looking never stops altogether


class Agenda:
    """`check` says whether its result was still wanted."""

    def __init__(self, check: Callable[[str], Awaitable[bool]], look_at_disk: Callable[[], Awaitable[None]]) -> None:
        self.is_watched = False
        self._check = check
        self._look_at_disk = look_at_disk
        self._open: list[str] = []
        self._edited: dict[str, None] = {}  # the latest last
        self._affected: dict[str, None] = {}
        self._recheck_costs: dict[str, float] = {}
        self._next_look = 0.0  # zero is at once, lull or not
        self._lull_starts = 0.0
        self._woken = asyncio.Event()

    def note(self, open_uris: Iterable[str], *, edited: str | None = None, disk: bool = False) -> None:
        """Any change can move a verdict in any open document."""
        self._open = list(open_uris)
        self._affected = dict.fromkeys(self._open)
        self._edited = {uri: None for uri in self._edited if uri in self._affected and uri != edited}
        if edited:
            self._edited[edited] = None
            self._lull_starts = time.monotonic() + _LULL
        if disk:
            self._next_look = 0.0
        self._woken.set()

    async def work(self) -> None:
        is_keeping_up = True
        while True:
            now = time.monotonic()
            is_lull = now >= self._lull_starts
            if self._open and (self._next_look == 0 or (is_lull and now >= self._next_look and not self._affected)):
                await self._look()
            elif self._edited and (is_keeping_up or is_lull):
                uri, _ = self._edited.popitem()
                self._affected.pop(uri, None)
                is_keeping_up = await self._check(uri)
            elif self._affected and is_lull:
                uri, _ = self._affected.popitem()
                self._recheck_costs[uri] = await _cost_of(self._check(uri))
            else:
                due = self._lull_starts if not is_lull else self._next_look
                await self._sleep(due - now if self._open else None)

    async def _look(self) -> None:
        self._next_look = float("inf")
        cost = await _cost_of(self._look_at_disk()) + sum(self._recheck_costs.values())
        pause = min(max(_SHORTEST_PAUSE, _PAUSE_FOR_A_LOOK * cost), _LONGEST_PAUSE)
        pause *= _SLOWER_IF_WATCHED if self.is_watched else 1
        # A change that was noted meanwhile has asked for another look.
        self._next_look = min(self._next_look, time.monotonic() + pause)
        self._affected, self._recheck_costs = dict.fromkeys(self._open), {}

    async def _sleep(self, seconds: float | None) -> None:
        self._woken.clear()
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._woken.wait(), seconds)


async def _cost_of(work: Awaitable[object]) -> float:
    start = time.process_time()
    await work
    return time.process_time() - start
