"""Things that a modder builds for Morrowind, in Blender's current scene."""

import bpy
import numpy as np

from .morrowind_edits import add_cube
from .rigs import key, sway, tentacle


def add_empty(name, **options):
    bpy.ops.object.empty_add(**options)
    bpy.context.object.name = name
    return bpy.context.object


def add_hull(name, parent=None, **options):
    hull = add_cube(name, **options)
    hull.oldbones.morrowind_type, hull.parent = "RootCollisionNode", parent
    return hull


def add_group(holder, name="Idle", start=0, stop=24):
    for word, frame in (("Start", start), ("Stop", stop)):
        holder.animation_data.action.pose_markers.new(f"{name}: {word}").frame = frame


def spinner():
    """Turns once in two seconds."""
    vane = add_cube("Vane", scale=(1, 0.2, 0.5))
    key(vane, "rotation_euler", {0: (0, 0, 0), 48: (0, 0, 2 * np.pi)})
    return vane


def flag():
    """Leans over and back in two seconds."""
    cloth = add_cube("Flag")
    cloth.shape_key_add(name="Basis")
    wave = cloth.shape_key_add(name="Wave")
    for point in wave.data:
        point.co.x += point.co.z
    key(wave, "value", {0: 0, 24: 1, 48: 0})
    return cloth


def worm():
    rig, _ = tentacle()
    sway(rig)
    add_group(rig)
    return rig
