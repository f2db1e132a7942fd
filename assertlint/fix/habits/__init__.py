"""Learns from a project's own checks how it would write another."""
