"""Proves a change before it is written. It reads the new text afresh, and shares no code with the writer."""
