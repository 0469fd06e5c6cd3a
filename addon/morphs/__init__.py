"""Giving a mesh morphs: those of another mesh, or new ones with their keys."""
