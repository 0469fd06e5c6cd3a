"""The part of the command line that runs inside Blender."""
