"""Runs a release's own tests, programs and tools on a copy of it, and records what they say."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

INJECTED = Path(__file__).parent / "injected"
PLACE = re.compile(r"^(\S+?):(?:cell \d+:)?\d+(?::\d+)?: (?!note:)(.*)", re.MULTILINE)
TIME_LIMIT = 1800  # seconds; only a hang comes near it


class Copy:
    def __init__(self, release, folder, python):
        self.release, self.folder, self.python = release, folder, python

    def observe(self):
        # The tools go first, because tests leave files behind.
        return {"complaints": self.complaints(), "plain": self.runs(), "optimised": self.runs("-O")}

    def complaints(self):
        """For each tool, what it objects to, without line numbers."""
        found = {}
        for read, tools in ((linter_complaints, self.release.linters), (diff_complaints, self.release.formatters)):
            for tool, command in tools.items():
                done = self._run(*shlex.split(command))
                found[tool] = read(done.stdout.replace(f"{self.folder}{os.sep}", ""))
                if done.returncode not in (0, 1) or (done.returncode and not found[tool]):
                    found[tool].append(f"did not finish: {_last_line(done)}")
        return found

    def runs(self, *flags):
        """The outcome of each test, and the output of each program."""
        record = self.folder.parent / "outcomes.json"
        record.unlink(missing_ok=True)
        done = self._run(*flags, *self._pytest())
        finished = done.returncode in (0, 1) and record.exists()
        tests = json.loads(record.read_text()) if finished else {"pytest": f"failed: {_last_line(done)}"}
        programs = {}
        for name, command in self.release.programs.items():
            done = self._run(*flags, *shlex.split(command))
            programs[name] = f"failed: {_last_line(done)}" if done.returncode else done.stdout
        return {"tests": tests, "programs": programs}

    def test_command(self, known_failures):
        """For a POSIX shell. It fails only if some other test does."""
        known = self.folder.parent / "known.json"
        known.write_text(json.dumps(list(known_failures)))
        variables = [f"{name}={value}" for name, value in self._variables().items()]
        return shlex.join(["env", *variables, str(self.python), *self._pytest(), f"--known-failures={known}"])

    def _pytest(self):
        record = self.folder.parent / "outcomes.json"
        options = ["-p", "outcomes", f"--outcomes={record}", "-p", "no:cacheprovider", "-q", "--tb=no"]
        # Under -O pytest warns that asserts are off, and some projects make every warning an error.
        options += ["--continue-on-collection-errors", "-W", "ignore::pytest.PytestConfigWarning"]
        return ["-m", "pytest", *options, *shlex.split(self.release.tests)]

    def _variables(self):
        roots = dict.fromkeys(str((self.folder / package).parent) for package in self.release.packages)
        return {
            "PYTHONPATH": os.pathsep.join([*roots, str(INJECTED)]),
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "agg",
            "MYPY_CACHE_DIR": str(self.python.parent.parent / "mypy-cache"),
        }

    def _run(self, *arguments):
        return subprocess.run(
            [self.python, *arguments],
            cwd=self.folder,
            env={**os.environ, **self._variables()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIME_LIMIT,
        )


def linter_complaints(output):
    # Numbers inside a message move too: "already defined on line 12", "too complex (19)".
    return [path + ": " + re.sub(r"\b\d+\b", "N", message) for path, message in PLACE.findall(output)]


def diff_complaints(output):
    """Each line that a formatter would change, so that a file that was untidy before can still get worse."""
    complaints, path = [], ""
    for line in output.splitlines():
        if line.startswith("--- "):
            path = line.split()[1].removesuffix(":before")
        elif line.startswith(("-", "+")) and not line.startswith("+++ "):
            complaints.append(f"{path}: {line}")
    return complaints


def _last_line(done):
    return (done.stderr.strip() or done.stdout.strip() or f"exit {done.returncode}").splitlines()[-1]
