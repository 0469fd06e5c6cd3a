"""From a Scene to Blender."""
