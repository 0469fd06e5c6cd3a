"""Reload from Disk, and the work that goes on after it."""

import shutil

import bpy
import pytest
from oldbones.addon import import_file
from support import parkan_samples
from support.blender import activate, armature, clear, inventory, meshes
from support.failures import contents
from support.model_kinds import KINDS
from support.rigs import key

pytestmark = pytest.mark.usefixtures("blender")
ops = bpy.ops.oldbones


@pytest.mark.parametrize("name", ["pkmdl and ani", "mds", "vehicle dff"])
def test_reloading_twice_leaves_nothing_behind(name, tmp_path):
    def names():
        return [inventory()[kind] for kind in ("objects", "actions", "materials", "images")]

    KINDS[name].make(path := tmp_path / KINDS[name].name)
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
    import_file(path)
    before, files = names(), contents(tmp_path)
    ops.reload()
    ops.reload()
    ops.export_to_source()
    assert (names(), contents(tmp_path)) == (before, files)


def test_a_table_on_the_users_own_mesh_is_reloaded_and_saved(tmp_path):
    (path := tmp_path / "hull.wea").write_bytes(b"1\n0 Hull\n")
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    import_file(path)
    path.write_bytes(b"2\n0 Hull\n1 Deck\n")
    ops.reload()
    assert meshes() == [cube] and cube.data.materials.keys() == ["Hull", "Deck"]
    cube.data.materials[1].name = "Mast"
    ops.export_to_source()
    assert path.read_bytes() == b"2\n0 Hull\n1 Mast\n"


def test_a_copied_project_saves_into_its_own_library(tmp_path):
    (old := tmp_path / "old").mkdir()
    import_file(parkan_samples.units(old), entry="walker.msh")
    bpy.ops.wm.save_as_mainfile(filepath=str(old / "walker.blend"))
    new, before = shutil.copytree(old, tmp_path / "new"), contents(old)
    bpy.ops.wm.open_mainfile(filepath=str(new / "walker.blend"))
    meshes()[0].data.vertices[0].co.z += 1
    ops.export_to_source()
    assert contents(old) == before
    assert (new / "units.rlb").read_bytes() != (old / "units.rlb").read_bytes()


@pytest.mark.parametrize("name", ["pkmdl and ani", "mds"])
def test_a_saved_new_animation_comes_back_once_and_an_unsaved_one_stays(name, tmp_path):
    def animate(name):
        activate(armature())
        ops.new_animation(name=name)
        key(armature().pose.bones[0], "location", {0: (0, 0, 0), 10: (1, 0, 0)})

    KINDS[name].make(path := tmp_path / KINDS[name].name)
    clear()
    import_file(path)
    animate("hop")
    ops.export_to_source()
    animate("skip")
    ops.reload()
    assert sorted(bpy.data.actions.keys()) == ["hop", "nod", "skip", "sway"]
    ops.export_to_source()
    assert len(list(tmp_path.glob("*hop*"))) == 1
