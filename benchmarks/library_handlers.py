"""Lists the places where a library may tell an AssertionError of its user's code from another class.

    python benchmarks/library_handlers.py [--all] PATH ...

Run it on a library's source, and read what it prints, before you change assertlint/program/errors/libraries.py.
It shows each test of an error's class, and each handler for ValueError, TypeError, RuntimeError, AssertionError or a
variable whose block calls a value, calls a method of one, or runs through a parameter. It follows no calls and reads
no compiled code, so use `--all`, which shows such a handler whatever its block does, where the list is short enough.
"""

import argparse
import ast
import re
from pathlib import Path

CLASSES = r"\b(Assertion|Value|Type|Runtime)Error\b"
TELLING = re.compile(rf"{CLASSES}|\b(?!error\b)_*([a-z]\w*|[A-Z_]{{4,}})\b(?![.(])")
CONSUMING = {"list", "tuple", "set", "dict", "deque", "next", "sorted", "sum", "min", "max"}
BUILTIN_METHODS = {name for each in (str, bytes, list, dict, set) for name in dir(each)}


def last_name(node):
    return getattr(node, "attr", getattr(node, "id", ""))


def functions_in(tree):
    """The outermost ones, each with its dotted name."""
    pending = [(tree, "")]
    for node, name in pending:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield node, name[1:]
            continue
        for child in ast.iter_child_nodes(node):
            pending.append((child, f"{name}.{child.name}" if hasattr(child, "decorator_list") else name))


def caught_by(node):
    classes = [each.type for each in getattr(node, "handlers", ()) if each.type]
    managers = (each.context_expr for each in getattr(node, "items", ()))
    classes += [each for each in managers if last_name(getattr(each, "func", None)) == "suppress"]
    return [text for text in map(ast.unparse, classes) if TELLING.search(text)]


def may_run_users_code(node, parameters, variables):
    if isinstance(node, ast.For | ast.comprehension):
        return last_name(node.iter) in parameters
    if not isinstance(node, ast.Call):
        return False
    if last_name(node.func) in CONSUMING:
        return any(last_name(each) in parameters for each in node.args)
    is_builtin = isinstance(node.func, ast.Attribute) and node.func.attr in BUILTIN_METHODS
    return not is_builtin and re.match(r"\w*", ast.unparse(node.func))[0] in {*variables, "getattr", "type"}


def places_in(function, everything):
    nodes = list(ast.walk(function))
    parameters = {each.arg for each in nodes if isinstance(each, ast.arg)}
    variables = parameters | {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Store}
    for node in nodes:
        if caught := caught_by(node):
            inside = (each for statement in node.body for each in ast.walk(statement))
            running = [each for each in inside if may_run_users_code(each, parameters, variables)]
            if running or everything:
                first = ast.unparse((running or node.body)[0]).strip().partition("\n")[0]
                yield node.lineno, f"[{'; '.join(caught)}] {first}"
        is_a_test = last_name(getattr(node, "func", None)) in ("isinstance", "issubclass")
        if is_a_test and re.search(CLASSES, text := ast.unparse(node)):
            yield node.lineno, text


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--all", action="store_true")
    arguments = parser.parse_args()
    paths = (path for root in arguments.paths for path in (sorted(root.rglob("*.py")) if root.is_dir() else [root]))
    for path in paths:
        source = path.read_bytes()
        if {"test", "tests", "_tests"}.isdisjoint(path.parts) and re.search(rb"except |suppress\(|Error\)", source):
            for function, name in functions_in(ast.parse(source)):
                for line, text in places_in(function, arguments.all):
                    print(f"{path}:{line} {name} {text}")


if __name__ == "__main__":
    main()
