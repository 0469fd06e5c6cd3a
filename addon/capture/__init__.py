"""From Blender to a Scene, without changing anything that the user sees."""
