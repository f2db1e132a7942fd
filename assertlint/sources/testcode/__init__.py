"""Telling test code from product code."""
