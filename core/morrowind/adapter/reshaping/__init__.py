"""Reshaping an edited Scene, before it is written, into what the game will use."""
