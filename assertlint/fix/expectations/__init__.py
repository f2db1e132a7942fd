"""The tests that expect an `AssertionError`, and the asserts that each may be waiting for."""
