"""The parts of answers.py that are about `review --ask`. Of the doubtful asserts, only the labelled ones are asked.

A record has the kind and the chance for each assert. It has no reasons, because they quote the packages' code.
"""

import contextlib
import gc
import io
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import APPLICATIONS, DATA, packages, table
from replay import headings, read_record

from assertlint.ask.controls import choose_controls
from assertlint.ask.excerpt import excerpts
from assertlint.ask.prompt import batches, prompt
from assertlint.ask.reply import read_reply
from assertlint.classify.judge import is_doubtful, is_reported
from assertlint.cli.ask import Asking
from assertlint.cli.places import reading_context
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

SETS = {"libraries": DATA, "applications": APPLICATIONS}


def add_arguments(parser):
    way = parser.add_mutually_exclusive_group().add_argument
    way("--ask", metavar="COMMAND", help="the model, as for `review --ask`; it runs in each package's folder")
    way("--replay", metavar="FILE", type=os.path.abspath, help="answer from a record")
    way("--write-prompts", metavar="FOLDER", type=os.path.abspath, help="for a model that is no command")
    way("--read-replies", metavar="FOLDER", type=os.path.abspath, help="from X.reply beside each X.prompt")
    parser.add_argument("--record", metavar="FILE", type=os.path.abspath, help="add the replies to this record")
    parser.add_argument("--all", action="store_true", help="ask about the sure verdicts too, as `review --all` does")
    parser.add_argument("--package", action="append", default=[], help="only this one; may be repeated")


def run(options, group):
    if options.read_replies and not options.record:
        raise SystemExit("--read-replies needs --record")
    if options.read_replies:
        read_replies(Path(options.read_replies), options.record)
    elif options.write_prompts:
        record = read_record(options.record) if options.record and os.path.exists(options.record) else {}
        for package in each_package(group, options):
            write_prompts(package, Path(options.write_prompts), record)
    else:
        score(each_package(group, options), options)


class Package:
    """Judged whole and in its own folder, so that it has the controls that a user would get."""

    def __init__(self, name, title, labels, answers, asks_all):
        self.name, self.title, self.labels, self.answers = name, title, labels, answers
        self.workspace = Workspace(remembers=True)
        self.judge()
        inferred = [each for each in self.judgements if each.basis in ("inference", "order") and not each.is_suppressed]
        self.questions = [each for each in inferred if self.key(each) in labels and (asks_all or is_doubtful(each))]

    def judge(self):
        self.resolver = Resolver({"answers": self.answers}, isolated=True)
        labelled = {os.path.abspath(path) for _, path, _ in self.labels}
        files = discover(["."], self.resolver, force_exclude=False).files
        judged = judge_files({*files, *labelled}, self.resolver, self.workspace)
        if errors := [error for error in judged.errors if error.path in labelled]:
            raise errors[0]
        self.judgements = judged.judgements

    def key(self, judgement):
        return self.name, Path(os.path.relpath(judgement.path)).as_posix(), judgement.start.row

    def outcomes(self):
        """For each label, whether its assert is reported, and whether it should be."""
        found = {self.key(each) for each in self.judgements if is_reported(each, "medium") and not each.is_suppressed}
        return [(key in found, label == "input") for key, label in self.labels.items()]


def each_package(group, options):
    start = os.getcwd()
    for title, data in SETS.items():
        rows = [row for row in table("labels.tsv", data) if row["source"] == "model" and row["label"] != "state"]
        for name in [row["package"] for row in table("packages.tsv", data) if row["group"] == group]:
            labels = {(name, row["path"], int(row["line"])): row["label"] for row in rows if row["package"] == name}
            if labels and name in (options.package or [name]):
                os.chdir(packages(name, data=data)[name])
                with tempfile.TemporaryDirectory() as folder:
                    yield Package(name, title, labels, os.path.join(folder, "answers.json"), options.all)
                os.chdir(start)
                gc.collect()


def write_prompts(package, folder, record):
    """For the asserts that the record lacks."""
    wanted = dict.fromkeys([*package.questions, *choose_controls(package.judgements)])
    asked, context = [each for each in wanted if package.key(each) not in record], reading_context()
    shown = excerpts(set(asked), package.workspace, context)
    folder.mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(batches(asked, [], shown), 1):
        (folder / f"{package.name}.{number}.prompt").write_bytes(prompt(batch, shown, context).encode())
    print(f"{package.name}: {len(asked)} questions", flush=True)


def read_replies(folder, name):
    replies = {}
    for path in sorted(folder.glob("*.prompt")):
        package, reply = path.name.rsplit(".", 2)[0], path.with_suffix(".reply")
        keys = {name: (package, file, int(row)) for name, file, row in headings(path.read_text(encoding="utf-8"))}
        read = read_reply(reply.read_text(encoding="utf-8") if reply.exists() else "", keys)
        replies |= {keys[name]: each for name, each in read.items()}
        if missing := keys.keys() - read.keys():
            print(f"{reply.name} lacks {' '.join(sorted(missing))}")
    add_to_record(name, replies)
    print(f"Recorded {len(replies)} replies.")


def add_to_record(name, replies):
    record = read_record(name) if os.path.exists(name) else {}
    record |= {key: (kind, f"{opinion.chance * 100:g}") for key, (kind, opinion) in replies.items()}
    rows = [("package", "path", "line", "kind", "percent"), *(key + reply for key, reply in sorted(record.items()))]
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def score(chosen, options):
    """A package where the model fails, or is not trusted, counts with the answers that `review --ask` kept."""
    record = read_record(options.replay) if options.replay else None
    results, lacking = [], 0
    for package in chosen:
        command, asked, judgements = options.ask, package.questions, package.judgements
        if options.replay:
            script = str(Path(__file__).with_name("replay.py"))
            command = shlex.join([sys.executable, script, options.replay, package.name])
            asked, judgements = ([x for x in each if package.key(x) in record] for each in (asked, judgements))
            lacking += len(package.questions) - len(asked)
        # One batch at a time, or their order could decide whether the model is trusted.
        asking, before = Asking(command, 600, package.resolver, jobs=1), package.outcomes()
        with contextlib.redirect_stdout(io.StringIO()):
            if asking.run(asked, judgements, package.workspace):
                print(f"{package.name}: the run failed", file=sys.stderr)
        if options.record:
            add_to_record(options.record, {package.key(each): reply for each, reply in asking.replies.items()})
        package.judge()
        answered = sum(each.basis == "model" for each in package.judgements)
        results.append((package.title, len(package.questions), answered, before, package.outcomes()))
    if options.replay:
        print(f"The record lacks {lacking} of the questions. Those keep their inferred verdicts.")
    print("The labels are a model's too, so these figures flatter.\n")
    print("| Packages | Labels | Questions | Answered | Precision, recall | With the answers |\n" + "|---" * 6 + "|")
    for title in *SETS, "all":
        if rows := [row for name, *row in results if title in (name, "all")]:
            questions, answered, *outcomes = zip(*rows, strict=True)
            before, after = ([pair for pairs in each for pair in pairs] for each in outcomes)
            figures = " | ".join("{:.3f}, {:.3f}".format(*precision_and_recall(each)) for each in (before, after))
            print(f"| {len(rows)} {title} | {len(before)} | {sum(questions)} | {sum(answered)} | {figures} |")


def precision_and_recall(pairs):
    right = sum(is_found and is_input for is_found, is_input in pairs)
    return [right / max(1, sum(pair[side] for pair in pairs)) for side in (0, 1)]


def cost_of_prompts(root):
    """Whole runs without a cache. `false` ends each at its first prompt, by when all are built."""
    print(f"| On {root.name} | CPU seconds | Times `check` |\n|---|---|---|")
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--isolated", "--no-cache", "--jobs", "1", "--answers", os.path.join(folder, "answers.json")]
        for words in ["check"], ["review", "--ask", "false"], ["review", "--ask", "false", "--all"]:
            started = sum(os.times()[2:4])
            done = subprocess.run([sys.executable, "-m", "assertlint", *words, *flags], cwd=root, capture_output=True)
            if (b"Asking" if "review" in words else b"ASL001") not in done.stdout:
                raise SystemExit(done.stderr.decode())
            seconds.append(sum(os.times()[2:4]) - started)
            print(f"| `{' '.join(words)}` | {seconds[-1]:.1f} | {seconds[-1] / seconds[0]:.2f} |", flush=True)
