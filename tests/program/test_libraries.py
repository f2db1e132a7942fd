"""Libraries that let most errors pass, and tell the classes apart in one function, base class or hook."""

import pytest

from assertlint.program.errors.libraries import _TABLE
from assertlint.program.errors.propagation import catcher_of

CHECK = "def check(n):\n    assert n\n"


def hook(base, name):
    return f"class Own({base}):\n    def {name}(self, n):\n        check(n)\n"


@pytest.fixture
def sentence(site):
    def run(library, use, *raised):
        catching = catcher_of(site(f"import {library}\n{CHECK}{use}\n"), frozenset({"AssertionError", *raised}))
        assert catching.complete
        return catching.catcher.sentence if catching.catcher else ""

    return run


@pytest.mark.parametrize(
    ("library", "raised", "telling", "passing"),
    [
        ("attrs", "ValueError", "attrs.validators.not_(check)", "attrs.field(validator=check)"),
        ("cachetools", "ValueError", "cachetools.LRUCache(9, getsizeof=check)", "cachetools.cached({}, key=check)"),
        ("django", "ValueError", "django.urls.register_converter(check, 'n')", "django.urls.path('', check)"),
        ("gymnasium", "TypeError", "gymnasium.register('A-v0', check)", hook("gymnasium.Env", "step")),
        ("jax", "ValueError", "jax.tree_util.register_pytree_node(A, check, A)", "jax.tree_util.tree_map(check, [])"),
        ("logging", "ValueError", hook("logging.Handler", "flush"), hook("logging.Handler", "emit")),
        (
            "more_itertools",
            "ValueError",
            "more_itertools.map_except(check, [], *e)",
            "more_itertools.bucket([], check)",
        ),
        ("networkx", "ValueError", "networkx.read_gml('a', destringizer=check)", "networkx.relabel_nodes(g, check)"),
        ("numpy", "ValueError", "numpy.genfromtxt('a', converters={0: check})", "numpy.vectorize(check)"),
        ("numpy", "TypeError", hook("numpy.ndarray", "reshape"), hook("numpy.ndarray", "__array_finalize__")),
        ("pandas", "ValueError", "pandas.read_csv('a').a.agg(check)", "pandas.read_csv('a').a.pipe(check)"),
        ("pathlib", "ValueError", hook("pathlib.Path", "stat"), hook("pathlib.Path", "open")),
        ("rich", "ValueError", "class P(rich.prompt.PromptBase):\n    response_type = check", "rich.live.Live(check)"),
        ("scipy", "ValueError", "scipy.optimize.differential_evolution(check)", "scipy.optimize.minimize(check, 0)"),
        ("toolz", "TypeError", "toolz.functoolz.curry(check)", "toolz.compose(check, int)"),
        ("torch", "RuntimeError", "torch.autograd.gradcheck(check, ())", hook("torch.nn.Module", "forward")),
        (
            "torch",
            "ValueError",
            "torch.utils.benchmark.Timer(check)",
            "torch.utils.data.DataLoader([], collate_fn=check)",
        ),
        ("twisted", "ValueError", hook("twisted.python.usage.Options", "opt_n"), "twisted.internet.task.react(check)"),
    ],
)
def test_trust_ends_where_the_source_tells_the_classes_apart(sentence, library, raised, telling, passing):
    assert f"`{library}." in sentence(library, telling, raised)
    assert not sentence(library, passing, raised)


@pytest.mark.parametrize("body", ["clean = staticmethod(check)", "def __init__(self):\n        self.clean = check"])
def test_a_base_class_may_call_what_is_stored_in_an_attribute(sentence, body):
    assert "`unheard.Field`" in sentence("unheard", f"class Own(unheard.Field):\n    {body}", "ValueError")
    assert not sentence("abc", f"class Own(abc.ABC):\n    {body}", "ValueError")


def test_only_the_classes_that_a_library_tells_apart_count(sentence):
    use = "toolz.curry(check)"
    assert not sentence("toolz", use, "ValueError")
    assert sentence("toolz", use, "TypeError") == (
        "`toolz.curry` may call `check()`, and treats some classes differently, such as `TypeError`."
    )


def test_fastapi_lets_pydantic_make_a_dataclass(sentence):
    record = "import dataclasses\n@dataclasses.dataclass\nclass A:\n    def __post_init__(self):\n        check(1)\n"
    route = "app = fastapi.FastAPI()\n@app.post('/')\n"
    assert "pydantic" in sentence("fastapi", record + route + "def view(a: A): ...", "ValueError")
    assert not sentence("fastapi", route + "def view(n: int):\n    check(n)", "ValueError")


@pytest.mark.parametrize(("library", "is_told"), [("shutil", True), ("numpy", True), ("itertools", False)])
def test_trust_is_for_the_classes_that_were_read_for(sentence, library, is_told):
    assert bool(sentence(library, f"{library}.run(check)", "FileNotFoundError")) == is_told


def test_no_entry_is_hidden_by_a_later_one():
    names = [name for names in list(_TABLE)[1:] for name in names.split()]
    assert len(names) == len(set(names))
