"""The accuracy figures, from labels and what a tool said about them."""

from typing import NamedTuple

NAMES = ("precision", "recall", "data_recall", "high_precision", "high_recall", "maintainer_recall", "same_exception")


class Answer(NamedTuple):
    is_found: bool
    is_high: bool = False
    exception: str | None = None


def figures(pairs):
    """From rows of labels.tsv, each with its answer. A figure with nothing to count is None."""
    sample = [(row["label"] == "input", answer) for row, answer in pairs if row["source"] == "model"]
    converted = [(row["exception"], answer) for row, answer in pairs if row["source"] == "maintainer"]
    has_confidence = any(answer.is_high for _, answer in pairs)
    outcomes = (
        [is_input for is_input, answer in sample if answer.is_found],
        [answer.is_found for is_input, answer in sample if is_input],
        [answer.is_found for row, answer in pairs if row.get("fact") == "data"],
        [is_input for is_input, answer in sample if answer.is_high],
        [answer.is_high for is_input, answer in sample if is_input and has_confidence],
        [answer.is_found for _, answer in converted],
        [answer.exception == chosen for chosen, answer in converted if chosen and answer.exception],
    )
    return [sum(each) / len(each) if each else None for each in outcomes]


def print_table(rows):
    """A Markdown table, from a title and its figures for each row."""
    print("| |", " | ".join(NAMES), "|")
    print("|---" * (len(NAMES) + 1) + "|")
    for title, values in rows.items():
        print(f"| {title} |", " | ".join("" if value is None else f"{value:.3f}" for value in values), "|")
