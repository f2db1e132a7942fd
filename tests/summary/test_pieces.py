"""What an edit outdates."""

import ast

import pytest

from assertlint.keys import local_word_key, top_word_key, word_key
from assertlint.summary.file import Summary
from assertlint.summary.pieces import revision

OLD = '''\
import os
class Box:
    def first(self):
        """
        hidden()
        """
        return getattr(
            self,
            "size",
        )
    def second(self):
        return other()
LIMIT = 3
'''
WORDS = ["os", "Box", "first", "second", "self", "hidden", "getattr", "other", "LIMIT", "new"]


def revised(old, new):
    return revision(Summary("a.py", OLD).pieces.fingerprint, Summary("a.py", OLD.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "anywhere", "at_top"),
    [
        ("", "", [], []),
        ("return other()", "new = 1\n        return other()", ["new"], []),
        ("return other()", "pass", [], []),
        ('"""', "", ["hidden"], []),
        ('"size"', "new", ["self", "getattr", "new"], []),
        ("        return getattr", "        return other()\n        return getattr", ["other"], []),
        ("LIMIT = 3", "LIMIT = new", ["LIMIT", "new"], ["LIMIT", "new"]),
        (
            "def second",
            "def new",
            ["Box", "first", "self", "hidden", "getattr", "other", "new"],
            ["Box", "first", "new"],
        ),
    ],
)
def test_only_searches_for_the_words_of_new_lines_are_outdated(old, new, anywhere, at_top):
    outdated = revised(old, new).outdated
    assert [word for word in WORDS if word_key(word) in outdated] == anywhere
    assert [word for word in WORDS if local_word_key("a.py", word) in outdated] == anywhere
    assert [word for word in WORDS if top_word_key("a.py", word) in outdated] == at_top


def test_an_edit_in_a_function_outdates_that_piece_and_moves_the_rows_below():
    pieces, found = Summary("a.py", OLD).pieces, revised("hidden()", "hidden()\n\n")
    assert [pieces.at(row)[2] in found.outdated for row in (1, 2, 5, 12, 13)] == [False, False, True, False, False]
    assert [found.new_row(row) for row in (1, 3, 12, 13)] == [1, 3, 14, 15]


def test_a_new_order_outdates_every_piece():
    old = Summary("a.py", "x = 1\nx = 2\n").pieces
    outdated = revision(old.fingerprint, Summary("a.py", "x = 2\nx = 1\n")).outdated
    assert {old.at(1)[2], old.at(2)[2]} <= outdated


def test_a_function_is_the_same_from_a_whole_tree_as_alone():
    text = "class A:\n    @property\n    def f(self):\n        return 1\n"
    alone, lent = Summary("a.py", text), Summary("a.py", text)
    lent.lend(ast.parse(text))
    one, other = (ast.dump(each.function(each.units[3]), include_attributes=True) for each in (alone, lent))
    assert one == other
