"""Models examples/kiosk.dff from nothing, and exports it with its kiosk.txd."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
import oldbones

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SIDE = 64
ROW, COLUMN = np.mgrid[:SIDE, :SIDE]
NOISE = np.random.default_rng(3).random((SIDE, SIDE))


def bricks() -> Any:
    shifted = COLUMN + 8 * (ROW // 8 % 2)
    shade = 0.75 + 0.3 * NOISE[ROW // 8, shifted // 16 % 4] + 0.08 * NOISE
    is_mortar = (ROW % 8 == 0) | (shifted % 16 == 0)
    return np.where(is_mortar[..., None], (0.72, 0.7, 0.64), shade[..., None] * (0.62, 0.3, 0.22))


def stripes() -> Any:
    return np.where((COLUMN // 16 % 2)[..., None], (0.95, 0.93, 0.85), (0.1, 0.5, 0.38))


def magazines() -> Any:
    covers = np.stack([NOISE[ROW // 21 + 4 * each, COLUMN // 16] for each in range(3)], axis=-1)
    covers = np.where(((ROW % 21 > 13) & (ROW % 21 < 17))[..., None], 0.95, 0.2 + 0.75 * covers)
    return np.where(((ROW % 21 < 3) | (COLUMN % 16 < 3))[..., None], (0.14, 0.1, 0.08), covers)


def concrete() -> Any:
    return (0.55 + 0.1 * NOISE)[..., None] * (1, 1, 0.96)


def material(picture: Any) -> Any:
    image = bpy.data.images.new(picture.__name__, SIDE, SIDE)
    image.pixels = np.dstack([picture(), np.ones((SIDE, SIDE))]).ravel()
    made = bpy.data.materials.new(picture.__name__)
    made.use_nodes = True
    tree = made.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return made


def block(surface: Any, centre: Any, size: Any, tilt: float = 0.0) -> None:
    """Its texture repeats every metre, and its vertex colours darken towards the ground."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre, rotation=(tilt, 0, 0), scale=size)
    bpy.ops.object.transform_apply()
    mesh = bpy.context.object.data
    mesh.materials.append(surface)
    colours = mesh.color_attributes.new("Color", "FLOAT_COLOR", "CORNER")
    for face in mesh.polygons:
        across = int(np.abs(face.normal).argmax())
        for corner, vertex in zip(face.loop_indices, face.vertices, strict=True):
            position = mesh.vertices[vertex].co
            mesh.uv_layers[0].data[corner].uv = np.delete(position, across)
            colours.data[corner].color = (*[min(0.6 + 0.2 * position.z, 1)] * 3, 1)


def kiosk() -> None:
    wall, cloth, rack, slab = map(material, (bricks, stripes, magazines, concrete))
    block(slab, (0, -0.2, 0.05), (3.6, 3, 0.1))
    block(wall, (0, 0, 1.35), (3, 2, 2.5))
    block(slab, (0, 0, 2.68), (3.3, 2.3, 0.16))
    block(rack, (0, -1.02, 1.5), (2, 0.06, 1))
    block(slab, (0, -1.18, 0.96), (2.3, 0.36, 0.08))
    block(cloth, (0, -1.4, 2.25), (2.75, 0.95, 0.03), tilt=0.4)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.join()
    bpy.context.object.name = "kiosk"


def main() -> None:
    oldbones.register()
    try:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        kiosk()
        (EXAMPLES / "kiosk.txd").unlink(missing_ok=True)
        bpy.ops.oldbones.export_file(filepath=str(EXAMPLES / "kiosk.dff"))
    finally:
        oldbones.unregister()


if __name__ == "__main__":
    main()
