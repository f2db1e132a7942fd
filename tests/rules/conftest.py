import textwrap

import pytest

from assertlint.api import check_source


@pytest.fixture
def findings(project):
    """`findings(text, "ASL003")` checks one module of a library, with those rules alone."""
    project({"lib/__init__.py": ""})

    def check(text, *codes, **settings):
        settings = {key.replace("_", "-"): value for key, value in settings.items()}
        source = textwrap.dedent(text).removeprefix("\n")
        return check_source(source, "lib/module.py", settings={"select": list(codes), **settings})

    return check
