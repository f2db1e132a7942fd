"""Stands in for a later version of a trusted library, with a new function that is told what to catch."""


def attempt(classes, function, handler):
    def guarded(value):
        try:
            return function(value)
        except classes as error:
            return handler(error)

    return guarded
