"""Takes out the comments that only told assertlint or a linter what to make of an assert that is now gone."""

from assertlint.fix.render.noqa import without_codes
from assertlint.sources.newer_strings import strings_and_comments

_SPENT = ("input", "unsafe-fix")
_RULES_FOR_ASSERTS = ("S101", "B011", "PT015", "PT018")  # ruff reports a `noqa` that excuses nothing


def without_spent_comments(code: str) -> str:
    """All code keeps its row and column."""
    if "#" not in code:
        return code
    for start, end in reversed(list(strings_and_comments(code))):
        if code[start] == "#":
            remarks = code[start:end].split("#")[1:]
            kept = without_codes("".join(map(_unspent, remarks)), _RULES_FOR_ASSERTS)
            if kept != code[start:end]:
                code = (code[:start] + kept).rstrip(" \t") + code[end:]
    return code


def _unspent(remark: str) -> str:
    """What stays of the text after one `#`. Words after the directive are the author's."""
    tool, _, rest = remark.partition(":")
    rest = rest.lstrip()
    for word in _SPENT:
        after = rest.removeprefix(word)
        if tool.strip() == "assertlint" and after != rest and not (after[:1].isalnum() or after[:1] in ("-", "_")):
            reason = after.lstrip(" \t-:,;.\N{EM DASH}")
            return reason and f"# {reason}"
    return f"#{remark}"
