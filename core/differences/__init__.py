"""Two Scenes, Documents or texts compared, in a modder's words."""
