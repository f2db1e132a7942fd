"""Hides maintainers' own checks as asserts, converts them back with `--style project`, and compares the classes.

    python benchmarks/habits.py [--group set-aside] [--style raise] [--misses] [PACKAGE ...]
    python benchmarks/habits.py [--group set-aside] --replay | --ask COMMAND | --hide-messages
    python benchmarks/habits.py [--group set-aside] --write-prompts FOLDER | --read-replies FOLDER

A check is an `if` that tests a parameter and only raises an error with a message. All the checks of a seeded tenth of
the functions that have any are hidden at once, and the imports that only they used are taken out.

Where a model chooses the statement, as in `convert --ask`, the messages are hidden too. `--hide-messages` does the same
to the offline vote. recorded.py says how replies are recorded.
"""

import argparse
import ast
import builtins
import random
import shutil
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import recorded
from corpus import APPLICATIONS, DATA, WHOLE, packages, table

from assertlint.engine.run import Options, Run
from assertlint.settings.load import Resolver
from assertlint.settings.schema import read_table
from assertlint.sources.discovery import discover

SHARE, MOST_FUNCTIONS = 0.1, 25
BUILT_IN = {name for name, value in vars(builtins).items() if isinstance(value, type)}


def as_assert(node, parameters):
    """The assert that a check could have been, and the class that it raises."""
    match node:
        case ast.If(body=[ast.Raise(exc=ast.Call() as call)], orelse=[]):
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
        case ast.If(body=[ast.Assign(value=text), ast.Raise(exc=ast.Call() as call)], orelse=[]):
            given = [text]
        case _:
            return None
    raised = ast.unparse(call.func).rpartition(".")[2]
    texts = [argument for argument in given if any(" " in str(part.value) for part in constants(argument))]
    if (
        not texts
        or not raised.lstrip("_")[0].isupper()
        or raised == "AssertionError"
        or not names(node.test) & parameters
    ):
        return None
    is_negated = isinstance(node.test, ast.UnaryOp) and isinstance(node.test.op, ast.Not)
    return ast.Assert(node.test.operand if is_negated else ast.UnaryOp(ast.Not(), node.test), texts[0]), raised


def constants(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]


def names(tree):
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def checks_in(function):
    """Each as its block, its index there, its assert and its class."""
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)} - {"self", "cls"}
    found, pending = [], [function]
    for parent in pending:
        for block in (getattr(parent, field, []) for field in ("body", "orelse")):
            for index, node in enumerate(block):
                if hidden := as_assert(node, parameters):
                    found.append((block, index, *hidden))
                elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    pending.append(node)
    return found


def hide(paths, seed, keeps_messages):
    """Rewrites some of the files. Gives the maintainers' class for the path and row of each new assert."""
    trees = {}
    for path in paths:
        try:
            trees[path] = ast.parse(data) if b"raise " in (data := Path(path).read_bytes()) else ast.Module([], [])
        except SyntaxError:
            continue
    functions = [
        (path, checks)
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and (checks := checks_in(node))
    ]
    chosen = random.Random(seed).sample(functions, min(MOST_FUNCTIONS, round(SHARE * len(functions))))
    truth = {}
    for path in dict(chosen):
        tree, classes = trees[path], {}
        used = names(tree)
        for block, index, hidden, raised in (check for file, checks in chosen if file == path for check in checks):
            hidden.msg = hidden.msg if keeps_messages else None
            block[index], classes[hidden] = hidden, raised
        unused = used - names(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                kept = [alias for alias in node.names if (alias.asname or alias.name) not in unused]
                node.names = kept or [ast.alias("__name__", f"_unused_{node.lineno}")]
        text = ast.unparse(ast.fix_missing_locations(tree))
        Path(path).write_text(text + "\n", encoding="utf-8")
        old, new = (
            [node for node in ast.walk(root) if isinstance(node, ast.Assert)] for root in (tree, ast.parse(text))
        )
        truth |= {(path, now.lineno): classes[then] for then, now in zip(old, new, strict=True) if then in classes}
    return truth


def resolver_for(style):
    values = {"style": style, "select": ["ASL001"], "rules": [{"path": "**", "kind": "input"}]}
    return Resolver(read_table("", values) | {"converts": True})


def converted(paths, style):
    """The conversions by path and row."""
    resolver = resolver_for(style)
    run = Run(discover(sorted(paths), resolver, force_exclude=False), resolver, Options("safe", workers=1))
    run.execute()
    if run.errors:
        raise run.errors[0]
    return {conversion.place[:2]: conversion for change in run.changes for conversion in change.conversions}


def measure(name, root, options):
    totals, asks = Counter(), recorded.is_wanted(options)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(root, Path(folder).resolve() / root.name))
        (copy / "pyproject.toml").write_text("[tool.assertlint]\n")
        resolver = resolver_for(options.style)
        files = discover([str(copy)], resolver, force_exclude=False).files
        truth = hide(files, name, keeps_messages=not (asks or options.hide_messages))
        paths = {path for path, _ in truth}
        if asks and truth:
            totals["lacking"] = recorded.ask(options, name, copy, sorted(paths), resolver, truth)
        if options.write_prompts:
            return totals
        conversions = converted(paths, options.style)
    for (path, row), theirs in truth.items():
        conversion = conversions.get((path, row))
        ours = conversion.errors[0].rpartition(".")[2] if conversion else ""
        refused = conversion.reasons.refused if conversion else ""
        is_own = theirs not in BUILT_IN
        totals.update(checks=1, own=is_own, same=theirs == ours, same_own=is_own and theirs == ours)
        totals.update(kept=ours == "AssertionError", left=not ours, refused=bool(refused))
        if options.misses and (theirs != ours or refused):
            kept = conversion.reasons.kept if conversion else None
            why = f"  ({kept.sentence if kept else refused})" if kept or refused else ""
            print(f"{Path(path).relative_to(copy)}:{row}: {theirs}, and ours is {ours or 'missing'}{why}", flush=True)
    return totals


def print_totals(totals, asks):
    checks = max(totals["checks"], 1)
    print(
        f"{totals['checks']} checks, {totals['own']} with a class that is not built in, {totals['left']} not converted"
    )
    print(f"same class          {totals['same'] / checks:.1%}  (target: at least {'88%' if asks else '77%'})")
    print(f"same own class      {totals['same_own'] / max(totals['own'], 1):.1%}")
    print(f"keep AssertionError {totals['kept'] / checks:.1%}  (target: at most 5%)")
    if asks:
        print(f"statements refused  {totals['refused'] / checks:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packages", nargs="*")
    parser.add_argument("--group", choices=("development", "set-aside"), default="development")
    parser.add_argument("--style", default="project")
    parser.add_argument("--hide-messages", action="store_true")
    parser.add_argument("--misses", action="store_true", help="list them; not for set-aside packages")
    recorded.add_arguments(parser, DATA / "statements.tsv")
    options = parser.parse_args()
    if options.misses and options.group != "development":
        parser.error("the misses of set-aside packages are not shown")
    if options.read_replies:
        recorded.read_replies(options)
        return
    warnings.simplefilter("ignore")
    totals = Counter()
    for data in (DATA, APPLICATIONS, WHOLE):
        for name in (row["package"] for row in table("packages.tsv", data) if row["group"] == options.group):
            if name in (options.packages or [name]):
                totals.update(measure(name, packages(name, data=data)[name], options))
    if recorded.is_wanted(options):
        print(f"The record lacks {totals['lacking']} of the questions.")
    if not options.write_prompts:
        print_totals(totals, recorded.is_wanted(options))


if __name__ == "__main__":
    main()
