"""Scenes that look like those of io_scene_mw, which is not installed."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file
from oldbones.core import read
from oldbones.core.morrowind.codecs import nif
from support.blender import editing

pytestmark = pytest.mark.usefixtures("blender")

COLOURS = ("Ambient Color", "Diffuse Color", "Specular Color", "Emissive Color")


def group(material, name, kind="ShaderNodeTree"):
    node = material.node_tree.nodes.new("ShaderNodeGroup")
    node.name, node.node_tree = name, bpy.data.node_groups.new(name, kind)
    return node


def their_material(**textures):
    material = bpy.data.materials.new("Bark")
    material.use_nodes = material.use_backface_culling = True
    material.node_tree.nodes.clear()
    shader, images = group(material, "MW Shader"), group(material, "MW Inputs").node_tree
    for name in (*COLOURS, "Diffuse Alpha", "Alpha Factor"):
        kind = "NodeSocketColor" if name in COLOURS else "NodeSocketFloat"
        shader.node_tree.interface.new_socket(name, socket_type=kind)
    shader.inputs["Diffuse Alpha"].default_value = 1
    for slot, path in textures.items():
        node = images.nodes.new("ShaderNodeTexImage")
        node.name, node.image = f"{slot} Texture", bpy.data.images.new(slot, 1, 1)
        node.image.filepath, node.image.source = path, "FILE"
    return material, shader.inputs, images


def cube(name, material=None, parent=None):
    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    obj.name, obj.parent = name, parent
    obj.data.materials.append(material)
    return obj


def empty(name):
    bpy.ops.object.empty_add(type="CUBE")
    bpy.context.object.name = name
    return bpy.context.object


def one(out, cls):
    (block,) = (each for each in read(out).blocks if isinstance(each, cls))
    return block


def named(out, name):
    return next(each for each in read(out).blocks if getattr(each, "name", "") == name)


def test_a_material_keeps_its_textures_and_settings(out):
    material, inputs, _ = their_material(Base="C:/Mod/Textures/oak/bark.dds", Glow="sap.tga")
    inputs["Diffuse Color"].default_value = 0.5, 0.25, 1, 1
    inputs["Ambient Color"].default_value = 0.1, 0.2, 0.3, 1
    inputs["Alpha Factor"].default_value = 1
    material.alpha_threshold, material.use_backface_culling = 100 / 255, False
    material["mw"] = {"shine": 12.0}
    cube("Tree", material)
    export_file(out)
    document, maps = read(out), one(out, nif.NiTexturingProperty).maps
    names = [document.blocks[maps[slot].source].file_name for slot in (0, 4)]
    assert names == ["Textures\\oak\\bark.dds", "textures\\sap.tga"]
    lighting = one(out, nif.NiMaterialProperty)
    assert lighting.diffuse_color == pytest.approx((0.5, 0.25, 1))
    assert lighting.ambient_color == pytest.approx((0.1, 0.2, 0.3))
    assert lighting.glossiness == 12
    assert (one(out, nif.NiAlphaProperty).flags, one(out, nif.NiAlphaProperty).threshold) == (
        0x12EC,
        100,
    )
    assert one(out, nif.NiStencilProperty).draw_mode == 3


def test_collision_box_flags_and_scale(out):
    material = their_material()[0]
    shape = cube("Tri Rock", material)
    shape["mw"], shape.empty_display_size = {"object_flags": 5}, 0.1
    cube("Hull", material, empty("Collision")).hide_render = True
    box = empty("Bounding Box")
    box.location, box.scale = (0, 0, 3), (1, 2, 3)
    export_file(out)
    document = read(out)
    (hull,) = (document.blocks[each] for each in one(out, nif.RootCollisionNode).children)
    assert (hull.name, hull.properties) == ("Hull", [])
    assert document.blocks[hull.data].vertices.max() == pytest.approx(10)
    assert named(out, "Tri Rock").flags == 5
    bounds = named(out, "Bounding Box").bounding_volume.box
    assert (*bounds.center, *bounds.extents) == pytest.approx((0, 0, 30, 10, 20, 30))


def test_other_scenes_keep_the_meaning_of_their_names(out):
    cube("Hull", parent=empty("Collision"))
    export_file(out)
    assert type(named(out, "Collision")) is nif.NiNode


def test_bones_get_the_games_names_and_axes_and_text_keys_their_lines(out):
    their_material()
    bpy.ops.object.armature_add()
    with editing(rig := bpy.context.object) as bones:
        bones[0].name, bones[0].tail, bones[0].roll = "Bip01 Hand.L", (0, 1, 0), 0
    for frame in (0, 24):
        rig.pose.bones[0].keyframe_insert("location", frame=frame)
    for name, frame in (("Idle: Start; Idle: Loop Start", 0), ("Idle: Stop", 24)):
        rig.animation_data.action.pose_markers.new(name).frame = frame
    export_file(out)
    # A biped's bone lies along its node's X axis.
    assert np.array(named(out, "Bip01 L Hand").rotation)[:, 0] == pytest.approx((0, 1, 0))
    keys = one(out, nif.NiTextKeyExtraData).keys
    lines = [(key.time, line) for key in keys for line in key.text.splitlines()]
    assert lines == [(0, "Idle: Start"), (0, "Idle: Loop Start"), (1, "Idle: Stop")]


def test_keyed_uvs_and_alpha_play(out):
    material, inputs, images = their_material(Base="textures/water.dds")
    mapping = images.nodes.new("ShaderNodeMapping")
    images.links.new(mapping.outputs[0], images.nodes["Base Texture"].inputs[0])
    for frame, value in ((0, 0), (24, 1)):
        mapping.inputs["Location"].default_value[0] = inputs["Diffuse Alpha"].default_value = value
        for socket in (mapping.inputs["Location"], inputs["Diffuse Alpha"]):
            socket.keyframe_insert("default_value", frame=frame)
    cube("Water", material)
    export_file(out)
    assert one(out, nif.NiUVData).u_offset.keys["value"].tolist() == [0, -1]
    assert one(out, nif.NiFloatData).keys["value"].tolist() == [0, 1]
    assert one(out, nif.NiBSAnimationNode).flags & 0x20
