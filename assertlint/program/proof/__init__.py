"""Shows that an assert cannot fail. docs/proofs.md says what is proved and what is assumed."""
