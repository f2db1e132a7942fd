"""Evidence about an assert, and how it adds up to a verdict."""
