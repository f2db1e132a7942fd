"""The whole change of `assertlint convert`, worked out in memory: runtime, fixes, tests, docstrings and baseline."""
