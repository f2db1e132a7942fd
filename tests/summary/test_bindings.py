"""Which bindings reach a point."""

from assertlint.summary.steps import start_of


def test_a_binding_in_an_earlier_case_settles_nothing(site):
    found = site("def f(n):\n    match n:\n        case 1:\n            n = 2\n        case _:\n            assert n\n")
    assert found.scope.reaching("n", start_of(found.node)).from_entry


def test_a_decorated_function_at_the_start_of_a_branch(site):
    found = site("def f(c, g):\n    if c:\n        @wraps(g)\n        def g(): ...\n        return g\n    assert g\n")
    assert found.scope.reaching("g", start_of(found.node)).bindings == []
