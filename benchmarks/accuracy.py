"""Scores `assertlint check` against the labelled asserts of the set-aside packages.

usage: python benchmarks/accuracy.py [--beside PROGRAM] [--development] [--misses]
"""

import argparse
import ast
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from corpus import APPLICATIONS, DATA, MORE, WHOLE, labelled
from figures import Answer, figures, print_table

OURS = [sys.executable, "-m", "assertlint"]
CHECK = ["check", "--isolated", "--no-cache", "--jobs", "1", "--select", "ASL001", "--output-format", "json", "."]


def findings(program, root):
    # PYTHONPATH would make another release import this one.
    environment = os.environ if program is OURS else os.environ | {"PYTHONPATH": ""}
    done = subprocess.run([*program, *CHECK], cwd=root, env=environment, capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(f"{program[-1]} gave no report on {root.name}: {done.stderr.decode()}")
    return {(item["filename"], str(item["location"]["row"])): item for item in json.loads(done.stdout)}


def answers(program, chosen):
    """Each label, with what the program said about its line."""
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda package: findings(program, package[0]), chosen))
    pairs = []
    for (root, _, rows), report in zip(chosen, reports, strict=True):
        for row in rows:
            item = report.get((row["path"], row["line"]), {})
            answer = Answer(bool(item), item.get("confidence") == "high", item.get("exception"))
            pairs.append((row | {"has_message": int(row["line"]) in _rows_with_message(root / row["path"])}, answer))
    return pairs


@cache
def _rows_with_message(path):
    return {node.lineno for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Assert) and node.msg}


def print_by_fact(by_program):
    print(f"\n| Label | Fact | Asserts | {' | '.join(f'Reported by {name}' for name in by_program)} |")
    print("|---" * (3 + len(by_program)) + "|")
    reported = [
        Counter((row["label"], row.get("fact")) for row, answer in pairs if answer.is_found)
        for pairs in by_program.values()
    ]
    counts = Counter((row["label"], row["fact"]) for row, _ in next(iter(by_program.values())) if "fact" in row)
    for key, count in sorted(counts.items()):
        print(f"| {' | '.join(key)} | {count} | {' | '.join(str(found[key]) for found in reported)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="PROGRAM", help="another assertlint to score in the same run")
    parser.add_argument("--development", action="store_true", help="score the packages that were fitted on instead")
    parser.add_argument("--misses", action="store_true", help="with --development, list our disagreements")
    options = parser.parse_args()
    folders = {"libraries": DATA, "applications": APPLICATIONS} | (
        {"more": MORE} if options.development else {"whole": WHOLE}
    )
    programs = {"assertlint": OURS} | ({"the other": [options.beside]} if options.beside else {})
    rows, sampled = {}, {}
    for name, program in programs.items():
        for title, data in folders.items():
            pairs = answers(
                program, [package for package in labelled(data) if (package[1] != "set-aside") == options.development]
            )
            rows[f"{name}, {title}"] = figures(pairs)
            sampled.setdefault(name, []).extend(pairs if data is not WHOLE else ())
        rows[f"{name}, all sampled"] = figures(sampled[name])
        for has_message, title in (True, "with a message"), (False, "without one"):
            rows[f"{name}, {title}"] = figures(
                [pair for pair in sampled[name] if pair[0]["has_message"] == has_message]
            )
    for row, answer in sampled["assertlint"] if options.misses and options.development else ():
        if answer.is_found != (row["label"] == "input"):
            print("false alarm" if answer.is_found else "missed", row["package"], f"{row['path']}:{row['line']}")
    print_table(rows)
    print_by_fact(sampled)


if __name__ == "__main__":
    main()
