"""Panels, in the Properties editor and in the Oldbones tab of the 3D view's sidebar."""
