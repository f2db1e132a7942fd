"""What `assertlint demo` does: converts a copy of the reference runtime, and runs models on it."""
