"""Which rules run, from `select`, `extend-select`, `ignore` and `per-file-ignores`."""

from collections.abc import Iterable, Mapping

from assertlint.codes import CODES
from assertlint.settings.globs import matches
from assertlint.settings.model import Settings

SELECTORS = ("ALL", *sorted({code[:length] for code in CODES for length in range(len("ASL"), len(code) + 1)}))


def codes_of(selectors: Iterable[str]) -> frozenset[str]:
    prefixes = tuple(map(_prefix, selectors))
    return frozenset(code for code in CODES if code.startswith(prefixes))


def _prefix(selector: str) -> str:
    return "" if selector == "ALL" else selector


def select(codes: frozenset[str], layer: Mapping[str, tuple[str, ...]]) -> frozenset[str]:
    """Applies a file's keys, or the flags. As in ruff, the longer selector wins, and `ignore` wins a tie."""
    if "select" in layer:
        codes = frozenset()
    steps = [
        (len(_prefix(selector)), key == "ignore", selector)
        for key in ("select", "extend-select", "ignore")
        for selector in layer.get(key, ())
    ]
    for _, ignores, selector in sorted(steps):
        codes = codes - codes_of([selector]) if ignores else codes | codes_of([selector])
    return codes


def with_per_file_ignores(settings: Settings, path: str) -> Settings:
    for pattern, ignored in settings.per_file_ignores:
        if matches(pattern.removeprefix("!"), path, settings.root) != pattern.startswith("!"):
            settings = settings._replace(codes=settings.codes - ignored)
    return settings
