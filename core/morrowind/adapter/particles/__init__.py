"""Particle systems as declared properties, and back."""
