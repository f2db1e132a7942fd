"""The copies of the runtime that packages could be given. Only those that a fix imports are written."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from assertlint.engine.job import Change, Job
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError
from assertlint.fix.plan.runtime import why_no_new_module
from assertlint.fix.runtime_copy import plan_copy
from assertlint.fix.runtime_upgrade import current_runtime
from assertlint.paths.project import Package, Project
from assertlint.settings.model import COPY_NAME, Settings


class Offer(NamedTuple):
    path: str
    data: bytes
    package: Package
    is_configured: bool  # so that files outside its package may import it too

    def is_taken_by(self, change: Change) -> bool:
        if not self.is_configured and not change.path.startswith(self.package.root + os.sep):
            return False
        return self.package.module_name(self.path) in map(self.package.without_namespace, change.imported)


def offers(jobs: Iterable[Job], workspace: Workspace) -> Iterator[Offer]:
    seen = set()
    for job in jobs:
        project = workspace.tracked(job.path).project
        package = project.package_of(job.path)
        if not package.standalone and package.root not in seen:
            seen.add(package.root)
            with suppress(FileError):  # the name is taken, and so its fixes will import nothing
                for offer in _offer(package, project, job.settings):
                    if not why_no_new_module(workspace.tracked(job.path).program, os.path.dirname(offer.path)):
                        yield offer


def _offer(package: Package, project: Project, settings: Settings) -> Iterator[Offer]:
    chosen = settings.runtime_module if settings.runtime_is_chosen else ""
    if chosen and package.holds(chosen):
        stem = os.path.join(package.root, *package.without_namespace(chosen).split(".")[1:])
        if os.path.isdir(os.path.dirname(stem)) and not os.path.lexists(stem) and not os.path.lexists(f"{stem}.py"):
            yield Offer(f"{stem}.py", current_runtime(), package, True)
    elif not chosen or project.packages_holding(chosen):
        copy = plan_copy(package.root, f"{package.name}.{COPY_NAME}", settings.max_file_size)
        if copy.old is None:
            yield Offer(copy.path, copy.new, package, False)
