"""Converts twelve source releases, and checks that their own tests and tools do as well as before.

    python benchmarks/suites.py [--mode fix|convert|verify] [--style raise|project] [--keep DIR] [NAME ...]

The mode `fix` is `check --fix`; `convert` is that command alone; `verify` is
`convert --verify` with the release's tests, among which two releases get planted ones that the conversion breaks.

These count as regressions: a test that newly fails or no longer runs, a program that prints something else, a new
complaint from a linter, formatter or type checker, and anything that afterwards works without -O but not with it.

It downloads the releases of data/suites.toml, and needs git and uv (`pip install uv`). With --keep, environments and
the results for the unconverted code are reused, and DIR/NAME/ gets the diff and assertlint's output.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from releases.change import convert
from releases.compare import failing, new_complaints, passing, unusable, worse_runs
from releases.observe import Copy
from releases.release import interpreter, releases, remembered, unpack

COLUMNS = (
    "Release",
    "Kind",
    "Asserts converted",
    "Tests passing before",
    "Newly failing",
    "Fail only under `-O`, before",
    "Fail only under `-O`, after",
    "Tools",
    "New complaints",
)
VERIFY_COLUMNS = ("Runs of the tests", "Steps back")
SHOWN = 15  # regressions of one kind for a release; the rest are in its log


def measure(release, home, mode, style):
    """The release's row of the table, and its regressions by kind."""
    home.mkdir(parents=True, exist_ok=True)
    python = interpreter(release, home)

    def observe_original():
        with tempfile.TemporaryDirectory() as parent:
            return Copy(release, unpack(release, home, parent), python).observe()

    before = remembered(home / "before.json", [sys.version, repr(release)], observe_original)
    title = [f"{release.name} {release.version}", release.about]
    if faults := unusable(before):
        (home / "before.json").unlink()
        return title, {"before any change": faults}

    with tempfile.TemporaryDirectory() as parent:
        folder = unpack(release, home, parent)
        copy = Copy(release, folder, python)
        change = convert(release, folder, mode, style, copy.test_command(failing(before["plain"])))
        label = f"{mode}-{style}" if style else mode
        (home / f"{label}.diff").write_bytes(change.diff)
        (home / f"{label}.log").write_text(change.log, encoding="utf-8")
        if change.faults:
            return title, {"assertlint": change.faults}
        after = copy.observe()

    regressions = {
        "tests": worse_runs(before["plain"], after["plain"]),
        "under -O": worse_runs(after["plain"], after["optimised"]),
        "tools": new_complaints(before["complaints"], after["complaints"]),
    }
    listing = "".join(f"{kind}: {fault}\n" for kind, faults in regressions.items() for fault in faults)
    (home / f"{label}.log").write_text(change.log + listing, encoding="utf-8")
    passed, failed = len(passing(before["plain"])), len(failing(before["plain"]))
    row = [
        *title,
        change.converted,
        f"{passed:,} of {passed + failed:,}" if failed else f"{passed:,}",
        len(regressions["tests"]),
        len(worse_runs(before["plain"], before["optimised"])),
        len(regressions["under -O"]),
        ", ".join(before["complaints"]),
        len(regressions["tools"]),
        *([change.runs, change.steps_back] if mode == "verify" else []),
    ]
    return row, regressions


def print_row(cells, columns):
    print("|", " | ".join(map(str, cells)), "|" + " |" * (len(columns) - len(cells)), flush=True)


def main():
    table = releases()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(table))
    parser.add_argument("--mode", choices=["fix", "convert", "verify"], default="fix")
    parser.add_argument("--style", choices=["throw-unless", "raise", "project"])
    parser.add_argument("--keep", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in table]:
        parser.error(f"no release is called {', '.join(unknown)}; choose from {', '.join(table)}")

    columns = COLUMNS + VERIFY_COLUMNS if arguments.mode == "verify" else COLUMNS
    print_row(columns, columns)
    print("|---" * len(columns) + "|")
    regressions = {}
    with tempfile.TemporaryDirectory() as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        for name in arguments.names or table:
            row, found = measure(table[name], work / name, arguments.mode, arguments.style)
            print_row(row, columns)
            regressions |= {f"{name}, {kind}": faults for kind, faults in found.items() if faults}
    for heading, faults in regressions.items():
        print(f"\n{heading}:", *(f"- {fault}" for fault in faults[:SHOWN]), sep="\n")
        if len(faults) > SHOWN:
            print(f"- and {len(faults) - SHOWN} more")
    return bool(regressions)


if __name__ == "__main__":
    sys.exit(main())
