"""Blender's API made even: its versions, bulk data, shader nodes and linked data."""
