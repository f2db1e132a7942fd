"""What answers to `review` are worth, with the labels as the maintainer.

usage: python benchmarks/answers.py [ten] [whole] [speed] [--development]
       python benchmarks/answers.py --write-prompts FOLDER | --read-replies FOLDER | --replay | --ask COMMAND
       python benchmarks/answers.py prompts

With one of those flags a language model answers, from the prompts of `convert --ask`; see recorded.py.
`prompts` measures their size for whole packages.
"""

import argparse
import gc
import random
import statistics
import tempfile
import time
from pathlib import Path

import asking
from asking import precision_and_recall
from corpus import DATA, packages, table
from recorded import is_wanted

from assertlint.classify.question_queue import QuestionQueue, identity_of
from assertlint.engine.answering import amend, answer_for
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.report.context import Context
from assertlint.report.question import code_lines
from assertlint.settings.answers import read_answers
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover
from assertlint.sources.read import read_source

ANSWERS = 10
DRAWS = 20
GOAL = 0.95
LARGE_PACKAGE = "mypy"
TIMED_ANSWERS = 100


def labelled(data, group):
    """For each package of a group, its name and the label of each judgement that has one."""
    labels = [row for row in table("labels.tsv", data) if row["source"] == "model"]
    for name in [row["package"] for row in table("packages.tsv", data) if row["group"] == group]:
        root = packages(name, data=data)[name]
        kinds = {(str(root / row["path"]), int(row["line"])): row["label"] for row in labels if row["package"] == name}
        judged = judge_files([path for path, _ in kinds], Resolver(isolated=True), Workspace())
        if judged.errors:
            raise judged.errors[0]
        yield name, {judgement: kind for judgement in judged.judgements if (kind := kinds.get(judgement.place[:2]))}
        gc.collect()


def outcomes(queue, labels, among):
    """Whether each assert is reported, and whether it should be."""
    for judgement in among:
        identity = identity_of(judgement)
        if identity in queue.answers:
            is_found = queue.answers[identity].kind == "input"
        elif identity in queue.scores:
            is_found = identity in queue.reported
        else:
            is_found = judgement.kind == "input" and judgement.confidence != "low"
        yield is_found, labels[judgement] == "input"


def f1(pairs):
    return statistics.harmonic_mean(precision_and_recall(pairs))


def answer(queue, asked, kind):
    queue.learn({**queue.answers, **{identity_of(judgement): answer_for(judgement, kind) for judgement in asked}})


def next_question(queue):
    return next(queue.questions(asks_all=True), None)


def at_random(queue, labels, seed):
    drawn = random.Random(seed).sample(list(labels), ANSWERS)
    queue.learn({identity_of(judgement): answer_for(judgement, labels[judgement]) for judgement in drawn})


def as_picked(queue, labels, _):
    """An answer covers only the assert that was shown, as with `--record`."""
    by_identity = {identity_of(judgement): kind for judgement, kind in labels.items()}
    for _ in range(ANSWERS):
        if question := next_question(queue):
            answer(queue, question[:1], by_identity[identity_of(question[0])])


def ten_answers(sets):
    sets = [labels for labels in sets if len(labels) > ANSWERS]
    print(f"{ANSWERS} answers each for {len(sets)} packages, which have {sum(map(len, sets))} labelled asserts.\n")
    print("| Answers | F1 of the other asserts, before | after | gain |\n|---|---|---|---|")
    unaided = f1([pair for labels in sets for pair in outcomes(QuestionQueue(labels, {}), labels, labels)])
    print(f"| none | {unaided:.3f} | | |")
    for title, choose, draws in ("at random", at_random, DRAWS), ("picked by `review`", as_picked, 1):
        before, after = [], []
        for labels in sets:
            untaught = QuestionQueue(labels, {})
            for seed in range(draws):
                queue = QuestionQueue(labels, {})
                choose(queue, labels, seed)
                others = [judgement for judgement in labels if identity_of(judgement) not in queue.answers]
                before += outcomes(untaught, labels, others)
                after += outcomes(queue, labels, others)
        print(f"| {title} | {f1(before):.3f} | {f1(after):.3f} | {f1(after) - f1(before):+.3f} |")


def to_the_goal(labels):
    """How many questions it takes, or None if they run out, and how many until no verdict is doubtful."""
    queue, by_identity = QuestionQueue(labels, {}), {identity_of(judgement): kind for judgement, kind in labels.items()}
    asked, reached, settled = 0, None, None
    while reached is None or settled is None:
        figures = precision_and_recall(list(outcomes(queue, labels, labels)))
        if reached is None and min(figures) >= GOAL:
            reached = asked
        if settled is None and not queue.doubtful:
            settled = asked, figures
        if not (question := next_question(queue)):
            break
        # As in a terminal, the answer goes to the near copies too, whatever their own labels.
        answer(queue, question, by_identity[identity_of(question[0])])
        asked += 1
    return reached, settled


def whole_packages(named_sets):
    print(f"| Package | Asserts | Precision, recall | Answers to {GOAL} | Answers until none is doubtful | Then |")
    print("|---" * 6 + "|")
    for name, labels in named_sets:
        first = precision_and_recall(list(outcomes(QuestionQueue(labels, {}), labels, labels)))
        reached, (settled, last) = to_the_goal(labels)
        cost = "not reached" if reached is None else f"{reached} ({reached / len(labels):.0%})"
        first, last = ("{:.2f}, {:.2f}".format(*figures) for figures in (first, last))
        print(f"| {name} | {len(labels)} | {first} | {cost} | {settled} | {last} |")
    print()
    ten_answers([labels for _, labels in named_sets])


def speed():
    """From a key to the next question, with the write of the answers file. Every third answer contradicts."""
    resolver, workspace = Resolver(isolated=True), Workspace()
    found = discover([str(packages(LARGE_PACKAGE)[LARGE_PACKAGE])], resolver, force_exclude=False)
    judgements = judge_files(found.files, resolver, workspace).judgements
    queue, context = QuestionQueue(judgements, {}), Context("/", False, lambda path: read_source(path, 10**8))
    seconds = {"question": []}
    question = next_question(queue)
    gc.disable()  # as the command does
    with tempfile.TemporaryDirectory() as folder:
        for number in range(TIMED_ANSWERS):
            kind = "input" if (question[0].kind == "input") == bool(number % 3) else "invariant"
            started = time.perf_counter()
            answers = {identity_of(judgement): answer_for(judgement, kind) for judgement in question}
            path = str(Path(folder) / "answers.json")
            amend(path, answers)
            queue.learn(read_answers(path).by_identity)
            question = next_question(queue)
            code_lines(question[0], "", 0, context, 80)
            seconds["question"].append(time.perf_counter() - started)
    print(f"{TIMED_ANSWERS} answers on {LARGE_PACKAGE}, which has {len(judgements)} asserts.\n")
    print("| Seconds to the next | Median | Slowest |\n|---|---|---|")
    for title, times in seconds.items():
        print(f"| {title} | {statistics.median(times):.3f} | {max(times):.3f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="ten, whole, speed or prompts (default: all)")
    parser.add_argument("--development", action="store_true", help="answer for the development packages")
    asking.add_arguments(parser)
    options = parser.parse_args()
    group = "development" if options.development else "set-aside"
    if is_wanted(options):
        asking.run(options, group)
        return
    parts = {
        "ten": lambda: ten_answers(
            [labels for data in (DATA, DATA / "applications") for _, labels in labelled(data, group)]
        ),
        "whole": lambda: whole_packages(list(labelled(DATA / "whole", "set-aside"))),
        "speed": speed,
        "prompts": lambda: asking.size_of_prompts(group, options),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    for name in options.parts or parts:
        parts[name]()
        print(flush=True)


if __name__ == "__main__":
    main()
