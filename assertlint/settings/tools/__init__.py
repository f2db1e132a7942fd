"""What a project has told its formatter, its linters and its import sorter, so that a fix passes them."""
