"""The parts of answers.py that are about a model. Of a package's asserts, only the labelled ones are asked."""

import gc
import os
import tempfile

import recorded
from corpus import APPLICATIONS, DATA, packages, table

from assertlint.classify.judge import is_reported
from assertlint.cli.ask import Asking
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

SETS = {"libraries": DATA, "applications": APPLICATIONS}


def add_arguments(parser):
    recorded.add_arguments(parser, DATA / "replies.tsv")
    parser.add_argument("--package", action="append", default=[], help="only this one; may be repeated")


def labelled_packages(group, options):
    """For each, the title of its set, its name, its folder, and the labels by absolute path and row."""
    for title, data in SETS.items():
        rows = [row for row in table("labels.tsv", data) if row["source"] == "model" and row["label"] != "state"]
        for name in [row["package"] for row in table("packages.tsv", data) if row["group"] == group]:
            own = [row for row in rows if row["package"] == name]
            if own and name in (options.package or [name]):
                root = packages(name, data=data)[name].resolve()
                yield title, name, root, {(str(root / row["path"]), int(row["line"])): row["label"] for row in own}
                gc.collect()


def run(options, group):
    if options.read_replies:
        recorded.read_replies(options, keeps_statements=False)
        return
    results, lacking = [], 0
    for title, name, root, labels in labelled_packages(group, options):
        with tempfile.TemporaryDirectory() as folder:
            settings = {"answers": os.path.join(folder, "answers.json"), "style": "project"}
            resolver = Resolver(settings, isolated=True)
            # Judged whole, so that it has the controls that a user would get.
            files = {*discover([str(root)], resolver, force_exclude=False).files, *(path for path, _ in labels)}
            before = outcomes(labels, resolver)
            lacking += recorded.ask(options, name, root, files, resolver, labels)
            results.append((title, before, outcomes(labels, Resolver(settings, isolated=True))))
    print(f"The record lacks {lacking} of the questions.")
    if not options.write_prompts:
        print_scores(results)


def outcomes(labels, resolver):
    """For each label: whether its assert is reported, whether a model hesitated over it, and whether it is input."""
    judged = judge_files([path for path, _ in labels], resolver, Workspace(None, resolver))
    if judged.errors:
        raise judged.errors[0]
    judgements = [judgement for judgement in judged.judgements if not judgement.is_suppressed]
    found = {judgement.place[:2] for judgement in judgements if is_reported(judgement, "medium")}
    undecided = {judgement.place[:2] for judgement in judgements if judgement.is_undecided}
    return [(key in found, key in undecided, label == "input") for key, label in labels.items()]


def print_scores(results):
    """A package where the model is not trusted counts with its inferred verdicts."""
    print("Precision and recall. Where the model hesitates, the verdict stays inferred and nothing is converted.")
    print("The labels are a model's too, so these figures flatter.\n")
    print("| Packages | Labels | Hesitant | Offline | Verdicts with the answers | Converted |\n" + "|---" * 6 + "|")
    for title in *SETS, "all":
        if rows := [row for name, *row in results if title in (name, "all")]:
            before, after = ([outcome for part in side for outcome in part] for side in zip(*rows, strict=True))
            columns = (
                [(is_found, is_input) for is_found, _, is_input in before],
                [(is_found, is_input) for is_found, _, is_input in after],
                [(is_found and not is_undecided, is_input) for is_found, is_undecided, is_input in after],
            )
            figures = " | ".join("{:.3f}, {:.3f}".format(*precision_and_recall(pairs)) for pairs in columns)
            print(f"| {len(rows)} {title} | {len(before)} | {sum(outcome[1] for outcome in after)} | {figures} |")


def precision_and_recall(pairs):
    right = sum(is_found and is_input for is_found, is_input in pairs)
    return [right / max(1, sum(pair[side] for pair in pairs)) for side in (0, 1)]


def size_of_prompts(group, options):
    """All that `convert --ask` sends for whole packages, with the instructions and the controls."""
    print("| Package | Asserts asked | Prompts | Characters an assert | Longest prompt |\n" + "|---" * 5 + "|")
    asserts, sizes = 0, []
    for _, name, root, _ in labelled_packages(group, options):
        with recorded.inside(root):
            resolver = Resolver({"style": "project"}, isolated=True)
            workspace = Workspace(None, resolver)
            judged = judge_files(discover(["."], resolver, force_exclude=False).files, resolver, workspace)
            asked = recorded.questions_among(judged.judgements)
            asking = Asking(asked, judged.judgements, resolver, workspace, with_statements=True)
        if own := [len(asking.prompt(batch)) for batch in asking.batches]:
            print(f"| {name} | {len(asked)} | {len(own)} | {sum(own) // len(asked)} | {max(own)} |", flush=True)
            asserts, sizes = asserts + len(asked), sizes + own
    print(f"| all | {asserts} | {len(sizes)} | {sum(sizes) // asserts} | {max(sizes)} |")
