"""Cached, uncached, one-file and long-lived runs agree, whatever was edited and whatever was asked before."""

import ast
import json
import random
import textwrap
from pathlib import Path

import pytest

from assertlint.engine.batch import run_batch
from assertlint.engine.job import Job
from assertlint.engine.workspace import Workspace
from assertlint.settings.load import Resolver
from assertlint.settings.schema import read_table
from assertlint.sources.discovery import discover

MODULES = ["one/core.py", "one/_impl.py", "one/front.py", "one/sub/more.py", "two/side.py", "script.py"]
CONFIGURATIONS = [
    "",
    "[project.scripts]\nrun = 'one.core:f0'\nother = 'one._impl:_f1'\n",
    "[tool.assertlint]\nexceptions = 'builtin'\n",
    "[tool.assertlint]\nexceptions = 'builtin'\npublic-api = ['one.front.*']\n",
]
CLAUSES = ["ValueError", "AssertionError", "Exception", "KeyError", "TypeError"]
BODIES = [
    "assert n > 0",
    "assert n, 'n must be given'",
    "assert isinstance(n, int)",
    "n = 3",
    "n = int(input())",
    "n = {f}(n)",
    "{f}(n=n)",
    "{f}(7)",
    "{c}(n).{m}(n)",
    "print(sorted([n], key={f}))",
    "made = {c}(1)\nmade.size = n",
    "if n < 0:\n    raise ValueError(n)",
    "try:\n    {f}(n)\nexcept {e}:\n    pass",
]
METHOD_BODIES = [
    *BODIES,
    "self.size = n",
    "assert self.size",
    "assert self.size > 1",
    "self.{m}(n)",
    "self.size = None",
]


def generated_project(generator):
    functions = {path: [f"{'_' * (n % 2)}f{n}" for n in (2 * i, 2 * i + 1)] for i, path in enumerate(MODULES)}
    files = {"one/__init__.py": "", "one/sub/__init__.py": "", "two/__init__.py": "", "pyproject.toml": ""}
    for number, path in enumerate(MODULES):
        others = generator.sample(range(len(MODULES) - 1), 2)
        names = [name for each in (number, *others) for name in functions[MODULES[each]]]
        classes = [f"C{each}" for each in (number, *others)]

        def body(choices, indent, names=names, classes=classes):
            lines = (
                each.format(f=generator.choice(names), c=generator.choice(classes), m="_work", e=CLAUSES[len(each) % 5])
                for each in generator.choices(choices, k=3)
            )
            return textwrap.indent("\n".join([*lines, "return n\n"]), " " * indent)

        parts = [
            f"from {dotted(MODULES[each])} import C{each}, {', '.join(functions[MODULES[each]])}\n"
            for each in others
            if each != number
        ]
        parts += [f"def {name}(n):\n{body(BODIES, 4)}" for name in functions[path]]
        methods = (f"    def {name}(self, n):\n{body(METHOD_BODIES, 8)}" for name in ("__init__", "_work", "run"))
        parts += [f"class C{number}({generator.choice(['object', *classes[1:]])}):\n" + "\n".join(methods)]
        files[path] = "\n\n".join(parts)
    return files


def dotted(path):
    return str(path).removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Editor:
    """Makes edits that fit any project. Each method gives the new text of the file in hand, or a dict of files."""

    def __init__(self, root, generator):
        self.root, self.generator, self.pick = root, generator, generator.choice
        self.undone = []

    def next_edit(self):
        """The new texts by path, with None for a file that goes."""
        if self.undone and self.generator.random() < 0.2:
            return self.undone.pop()
        paths = sorted(self.root.rglob("*.py"))
        while True:
            self.path, self.other = self.pick(paths), self.pick(paths)
            self.lines = self.path.read_text().splitlines(keepends=True)
            try:
                self.tree, self.other_tree = ast.parse("".join(self.lines)), ast.parse(self.other.read_text())
                edit = self.pick(self.KINDS)(self)
            except (SyntaxError, IndexError):  # a broken file, or nothing there for this kind of edit
                continue
            files = edit if isinstance(edit, dict) else {self.path: edit}
            self.undone.append({path: path.read_text() if path.exists() else None for path in files})
            return files

    def _node(self, *kinds, tree=None):
        return self.pick([node for node in ast.walk(tree or self.tree) if isinstance(node, kinds)])

    def _rows(self, node):
        return slice(min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]) - 1, node.end_lineno)

    def _replaced(self, node, text):
        rows = self._rows(node)
        return "".join(
            [*self.lines[: rows.start], textwrap.indent(text, " " * node.col_offset), *self.lines[rows.stop :]]
        )

    def _text(self, node):
        return textwrap.dedent("".join(self.lines[self._rows(node)]))

    def _statement(self):
        return self.pick(self._node(ast.FunctionDef).body)

    def _import(self):
        """A name that the other file defines, and the line that imports it."""
        name = self.pick([each for each in self.other_tree.body if hasattr(each, "name")]).name
        return name, f"from {dotted(self.other.relative_to(self.root))} import {name}\n"

    def add_statement(self):
        node, function = self._statement(), self._node(ast.FunctionDef).name
        new = self.pick(METHOD_BODIES).format(f=function, c=self._import()[0], m=function, e=self.pick(CLAUSES))
        return self._replaced(node, f"{new}\n{self._text(node)}")

    def remove_statement(self):
        return self._replaced(self._statement(), "pass\n")

    def remove_definition(self):
        return self._replaced(self._node(ast.FunctionDef, ast.ClassDef, ast.ImportFrom), "")

    def add_handler(self):
        node = self._statement()
        inner = textwrap.indent(self._text(node), "    ")
        return self._replaced(node, f"try:\n{inner}except {self.pick(CLAUSES)}:\n    pass\n")

    def add_comment(self):
        node = self._node(ast.stmt)
        word = self.pick(["note", "assertlint: invariant", "getattr", self._import()[0]])
        return self._replaced(node, f"# {word}\n{self._text(node)}")

    def hide_in_a_string(self):
        node = self._statement()
        return self._replaced(node, f"'''\n{self._text(node)}'''\n")

    def reorder(self):
        body = self._node(ast.Module, ast.ClassDef, ast.FunctionDef).body
        first, second = (self._rows(body[index]) for index in sorted([self.pick(range(len(body))) for _ in range(2)]))
        lines = self.lines
        return "".join(lines[: first.start] + lines[first.stop : second.stop] + lines[first] + lines[second.stop :])

    def repeat_definition(self):
        node = self._node(ast.FunctionDef, ast.ClassDef)
        return self._replaced(node, self._text(node) * 2)

    def move_definition(self):
        node = self.pick(self.tree.body)
        return {self.path: self._replaced(node, ""), self.other: self.other.read_text() + self._text(node)}

    def rename(self):
        node = self._node(ast.FunctionDef, ast.ClassDef)
        name = node.name[1:] if node.name.startswith("_") else f"_{node.name}"
        return "".join(self.lines).replace(node.name, name)

    def decorate(self):
        node = self._node(ast.FunctionDef)
        decorator = self.pick(["property", "app.route('/')", "staticmethod", self._node(ast.FunctionDef).name])
        return self._replaced(node, f"@{decorator}\n{self._text(node)}")

    def _caller(self):
        name, line = self._import()
        call = self.pick([f"{name}(n)", f"{name}(1)", f"{name}(input())", f"list(map({name}, n))", f"{name}(n).run(n)"])
        body = self.pick([call, f"try:\n        {call}\n    except {self.pick(CLAUSES)}:\n        pass"])
        return f"{line}def use{self.pick(range(9))}(n):\n    {body}\n"

    def add_caller(self):
        return "".join(self.lines) + self._caller()

    def add_import(self):
        name, line = self._import()
        line = self.pick([line, line.replace(f" {name}\n", " *\n"), f"{line[:-1]} as other\n", "import numpy\n"])
        path = self.pick([self.path, self.other.with_name("__init__.py")])
        return {path: line + (path.read_text() if path.exists() else "")}

    def list_names(self):
        return "".join(self.lines) + f"__all__ = [{self._node(ast.FunctionDef, ast.ClassDef).name!r}]\n"

    def change_base(self):
        node, (name, line) = self._node(ast.ClassDef), self._import()
        rest = self._text(node).partition(":\n")[2]
        return line + self._replaced(node, f"class {node.name}({name}):\n{rest}")

    def add_file(self):
        return {self.path.parent / self.pick(["new.py", "__main__.py", "extra/new.py", "_checks.py"]): self._caller()}

    def remove_file(self):
        return {self.path: None}

    def break_file(self):
        return self._replaced(self._node(ast.stmt), self.pick(["def (:\n", "x = = 1\n", "'''\n", "(\n"]))

    def add_test(self):
        name, line = self._import()
        test = f"{line}def test_it():\n    with raises({self.pick(CLAUSES[:2])}):\n        {name}(0)\n"
        return {self.root / self.pick(["tests/test_a.py", "tests/unit/test_b.py", "test_c.py"]): test}

    def configure(self):
        return {self.root / "pyproject.toml": self.pick(CONFIGURATIONS)}

    def write_notebook(self):
        cell = {"cell_type": "code", "metadata": {}, "source": self._caller() + "assert use0(1)\n"}
        return {self.root / "notes.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4})}

    KINDS = (
        *[add_statement, remove_statement, add_handler, add_comment, add_caller] * 3,
        *[remove_definition, hide_in_a_string, reorder, repeat_definition, move_definition, rename, decorate],
        *[add_import, list_names, change_base, add_file, remove_file, break_file, add_test, configure, write_notebook],
    )


def save(files):
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True) if text is None else path.write_text(text)


def jobs_in(root):
    resolver = Resolver(read_table("", {"select": ["ALL"], "min-confidence": "low"}))
    paths = discover([str(root)], resolver, force_exclude=False).files
    return [Job(path, resolver.for_file(path), {}, "none", "fixes") for path in paths]


def results(jobs, workspace):
    found = {}
    for detail in ("fixes", "verdicts"):
        for path, outcome in run_batch([job._replace(detail=detail) for job in jobs], workspace).items():
            assert "internal error" not in outcome.error
            found[path, detail] = [*outcome.findings, *outcome.judgements, outcome.error]
    return found


def runs_after_an_edit(editor, cache, long_lived):
    """The uncached results, and by name those of each other kind of run."""
    files, pick = editor.next_edit(), editor.pick
    typed = {str(path): text.encode() for path, text in files.items() if text is not None and path.exists()}
    others = {}
    if len(typed) == len(files) and all(path.endswith(".py") for path in typed):
        for path, data in typed.items():
            long_lived.set_buffer(path, data)
        others["buffers"] = results(
            [job._replace(data=typed.get(job.path)) for job in jobs_in(editor.root)], long_lived
        )
    save(files)
    for path in typed:
        long_lived.set_buffer(path, None)
    long_lived.refresh()
    jobs = jobs_in(editor.root)
    others["one file"] = results([pick(jobs)], Workspace())
    others["cached"] = results(pick([jobs, jobs, [pick(jobs)]]), Workspace(cache))
    others["long-lived"] = results(jobs[::-1], long_lived)
    return results(jobs, Workspace()), others


@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_run_agrees_through_random_edits(project, tmp_path_factory, seed):
    generator = random.Random(seed)
    editor = Editor(Path(project(generated_project(generator))), generator)
    cache, long_lived, seen = str(tmp_path_factory.mktemp("cache")), Workspace(), set()
    for number in range(15):
        uncached, others = runs_after_an_edit(editor, cache, long_lived)
        for name, found in others.items():
            assert found == {key: uncached[key] for key in found}, f"{name}, after edit {number}"
        seen.add(repr(uncached))
    assert len(seen) > 5
