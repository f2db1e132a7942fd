"""Makes small projects from seeds, and checks that each behaves the same before a fix, after it, and under -O.

    python benchmarks/generated.py [--count N] [--seed FIRST] [--mode fix|convert] [--keep DIR]

A project has one assert, and mixes a way to load its file, ways to reach it, and ways to catch its error. It is fixed
in both styles. Only the class of an error that nothing catches may change. The table also shows over-caution: asserts
left without a safe fix, and fixes that keep AssertionError although no handler could tell.

Each project that fails is left on disk, as it was and as each style left it. `--seed SEED --count 1` repeats it.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from projects.compose import generate
from projects.trial import STYLES, original_behaviour, trial

REPOSITORY = Path(__file__).resolve().parent.parent


def assertlint(folder, arguments):
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    command = [sys.executable, "-m", "assertlint", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    return done.returncode, done.stderr


def try_project(project, mode, keep):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        before = original_behaviour(project, folder / "before")
        trials = {style: trial(project, before, folder / style, assertlint, style, mode) for style in STYLES}
        if any(result.fault for result in trials.values()):
            kept = shutil.copytree(
                folder, Path(tempfile.mkdtemp(prefix=f"{project.seed}-", dir=keep)), dirs_exist_ok=True
            )
            print(f"seed {project.seed}: {'; '.join(project.recipe)}")
            print(*(f"  {style}: {result.fault}" for style, result in trials.items() if result.fault), sep="\n")
            run = f"PYTHONPATH={os.pathsep.join(project.module_path)} python -S {shlex.join(project.arguments)}"
            (kept / "run.sh").write_text(f"# Run this inside one of the folders here.\n{run}\n", encoding="utf-8")
            print(f"  left in {kept}", flush=True)
    return trials


def share(flags):
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / len(flags):.0%})" if flags else "none"


def print_table(results):
    print("| Style | Projects | Broken | Safe fixes, outside kernels | Keep `AssertionError` where nothing catches |")
    print("|---|---|---|---|---|")
    for style in STYLES:
        pairs = [(project, trials[style]) for project, trials in results]
        broken = sum(bool(result.fault) for _, result in pairs)
        fixed = [result.fixed for project, result in pairs if not project.compiled]
        kept = [result.kept_assertion_error for project, result in pairs if result.fixed and not project.has_handler]
        print(f"| {style} | {len(pairs)} | {broken} | {share(fixed)} | {share(kept)} |")


def print_caution(results):
    for project, trials in results:
        for style, result in trials.items():
            if not result.fixed and not project.compiled:
                print(f"seed {project.seed}, {style}, no safe fix: {'; '.join(project.recipe)}")
            elif result.kept_assertion_error and not project.has_handler:
                print(f"seed {project.seed}, {style}, keeps AssertionError: {'; '.join(project.recipe)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=300, metavar="N", help="how many projects (default: 300)")
    parser.add_argument("--seed", type=int, default=0, metavar="FIRST", help="the first project's seed (default: 0)")
    parser.add_argument("--mode", choices=["fix", "convert"], default="fix")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="where to leave failures (default: a temporary folder)"
    )
    parser.add_argument("--caution", action="store_true", help="list the projects that were treated over-cautiously")
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error("--count must be at least 1")
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    projects = map(generate, range(arguments.seed, arguments.seed + arguments.count))
    results = [(project, try_project(project, arguments.mode, arguments.keep)) for project in projects]
    if arguments.caution:
        print_caution(results)
    print_table(results)
    return any(result.fault for _, trials in results for result in trials.values())


if __name__ == "__main__":
    sys.exit(main())
