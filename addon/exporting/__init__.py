"""Captures the chosen objects, compares them with the baseline and saves."""
