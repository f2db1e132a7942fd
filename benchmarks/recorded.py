"""Lets a benchmark ask a model that is no command, and replay what it said.

1. --write-prompts FOLDER writes each prompt of `convert --ask` as X.prompt, for the asserts that the record lacks.
2. A model that sees nothing but X.prompt writes X.reply beside it.
3. --read-replies FOLDER adds the replies to the record.
4. --replay gives the recorded replies to `--ask`, and the benchmark prints its figures.

A record has no reasons, because they quote the packages' code.
"""

import argparse
import contextlib
import io
import json
import os
import shlex
import sys
from pathlib import Path

from replay import read_record

from assertlint.ask.questions import is_known_input, is_open
from assertlint.ask.reply import read_reply
from assertlint.cli.ask import Asking
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace

COLUMNS = "package", "path", "line", "kind", "percent", "failure"


def add_arguments(parser, record):
    way = parser.add_mutually_exclusive_group().add_argument
    way("--write-prompts", metavar="FOLDER", type=os.path.abspath, help="for a model that is no command")
    way("--read-replies", metavar="FOLDER", type=os.path.abspath, help="from X.reply beside each X.prompt")
    way("--replay", action="store_true", help="answer from the record")
    way("--ask", metavar="COMMAND", help="a model, which runs in each package's folder; nothing is recorded")
    parser.add_argument("--record", metavar="FILE", type=os.path.abspath, default=str(record))


def is_wanted(options):
    return bool(options.write_prompts or options.read_replies or options.replay or options.ask)


def ask(options, package, root, files, resolver, rows):
    """Writes the prompts, or stores a model's answers, for the asserts at `rows`, which are absolute paths and rows.

    The controls come from all of `files`. Only a new Resolver sees the answers. Returns how many have no reply yet.
    """
    record = _record(options.record)
    with inside(root):
        workspace = Workspace(None, resolver)
        judgements = judge_files(files, resolver, workspace).judgements
        wanted = [judgement for judgement in questions_among(judgements) if judgement.place[:2] in rows]
        lacking = [] if options.ask else [judgement for judgement in wanted if _key(package, judgement) not in record]
        asked = lacking if options.write_prompts else [judgement for judgement in wanted if judgement not in lacking]
        if options.replay:
            judgements = [judgement for judgement in judgements if _key(package, judgement) in record]
        asking = Asking(asked, judgements, resolver, workspace, with_statements=True)
        if options.write_prompts:
            _write_prompts(asking, package, Path(options.write_prompts))
        else:
            replay = [sys.executable, str(Path(__file__).with_name("replay.py")), options.record, package]
            # One prompt at a time, or their order could decide whether the model is trusted.
            flags = argparse.Namespace(ask=options.ask or shlex.join(replay), ask_timeout=600, jobs=1)
            with contextlib.redirect_stdout(io.StringIO()):
                if asking.run(flags):
                    print(f"{package}: the run failed", file=sys.stderr)
    return len(lacking)


def questions_among(judgements):
    return [judgement for judgement in judgements if is_open(judgement) or is_known_input(judgement)]


def read_replies(options, *, keeps_statements=True):
    record, count = _record(options.record), 0
    for path in sorted(Path(options.read_replies).glob("*.asserts")):
        keys, reply = json.loads(path.read_text(encoding="utf-8")), path.with_suffix(".reply")
        replies = read_reply(reply.read_text(encoding="utf-8") if reply.exists() else "", keys)
        for name, (kind, opinion, failure) in replies.items():
            fields = kind, f"{opinion.chance * 100:g}", failure.replace("\t", " ") if keeps_statements else ""
            record |= {tuple(key): fields for key in keys[name]}
            count += len(keys[name])
        if missing := keys.keys() - replies.keys():
            print(f"{reply.name} lacks {' '.join(sorted(missing))}")
    rows = [COLUMNS, *(key + fields for key, fields in sorted(record.items()))]
    Path(options.record).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    print(f"Recorded {count} replies in {options.record}.")


def _write_prompts(asking, package, folder):
    """X.asserts says which asserts each ID stands for."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(asking.batches, 1):
        keys = {name: [_key(package, judgement) for judgement in question.asserts] for name, question in batch.items()}
        (folder / f"{package}.{number}.prompt").write_bytes(asking.prompt(batch).encode())
        (folder / f"{package}.{number}.asserts").write_text(json.dumps(keys), encoding="utf-8")
    print(f"{package}: {len(asking.batches)} prompts", flush=True)


def _record(name):
    return read_record(name) if os.path.exists(name) else {}


def _key(package, judgement):
    return package, Path(os.path.relpath(judgement.path)).as_posix(), judgement.start.row


@contextlib.contextmanager
def inside(folder):
    """Prompts name files from the working folder."""
    start = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(start)
