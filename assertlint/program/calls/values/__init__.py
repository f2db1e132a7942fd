"""Follows a function forwards as a value: through variables, containers, fields, parameters and results.

It goes on until the function is called, is handed to a library, or is lost from sight.
"""
