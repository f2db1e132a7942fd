"""Convert the bundled model runtime, and run good and bad models before and after."""

import argparse
import ast
import tempfile
from pathlib import Path

from assertlint.demo import copies
from assertlint.demo.runs import run_model
from assertlint.demo.table import Row, table
from assertlint.paths.termination import unwinding_on_termination

_MODELS = copies.ORIGINAL / "models"
_DEBUGGED = _MODELS / "bad" / "uneven_blocks.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="DIR", type=Path, help="leave the converted copy in DIR")


def run(arguments: argparse.Namespace) -> int:
    kept: Path | None = arguments.keep
    if kept is not None:
        copies.refuse_to_overwrite(kept)
    with unwinding_on_termination(), tempfile.TemporaryDirectory(prefix="assertlint-demo-") as folder:
        before, after = Path(folder, "before"), Path(folder, "after")
        _convert(before, after)
        rows = _compare(before, after)
        _show_debug(after)
        if kept is not None:
            copies.keep(after, kept)
            print(f"\nThe converted copy is in {kept / copies.PACKAGE}.")
    return 0 if all(row.cured for row in rows) else 1


def _convert(before: Path, after: Path) -> None:
    print("Converting a copy of a small model runtime whose checks are asserts:\n")
    print(f"  assertlint {' '.join(copies.INIT)}\n  assertlint {' '.join(copies.FIX)}\n", flush=True)
    copies.copy_out(before)
    copies.copy_out(after)
    copies.convert(after)
    total, left = _count_asserts(before), _count_asserts(after)
    print(
        f"{total - left} of its {total} asserts guard input and were converted; {left} invariants stay.\n", flush=True
    )


def _count_asserts(project: Path) -> int:
    trees = (ast.parse(path.read_bytes()) for path in project.rglob("*.py"))
    return sum(isinstance(node, ast.Assert) for tree in trees for node in ast.walk(tree))


def _compare(before: Path, after: Path) -> list[Row]:
    rows = [
        Row(
            model.stem,
            kind == "good",
            run_model(before, model, optimized=False),
            run_model(before, model, optimized=True),
            run_model(after, model, optimized=False),
            run_model(after, model, optimized=True),
        )
        for kind in ("good", "bad")
        for model in sorted((_MODELS / kind).glob("*.json"))
    ]
    print(table(rows))
    return rows


def _show_debug(after: Path) -> None:
    headings = {False: f"What the user of bad/{_DEBUGGED.stem} now reads under -O:", True: "With ASSERTLINT_DEBUG=1:"}
    for debug, heading in headings.items():
        outcome = run_model(after, _DEBUGGED, optimized=True, debug=debug)
        print(f"\n{heading}\n  {outcome.error}: {outcome.message}")
