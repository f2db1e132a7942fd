"""Which of a project's packages a file may import, from its bytes. It only chooses where searches look."""

import re

from assertlint.paths.project import Project

_FROM = re.compile(rb"from +([\w.]+) +import")
_IMPORT = re.compile(rb"""import(?: +|(?:_module|__)\(\s*f?["'])([\w., ]+)""")


def links_of(path: str, data: bytes, project: Project) -> list[str]:
    """By name, without its own. A test ties nothing together."""
    if len(project.library_names) < 2 or project.is_test(path) or not path.endswith(".py"):
        return []
    listed = b" ".join([*_FROM.findall(data), *_IMPORT.findall(data)]).replace(b",", b" ").replace(b".", b" ")
    return sorted(project.library_names.intersection(listed.decode().split()) - {project.package_of(path).name})
