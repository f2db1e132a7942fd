"""The code whose text may tell two classes of error apart. It only chooses what has to be parsed."""

import re
from collections import defaultdict

from assertlint.fix.grounds.clauses import NewError
from assertlint.index.index import Index, cached_fact

_CATCHES_A_VARIABLE = re.compile(r"except \(?\*?(?:self\.)?[a-z_]+[:,) ]")
_RUNS_OTHER_CODE = re.compile(r"(?s)def \w+\((?:.*\bdef |.*\byield\b|(\w+).*?[ (]\1\()|class .*def __a?exit__")
_RENAMED = re.compile(r"import (\w+) as ")
_LONGEST_HELPER = 3000  # characters


@cached_fact
def watched_words(index: Index, root: str, new: NewError) -> dict[str, dict[str, set[range]]]:
    """For each word in such functions of a package: their files, and their rows there."""
    watched: dict[str, dict[str, set[range]]] = defaultdict(lambda: defaultdict(set))
    files = index.texts.in_package(index.project.packages[root])
    signs = {word: re.compile(rf"{word}(?<!raise {word})(?![\w(`]|: \w)") for word in new.telling}
    helpers = [name for word, sign in signs.items() for name in _helpers(index, files.containing(word.encode()), sign)]
    signs |= {name: re.compile(rf"{name}\b") for name in helpers} | {"except ": _CATCHES_A_VARIABLE}
    if "ValueError" not in new.lineage:
        signs["pydantic"] = re.compile("def ")
    for word, sign in signs.items():
        for path in files.containing(word.encode()):
            text = index.module_at(path).text
            for start, end in {_function_around(text, found.start()) for found in sign.finditer(text)}:
                row = text.count("\n", 0, start)
                rows = range(row, row + text.count("\n", start, end) + 1)
                for name in set(re.findall(r"\w+", text[start:end])):
                    watched[name][path].add(rows)
    for path in list(watched["def"]):  # such a function may call a name by another
        for original in _RENAMED.findall(index.module_at(path).text):
            watched[original].setdefault(path, set())
    return watched


def _helpers(index: Index, paths: list[str], sign: re.Pattern[str]) -> list[str]:
    """The aliases, decorators and the like through which other code catches a class."""
    names = []
    for found in (found for path in paths for found in sign.finditer(index.module_at(path).text)):
        text, end = found.string, found.start()
        names += re.findall(r"^(\w+) = ", text[text.rfind("\n", 0, end) + 1 : end])
        start = max(text.rfind("\ndef ", 0, end), text.rfind("\nclass ", 0, end)) + 1
        if end - start < _LONGEST_HELPER and _RUNS_OTHER_CODE.match(text, start, end):
            names += re.findall(r"^\w+ (\w+)", text[start:end])
    return names


def _function_around(text: str, offset: int) -> tuple[int, int]:
    """Roughly. A decorator goes with the function below it."""
    is_decorator = text[text.rfind("\n", 0, offset) : offset].lstrip().startswith("@")
    end = text.find("def ", text.find("def ", offset) + 1 if is_decorator else offset + 1)
    return max(text.rfind("def ", 0, offset + len("def ")), 0), end if end > 0 else len(text)
