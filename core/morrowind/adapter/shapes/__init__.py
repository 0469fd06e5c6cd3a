"""Shapes: their vertices, morph targets and skins."""
