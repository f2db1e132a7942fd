"""ASL003."""

import textwrap

import pytest

HEAD = "import heapq, os, subprocess\nimport numpy as np\nfrom os import system\n\n\ndef _work(given, **options):\n"

NEEDED = {
    "pop from an argument": "assert given.pop() == 1",
    "pop from an attribute": "assert given.stack.pop() == 1",
    "pop of an option that is passed on": "assert not options.pop('raw', False)\nreturn dict(**options)",
    "own list, read later": "items = [1, 2]\nassert items.pop() == 2\nreturn items",
    "own list, read by the loop": "items = [1, 2]\nwhile items:\n    assert items.pop()",
    "read by a closure": "items = [1, 2]\ndef size():\n    return len(items)\nassert items.pop()\nreturn size",
    "magic bytes": "with open(given) as file:\n    assert file.read(2) == 'P6'\n    return file.read()",
    "a relative seek": "assert given.read(2) == 'P6'\ngiven.seek(4, 1)",
    "a rewind that may not happen": "assert given.read(2) == 'P6'\nif options:\n    given.seek(0)",
    "a rewind after another read": "assert given.read(2) == 'P6'\nsize = given.read(2)\ngiven.seek(0)",
    "next": "rows = iter(given)\nassert next(rows) == 'header'\nreturn list(rows)",
    "heap": "assert heapq.heappop(given) == 0",
    "write": "assert given.write(b'ab') == 2",
    "lock": "assert given.acquire(timeout=1)",
    "command": "assert subprocess.call(given) == 0",
    "command, imported by name": "assert system(given) == 0",
    "walrus": "assert (size := len(given)) > 0\nreturn size",
    "yield": "assert (yield) is None",
    "add": "assert given.add(1) is None",
    "append": "assert given.append(1) is None",
    "setdefault": "assert given.setdefault('a', 1) == 1",
    "a load into an object": "image = np.Image()\nassert image.load(given)\nreturn image",
    "a library's start-up": "assert np.init()",
    "a command in camel case": "assert given.setValue(1)",
    "a command with a status code": "assert given.connect('host') == 0",
}
HARMLESS = {
    "a load into a throwaway": "image = np.Image()\nassert image.load(given)",
    "a module's load": "assert np.load(given)",
    "a load whose value is compared": "assert given.load('key') == options",
    "a question that starts with a verb": "assert given.load_finished() and given.initIsDone()",
    "a predicate": "assert given.startswith('a') and given.is_open() and given.locked()",
    "the position of a match": "assert given.start() == 0",
    "a copy": "assert list(given).pop() == 1",
    "a slice": "assert given[:].pop() == 1",
    "a new iterator": "assert next(iter(given)) == 1",
    "own list, never read": "items = [1, 2]\nassert items.pop() == 2",
    "own list, bound again": "items = [1]\nassert items.pop()\nitems = [2]\nreturn items",
    "own list, read only by asserts": "items = [1, 2]\nassert items.pop() == 2\nassert items.pop() == 1",
    "the end of a stream": "assert given.read() == b''",
    "the end of an iterator": "assert next(given, None) is None",
    "a peek": "assert given.read(2) == 'P6'\ngiven.seek(0)\nreturn given.read()",
    "a last read": "file = open(given)\nassert file.read() == 'ok'\nfile.close()",
    "a cursor that runs again": "assert given.fetchone()[0] == 1\ngiven.execute('...')\nreturn given.fetchone()",
    "a function of a module": "assert np.append(given, 1).all()",
    "an immutable type's method": "assert given.insert(0, 1) == options",
    "an immutable type's add": "assert given.add(1).any()",
    "a walrus for the message": "assert (size := len(given)) > 0, size",
    "a lambda that is not called": "assert callable(lambda: given.pop())",
    "a local called input": "input = given.check\nassert input(1)",
    "debug only": "if __debug__:\n    assert given.pop()",
}


def function(body):
    return HEAD + textwrap.indent(body, "    ") + "\n"


@pytest.mark.parametrize("body", NEEDED.values(), ids=NEEDED)
def test_a_needed_effect_is_reported(findings, body):
    assert [finding.code for finding in findings(function(body), "ASL003")] == ["ASL003"]


@pytest.mark.parametrize("body", HARMLESS.values(), ids=HARMLESS)
def test_an_effect_that_nothing_sees_is_not(findings, body):
    assert findings(function(body), "ASL003") == []


def test_a_method_counts_if_it_changes_state_and_is_no_cache(findings):
    text = """
        class _Parser:
            def advance(self):
                self.offset += 1
                return self.offset < 9

            def total(self):
                self._total = sum(self.items)
                return self._total

            def parse(self):
                assert self.total() > 0
                assert self.advance()
    """
    (finding,) = findings(text, "ASL003")
    assert finding.start.row == 12
    assert ("changes-state", 3) in [(evidence.name, evidence.place.row) for evidence in finding.evidence]
