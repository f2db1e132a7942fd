"""One kind of evidence a file. Each has `cues(case)`, and `PRIORS`: what each cue weighs before fitting."""

KINDS = ("outside", "origin", "entry", "earlier", "condition", "wording", "position")
