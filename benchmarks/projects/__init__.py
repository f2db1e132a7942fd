"""The parts of generated.py: small programs made from a seed, and a trial of each before and after a fix."""
