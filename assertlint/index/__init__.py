"""Finds code by its names. A search of the text chooses what to parse, and syntax then decides what it means."""
