import html

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from assertlint.server.hover import escaped

CART = "shop/cart.py"


def test_any_assert_has_its_verdict_and_reasons(shop, start):
    editor = start()
    editor.open(CART)
    reported = editor.hover(CART, "must be")
    assert reported.startswith("assertlint: **input** (")
    assert "\n- why: `count` is a parameter of `add`" in reported
    assert reported.endswith("\n- safe fix: Replace with `throw_unless`")
    assert editor.hover(CART, "total == 6") == (
        "assertlint: **invariant** (high confidence)\n\n- see: A comment says `assertlint: invariant`."
    )
    assert editor.hover(CART, "return") is None
    editor.type(CART, "def f(a, b):\n    assert (\n        a\n    )  # assertlint: input\n")
    assert editor.hover(CART, "a\n").startswith("assertlint: **input** (high confidence, suits ValueError)")


def test_it_says_why_an_input_check_is_not_reported(shop, start, cli):
    cli("check", "-n", "--write-baseline", "known.json")
    editor = start("--baseline", "known.json")
    editor.open(CART)
    assert editor.hover(CART, "count > 0").endswith("\n- not reported: ASL001 is in the baseline")
    editor.replace(CART, 'positive"', 'positive"  # noqa: ASL001')
    assert editor.hover(CART, "count > 0").endswith("\n- not reported: a comment suppresses ASL001")


def test_an_editor_without_markdown_gets_plain_text(shop, start):
    editor = start(plain=True)
    editor.open(CART)
    assert editor.hover(CART, "total == 6") == (
        "assertlint: invariant (high confidence)\nsee: A comment says `assertlint: invariant`."
    )


def test_a_file_name_is_not_read_as_markup(shop, start):
    editor = start("--answers", "![a](b) <img> *c*.json")
    editor.open(CART)
    editor.choose(CART, editor.actions(CART, "count > 0")["Record that this assert guards input"])
    assert html.escape("![a](b) <img> *c*.json") in MarkdownIt().render(editor.hover(CART, "count > 0"))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"`*_~\\[]()<>!&# a", "``", "<b>", "[a](b)", "&amp;", "<http://a>"])).map("".join))
@example("`a``<b>`")
def test_text_stays_text_apart_from_code_spans(line):
    (inline,) = MarkdownIt().enable("strikethrough").parseInline(escaped(f"why: {line}."))
    assert {token.type for token in inline.children} <= {"text", "code_inline"}
    shown = "".join(token.content if token.type == "text" else f"`{token.content}`" for token in inline.children)
    assert shown.replace(" ", "") == f"why: {line}.".replace(" ", "")
