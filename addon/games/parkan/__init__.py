"""Parkan's material tables in the interface."""
