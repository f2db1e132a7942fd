"""The pinned wheels that the benchmarks run on. They are downloaded and unpacked, never installed or run."""

import csv
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

DATA = Path(__file__).parent / "data"
MORE = DATA / "more"  # further packages, labelled in one pass, that only help to fit the weights
APPLICATIONS = DATA / "applications"  # also services, scripts and parsers, with the fact behind each label
WHOLE = DATA / "whole"  # every assert of five packages
STORE = Path.home() / ".cache" / "assertlint-corpus"


def table(name, data=DATA):
    return list(csv.DictReader((data / name).read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def packages(*names, data=DATA):
    """The folder of each named package, or of all."""
    folders = {}
    for row in table("packages.tsv", data):
        if not names or row["package"] in names:
            folder = folders[row["package"]] = STORE / f"{row['package']}-{row['version']}"
            if not folder.exists():
                _fetch(row, folder)
    return folders


def labelled(*folders, only=()):
    """For each package of these folders: its root, its group, and its rows of labels.tsv."""
    for data in folders:
        roots, labels = packages(*only, data=data), table("labels.tsv", data)
        for package in (each for each in table("packages.tsv", data) if each["package"] in roots):
            rows = [row for row in labels if row["package"] == package["package"] and row["label"] != "state"]
            yield roots[package["package"]].resolve(), package.get("group", "development"), rows


def for_fitting():
    """As `labelled`, for the development packages, with their rows of more-labels.tsv too."""
    added = [row for row in table("more-labels.tsv") if row["label"] != "state"]
    for data in DATA, MORE, APPLICATIONS:
        names = [row["package"] for row in table("packages.tsv", data) if row.get("group") != "set-aside"]
        for name, (root, group, rows) in zip(names, labelled(data, only=names), strict=True):
            yield root, group, rows + [row for row in added if row["package"] == name]


def _fetch(row, folder):
    python_version, platform = row["wheel_for"].split()
    wanted = [f"--python-version={python_version}", f"--platform={platform}", f"{row['package']}=={row['version']}"]
    STORE.mkdir(parents=True, exist_ok=True)
    # Unpacked aside and renamed, so that an interrupted download leaves no half a package.
    with tempfile.TemporaryDirectory(dir=STORE) as staging:
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:", *wanted]
        subprocess.run(download, cwd=staging, check=True)
        (archive,) = Path(staging).glob("*.whl")
        unpacked = Path(staging) / "unpacked"
        with zipfile.ZipFile(archive) as wheel:
            for name in wheel.namelist():
                if name.endswith(".py"):
                    wheel.extract(name, unpacked)
        unpacked.rename(folder)
