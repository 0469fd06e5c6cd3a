"""What holds for every game: identity, independence from the user's state, and safe failure."""

import shutil

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.stored.source import VERSION
from oldbones.core import FormatError
from support.blender import (
    activate,
    armature,
    clear,
    editing,
    exported,
    go_to,
    inventory,
    meshes,
    save_and_reopen,
)
from support.command import EXAMPLES

pytestmark = pytest.mark.usefixtures("blender")
models = pytest.mark.parametrize(
    "path",
    [EXAMPLES / name for name in ("head.nif", "bow.nif", "worm.pkmdl")],
    ids=lambda p: p.name,
)


def is_unchanged(path, folder):
    (out := folder / "out").mkdir(exist_ok=True)
    return exported(out / path.name, overwrite=True) == path.read_bytes()


@models
@pytest.mark.real_blender
def test_two_imports_do_not_disturb_each_other(path, tmp_path):
    first, second = import_file(path), import_file(path)
    next(obj for obj in first.objects if obj.type == "MESH").location.x += 1
    assert is_unchanged(path, tmp_path)
    activate(first.objects[0])
    assert not is_unchanged(path, tmp_path)
    assert exported(tmp_path / path.name, collection=second.collection) == path.read_bytes()


@models
def test_coming_back_tomorrow_on_another_machine(path, tmp_path):
    import_file(shutil.copy(path, tmp_path))
    (tmp_path / path.name).unlink()
    save_and_reopen(tmp_path)
    assert is_unchanged(path, tmp_path)


@models
def test_appended_objects_bring_their_file(path, tmp_path):
    names = [obj.name for obj in import_file(path).objects]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    clear()
    import_file(path).collection.hide_viewport = True
    with bpy.data.libraries.load(str(tmp_path / "library.blend")) as (_, wanted):
        wanted.objects = names
    collection = bpy.data.collections.new("Appended")
    bpy.context.scene.collection.children.link(collection)
    for obj in wanted.objects:
        collection.objects.link(obj)
    assert exported(tmp_path / path.name, collection=collection) == path.read_bytes()


@models
def test_the_users_state_neither_changes_nor_counts(path, tmp_path):
    import_file(path)
    obj = meshes()[0]
    obj.active_shape_key_index, obj.show_only_shape_key = 1, True
    go_to(0.7)
    with editing(obj):
        before = inventory(), bpy.context.mode, bpy.context.scene.frame_current
        assert is_unchanged(path, tmp_path)
        assert (inventory(), bpy.context.mode, bpy.context.scene.frame_current) == before
    for each in bpy.context.scene.objects:
        each.hide_viewport = True
    assert is_unchanged(path, tmp_path)


def test_sculpt_mode_is_no_edit_and_is_not_left(tmp_path):
    import_file(EXAMPLES / "head.nif")
    activate(meshes()[0])
    bpy.ops.object.mode_set(mode="SCULPT")
    assert is_unchanged(EXAMPLES / "head.nif", tmp_path)
    assert bpy.context.mode == "SCULPT"


def test_many_visits_to_edit_mode_are_no_edit(tmp_path):
    import_file(path := EXAMPLES / "worm.wriggle.ani")
    for _ in range(30):
        with editing(armature()):
            pass
    assert is_unchanged(path, tmp_path)
    assert is_unchanged(EXAMPLES / "worm.pkmdl", tmp_path)


def test_a_duplicate_that_replaces_its_original_is_the_original(tmp_path):
    import_file(path := EXAMPLES / "head.nif")
    activate(original := meshes()[0])
    bpy.ops.object.duplicate()
    bpy.data.objects.remove(original)
    assert is_unchanged(path, tmp_path)


def test_an_action_keeps_its_own_rate_and_says_so(tmp_path):
    import_file(path := EXAMPLES / "worm.wriggle.ani")
    assert bpy.context.scene.render.fps == 30
    bpy.context.scene.render.fps = 60
    assert "own 30 frames a second" in export_file(tmp_path / "out.ani").warnings[0]
    assert (tmp_path / "out.ani").read_bytes() == path.read_bytes()


def test_a_selected_object_that_is_left_out_is_named(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    import_file(EXAMPLES / "bow.nif")
    cube.select_set(True)
    assert '"Cube"' in export_file(tmp_path / "bow.nif").warnings[0]


def test_a_failure_in_the_middle_of_an_import_leaves_nothing(monkeypatch):
    def refuse(*_):
        raise FormatError("late")

    bpy.ops.mesh.primitive_cube_add()
    before = inventory(), bpy.context.object, bpy.context.scene.render.fps
    monkeypatch.setattr("oldbones.addon.importing.files.activate", refuse)
    with pytest.raises(FormatError, match="late"):
        import_file(EXAMPLES / "worm.pkmdl")
    assert (inventory(), bpy.context.object, bpy.context.scene.render.fps) == before


def test_a_backup_is_made_the_first_time_only(tmp_path):
    import_file(path := shutil.copy(EXAMPLES / "bow.nif", tmp_path))
    for _ in range(2):
        meshes()[0].location.x += 1
        export_file(path, backup=True)
    assert (tmp_path / "bow.nif.bak").read_bytes() == (EXAMPLES / "bow.nif").read_bytes()


def test_data_from_a_later_release_is_refused(tmp_path):
    import_file(EXAMPLES / "bow.nif").collection.oldbones.source["version"] = VERSION + 1
    with pytest.raises(FormatError, match="later Oldbones"):
        export_file(tmp_path / "bow.nif")
