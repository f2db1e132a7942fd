"""The rule codes. This imports nothing, so that settings can be validated without loading the rules."""

CODES = ("ASL001", "ASL002", "ASL003", "ASL004", "ASL005", "ASL006", "ASL007", "ASL008")
