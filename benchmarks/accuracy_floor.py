"""Fails if accuracy has fallen on the set-aside packages that floor.json names. CI runs it.

usage: python benchmarks/accuracy_floor.py [--write]
"""

import argparse
import json
import sys

from accuracy import OURS, answers
from corpus import APPLICATIONS, DATA, labelled
from figures import NAMES, figures

FLOOR = DATA / "floor.json"
GUARDED = ("precision", "recall", "data_recall", "high_precision", "high_recall")
SLACK = 0.015  # about one assert, so that a fair trade of one for another passes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="take today's figures for the floor")
    floor = json.loads(FLOOR.read_text(encoding="utf-8"))
    pairs = answers(OURS, list(labelled(DATA, APPLICATIONS, only=floor["packages"])))
    measured = {name: round(value, 3) for name, value in zip(NAMES, figures(pairs), strict=True) if name in GUARDED}
    if parser.parse_args().write:
        FLOOR.write_text(json.dumps(floor | measured, indent=2) + "\n", encoding="utf-8")
        return 0
    for name, value in measured.items():
        print(f"{name}: {value} (floor {floor[name]})")
    return any(value < floor[name] - SLACK for name, value in measured.items())


if __name__ == "__main__":
    sys.exit(main())
