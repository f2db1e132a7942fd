"""A statement from the answers file: where it stands among the other ways to choose, and what still holds it back."""

import pytest

from assertlint.engine.workspace import Workspace
from assertlint.fix.model import Request
from assertlint.fix.planner import plan_fix
from assertlint.fix.records import Choice
from assertlint.fix.writer.preview import preview
from assertlint.settings.load import Resolver
from assertlint.settings.model import ConfiguredRule

TEXT = """
class ShopError(Exception): ...
def load(path):
    if not path:
        raise ShopError("no path")
def order(count):
    assert count > 0 and count % 2 == 0
"""
STORED = 'raise ShopError(f"cannot order {count} items")'


@pytest.fixture
def planned(project):
    def plan(failure=STORED, text=TEXT, overrides=None, **request):
        path = str(project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": text}) / "pkg/a.py")
        site = Workspace().module(path).asserts[0]
        settings = Resolver(overrides).for_file(path)
        return plan_fix(Request(site, "check", "ValueError", failure=failure, **request), settings)

    return plan


@pytest.mark.parametrize("overrides", [{}, {"style": "project"}])
def test_it_is_written_whole_where_no_other_style_is_chosen(planned, overrides):
    plan = planned(overrides=overrides)
    assert preview(plan).endswith(STORED)
    assert (len(plan.guards), plan.created, plan.conversion.errors) == (1, (), ("pkg.a.ShopError",))


@pytest.mark.parametrize(("style", "start"), [("raise", "raise ValueError("), ("throw-unless", "lambda: ")])
def test_other_styles_take_only_its_message(planned, style, start):
    assert f'{start}f"cannot order {{count}} items"' in preview(planned(overrides={"style": style}))


def test_a_rule_and_a_choice_come_first(planned):
    assert planned(rule=ConfiguredRule(1, exception="KeyError")).conversion.errors == ("KeyError",)
    chosen = planned(rule=ConfiguredRule(1, exception="KeyError"), choice=Choice("no-import", "say {count}"))
    assert preview(chosen).endswith('raise ValueError(f"say {count}")')


@pytest.mark.parametrize("failure", ["import os", 'raise ShopError(f"{open(count)}")', 'raise Unknown("no")'])
def test_one_that_is_refused_gives_way_to_the_offline_statement(planned, failure):
    plan = planned(failure)
    assert preview(plan) == preview(planned("", overrides={"style": "project"}))
    assert plan.conversion.reasons.refused
    assert plan.conversion.reasons.refused in plan.note


def test_a_handler_still_holds_its_class_back(planned):
    plan = planned(text=TEXT + "try:\n    order(1)\nexcept ShopError:\n    pass\n")
    assert preview(plan).endswith(STORED.replace("ShopError", "AssertionError"))
    assert plan.conversion.reasons.kept.place.row == 9
