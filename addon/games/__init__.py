"""Each game's own operators and panels."""
