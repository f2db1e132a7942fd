"""The tests and doctests that expect an `AssertionError`, and the asserts that they may be waiting for."""
