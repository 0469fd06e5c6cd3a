"""Compiled files that were copied away from their neighbours."""

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from support.blender import assert_same_shape, clear, exported, seen_vertices
from support.corpus import corpus_file

pytestmark = pytest.mark.usefixtures("blender")


def copied(name, folder):
    path = folder / name.lower()
    path.write_bytes(corpus_file(name).read_bytes())
    return path


def test_an_armour_without_its_bones_becomes_an_asc_that_faces_like_its_source(tmp_path):
    import_file(copied("ARMOR_WORKER.MDM", tmp_path))
    warnings = export_file(tmp_path / "armour.asc").warnings
    assert any("weights are left out" in each for each in warnings)
    clear()
    import_file(tmp_path / "armour.asc", scale=1)
    (source,) = (node.mesh for node in read(corpus_file("Armor_Worker.asc")).nodes if node.mesh)
    assert_same_shape(source.vertices, seen_vertices())


def test_a_single_pose_leaves_the_scenes_rate_alone_and_keeps_its_own(tmp_path):
    import_file(corpus_file("Armor_Worker.asc"))
    path = copied("HUMANS-C_IGET_1.MAN", tmp_path)
    data = path.read_bytes()
    import_file(path)
    assert bpy.context.scene.render.fps == 24
    assert exported(path) == data
    bone = bpy.context.object.pose.bones["Bip01 Head"]
    bone.rotation_quaternion = 0.8, 0.6, 0, 0
    bone.keyframe_insert("rotation_quaternion", frame=0)
    assert exported(path) != data
    assert (read(path).fps, len(read(path).samples)) == (999, 1)
