"""Text to a syntax tree, whichever Python the text was written for."""

import ast
import sys
import warnings
from contextlib import suppress

from assertlint.findings import FileError

# Shorter code cannot nest deep enough to overflow even a small C stack.
_SHALLOW_LENGTH = 40_000
_MOST_BYTES_A_CHARACTER = 1000  # that parsing takes


def parse(code: str, path: str) -> ast.Module:
    try:
        # Users' invalid escape sequences are not ours to warn about.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _parse_any_version(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise FileError(path, _cause(error, code)) from None


def compile_error(code: str) -> str | None:
    """Why Python would refuse the code, or None. Compiling finds more than parsing does."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                _compile(code)
            except SyntaxError:
                _compile(_parse_any_version(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return _cause(error, code)
    return None


def _compile(code: str | ast.Module) -> None:
    # Notebooks await at the top level, and without `optimize` the asserts go unread when we run under -O.
    compile(code, "<checked>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True, optimize=0)


def _parse_any_version(code: str) -> ast.Module:
    try:
        return _parse_natively(code)
    except SyntaxError:
        from assertlint.sources.newer import parse_newer

        if sys.version_info < (3, 14) and (tree := parse_newer(code, _parse_natively)):
            return tree
        raise


def _parse_natively(code: str) -> ast.Module:
    if sys.version_info < (3, 11) and len(code) > _SHALLOW_LENGTH:
        import symtable

        # Here `ast.parse` has no limit on depth, and crashes. The symbol table has one, and raises RecursionError.
        with suppress(SyntaxError):
            symtable.symtable(code, "<checked>", "exec")
    return ast.parse(code)


def _cause(error: Exception, code: str) -> str:
    """Raises MemoryError if memory ran out, which is no fault of the code."""
    if isinstance(error, MemoryError) and not error.args:
        # Before 3.12 the parser reports its own stack's overflow in the same way, but then there is memory to spare.
        if sys.version_info >= (3, 12):
            raise error
        bytes(len(code) * _MOST_BYTES_A_CHARACTER)
    if isinstance(error, RecursionError | MemoryError):
        return "the code nests too deep to parse"
    if isinstance(error, SyntaxError):
        return f"syntax error{f' at line {error.lineno}' if error.lineno else ''}: {error.msg}"
    return f"syntax error: {error}"
