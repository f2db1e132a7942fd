"""Saves a model's replies as they come, and can take them all back."""

import os
import time
from collections import defaultdict
from collections.abc import Mapping

from assertlint.ask.excerpt import Excerpt
from assertlint.ask.masking import MASK
from assertlint.ask.questions import is_known_input
from assertlint.ask.reply import Reply
from assertlint.classify.question_queue import identity_of
from assertlint.engine.answering import amend
from assertlint.findings import Judgement
from assertlint.settings.answers import Answer, Answers, Identity, Opinion, read_answers
from assertlint.settings.load import Resolver

# Even odds decide nothing, should the comment or rule that settled the assert go.
_NO_OPINION = Opinion(0.5, "it was asked only for the statement")
_PAUSE = 2  # seconds between writes, each of which rewrites the whole file


class Store:
    def __init__(self, resolver: Resolver, shown: Mapping[Judgement, Excerpt], *, with_statements: bool) -> None:
        self._resolver, self._shown, self._with_statements = resolver, shown, with_statements
        self.saved: dict[Judgement, Reply] = {}
        self.replaced: defaultdict[str, dict[Identity, Answer | None]] = defaultdict(dict)  # by answers file
        self._made: set[str] = set()  # the answers files that did not exist
        self._pending: dict[Judgement, Reply] = {}
        self._next_write = time.monotonic()

    def add(self, replies: Mapping[Judgement, Reply]) -> None:
        """Those that come in quick succession wait for `flush`."""
        self._pending |= replies
        if time.monotonic() >= self._next_write:
            self.flush()
            self._next_write = time.monotonic() + _PAUSE

    def flush(self) -> None:
        replies, self._pending = self._pending, {}
        by_file = defaultdict(list)
        for judgement in replies:
            by_file[answers_of(judgement, self._resolver).path].append(judgement)
        for path, judgements in by_file.items():
            if not os.path.lexists(path):
                self._made.add(path)
            answers = read_answers(path)
            new = {identity_of(asked): self._answer(asked, replies[asked], answers) for asked in judgements}
            amend(path, new)
            self.replaced[path] = {identity: answers.by_identity.get(identity) for identity in new} | self.replaced[
                path
            ]
        self.saved |= replies

    def _answer(self, judgement: Judgement, reply: Reply, answers: Answers) -> Answer:
        identity, message = identity_of(judgement), self._shown[judgement].message
        old = answers.by_identity.get(identity)
        if is_known_input(judgement):
            old = answers.about(identity, message, is_only_such_message=True)
            answer = old._replace(identity=identity) if old else Answer(identity, "input", opinion=_NO_OPINION)
        elif old and old != answers_of(judgement, self._resolver).by_identity.get(identity) and not old.opinion:
            return old  # a person has answered meanwhile
        else:
            score = judgement.traits.score if judgement.traits and reply.kind != "input" else None
            answer = Answer(identity, reply.kind, opinion=reply.opinion._replace(score=score))
        if self._with_statements and (answer.kind == "input" or is_known_input(judgement)):
            return answer._replace(failure="" if MASK in reply.failure else reply.failure, worded_for=message)
        return answer

    def take_back(self) -> None:
        for path, replaced in self.replaced.items():
            now = read_answers(path).by_identity
            # What a person has answered meanwhile stays.
            ours = {identity for identity, answer in now.items() if answer.opinion or answer.worded_for is not None}
            left = amend(path, {identity: old for identity, old in replaced.items() if identity in ours})
            if not left and path in self._made:
                os.unlink(path)
        self.saved, self._pending = {}, {}


def answers_of(judgement: Judgement, resolver: Resolver) -> Answers:
    answers = resolver.for_file(judgement.path).answers
    assert answers  # commands that store answers refuse --isolated without --answers
    return answers
