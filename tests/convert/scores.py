"""Verdicts that do not depend on the fitted weights."""

import ast

from assertlint.classify import judge, scoring

FINDING, DOUBTFUL = 3, -0.4


def fix_scores(monkeypatch, score_for):
    """`score_for` takes an assert's condition as text. Neighbours do not count."""

    def assess(case):
        return scoring.assess(case)._replace(score=score_for(ast.unparse(case.site.node.test)))

    monkeypatch.setattr(judge, "assess", assess)
    monkeypatch.setattr(judge, "company", lambda standings: [[] for _ in standings])
