"""Finds the asserts that guard user input, and rewrites them so that they survive `python -O`."""

__version__ = "0.1.0"
