"""Vertex colours in a .blend of version 0.2 or earlier, which put sRGB numbers where linear belong.

A baseline has always held the file's numbers, so converting the meshes is all that it takes.
"""

import bpy
import numpy as np
from bpy.types import Text

from ...core.scene import Scene
from ...core.scene.colours import to_linear, to_srgb

COLOUR_ATTRIBUTE = "Color"
_IS_LINEAR = "linear colours"


def mark_linear(record: Text) -> None:
    record[_IS_LINEAR] = True


def convert_old_colours() -> None:
    """So that they look as in the game, and new paint matches them."""
    old = {
        text
        for text in bpy.data.texts
        if "baseline" in text and _IS_LINEAR not in text and not text.library
    }
    if not old:
        return
    objects = [obj for obj in bpy.data.objects if obj.type == "MESH" and obj.oldbones.source in old]
    # In Edit Mode the attributes are out of reach. Those models wait for the next time.
    old -= {obj.oldbones.source for obj in objects if obj.data.is_editmode}
    for data in {obj.data for obj in objects if obj.oldbones.source in old}:
        layer = data.color_attributes.get(COLOUR_ATTRIBUTE)
        if layer and (layer.data_type, layer.domain) == ("FLOAT_COLOR", "CORNER"):
            values = np.empty((len(layer.data), 4), np.float32)
            layer.data.foreach_get("color", values.ravel())
            layer.data.foreach_set("color", to_linear(values).ravel())
            data.update()
    for record in old:
        mark_linear(record)


def as_now_captured(baseline: Scene, record: Text) -> Scene:
    """For a model that could not be converted, such as a linked one."""
    if _IS_LINEAR not in record:
        for mesh in {node.mesh for node in baseline.nodes.values() if node.mesh}:
            if mesh.colours is not None:
                mesh.colours = to_srgb(mesh.colours)
    return baseline
