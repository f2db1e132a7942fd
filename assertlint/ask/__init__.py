"""Questions for a language model, which is any command that reads a prompt and prints a reply."""
