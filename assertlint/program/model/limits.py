"""How far the searches of a program go. One that reaches its limit answers `Truth.UNKNOWN`, or `complete=False`."""

# Files
FILE_BYTES = 10_000_000  # of one that is only searched
MODULES = 10  # that hold a word, for a search that would have to read them all
SMALL_PROJECT = 20  # modules, up to which every guess about a call is followed

# One expression
STATES = 60  # that a search for its meaning, or for where its value goes, passes through
SELECTORS = 8  # attributes, calls and items in a row
FOLLOWED_SELECTORS = 4  # of those, that are kept while a value is followed back to its origin
NODES = 120  # of one that is worked out by recursion
DEPTH = 12  # of any other recursion
PROOF_STEPS = 3_000  # facts that one attempt at a proof carries past a statement or a test
BOUNDS = 12  # facts of order that a proof holds at once, since each is tried against all the others

# The call graph
HOPS = 3  # calls or handovers in a row, where more would say nothing
NAMESAKES = 4  # methods that a call on an object of unknown class is taken to mean
CALLS = 20  # or callers or overrides of one function, that are looked at one by one
FUNCTIONS = 300  # that a walk down from one test, or from the handlers of `AssertionError`, goes through
GUARDED_FUNCTIONS = 600  # and the one walk down from all the handlers that would notice a new class
TEST_RUNS = 200  # sets of parameters that one test is tried with

# Rows to read in search of callers
NEAR_ROWS = 150  # where a guess may be followed, or any one use will do
ROWS = 300  # for one function
FAR_ROWS = 1_000  # for all that may be on the stack
SMALL_PROJECT_ROWS = 20_000
