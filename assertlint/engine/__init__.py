"""A run over many files: workers, the cache and the baseline."""
