"""Runs in Blender before pytest, and makes `import oldbones` give the installed extension."""

import sys
from importlib import import_module
from pkgutil import walk_packages

import bpy

EXTENSION = "bl_ext.user_default.oldbones"

if EXTENSION not in bpy.context.preferences.addons:
    raise RuntimeError("the extension is not enabled")
sys.modules["oldbones"] = package = sys.modules[EXTENSION]
for module in walk_packages(package.__path__, f"{EXTENSION}."):
    sys.modules[module.name.replace(EXTENSION, "oldbones")] = import_module(module.name)
