"""Converts three source releases with `init` and a default fix, and runs their own tests with and without -O.

    python benchmarks/suites.py [--before] [--keep DIR] [NAME ...]

It downloads the releases, and installs what their tests need in an environment of its own. --before also runs the
unconverted code under -O. With --keep, the environment is reused, and NAME.diff is left for reading.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path
from typing import NamedTuple


class Suite(NamedTuple):
    version: str
    package: str
    needs: str
    tests: list[str]
    checks: dict[str, list[str]]  # more runs of Python, which must succeed after the fix


KINKS = """\
from svgpathtools import Line, Path, kinks
try:
    kinks(Path(Line(0, 1), Line(1, 1), Line(1, 2)))
except AssertionError:
    print("kinks still raises")
else:
    raise SystemExit("kinks returned an answer")
"""
ECDSA_TESTS = ("der", "keys", "numbertheory", "ellipticcurve", "curves", "eddsa")
SUITES = {
    "starlette": Suite(
        "1.11.2",
        "starlette",
        "anyio trio httpx httpx2[zstd] itsdangerous jinja2 python-multipart pyyaml opentelemetry-sdk blockbuster "
        "mypy types-PyYAML ruff",
        ["tests", "-k", "not invalid_dir_permissions"],
        {
            "mypy": ["-m", "mypy", "starlette"],
            "ruff check": ["-m", "ruff", "check", "starlette"],
            # The release's generated _version.py is unformatted to begin with.
            "ruff format": ["-m", "ruff", "format", "--check", "--exclude", "_version.py", "starlette"],
        },
    ),
    "svgpathtools": Suite(
        "1.8.0",
        "svgpathtools",
        "numpy scipy svgwrite",
        ["test"],
        {"kinks": ["-c", KINKS], "kinks, -O": ["-O", "-c", KINKS]},
    ),
    "ecdsa": Suite(
        "0.19.2", "src/ecdsa", "six hypothesis", ["--fast", *(f"src/ecdsa/test_{name}.py" for name in ECDSA_TESTS)], {}
    ),
}


def fetch(name, suite, work, python):
    archive = work / f"{name}-{suite.version}.tar.gz"
    if not archive.exists():
        subprocess.run([python, "-m", "pip", "install", "-q", "pytest", *suite.needs.split()], check=True)
        wanted = ["--no-deps", f"--no-binary={name}", f"{name}=={suite.version}"]
        subprocess.run([python, "-m", "pip", "download", "-q", *wanted], cwd=work, check=True)
    folder = work / f"{name}-{suite.version}"
    shutil.rmtree(folder, ignore_errors=True)
    with tarfile.open(archive) as release:
        release.extractall(work, filter="data")
    return folder


def passes(label, folder, command, environment=None):
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    lines = (done.stdout.strip() or done.stderr.strip() or "no output").splitlines()
    print(f"  {label:14} {lines[-1]}", flush=True)
    if done.returncode and label != "before, -O":
        shown = [line for line in lines if line.startswith("FAILED")] or lines[-25:-1]
        print(*(f"      {line}" for line in shown), sep="\n")
    return done.returncode == 0


def measure(name, suite, work, python, before):
    print(name, suite.version)
    folder = fetch(name, suite, work, python)
    environment = {**os.environ, "PYTHONPATH": str((folder / suite.package).parent)}
    pytest = ["-m", "pytest", "-q", "--tb=no", "-rf", "-W", "ignore::pytest.PytestConfigWarning", *suite.tests]
    if before:
        passes("before, -O", folder, [python, "-O", *pytest], environment)
    assertlint = [sys.executable, "-m", "assertlint"]
    subprocess.run([*assertlint, "init", suite.package], cwd=folder, check=True, capture_output=True)
    diff = subprocess.run([*assertlint, "check", "--no-cache", "--diff"], cwd=folder, capture_output=True)
    (work / f"{name}.diff").write_bytes(diff.stdout)
    results = [
        passes("fix", folder, [*assertlint, "check", "--no-cache", "--fix", "--exit-zero"]),
        passes("after", folder, [python, *pytest], environment),
        passes("after, -O", folder, [python, "-O", *pytest], environment),
    ]
    for label, check in suite.checks.items():
        results.append(passes(label, folder, [python, *check], environment))
    return all(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SUITES))
    parser.add_argument("--before", action="store_true")
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        python = work / "environment" / ("Scripts" if os.name == "nt" else "bin") / "python"
        if not python.parent.exists():
            venv.create(work / "environment", with_pip=True)
        results = [measure(name, SUITES[name], work, python, arguments.before) for name in arguments.names or SUITES]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
