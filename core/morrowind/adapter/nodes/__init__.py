"""Nodes: their settings, which of them are bones, and how they hang together."""
