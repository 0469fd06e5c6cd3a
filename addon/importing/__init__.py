"""Reads a file, builds it in Blender and stores the baseline."""
