"""Turns plans into text: a preview for reports, and checked edits of a file."""
