"""The flow of errors: who may be on the stack when one is raised, and who would notice another class."""
