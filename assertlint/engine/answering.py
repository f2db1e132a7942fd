"""What follows from an answer about a judged assert."""

import ast
import sys
from collections.abc import Iterable, Mapping
from typing import cast

from assertlint.classify.configured import matching_rule
from assertlint.classify.question_queue import identity_of
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Fix, Judgement, Kind
from assertlint.fix.model import Request
from assertlint.fix.planner import plan_fix
from assertlint.fix.writer.preview import preview
from assertlint.index.site import Site
from assertlint.paths.write import write_file
from assertlint.settings.answers import Answer, Identity, answers_bytes, read_answers
from assertlint.settings.model import Settings
from assertlint.sources.read import read_source

_CHANGED = "has changed since the review began"


def answer_for(judgement: Judgement, kind: Kind) -> Answer:
    return Answer(identity_of(judgement), kind, judgement.traits)


def record(path: str, answered: Iterable[tuple[Judgement, Kind]]) -> None:
    """Adds to the answers file at `path`, which is `Settings.answers.path`. Only a new Resolver sees the change."""
    amend(path, {identity_of(judgement): answer_for(judgement, kind) for judgement, kind in answered})


def amend(path: str, changes: Mapping[Identity, Answer | None]) -> dict[Identity, Answer]:
    """None takes an answer back. Returns all the answers, with any that others have added to the file meanwhile."""
    old = read_answers(path)
    new = old.amended(changes)
    write_file(path, answers_bytes(path, new.values()), replacing=old.data)
    return new


def site_of(judgement: Judgement, workspace: Workspace) -> Site[ast.Assert]:
    """Raises FileError if the assert has gone."""
    workspace.make_room()
    path, index = judgement.path, workspace.index(judgement.path)
    module = index.modules.get(path) or index.module_at(path, read_source(path, sys.maxsize).code)
    for site in module.sites_at(judgement.start.row):
        if isinstance(site.node, ast.Assert) and site.place == judgement.place:
            return cast(Site[ast.Assert], site)
    raise FileError(path, _CHANGED)


def fix_if_input(judgement: Judgement, settings: Settings, workspace: Workspace) -> tuple[Fix | None, str]:
    """The fix and its note, were the assert to guard input."""
    try:
        site = site_of(judgement, workspace)
        if read_source(judgement.path, sys.maxsize).code != site.module.text[1:]:
            raise FileError(judgement.path, _CHANGED)
        exception = "ValueError" if judgement.kind == "state" else judgement.exception
        request = Request(site, "check", exception, matching_rule(site, settings), failure=judgement.failure)
        plan = plan_fix(request, settings)
        return plan.fix and plan.fix._replace(preview=preview(plan)), plan.note
    except FileError as error:
        return None, f"the file {error.cause}"
    except RecursionError:
        return None, "the code nests too deep"
