"""An input check is an assert that a user can trip. Here each is tripped, and the verdicts are held to that."""

import ast
import copy
import json
import random
from math import prod

import pytest

from assertlint.demo.copies import ORIGINAL

INVARIANTS = {
    "inference.py": ["all((size >= 0 for size in shape))"],
    "kernels.py": ["len(data) == prod(shape)", "0 <= at < size"],
    "operations.py": ["constant.data is not None"],
    "session.py": ["not still_deferred", "shape is not None", "len(result.data) == prod(result.shape)"],
    "validator.py": ["visitor is not None"],
}


def ones(*shape):
    return {"shape": shape, "data": [1] * prod(shape)}


def model(operator, *operands, y=None, **options):
    """One operation on the operands a, b and c. Those without data are the inputs."""
    named = dict(zip("abc", operands, strict=False))
    return {
        "inputs": [name for name, operand in named.items() if "data" not in operand],
        "outputs": ["y"],
        "operands": {**named, "y": {"shape": y}},
        "operations": [{"type": operator, "inputs": list(named), "output": "y", **options}],
    }


def add(**changes):
    return {**model("Add", ones(2), ones(2)), **changes}


def space_to_batch(image=(1, 2, 2, 1), block=(2, 2), paddings=(0, 0, 0, 0), y=None):
    block = block if isinstance(block, dict) else {"shape": [len(block)], "data": block}
    paddings = paddings if isinstance(paddings, dict) else {"shape": [len(paddings) // 2, 2], "data": paddings}
    return model("SpaceToBatchND", {"shape": image}, block, paddings, y=y)


BAD_MODELS = {
    "a model must be a JSON object": [],
    "a model must have a list of operations": add(operations={}),
    "'operands' must be an object": add(operands=[]),
    "'outputs' must be a list of names": add(outputs="y"),
    "operand 'a' must be an object": add(operands={"a": 1}),
    "'a' needs a list of numbers": add(operands={"a": {"shape": [1], "data": ["1"]}}),
    "'a' has 1 values, but its shape holds 2": add(operands={"a": {"shape": [2], "data": [1]}}),
    "the shape of 'a' must be a list of integers": add(operands={"a": {"shape": [True]}}),
    "the shape of 'a' has a negative size": add(operands={"a": {"shape": [-1]}}),
    "an operation must be an object": add(operations=["Add"]),
    "unknown operator 'Conv'": model("Conv", ones(1)),
    "Add needs the name of its output": model("Add", ones(1), ones(1), output=None),
    "Concat needs an integer 'axis'": model("Concat", ones(1)),
    "Concat needs at least one input": model("Concat", axis=0),
    "Add takes 2 input(s), not 1": model("Add", ones(1)),
    "Squeeze needs a list of integers as 'dims'": model("Squeeze", ones(1), dims=0),
    "'z' is read before anything writes it": model("Add", ones(1), inputs=["a", "z"]),
    "'z' is not among the operands": model("Add", ones(1), ones(1), output="z"),
    "'a' is written twice": model("Add", ones(1), ones(1), output="a"),
    "nothing writes the output 'z'": add(outputs=["z"]),
    "SpaceToBatchND needs constant block sizes": space_to_batch(block={"shape": [2]}),
    "SpaceToBatchND needs constant paddings": space_to_batch(paddings={"shape": [2, 2]}),
    "SpaceToBatchND needs exactly two block sizes": space_to_batch(block=(2, 2, 1)),
    "SpaceToBatchND needs paddings of shape (2, 2)": space_to_batch(paddings=(0, 0)),
    "block sizes must be positive integers": space_to_batch(block=(2, 0)),
    "paddings must be integers, 0 or more": space_to_batch(paddings=(0, 0, -2, 0)),
    "SpaceToBatchND needs an input of rank 4, not 3": space_to_batch(image=(2, 2, 1)),
    "blocks of 2 do not divide the padded height": space_to_batch(paddings=(0, 1, 0, 0)),
    "blocks of 2 do not divide the padded width": space_to_batch(paddings=(0, 0, 1, 0)),
    "SpaceToBatchND needs an output of rank 4, not 1": space_to_batch(y=[4]),
    "the output must keep the input's 1 channel(s)": space_to_batch(y=[4, 1, 1, 2]),
    "the output batch must be 4, not 2": space_to_batch(y=[2, 1, 1, 1]),
    "cannot squeeze dimension -1 of an input of rank 2": model("Squeeze", ones(2, 1), dims=[-1]),
    "cannot squeeze dimension 0, whose size is 2": model("Squeeze", ones(2, 1), dims=[0]),
    "the sizes of a Reshape must be -1 or more": model("Reshape", ones(4), shape=[-2, -2]),
    "only one size of a Reshape can be -1": model("Reshape", ones(4), shape=[-1, -1]),
    "cannot reshape (4,) to (3, -1)": model("Reshape", ones(4), shape=[3, -1]),
    "perm must name each dimension once": model("Transpose", ones(2, 2), perm=[0, 0]),
    "the inputs of Concat must have the same rank": model("Concat", ones(2), ones(2, 1), axis=0),
    "the inputs of Concat have no axis 1": model("Concat", ones(2), ones(2), axis=1),
    "the inputs of Concat may differ only along axis 0": model("Concat", ones(1, 2), ones(1, 3), axis=0),
    "cannot broadcast (2,) with (3,)": model("Add", ones(2), ones(3)),
    "MatMul needs inputs of rank 2 or more": model("MatMul", ones(2), ones(2, 1)),
    "cannot multiply (1, 2) by (3, 1)": model("MatMul", ones(1, 2), ones(3, 1)),
    "cannot broadcast the batches of MatMul": model("MatMul", ones(2, 1, 1), ones(3, 1, 1)),
    "'y' is declared as (3,), but comes out as (2,)": model("Add", ones(2), ones(2), y=[3]),
}
UNRANKED_MODELS = {
    "SpaceToBatchND needs the rank of 'a'": space_to_batch(image=None),
    "Squeeze needs the rank of 'a'": model("Squeeze", {}, dims=[0]),
    "Reshape needs the rank of 'a'": model("Reshape", {}, shape=[-1]),
    "Transpose needs the rank of 'a'": model("Transpose", {}, perm=[3, 2, 1, 0]),
    "Concat needs the rank of 'a'": model("Concat", {}, ones(1, 2, 2, 1), axis=0),
    "Add needs the ranks of both inputs": model("Add", {}, ones(1)),
    "MatMul needs the ranks of both inputs": model("MatMul", {}, ones(1, 1)),
}
BAD_INPUTS = {
    "the model takes the inputs ['a']": ("InvalidValueError", {"x": [[1], [1]]}),
    "input 'a' must be a Tensor": ("InvalidTypeError", {"a": 1}),
    "input 'a' has a negative size": ("InvalidValueError", {"a": [[-1, -1], [1]]}),
    "the data of input 'a' does not fill its shape": ("InvalidValueError", {"a": [[1], [1, 2]]}),
    "input 'a' must have the shape (1,)": ("InvalidValueError", {"a": [[2], [1, 2]]}),
}
CASES = [
    *({"message": text, "error": "ModelError", "model": each} for text, each in BAD_MODELS.items()),
    *(
        {"message": text, "error": "InvalidValueError", "model": each, "static": True}
        for text, each in UNRANKED_MODELS.items()
    ),
    *(
        {"message": text, "error": error, "model": model("Add", {"shape": [1]}, ones(1)), "inputs": inputs}
        for text, (error, inputs) in BAD_INPUTS.items()
    ),
]


def nodes(project):
    for path in sorted((project / "reference").glob("[!_]*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            yield path.name, node


def asserts(project):
    """The places of the asserts, as (input checks, invariants)."""
    found = ([], [])
    for file, node in nodes(project):
        if isinstance(node, ast.Assert):
            found[ast.unparse(node.test) in INVARIANTS.get(file, ())].append(f"{file}:{node.lineno}")
    return sorted(found[0]), sorted(found[1])


def converted_checks(project):
    for file, node in nodes(project):
        called = isinstance(node, ast.Call) and ast.unparse(node.func) in {"throw_unless", "Failure"}
        if called or isinstance(node, ast.Raise):
            yield f"{file}:{node.lineno}"


def test_a_user_can_trip_every_assert_but_the_invariants(before, run_cases):
    checks, invariants = asserts(before)
    assert sorted(outcome["place"] for outcome in run_cases(before, CASES)) == checks
    assert len(invariants) == sum(map(len, INVARIANTS.values()))


@pytest.mark.parametrize("configuration", [[], ["--isolated"]])
def test_inference_alone_finds_the_input_checks_and_nothing_else(before, cli, monkeypatch, configuration):
    monkeypatch.chdir(before)
    findings = cli("check", "--no-cache", "--output-format", "json", *configuration).json
    places = [f"{each['filename'].removeprefix('reference/')}:{each['location']['row']}" for each in findings]
    assert sorted(places) == asserts(before)[0]
    assert {each["code"] for each in findings} == {"ASL001"}


def test_no_comment_or_rule_states_a_verdict(before):
    assert "kind" not in (before / "pyproject.toml").read_text()
    for path in ORIGINAL.glob("*.py"):
        assert not any(comment in path.read_text() for comment in ("# assertlint", "# noqa", "# nosec"))


def test_after_conversion_every_input_check_trips_once_under_optimization(after, run_cases):
    outcomes = run_cases(after, CASES, "-O")
    assert [(each.get("error"), each.get("message")) for each in outcomes] == [
        (case["error"], case["message"]) for case in CASES
    ]
    assert sorted(each["place"] for each in outcomes) == sorted(converted_checks(after))
    checks, invariants = asserts(after)
    assert (checks, len(invariants)) == ([], sum(map(len, INVARIANTS.values())))


def test_after_conversion_a_session_defers_each_operator_until_the_rank_is_known(after, run_cases):
    inputs = {"a": [[1, 2, 2, 1], [1, 2, 3, 4]]}
    unranked = list(UNRANKED_MODELS.values())
    ranked = [{**each, "operands": {**each["operands"], "a": {"shape": [1, 2, 2, 1]}}} for each in unranked]
    deferred = run_cases(after, [{"model": each, "inputs": inputs} for each in unranked], "-O")
    assert all("result" in outcome for outcome in deferred)
    assert deferred == run_cases(after, [{"model": each, "inputs": inputs} for each in ranked])


def test_a_deferred_operator_is_still_validated(after, run_cases):
    case = {"model": model("Squeeze", {}, dims=[0]), "inputs": {"a": [[2], [1, 2]]}}
    (outcome,) = run_cases(after, [case], "-O")
    assert (outcome["error"], outcome["message"]) == ("ModelError", "cannot squeeze dimension 0, whose size is 2")


def damaged(document, chance):
    document = copy.deepcopy(document)
    containers = [document]
    for container in containers:
        children = container.values() if isinstance(container, dict) else container
        containers += [child for child in children if child and isinstance(child, dict | list)]
    container = chance.choice(containers)
    key = chance.choice(list(container) if isinstance(container, dict) else range(len(container)))
    if chance.random() < 0.2:
        del container[key]
    else:
        container[key] = chance.choice([-2, -1, 0, 1, 2, 3, 1.5, float("nan"), True, None, "x", "Add", [], [1], {}])
    return document


def test_a_damaged_model_runs_or_is_refused_and_never_reaches_an_invariant(after, run_cases):
    chance = random.Random(5)
    good = [json.loads(path.read_text()) for path in sorted(ORIGINAL.glob("models/good/*.json"))]
    cases = [{"model": damaged(chance.choice(good), chance)} for _ in range(1500)]
    outcomes = run_cases(after, cases)
    assert {each.get("error") for each in outcomes} == {None, "ModelError", "InvalidValueError"}
    assert json.dumps(run_cases(after, cases, "-O")) == json.dumps(outcomes)
