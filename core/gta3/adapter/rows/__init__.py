"""Attributes, names and poses as the rows of an A3D, IDE or IPL spell them."""
