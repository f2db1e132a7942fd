"""A condition in words. They come from the code alone, so they never show a value that a user passed."""
