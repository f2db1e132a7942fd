"""Gives the batches to the command, a few at a time."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from assertlint.ask.prompt import Batch
from assertlint.ask.reply import Reply, read_reply
from assertlint.findings import Judgement
from assertlint.paths.shell import CommandError, Ran, last_lines, run_shell

_MOST_BYTES = 1_000_000  # of a reply
_LAST_LINES = 5


def exchange(
    command: str, batches: Sequence[Batch], prompt: Callable[[Batch], str], *, seconds: float, at_once: int
) -> Generator[dict[Judgement, Reply], None, None]:
    """The replies of each batch as it ends. Closing it ends the commands that still run."""
    stop = Event()

    def ask(batch: Batch, seconds: float) -> dict[Judgement, Reply]:
        replies: dict[str, Reply] = {}
        for _ in range(2):
            if missing := {name: question for name, question in batch.items() if name not in replies}:
                ran = run_shell(
                    command, stdin=prompt(missing).encode(), seconds=seconds, most_bytes=_MOST_BYTES, stop=stop
                )
                if ran.failure:
                    raise _error(ran.failure, ran)
                replies |= read_reply(ran.output, missing)
        if not replies:
            raise _error("answered no question of a batch, though it was asked twice", ran)
        return {judgement: reply for name, reply in replies.items() for judgement in batch[name].asserts}

    # The first goes alone, so that a command that is of no use gets no more of the code.
    first, *rest = batches
    yield ask(first, seconds)
    # A server may take one prompt at a time, and the wait behind our own others is not its fault.
    with_waiting = seconds * min(at_once, len(rest))
    pool = ThreadPoolExecutor(at_once)
    try:
        for done in as_completed([pool.submit(ask, batch, with_waiting) for batch in rest]):
            yield done.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _error(failure: str, ran: Ran) -> CommandError:
    words = last_lines(ran.output, _LAST_LINES) + last_lines(ran.errors, _LAST_LINES)
    ending = "its last words:" if words else "it printed nothing"
    return CommandError(f"the command of --ask {failure}; {ending}", words)
