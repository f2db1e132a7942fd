"""Stands in for a language model. It answers by the name of the function, and keeps each prompt in a file.

`plan.json` may give other answers by name, with null for none. A second line of one is its statement.
"""

import json
import os
import re
import sys

prompt = sys.stdin.buffer.read().decode()
with open(f"{os.getpid()}.prompt", "w", encoding="utf-8") as file:
    file.write(prompt)
with open("plan.json") as file:
    plan = {"sure_input": "input 99 known", "sure_invariant": "invariant 1 known"}
    plan |= {"proved": "invariant 1 known", **json.load(file)}
for name, function in re.findall(r"^### (\S+) .*\nIn `([a-z_]+)", prompt, re.MULTILINE):
    if answer := plan.get(function, plan.get("others")):
        verdict, _, statement = answer.partition("\n")
        print(name, verdict)
        if statement:
            print(name, "failure:", statement)
