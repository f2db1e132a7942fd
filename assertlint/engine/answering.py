"""What follows from an answer about a judged assert."""

from collections.abc import Iterable, Mapping

from assertlint.classify.case import Case
from assertlint.classify.configured import matching_rule
from assertlint.classify.exception import suited_exception
from assertlint.classify.question_queue import identity_of
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Fix, Judgement, Kind
from assertlint.fix.plan.planner import plan_fix
from assertlint.fix.plan.request import Request
from assertlint.fix.render.preview import preview
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file
from assertlint.program.model import asserts
from assertlint.program.origins import Boundary
from assertlint.settings.answers import Answer, Identity, answers_bytes, read_answers
from assertlint.settings.model import Settings
from assertlint.sources.read import decode


def answer_for(judgement: Judgement, kind: Kind) -> Answer:
    return Answer(identity_of(judgement), kind, judgement.traits)


def record(path: str, answered: Iterable[tuple[Judgement, Kind]]) -> None:
    """Adds to the answers file at `path`, which is `Settings.answers.path`. Only a new Resolver sees the change."""
    amend(path, {identity_of(judgement): answer_for(judgement, kind) for judgement, kind in answered})


def amend(path: str, changes: Mapping[Identity, Answer | None]) -> dict[Identity, Answer]:
    """None takes an answer back. Returns all the answers, with any that others have added to the file meanwhile."""
    old = read_answers(path)
    new = {identity: answer for identity, answer in {**old.by_identity, **changes}.items() if answer}
    write_file(path, answers_bytes(path, new.values()), replacing=old.data)
    return new


def fix_if_input(judgement: Judgement, settings: Settings, workspace: Workspace) -> tuple[Fix | None, str]:
    """The fix and its note, were the assert to guard input."""
    path = judgement.path
    try:
        data = read_bytes(path, settings.max_file_size)
        module = workspace.tracked(path).module_of(decode(path, data), data)
        if site := next((site for site in asserts(module) if site.place == judgement.place), None):
            exception = suited_exception(Case(site, Boundary()).tested)
            plan = plan_fix(Request(site, "check", exception, matching_rule(site, settings)), settings)
            return plan.fix and plan.fix._replace(preview=preview(plan)), plan.note
    except FileError as error:
        return None, f"the file {error.cause}"
    except RecursionError:
        return None, "the code nests too deep"
    return None, "the file has changed since the review began"
