"""Checks real asserts whose class must not change, because code of their package depends on it.

    python benchmarks/hazards.py

Each row of data/hazards.tsv is taken as an input check, in its style. It must keep AssertionError or have no safe fix.
"""

import sys

from corpus import DATA, packages, table

from assertlint.engine.workspace import Workspace
from assertlint.fix.model import Request
from assertlint.fix.planner import plan_fix
from assertlint.settings.load import Resolver


def plan_for(row):
    name = row["package"]
    folders = (packages(name, data=data.parent) for data in (DATA / "packages.tsv", *DATA.glob("*/packages.tsv")))
    path = str(next(found[name] for found in folders if found).resolve() / row["path"])
    (site,) = (site for site in Workspace().module(path).asserts if site.place.row == int(row["line"]))
    settings = Resolver({"style": row["style"]}, isolated=True).for_file(path)
    return plan_fix(Request(site, "check", "ValueError"), settings)


def main():
    rows, broken = table("hazards.tsv"), 0
    for row in rows:
        plan = plan_for(row)
        holds = not (plan.fix and plan.fix.safe) or plan.conversion.errors == ("AssertionError",)
        broken += not holds
        outcome = plan.note if holds else f"BROKEN: a new class would {row['a new class would']}"
        print(f"{row['path']}:{row['line']}: {outcome}")
    print(f"{len(rows) - broken} of {len(rows)} hold")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
