"""Makes every assert of the corpus an input check, fixes a copy, and checks the result.

    python benchmarks/conversion.py [--style raise] [--formatted] [--keep DIR] [PACKAGE ...]

With --formatted, ruff first formats each copy and sorts its imports, and the files that it would change again after
the fix are counted.
"""

import argparse
import ast
import io
import json
import shutil
import subprocess
import sys
import tempfile
import tokenize
import warnings
from collections import Counter
from pathlib import Path

from corpus import packages

from assertlint.paths.testcode import TEST_FOLDERS, is_test_file

LEAST_CONVERTED = 0.97
FAULTS = ("crashes", "do not compile", "lost a comment", "changed again")
CONFIGURATION = """\
[tool.assertlint]
style = "{style}"

[[tool.assertlint.rules]]
path = "**"
kind = "input"
"""


def run(folder, *command):
    return subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True)


def files_with_asserts(folder):
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*.py")))
    product = [path for path in paths if not TEST_FOLDERS & set(path.parts) and not is_test_file(path.name)]
    return [str(path) for path in product if b"assert" in (folder / path).read_bytes()]


def asserts(data):
    return sum(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(data)))


def comments(data):
    tokens = tokenize.tokenize(io.BytesIO(data).readline)
    return Counter(token.string.rstrip() for token in tokens if token.type == tokenize.COMMENT)


def compiles(data):
    try:
        compile(data, "fixed", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True


def tidy(folder, names):
    run(folder, "ruff", "check", "--isolated", "--no-cache", "--select", "I001", "--fix", *names)
    run(folder, "ruff", "format", "--isolated", "--no-cache", *names)


def convert(folder, style, formatted):
    """The counts for one package, and the reasons for the asserts that are left."""
    names = files_with_asserts(folder)

    def contents():
        return {name: (folder / name).read_bytes() for name in names}

    # Only the files with asserts are formatted, so the rest of the package does not show ruff's width.
    width = "[tool.ruff]\nline-length = 88\n" * formatted
    (folder / "pyproject.toml").write_text(width + CONFIGURATION.format(style=style))
    if formatted and names:
        tidy(folder, names)
        tidy(folder, names)  # a few files take two passes to settle
    before = contents()
    fix = ["assertlint", "check", "--no-cache", "--fix", "--output-format", "json"]
    first = run(folder, *fix)
    after = contents()
    second = run(folder, *fix)
    changed = [name for name in names if before[name] != after[name]]
    counts = Counter(asserts=sum(map(asserts, before.values())), files=len(changed))
    counts["crashes"] = sum(done.returncode not in (0, 1) or "Traceback" in done.stderr for done in (first, second))
    counts["changed again"] = sum(data != after[name] for name, data in contents().items())
    for name in changed:
        if not compiles(after[name]):
            counts["do not compile"] += 1
            continue
        counts["converted"] += asserts(before[name]) - asserts(after[name])
        counts["lost a comment"] += bool(comments(before[name]) - comments(after[name]))
    if formatted and changed:
        check = ["ruff", "check", "--isolated", "--no-cache", "--select", "I001", "--diff", *changed]
        for label, command in (
            ("unsorted", check),
            ("unformatted", ["ruff", "format", "--isolated", "--diff", *changed]),
        ):
            diff = run(folder, *command).stdout
            counts[label] = sum(line.startswith("+++ ") for line in diff.splitlines())
            (folder / f"{label}.diff").write_text(diff)
    if counts["crashes"]:
        print(first.stderr, second.stderr, file=sys.stderr)
    left = [finding for finding in json.loads(first.stdout or "[]") if finding["code"] == "ASL001"]
    return counts, Counter(finding.get("fix_note") or "no reason given" for finding in left)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packages", nargs="*")
    parser.add_argument("--style", default="throw-unless")
    parser.add_argument("--formatted", action="store_true")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the converted copies in")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the packages' own invalid escape sequences
    total, reasons = Counter(), Counter()
    with tempfile.TemporaryDirectory() as temporary:
        for name, original in packages(*arguments.packages).items():
            folder = shutil.copytree(original, (arguments.keep or Path(temporary)) / name)
            counts, left = convert(folder, arguments.style, arguments.formatted)
            total.update(counts)
            reasons.update(left)
            faults = [f"{counts[each]} {each}" for each in (*FAULTS, "unsorted", "unformatted") if counts[each]]
            print(f"{name:20} {counts['converted']:5} of {counts['asserts']:5}  {', '.join(faults)}", flush=True)
    share = total["converted"] / max(total["asserts"], 1)
    print(f"\n{total['converted']} of {total['asserts']} asserts converted ({share:.1%}), in {total['files']} files")
    shown = (*FAULTS, "unsorted", "unformatted") if arguments.formatted else FAULTS
    print(", ".join(f"{total[each]} {each}" for each in shown))
    for reason, count in reasons.most_common():
        print(f"{count:5} left: {reason}")
    return share < LEAST_CONVERTED or any(total[each] for each in FAULTS)


if __name__ == "__main__":
    sys.exit(main())
