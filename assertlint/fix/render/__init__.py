"""Writes the text of a planned fix."""
