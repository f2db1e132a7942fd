"""Runs a model on the example that its file holds, and prints the outputs as JSON."""

import argparse
import json
import sys

from . import Session, load_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a JSON model file")
    model = load_model(parser.parse_args().model)
    outputs = Session(model).run(model.example)
    print(json.dumps({name: tensor._asdict() for name, tensor in outputs.items()}))


if __name__ == "__main__":
    sys.tracebacklimit = 0  # an error is one line
    main()
