"""A pinned source release: its row of data/suites.toml, its archive, and an environment for its tests."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import tomli

TABLE = Path(__file__).parent.parent / "data" / "suites.toml"


@dataclass(frozen=True)
class Release:
    name: str
    about: str
    version: str
    packages: list[str]
    needs: str
    tests: str
    linters: dict[str, str]
    formatters: dict[str, str] = field(default_factory=dict)
    programs: dict[str, str] = field(default_factory=dict)
    planted: dict[str, str] = field(default_factory=dict)


def releases():
    return {name: Release(name, **row) for name, row in tomli.loads(TABLE.read_text(encoding="utf-8")).items()}


def remembered(file, key, compute):
    """The result of `compute`, which is called only if `file` holds none for `key`."""
    if file.exists() and (stored := json.loads(file.read_text()))["key"] == key:
        return stored["value"]
    value = compute()
    file.write_text(json.dumps({"key": key, "value": value}, indent=1))
    return value


def unpack(release, home, parent):
    """A fresh copy of the release inside `parent`. The archive is kept in `home`."""
    pattern = f"*-{release.version}.tar.gz"
    if not any(home.glob(pattern)):
        wanted = ["--no-deps", f"--no-binary={release.name}", f"{release.name}=={release.version}"]
        subprocess.run([sys.executable, "-m", "pip", "download", "-q", *wanted], cwd=home, check=True)
    (archive,) = home.glob(pattern)
    with tarfile.open(archive) as files:
        files.extractall(parent, filter="data")
    return Path(parent).resolve() / archive.name.removesuffix(".tar.gz")


def interpreter(release, home):
    """The Python of an environment that has what the release needs, but none of the release's code."""
    environment = home / "environment"
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"

    def install():
        uv = [sys.executable, "-m", "uv", "--quiet", "--no-config"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, environment], check=True)
        # An editable install of a copy that is then deleted leaves the metadata and the requirements,
        # and no unconverted code for the tests to import by mistake.
        with tempfile.TemporaryDirectory() as parent:
            wanted = ["--editable", unpack(release, home, parent), "pytest", *release.needs.split()]
            subprocess.run([*uv, "pip", "install", "--python", python, *wanted], check=True)

    remembered(home / "environment.json", [sys.version, release.version, release.needs], install)
    return python
