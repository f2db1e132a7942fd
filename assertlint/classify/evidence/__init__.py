"""One kind of evidence a file. Each has `cues(case)`, and `weights.py` says what each cue means and weighs."""
