"""Every edit reaches its file, and nobody's work is destroyed."""

import shutil

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.ui import file_states
from oldbones.core import FormatError, read
from oldbones.core.errors import ConflictError
from support.blender import activate, armature, clear, inventory, meshes
from support.command import EXAMPLES
from support.failures import contents
from support.rigs import key

pytestmark = [pytest.mark.usefixtures("blender"), pytest.mark.windows]
ops = bpy.ops.oldbones
MODEL, ANIMATION = "worm.pkmdl", "worm.wriggle.ani"


@pytest.fixture
def mod(tmp_path, blender):
    folder = tmp_path / "mod"
    folder.mkdir()
    for name in (MODEL, ANIMATION):
        shutil.copyfile(EXAMPLES / name, folder / name)
    shutil.copytree(EXAMPLES / "textures", folder / "textures")
    import_file(folder / MODEL)
    return folder


def move_vertex():
    meshes()[0].data.vertices[0].co.z += 0.25


def turn_bone():
    key(armature().pose.bones[1], "rotation_quaternion", {5: (0.8, 0.6, 0, 0)})


def slow_down_on_disk(path):
    from oldbones.core import write

    document = read(path)
    for track in document.tracks:
        track.keys["time"] *= 2
    document.duration *= 2
    write(document, path)
    return path.read_bytes()


def names(report):
    return [path.name for path in report.written]


def states():
    file_states.refresh()
    return {each.path.name: each.text for each in file_states.current().files}


def test_an_export_of_the_model_takes_an_edited_animation_along(mod, tmp_path):
    assert names(export_file(tmp_path / "snake.pkmdl")) == ["snake.pkmdl"]
    turn_bone()
    assert names(export_file(tmp_path / "snake.pkmdl", only_this_file=True)) == ["snake.pkmdl"]
    report = export_file(tmp_path / "snake.pkmdl")
    assert names(report) == ["snake.pkmdl", "snake.wriggle.ani"]
    assert any("snake.wriggle.ani" in each.message for each in report.findings)
    assert (tmp_path / "snake.wriggle.ani").read_bytes() != (mod / ANIMATION).read_bytes()


def test_the_message_lists_every_file(mod):
    move_vertex()
    turn_bone()
    ops.export_to_source()
    said = bpy.context.window_manager.oldbones_messages.messages.summary
    assert said == f"Exported {MODEL}, {ANIMATION}"


def test_a_file_without_an_edit_keeps_what_another_program_did(mod):
    theirs = slow_down_on_disk(mod / ANIMATION)
    move_vertex()
    assert states() == {MODEL: "edited", ANIMATION: "changed on disk"}
    ops.export_to_source()
    assert (mod / ANIMATION).read_bytes() == theirs
    assert states() == {ANIMATION: "changed on disk"}


def test_a_conflict_stops_every_file_until_overwrite_is_given(mod):
    theirs = slow_down_on_disk(mod / ANIMATION)
    before = contents(mod)
    move_vertex()
    turn_bone()
    with pytest.raises(RuntimeError, match=f"{ANIMATION}: it has changed on disk and in Blender"):
        ops.export_to_source()
    assert contents(mod) == before
    ops.export_to_source(overwrite=True)
    assert (mod / f"{ANIMATION}.bak").read_bytes() == theirs != (mod / ANIMATION).read_bytes()
    assert states() == {}


def test_reloading_one_animation_keeps_the_edits_of_the_model(mod):
    slow_down_on_disk(mod / ANIMATION)
    length = armature().animation_data.action.frame_range[1]
    move_vertex()
    turn_bone()
    ops.reload(filepath=str(mod / ANIMATION))
    assert states() == {MODEL: "edited"}
    assert bpy.data.actions.keys() == ["wriggle"]
    assert armature().animation_data.action.frame_range[1] == pytest.approx(2 * length)


def test_reloading_gives_what_an_import_would_in_the_same_collection(mod):
    before, (collection,) = inventory(), bpy.data.collections
    collection.objects.link(bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "SUN")))
    slow_down_on_disk(mod / ANIMATION)
    move_vertex()
    ops.reload()
    assert states() == {} and "Lamp" in collection.objects
    bpy.data.objects.remove(bpy.data.objects["Lamp"])
    kinds = ("objects", "collections", "meshes", "materials", "actions")
    assert [inventory()[kind] for kind in kinds] == [before[kind] for kind in kinds]


def test_a_reload_that_fails_leaves_the_edits(mod):
    (mod / MODEL).write_bytes(b"cut")
    before = inventory()
    with pytest.raises(RuntimeError, match=MODEL):
        ops.reload()
    assert inventory() == before


def test_an_edit_that_is_saved_and_undone_is_saved_again_without_a_conflict(mod):
    bpy.ops.ed.undo_push()
    move_vertex()
    meshes()[0].data.update()
    bpy.ops.ed.undo_push()
    export_file(mod / MODEL)
    bpy.ops.ed.undo()
    export_file(mod / MODEL)
    assert (mod / MODEL).read_bytes() == (EXAMPLES / MODEL).read_bytes()


@pytest.mark.parametrize("transfer", [shutil.copytree, shutil.move])
def test_a_copied_or_moved_project_saves_into_its_new_folder(transfer, mod, tmp_path):
    move_vertex()
    export_file(mod / MODEL)
    bpy.ops.wm.save_as_mainfile(filepath=str(mod / "work.blend"))
    clear()
    before, copy = contents(mod), tmp_path / "copy"
    transfer(mod, copy)
    bpy.ops.wm.open_mainfile(filepath=str(copy / "work.blend"))
    move_vertex()
    turn_bone()
    ops.export_to_source(backup=False)
    after = contents(copy)
    assert {name for name in after if after[name] != before[name]} == {MODEL, ANIMATION}
    assert contents(mod) in (before, {})


@pytest.mark.parametrize("copy", [False, True])
def test_a_blend_that_is_saved_elsewhere_still_means_the_same_files(copy, mod, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(mod / "work.blend"))
    shutil.copytree(mod, other := tmp_path / "other")
    bpy.ops.wm.open_mainfile(filepath=str(mod / "work.blend"))
    bpy.ops.wm.save_as_mainfile(filepath=str(other / "work.blend"), copy=copy)
    bpy.ops.wm.open_mainfile(filepath=str(other / "work.blend"))
    move_vertex()
    ops.export_to_source()
    assert (other / MODEL).read_bytes() != (mod / MODEL).read_bytes()
    assert (other / MODEL).read_bytes() == (EXAMPLES / MODEL).read_bytes()


def test_a_new_model_may_replace_its_own_files_also_tomorrow_but_not_a_strangers(tmp_path):
    from support.blender import save_and_reopen
    from support.rigs import sway, tentacle

    rig, _ = tentacle()
    sway(rig)
    rig.animation_data.action.name = "sway"
    (tmp_path / "b.sway.ani").write_bytes(b"somebody's")
    with pytest.raises(ConflictError, match=r"b\.sway\.ani: another file"):
        export_file(tmp_path / "b.pkmdl")
    export_file(tmp_path / "a.pkmdl")
    save_and_reopen(tmp_path)
    activate(armature())
    key(armature().pose.bones["base"], "location", {12: (0, 3, 0)})
    assert names(export_file(tmp_path / "a.pkmdl")) == ["a.pkmdl", "a.sway.ani"]


def test_a_folder_that_does_not_exist_is_not_made(mod, tmp_path):
    with pytest.raises(FormatError, match="no such folder"):
        export_file(tmp_path / "mistyped" / MODEL)
