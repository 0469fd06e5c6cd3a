"""The file's blocks as a tree, and changing them without disturbing the rest."""
