"""Summaries linked on demand: the one resolver that the classifier, the rules and the fixer ask."""
