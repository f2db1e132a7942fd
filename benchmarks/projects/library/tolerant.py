"""A made-up third-party library that catches the errors of what it is given."""

import contextlib

BAD_INPUT = (ValueError, TypeError)


def call_or_default(function, value):
    try:
        return function(value)
    except BAD_INPUT:
        return "the default"


def forgiving(function):
    return lambda value: call_or_default(function, value)


def look_up(container, key):
    return call_or_default(container.__getitem__, key)


@contextlib.contextmanager
def transaction():
    try:
        yield
    except BAD_INPUT:
        print("rolled back")


class Schema:
    def __init__(self, **converters):
        self.converters = converters

    def load(self, **fields):
        return {name: call_or_default(self.converters[name], value) for name, value in fields.items()}


class Field:
    def clean(self, value):
        return call_or_default(self.convert, value)


class App:
    def __init__(self):
        self.handlers = {}

    def on_error(self, kind):
        return lambda handler: self.handlers.setdefault(kind, handler)

    def add_view(self, view):
        self.view = view

    def request(self, value):
        try:
            return self.view(value)
        except Exception as error:
            return next((handler(error) for kind, handler in self.handlers.items() if isinstance(error, kind)), 500)
