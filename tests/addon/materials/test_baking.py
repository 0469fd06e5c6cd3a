"""Bake for Game."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file
from oldbones.addon.capture.material import capture_material
from oldbones.addon.exporting.textures import pixels_of
from support.blender import activate, meshes, reimported
from support.shaders import BLUE, GREEN, RED, Wiring, shown_images

pytestmark = pytest.mark.usefixtures("blender")


def is_east(w):
    x = w.node("SeparateXYZ", w.node("TexCoord").outputs["Object"]).outputs[0]
    return w.node("Math", x, 0, operation="GREATER_THAN")


def halves(w):
    """Green where x is positive, and red elsewhere."""
    return w.mix("MIX", is_east(w), RED, GREEN)


def colour_at(obj, x, role="base"):
    """Of the texture, at a point of the plane."""
    uv_set = capture_material(obj.active_material, -1, 0).textures[role].uv_set
    layer = obj.data.uv_layers.get("Baked") or obj.data.uv_layers[uv_set]
    points = [(*obj.data.vertices[loop.vertex_index].co[:2], 1) for loop in obj.data.loops]
    to_uv = np.linalg.lstsq(points, [each.vector[:] for each in layer.uv], rcond=None)[0]
    u, v = np.array([x, 0, 1]) @ to_uv
    pixels = pixels_of(shown_images(obj.active_material)[role])
    return pixels[int((1 - v) * len(pixels)), int(u * len(pixels))].tolist()


@pytest.mark.parametrize("extension", ["nif", "pkmdl", "asc"])
def test_a_procedural_metal_is_named_then_baked_and_reaches_the_game(extension, tmp_path):
    w, path = Wiring(), tmp_path / f"a.{extension}"
    w.feed(halves(w))
    w.feed(1, "Metallic")
    for corner in w.object.data.uv_layers[0].uv:
        corner.vector *= 3
    (warning,) = export_file(path).warnings
    assert '"Surface"' in warning and "Bake for Game" in warning
    bpy.ops.oldbones.bake_for_game(size=64)
    assert not export_file(path).warnings
    reimported(path)
    assert [colour_at(meshes()[0], x) for x in (-0.5, 0.5)] == [[255, 0, 0, 255], [0, 255, 0, 255]]


def test_the_original_stays_in_the_blend_and_nothing_else_is_left_behind():
    w = Wiring()
    w.feed(halves(w))
    nodes, engine = len(w.tree.nodes), bpy.context.scene.render.engine
    bpy.ops.oldbones.bake_for_game(size=16)
    assert w.material.use_fake_user and len(w.tree.nodes) == nodes
    assert [
        len(getattr(bpy.data, kind)) for kind in ("materials", "images", "scenes", "meshes")
    ] == [2, 1, 1, 1]
    assert (len(w.object.data.uv_layers), bpy.context.scene.render.engine) == (1, engine)
    bpy.ops.oldbones.restore_material()
    assert w.object.active_material == w.material


def test_holes_and_glow_are_baked_too():
    w = Wiring()
    w.feed(RED)
    w.feed(BLUE, "Emission Color")
    w.feed(1, "Emission Strength")
    w.feed(w.node("MixShader", is_east(w), w.node("BsdfTransparent"), w.shader), w.output.inputs[0])
    bpy.ops.oldbones.bake_for_game(size=32, glow_map=True, occlusion=True, normal_map=True)
    obj = w.object
    assert (colour_at(obj, 0.5), colour_at(obj, -0.5)[3]) == ([255, 0, 0, 255], 0)
    assert colour_at(obj, 0.5, "glow") == [0, 0, 255, 255]
    assert colour_at(obj, 0.5, "normal") == pytest.approx([128, 128, 255, 255], abs=1)
    assert obj.active_material.oldbones.alpha_mode == "CLIP"


def test_faces_that_share_pixels_are_unwrapped_and_other_materials_are_left_alone():
    w = Wiring()
    w.feed(halves(w))
    bpy.ops.mesh.primitive_cube_add()
    activate(cube := bpy.context.object)
    plain = bpy.data.materials.new("Plain")
    for material in (w.material, plain):
        cube.data.materials.append(material)
    cube.data.polygons[5].material_index = 1
    for index, corner in enumerate(cube.data.uv_layers[0].uv):
        corner.vector = [(0, 0), (1, 0), (1, 1), (0, 1)][index % 4]
    bpy.ops.oldbones.bake_for_game(size=128)
    assert cube.data.materials[1] == plain and w.object.active_material == w.material
    pixels, uvs = (
        pixels_of(shown_images(cube.data.materials[0])["base"]),
        cube.data.uv_layers["Baked"].uv,
    )
    for face in cube.data.polygons:
        if face.normal.x:
            u, v = np.mean([uvs[each].vector for each in face.loop_indices], axis=0)
            assert pixels[int((1 - v) * 128), int(u * 128), 1] == 255 * (face.normal.x > 0)
