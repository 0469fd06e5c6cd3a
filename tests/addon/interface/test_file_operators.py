"""Import, export, export back to the source, and what they say."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest
from oldbones.addon.blender.versions import fcurves
from oldbones.addon.scope import imported_collections
from oldbones.addon.stored.preferences import data_folders
from oldbones.addon.stored.source import Source
from oldbones.addon.ui import dialogs, messages, preferences
from oldbones.addon.ui.operators.export_file import ExportFile, _suggested_path
from oldbones.addon.ui.operators.import_file import ImportFile
from oldbones.addon.ui.selection import select_subject
from oldbones.core import read
from oldbones.core.formats import GAMES
from oldbones.core.report import Finding
from support import rigs
from support.blender import activate, armature, clear, meshes, save_and_reopen
from support.command import EXAMPLES
from support.layouts import EditorContext, Layout, stand_in

pytestmark = pytest.mark.usefixtures("blender")
ops = bpy.ops.oldbones


@pytest.fixture
def model(blender, tmp_path):
    """A model with two animation files, open in Blender."""
    path = tmp_path / "mod" / "squid.pkmdl"
    path.parent.mkdir()
    rigs.tentacle()
    rigs.sway(armature())
    for name in ("squid.pkmdl", "squid.idle.ani", "squid.walk.ani"):
        ops.export_file(filepath=str(path.with_name(name)))
    for extra in path.parent.glob("*Action*"):
        extra.unlink()
    clear()
    ops.import_file(filepath=str(path))
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def move_a_vertex():
    meshes()[0].data.vertices[0].co.x += 0.25


def said(page):
    return [entry.name for entry in messages.page(page).entries]


@pytest.mark.parametrize("undo", [False, True])
def test_a_script_does_not_inherit_the_options_of_an_earlier_call(model, tmp_path, undo):
    out = tmp_path / "out" / model.name
    out.parent.mkdir()
    ops.export_file("EXEC_DEFAULT", undo, filepath=str(out), scale=2, backup=True)
    ops.export_file("EXEC_DEFAULT", undo, filepath=str(out))
    assert out.read_bytes() == model.read_bytes()
    assert not list(out.parent.glob("*.bak"))
    ops.import_file("EXEC_DEFAULT", undo, filepath=str(model), animations=False)
    ops.import_file("EXEC_DEFAULT", undo, filepath=str(model))
    assert len(bpy.data.actions) == 4


def test_of_several_dropped_files_a_bad_one_is_named_and_the_rest_open(model):
    clear()
    model.with_name("bad.pkmdl").write_bytes(b"nonsense")
    names = [{"name": name} for name in ("squid.walk.ani", "bad.pkmdl", model.name)]
    assert ops.import_file(directory=str(model.parent), files=names) == {"FINISHED"}
    assert [obj.type for obj in bpy.data.objects].count("ARMATURE") == 1
    assert "bad.pkmdl" in said("messages")[0]


def test_one_click_writes_only_the_edited_files_and_keeps_their_first_versions(model):
    before = contents(model.parent)
    ops.export_to_source()
    assert contents(model.parent) == before
    move_a_vertex()
    resting = next(each for each in bpy.data.actions if each != armature().animation_data.action)
    fcurves(resting, armature())[0].keyframe_points[0].co.y += 0.5
    ops.export_to_source()
    move_a_vertex()
    ops.export_to_source()
    after = contents(model.parent)
    changed = {name for name in before if after[name] != before[name]}
    assert changed == {model.name, f"squid.{resting.name}.ani"}
    assert {name: after[name] for name in after.keys() - before.keys()} == {
        f"{name}.bak": before[name] for name in changed
    }


def test_one_click_gives_a_new_animation_its_file(model):
    ops.new_animation(name="dance")
    ops.export_to_source()
    assert model.with_name(f"{model.stem}.dance.ani").is_file()


def test_tomorrow_on_another_machine_the_model_still_exports(model, tmp_path):
    original = model.read_bytes()
    save_and_reopen(tmp_path)
    shutil.rmtree(model.parent)
    with pytest.raises(RuntimeError, match=r"folder .* is gone"):
        ops.export_to_source()
    path = _suggested_path(None)
    assert path == tmp_path / model.name
    ops.export_file(filepath=str(path))
    assert path.read_bytes() == original


def test_changes_are_listed_without_writing(model):
    before = contents(model.parent)
    ops.list_changes()
    assert said("changes") == []
    move_a_vertex()
    ops.list_changes()
    assert said("changes")
    assert contents(model.parent) == before


def test_a_refusal_shows_in_the_check():
    ops.check(format=".pkmdl")
    assert "1 error" in messages.page("check").summary
    assert "nothing to export" in said("check")[0]


def test_clicking_a_finding_selects_its_object_bone_or_material(model):
    mesh = meshes()[0]
    in_file, mesh.name = mesh.name, mesh.name + ".001"
    mesh.hide_set(True)
    messages.write("check", "", [Finding("error", "a", subject=name) for name in (in_file, "tip")])
    messages.page("check").index = 0
    assert bpy.context.selected_objects == [mesh]
    messages.page("check").index = 1
    assert [bone.name for bone in bpy.context.selected_pose_bones] == ["tip"]
    mesh.data.materials.append(bpy.data.materials.new("Slime"))
    select_subject("Slime")
    assert bpy.context.object.active_material.name == "Slime"


def test_clicking_a_finding_in_edit_mode_selects_the_right_bone(model):
    activate(armature())
    bpy.ops.object.mode_set(mode="EDIT")
    for _ in range(20):
        armature().data.edit_bones.new("extra").tail.z = 1
    select_subject("tip")
    assert [bone.name for bone in bpy.context.selected_pose_bones] == ["tip"]
    assert armature().data.bones.active.name == "tip"


def test_a_path_may_be_relative_to_the_blend(model, tmp_path, recwarn):
    save_and_reopen(tmp_path)
    ops.export_file(filepath="//copy.pkmdl")
    ops.import_file(directory="//", files=[{"name": "copy.pkmdl"}])
    assert read(tmp_path / "copy.pkmdl").models[0].meshes == read(model).models[0].meshes
    assert "copy" in bpy.data.collections
    assert not [each for each in recwarn if each.category is RuntimeWarning]


def test_a_collection_exporter_writes_its_own_collection(model, tmp_path):
    collection = bpy.data.collections["squid"]
    bpy.ops.collection.exporter_add(name="OLDBONES_FH_painkiller")
    collection.exporters[0].export_properties.filepath = str(tmp_path / model.name)
    ops.import_file(filepath=str(model))
    move = next(obj for obj in meshes() if obj.name not in collection.objects)
    move.data.vertices[0].co.x += 1
    activate(move)
    bpy.ops.wm.collection_export_all()
    assert (tmp_path / model.name).read_bytes() == model.read_bytes()


@pytest.mark.parametrize(
    ("typed", "chosen", "name", "format"),
    [
        ("a.pkmdl", ".ani", "a.ani", ".ani"),
        ("a.ANI", ".pkmdl", "a.ANI", ".ani"),
        ("a.walk", ".pkmdl", "a.walk.pkmdl", ".pkmdl"),
    ],
)
def test_the_format_menu_and_the_extension_follow_each_other(typed, chosen, name, format):
    dialog = stand_in(ExportFile, filepath=typed, format=chosen, shown_format=".pkmdl", game="")
    dialog.properties = dialog
    assert dialog.check(bpy.context)
    assert (dialog.filepath, dialog.format) == (name, format)


@pytest.mark.parametrize("cls", [ImportFile, ExportFile])
def test_a_dialog_shows_the_options_of_its_game(cls):
    direction = "import_options" if cls is ImportFile else "export_options"
    properties = bpy.context.window_manager.operator_properties_last(cls.bl_idname)
    for game in GAMES.values():
        values = {name: getattr(properties, name) for name in cls.__annotations__}
        values |= {"filepath": "", "game": game.key, "shown_format": ".nif"}
        dialog = stand_in(cls, layout=Layout(EditorContext()), properties=properties, **values)
        dialog.draw(bpy.context)
        shown = {name.removesuffix("_choice") for name in dialog.layout.drawn}
        always = {each.key for each in getattr(game, direction) if not each.shown_if}
        assert {"scale", *always} <= shown


def test_a_preset_holds_the_options_but_no_path_or_format():
    for operator, options in ((ops.import_file, {"weld"}), (ops.export_file, {"scope", "backup"})):
        known = operator.get_rna_type().properties
        saved = {each.identifier for each in known if not each.is_skip_preset}
        assert {"scale", *options} <= saved
        assert not saved & {"filepath", "format", "game", "collection", "files", "shown_format"}


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        ("OLDBONES_OT_import_file", {"scale": 0.5, "weld": False, "gothic_body": 'A "B"'}),
        ("OLDBONES_OT_export_file", {"scope": "SCENE", "all_three": True, "first_id": 5000}),
    ],
)
def test_a_preset_is_saved_and_loaded(name, chosen, tmp_path, monkeypatch):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, **__: str(tmp_path))
    dialog = bpy.context.window_manager.operator_properties_last(name)
    with bpy.context.temp_override(active_operator=dialog):
        for key, value in (chosen | {"filepath": "old.nif"}).items():
            setattr(dialog, key, value)
        bpy.ops.wm.operator_preset_add(name="mine", operator=name)
        for key in (*chosen, "filepath"):
            dialog.property_unset(key)
        preset = str(tmp_path / "mine.py")
        bpy.ops.script.execute_preset(filepath=preset, menu_idname="WM_MT_operator_presets")
    assert {key: getattr(dialog, key) for key in chosen} == chosen
    assert not dialog.filepath


def test_all_extensions_fit_blenders_filter():
    assert len(";".join(f"*{each}" for each in dialogs.extensions())) < 256


def test_a_game_has_several_data_folders_in_the_users_order(tmp_path):
    addons, game = bpy.context.preferences.addons, GAMES["morrowind"]
    addon = addons.new()
    addon.module = preferences.ADDON
    try:
        for index, path in enumerate([f'"{tmp_path}" ', "missing", ""]):
            ops.edit_data_folders(game=game.key, step="ADD")
            bpy.context.preferences.is_dirty = False
            addon.preferences.morrowind_data_folders[index].path = path
            assert bpy.context.preferences.is_dirty, "Blender would not save the folder"
        ops.edit_data_folders(game=game.key, step="UP", index=1)
        assert data_folders(game) == [Path("missing"), tmp_path]
        page = stand_in(preferences.Preferences, layout=Layout(EditorContext()))
        page.draw(bpy.context)
        assert page.layout.drawn.count("This folder does not exist") == 1
        ops.edit_data_folders(game=game.key, step="REMOVE", index=0)
        assert data_folders(game) == [tmp_path]
    finally:
        addons.remove(addon)


def test_a_script_does_not_inherit_the_options_of_the_call_before():
    for options in ({"scale": 2}, {}):
        # Blender remembers the options of a call that can be undone.
        bpy.ops.oldbones.import_file(True, filepath=str(EXAMPLES / "bow.nif"), **options)
    sources = [Source(each.oldbones.source) for each in imported_collections()]
    assert [source.scale for source in sources] == [2, 0.01]


def test_a_window_shows_a_long_warning_whole_and_before_the_notes(monkeypatch):
    reported, long = [], "word " * 60 + "remedy"
    operator = SimpleNamespace(report=lambda _, text: reported.append(text))
    monkeypatch.setattr(dialogs, "bpy", SimpleNamespace(app=SimpleNamespace(background=False)))
    dialogs.tell(operator, "Imported", [Finding("note", "by the way"), Finding("warning", long)])
    assert said("messages")[:2] == [long, "by the way"]
    assert max(map(len, reported[1].splitlines())) < 120 and reported[1].endswith("remedy")
