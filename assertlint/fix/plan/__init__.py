"""Decides the form, the class and the safety of a fix, on `ast` alone."""
