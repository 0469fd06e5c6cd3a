"""Models the files in examples/ from nothing, and exports them with Oldbones."""

from collections.abc import Mapping
from math import cos, pi, sin
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import oldbones

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
FPS = 30


def start() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.render.fps = FPS


def material(name: str, colour: tuple[float, ...], stripes: int = 0) -> Any:
    """With `stripes`, the colour is in a small texture beside the models."""
    made = bpy.data.materials.new(name)
    made.use_nodes = made.use_backface_culling = True
    tree = made.node_tree
    socket = tree.nodes["Principled BSDF"].inputs["Base Color"]
    socket.default_value = (*colour, 1)
    if stripes:
        shade = 0.8 + 0.2 * np.sin(np.arange(32) * stripes * pi / 16)
        pixels = np.ones((32, 32, 4))
        pixels[:, :, :3] = shade[:, None, None] * colour
        paint(made, name, pixels)
    return made


def paint(surface: Any, name: str, pixels: Any) -> None:
    """Give a material a texture beside the models."""
    image = bpy.data.images.new(name, *pixels.shape[1::-1])
    image.pixels = pixels.ravel()
    image.filepath_raw, image.file_format = str(EXAMPLES / "textures" / f"{name}.tga"), "TARGA"
    image.save()
    tree = surface.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])


def tube(name: str, rings: list[tuple[float, float, float]], sides: int, surface: Any) -> Any:
    """A smooth tube through rings of (x, z, radius)."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=sides, y_subdivisions=len(rings) - 1)
    obj = bpy.context.object
    for index, vertex in enumerate(obj.data.vertices):
        ring, side = divmod(index, sides + 1)
        x, z, radius = rings[ring]
        angle = 2 * pi * (side % sides) / sides
        vertex.co = (x + radius * cos(angle), radius * sin(angle), z)
    obj.name = name
    obj.data.shade_smooth()
    obj.data.materials.append(surface)
    obj.modifiers.new("Weld", "WELD").merge_threshold = 1e-5
    return obj


def key(owner: Any, path: str, values: Mapping[float, Any]) -> None:
    for seconds, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=round(seconds * FPS))


def shape_key(obj: Any, name: str, offset: Any, weights: Mapping[float, float]) -> None:
    if not obj.data.shape_keys:
        obj.shape_key_add(name="Basis")
    block = obj.shape_key_add(name=name, from_mix=False)
    for point in block.data:
        point.co = np.add(point.co, offset(*point.co))
    key(block, "value", weights)


def text_keys(keys: Mapping[str, float]) -> None:
    for text, seconds in keys.items():
        bpy.context.scene.timeline_markers.new(text, frame=round(seconds * FPS))


def bow() -> None:
    heights = np.linspace(-1, 1, 17)
    rings = [(0.2 * (1 - t * t), 0.6 * t, 0.026 - 0.017 * abs(t)) for t in heights]
    limbs = tube("Limbs", rings, 6, material("wood", (0.62, 0.4, 0.2), stripes=5))
    rings = [(0, z, 0.004) for z in (-0.6, 0, 0.6)]
    string = tube("String", rings, 4, material("string", (0.8, 0.75, 0.6)))
    draw, shiver = {0: 0, 1: 1, 1.2: 1, 1.3: 0}, {1.3: 0, 1.4: 1, 1.6: 0}
    shape_key(limbs, "Draw", lambda x, y, z: (-0.36 * z * z, 0, -0.2 * z * abs(z)), draw)
    shape_key(limbs, "Shiver", lambda x, y, z: (0.06 * z * z, 0, 0), shiver)
    shape_key(string, "Draw", lambda x, y, z: (0.45 * abs(z) - 0.4, 0, -0.12 * z), draw)
    shape_key(string, "Shiver", lambda x, y, z: (0.07 - 0.08 * abs(z), 0, 0), shiver)
    text_keys({"BowAndArrow: Shoot Start": 0, "BowAndArrow: Shoot Follow Stop": 1.6})


def head() -> None:
    def ball(colour: Any, location: Any, scale: Any, segments: int = 10) -> Any:
        bpy.ops.mesh.primitive_uv_sphere_add(segments=segments, ring_count=segments * 2 // 3)
        obj = bpy.context.object
        obj.location, obj.scale = location, scale
        obj.data.shade_smooth()
        for corner in obj.data.color_attributes.new("Color", "FLOAT_COLOR", "CORNER").data:
            corner.color = colour
        bpy.ops.object.transform_apply()
        return obj

    skin, dark = (0.3, 0.37, 0.46, 1), (0.25, 0.02, 0.02, 1)
    parts = {
        "skull": ball(skin, (0, 0, 0), (0.08, 0.09, 0.11), 20),
        "nose": ball(skin, (0, -0.088, -0.008), (0.012, 0.016, 0.024)),
        "mouth": ball(dark, (0, -0.073, -0.052), (0.026, 0.012, 0.004)),
    }
    for side in (-1, 1):
        parts[f"eye{side}"] = ball(dark, (side * 0.033, -0.076, 0.022), (0.016, 0.01, 0.011))
        parts[f"ear{side}"] = ball(skin, (side * 0.082, 0, 0.015), (0.01, 0.016, 0.04))
    for name, part in parts.items():
        part.vertex_groups.new(name=name).add(range(len(part.data.vertices)), 1, "REPLACE")
        part.select_set(True)
    bpy.context.view_layer.objects.active = face = parts["skull"]
    bpy.ops.object.join()
    face.name = "Head"
    # One material, since the game plays the morphs of a head's first shape alone.
    face.data.materials.append(material("skin", (1, 1, 1)))
    part_at = {v.co[:]: face.vertex_groups[v.groups[0].group].name for v in face.data.vertices}

    def talk(x: float, y: float, z: float) -> tuple[float, ...]:
        if part_at[x, y, z] == "mouth":
            return 0, -0.002, 2.5 * (z + 0.052) - 0.008
        return 0, 0, 0.3 * min(z + 0.04, 0)

    def blink(x: float, y: float, z: float) -> tuple[float, ...]:
        return 0, 0, 0.9 * (0.02 - z) * part_at[x, y, z].startswith("eye")

    shape_key(face, "Talk", talk, {0: 0, 4 / 3: 1, 1.4: 0})
    shape_key(face, "Blink", blink, {1.4: 0, 5 / 3: 1, 2: 0})
    text_keys({"Talk: Start": 0, "Talk: Stop": 4 / 3, "Blink: Start": 1.4, "Blink: Stop": 2})


def worm() -> None:
    heights = np.linspace(0, 4, 21)
    rings = [(0, z, 0.45 * sin(pi * (0.3 + 0.7 * z / 4)) ** 0.5 + 0.01) for z in heights[:-1]]
    body = tube("Body", [*rings, (0, 3.86, 0.001)], 10, material("worm", (0.45, 0.62, 0.2), 8))
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    rig.name = "Worm"
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    bones[0].name = "ROOOT"
    for index in range(1, 4):
        bone = bones.new(f"spine{index}")
        bone.head, bone.tail, bone.parent = (0, 0, index), (0, 0, index + 1), bones[index - 1]
    bpy.ops.object.mode_set(mode="OBJECT")
    for index, bone in enumerate(rig.pose.bones):
        group = body.vertex_groups.new(name=bone.name)
        for vertex in body.data.vertices:
            weight = 1 - abs(min(max(vertex.co.z, 0.5), 3.5) - index - 0.5)
            if weight > 0:
                group.add([vertex.index], weight, "REPLACE")
        bone.rotation_mode = "XYZ"
        sway = {t / 4: (0, 0, 0.5 * sin(pi * t / 2 - 1.2 * index)) for t in range(5)}
        key(bone, "rotation_euler", sway)
    rig.animation_data.action.name = "wriggle"
    body.parent = body.modifiers.new("Armature", "ARMATURE").object = rig


def sword() -> None:
    """With its grip at the origin and its blade along -X, as the game's own weapons lie."""
    across, along = np.meshgrid(np.linspace(0, 1, 64), np.linspace(0, 1, 64))
    steel = (0.8 - 0.3 * np.exp(-((np.sin(2 * pi * across) / 0.35) ** 2)))[..., None] * (
        0.9,
        0.95,
        1,
    )
    leather = (0.75 + 0.25 * np.sin(2 * pi * (24 * along + across)))[..., None] * (0.5, 0.27, 0.13)
    brass = (0.9 + 0.1 * np.sin(8 * pi * across))[..., None] * (0.85, 0.65, 0.25)
    bands = np.where(
        along[..., None] < 0.5, steel, np.where(along[..., None] < 0.75, leather, brass)
    )
    surface = material("ITMW_EXAMPLE_SWORD", (1, 1, 1))
    paint(surface, "sword", np.dstack([bands, np.ones((64, 64))]))
    parts = {  # Rings of (place, radius), sides, the band of the texture, and thickness.
        "Blade": ([(0.1, 0.032), (0.68, 0.026), (0.78, 0.001)], 4, (0.02, 0.48), 0.22),
        "Grip": ([(-0.07, 0.014), (0, 0.018), (0.09, 0.014)], 8, (0.52, 0.73), 1),
        "Pommel": ([(-0.12, 0), (-0.11, 0.022), (-0.08, 0.028), (-0.06, 0.01)], 8, (0.8, 0.95), 1),
        "Guard": ([(-0.11, 0.001), (-0.1, 0.016), (-0.07, 0.009), (0, 0.019), (0.07, 0.009),
                   (0.1, 0.016), (0.11, 0.001)], 6, (0.8, 0.95), 1),
    }  # fmt: skip
    for name, (rings, sides, (low, high), squash) in parts.items():
        part = tube(name, [(0, place, radius) for place, radius in rings], sides, surface)
        part.scale.x = squash
        for corner in part.data.uv_layers[0].data:
            corner.uv.y = low + (high - low) * corner.uv.y
        if name == "Guard":
            part.location.x, part.rotation_euler.x = -0.1, pi / 2
        else:
            part.rotation_euler.y = -pi / 2
    bpy.data.objects["Blade"].data.shade_flat()


def main() -> None:
    (EXAMPLES / "textures").mkdir(parents=True, exist_ok=True)
    oldbones.register()
    try:
        models = {"worm.pkmdl": worm, "bow.nif": bow, "head.nif": head, "sword.3ds": sword}
        for name, model in models.items():
            start()
            model()
            bpy.ops.oldbones.export_file(filepath=str(EXAMPLES / name), all_actions=True)
    finally:
        oldbones.unregister()


if __name__ == "__main__":
    main()
