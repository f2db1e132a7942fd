import json
import subprocess
import sys
from pathlib import Path

import pytest

from assertlint.demo import copies


@pytest.fixture(scope="session")
def before(tmp_path_factory):
    project = tmp_path_factory.mktemp("before")
    copies.copy_out(project)
    return project


@pytest.fixture(scope="session")
def after(tmp_path_factory):
    project = tmp_path_factory.mktemp("after")
    copies.copy_out(project)
    copies.convert(project)
    return project


@pytest.fixture(scope="session")
def run_cases():
    """Runs cases on a copy of the reference runtime, in a process that cannot import assertlint."""

    def run(project, cases, *flags):
        command = [sys.executable, "-E", "-S", "-B", *flags, Path(__file__).with_name("driver.py"), project]
        done = subprocess.run(command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, check=True)
        return json.loads(done.stdout)

    return run
