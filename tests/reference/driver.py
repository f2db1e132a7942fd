"""Reads cases as JSON, runs them on the copy of the reference runtime in argv[1], and prints how each ended."""

import json
import sys
import tempfile
import traceback
from pathlib import Path

sys.path.insert(0, sys.argv[1])

from reference import Session, Tensor, load_model, static_shapes


def run(case, path):
    path.write_text(json.dumps(case["model"]))
    model = load_model(path)
    if case.get("static"):
        return static_shapes(model)
    given = case.get("inputs", {})
    inputs = {name: Tensor(*map(tuple, value)) if isinstance(value, list) else value for name, value in given.items()}
    return Session(model).run(inputs or model.example)


def outcome(case, path):
    try:
        return {"result": run(case, path)}
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        location = getattr(error, "location", f"{Path(frame.filename).name}:{frame.name}:{frame.lineno}")
        file, _, row = location.split(":")
        return {"error": type(error).__name__, "message": str(error), "place": f"{file}:{row}"}


with tempfile.TemporaryDirectory() as folder:
    print(json.dumps([outcome(case, Path(folder, "model.json")) for case in json.load(sys.stdin)]))
