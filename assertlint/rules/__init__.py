"""One rule code a file, with its documentation and examples."""
