"""Keeping a creature's three files in step when one of them is edited."""
