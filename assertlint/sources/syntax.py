"""Text to a syntax tree."""

import ast
import warnings

from assertlint.findings import FileError


def parse(code: str, path: str) -> ast.Module:
    try:
        # Users' invalid escape sequences are not ours to warn about.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(code)
    except SyntaxError as error:
        raise FileError(path, f"syntax error at line {error.lineno}: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise FileError(path, "the code nests too deep to parse") from None
    except ValueError as error:
        raise FileError(path, str(error)) from None


def compile_error(code: str) -> str | None:
    """Why Python would refuse the code, or None. Compiling finds more than parsing does."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(code, "<fixed>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error)
    return None
