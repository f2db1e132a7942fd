import os
from threading import Event

import pytest

from assertlint.paths.shell import last_lines, run_shell


def run(command, **options):
    return run_shell(command, **{"seconds": 60, "most_bytes": 1000, **options})


def test_it_gives_the_input_and_takes_both_streams():
    assert run("cat; echo oops >&2", stdin="größe".encode() + b"\xff") == (0, "", "größe\ufffd", "oops\n")
    assert run("echo a; echo b >&2; exit 3", merged=True, stdin=bytes(10**6)) == (3, "exited with code 3", "a\nb\n", "")


def test_endless_output_is_cut_off():
    ran = run("while :; do echo again; done")
    assert (ran.code, ran.failure, len(ran.output)) == (None, "printed more than 1,000 bytes", 1000)


@pytest.mark.parametrize(("ending", "failure"), [("wait", "did not end within 0.5 seconds"), ("true", "")])
def test_no_child_outlives_it(tmp_path, ending, failure):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert run(f"exec 3>{pipe}; sleep 1000 & {ending}", seconds=0.5 if failure else 60).failure == failure
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""  # which comes only once no process holds the other end
    os.close(reader)


def test_another_thread_can_stop_it():
    (stop := Event()).set()
    assert run("sleep 1000", stop=stop).failure == "was stopped"


def test_the_last_lines_are_short_and_not_blank():
    assert last_lines("one\ntwo\n\n" + "x" * 9 + "\n\n", 2, 5) == ["two", "xxxxx..."]
