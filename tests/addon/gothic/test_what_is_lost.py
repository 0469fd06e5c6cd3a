"""What Blender shows and a source file cannot give the game is named, in every kind of export."""

import bpy
import pytest
from oldbones.addon import export_file
from support import rigs
from support.blender import meshes

pytestmark = pytest.mark.usefixtures("blender")


@pytest.mark.parametrize("extension", ["asc", "mds", "mms"])
def test_vertex_colours_that_the_compiler_drops_are_named(extension, tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER")
    warnings = export_file(tmp_path / f"a.{extension}").warnings
    assert any("vertex colours" in each and "Plane" in each for each in warnings)


@pytest.mark.parametrize("extension", ["asc", "mds"])
def test_the_motion_of_a_skins_own_object_is_named(extension, tmp_path):
    rigs.tentacle()
    (body,) = meshes()
    for frame in (0, 10):
        body.location.x = frame / 10
        body.keyframe_insert("location", frame=frame)
    warnings = export_file(tmp_path / f"a.{extension}").warnings
    assert any("follows only its bones" in each and "Body" in each for each in warnings)


@pytest.mark.parametrize(("normal", "is_lost"), [((0.6, 0, 0.8), True), ((0, 0, 1), False)])
def test_normals_that_no_smoothing_group_gives_are_named(normal, is_lost, tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.shade_smooth()
    bpy.context.object.data.normals_split_custom_set([normal] * 4)
    warnings = export_file(tmp_path / "a.3ds").warnings
    assert warnings == ['A 3DS cannot hold the custom normals of "Plane"'] * is_lost
