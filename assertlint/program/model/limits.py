"""How far the searches of a program go. One that reaches its limit answers `Truth.UNKNOWN`, or `complete=False`."""

# Reading
FILE_BYTES = 10_000_000  # of a file that is only searched
MODULES = 10  # that hold a word, for a search that would have to read them all

# One expression
STATES = 60  # that a search for its meaning, or for where its value goes, passes through
SELECTORS = 8  # attributes, calls and items in a row
NODES = 120  # of one that is worked out by recursion
DEPTH = 12  # of any other recursion
PROOF_STEPS = 3_000  # facts that one attempt at a proof carries past a statement or a test

# The call graph
CALLS = 20  # of one function, that are looked at one by one
NEAR_ROWS = 150  # to read for the nearest callers
ROWS = 300  # to read for the callers of one function
FUNCTIONS = 300  # that a walk goes through
