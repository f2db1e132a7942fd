"""Scores `assertlint check` and ruff's S101 against the labelled asserts.

usage: python benchmarks/accuracy.py [--misses]
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from corpus import DATA, MORE, packages, table
from figures import Answer, figures, print_table

COMMANDS = {
    "assertlint": "assertlint check --isolated --no-cache --select ASL001 --output-format json",
    "ruff S101": "ruff check --isolated --no-cache --select S101 --output-format json",
}


def findings(command, root):
    done = subprocess.run([sys.executable, "-m", *command.split(), "."], cwd=root, capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(f"{command} gave no report on {root.name}: {done.stderr.decode()}")
    return {
        ((root / item["filename"]).relative_to(root).as_posix(), str(item["location"]["row"])): item
        for item in json.loads(done.stdout)
    }


def answers(command, data):
    """Each label, with what the command said about its line."""
    roots = packages(data=data)
    with ThreadPoolExecutor(2) as pool:
        found = dict(zip(roots, pool.map(lambda root: findings(command, root.resolve()), roots.values()), strict=True))
    for row in table("labels.tsv", data):
        item = found[row["package"]].get((row["path"], row["line"]), {})
        yield row, Answer(bool(item), item.get("confidence") == "high", item.get("exception"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list our disagreements, but not on set-aside packages")
    options = parser.parse_args()
    set_aside = {row["package"] for row in table("packages.tsv") if row["group"] == "set-aside"}
    rows = {}
    for tool, command in COMMANDS.items():
        pairs, more = list(answers(command, DATA)), list(answers(command, MORE))
        development = [(row, answer) for row, answer in pairs if row["package"] not in set_aside]
        rows[f"{tool}, all"] = figures(pairs)
        rows[f"{tool}, development"] = figures(development)
        rows[f"{tool}, set aside"] = figures([(row, answer) for row, answer in pairs if row["package"] in set_aside])
        rows[f"{tool}, more"] = figures(more)
        for row, answer in development + more if options.misses and tool == "assertlint" else ():
            if answer.is_found != (row["label"] == "input"):
                print("false alarm" if answer.is_found else "missed", row["package"], f"{row['path']}:{row['line']}")
    print_table(rows)


if __name__ == "__main__":
    main()
