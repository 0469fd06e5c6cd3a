"""Between GTA III's Documents and the Scene.

An A3D, IDE, IPL or COL is a map, or a part of one. `reading` makes its Scene, `district` finds
the game's placements in an edited Scene, and `compiling` writes those into the files.
"""
