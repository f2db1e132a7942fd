"""What is stored of a model's reply."""

from assertlint.ask.masking import MASK
from assertlint.ask.questions import is_known_input
from assertlint.ask.reply import Reply
from assertlint.classify.question_queue import identity_of
from assertlint.findings import Judgement
from assertlint.settings.answers import Answer, Answers, Opinion

# Even odds decide nothing, should the comment or rule that settled the assert go.
_NO_OPINION = Opinion(0.5, "it was asked only for the statement")


def answer_from(reply: Reply, judgement: Judgement, answers: Answers, message: str, *, with_statement: bool) -> Answer:
    """`message` is the assert's, as `Traits` have it."""
    identity = identity_of(judgement)
    if is_known_input(judgement):
        old = answers.about(identity, message, is_only_such_message=True)
        answer = old._replace(identity=identity) if old else Answer(identity, "input", opinion=_NO_OPINION)
    else:
        score = judgement.traits.score if judgement.traits and reply.kind != "input" else None
        answer = Answer(identity, reply.kind, opinion=reply.opinion._replace(score=score))
    if with_statement and (answer.kind == "input" or is_known_input(judgement)):
        return answer._replace(failure="" if MASK in reply.failure else reply.failure, worded_for=message)
    return answer


def lacks_statement(judgement: Judgement, answers: Answers, message: str) -> bool:
    """A statement that was asked for and did not come is not asked for again."""
    answer = answers.about(identity_of(judgement), message, is_only_such_message=True)
    return not answer or (not answer.failure and answer.worded_for is None)
