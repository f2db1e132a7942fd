"""The parts of suites.py: real source releases, and what their own tests and tools say of them."""
