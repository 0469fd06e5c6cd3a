"""From choosing the game, through opening one of its models, to a mod that it loads."""

from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.versions import fcurves
from oldbones.addon.exporting.sources import export_to_source
from oldbones.addon.scope import choose_scope
from oldbones.addon.stored.preferences import ADDON, chosen, data_folders
from oldbones.addon.ui import file_states, preferences
from oldbones.addon.ui.code_pages import _SUGGESTIONS
from oldbones.addon.ui.operators.export_file import _suggested_path
from oldbones.addon.ui.operators.installed_game import PackModFolder, _search, matches
from oldbones.core import FormatError, read
from oldbones.core.formats import GAMES, serialise
from oldbones.core.scene.images import dds_of_pixels
from support import gothic_compiled_samples as gothic
from support import painkiller_samples
from support.archives import loose, packed
from support.blender import armature, clear, editing, meshes, save_and_reopen
from support.command import EXAMPLES, converted, files_under
from support.gothic_text_samples import SKINNED_ASC
from support.layouts import EditorContext, Layout, stand_in

ops = bpy.ops.oldbones
BOW = (EXAMPLES / "bow.nif").read_bytes()


@pytest.fixture(autouse=True)
def prefs(blender):
    addons = bpy.context.preferences.addons
    addons.new().module = ADDON
    yield chosen()
    addons.remove(addons[ADDON])


@pytest.fixture
def morrowind(prefs, tmp_path):
    root = loose(tmp_path / "Morrowind", {"Morrowind.ini": b"[Archives]\nArchive 0=Tribunal.bsa"})
    wood = (EXAMPLES / "textures/wood.tga").read_bytes()
    packed(root / "Data Files/Morrowind.bsa", {"meshes/w/bow.nif": BOW, "meshes/elbow.nif": BOW})
    packed(root / "Data Files/Tribunal.bsa", {"textures/wood.tga": wood, "meshes/elbow.nif": BOW})
    prefs.morrowind_game_folder = str(root)
    return root


@pytest.fixture
def mod(prefs, tmp_path):
    for game in GAMES:
        setattr(prefs, f"{game}_mod_folder", str(tmp_path / "My Mod"))
    return tmp_path / "My Mod"


def snapshot(folder):
    return {name: (folder / name).read_bytes() for name in files_under(folder)}


def move_a_vertex(by=0.25):
    with editing(meshes()[0]) as mesh:
        mesh.verts[0].co.x += by


def save():
    return export_to_source(choose_scope(), backup=False)


def test_the_list_is_filtered_and_says_where_each_model_comes_from(morrowind):
    loose(morrowind, {"Data Files/Meshes/Axe.NIF": BOW})
    ops.open_from_game(game="morrowind", model="axe")
    assert matches("morrowind", "") == [
        ("Meshes/Axe.NIF", "Data Files"),
        ("meshes/elbow.nif", "Tribunal.bsa"),
        ("meshes/w/bow.nif", "Morrowind.bsa"),
    ]
    assert matches("morrowind", "BOW w\\") == [("meshes/w/bow.nif", "Morrowind.bsa")]
    (row,) = _search(SimpleNamespace(game="morrowind"), None, "elbow")
    assert row.startswith("meshes/elbow.nif") and row.endswith("Tribunal.bsa")
    ops.open_from_game(game="morrowind", model=row)
    assert "Tribunal.bsa" in choose_scope().source.path.parts
    with pytest.raises(RuntimeError, match="several models"):
        ops.open_from_game(game="morrowind", model="bow")


@pytest.mark.windows
def test_a_texture_from_an_archive_is_still_there_in_the_saved_blend(morrowind, tmp_path):
    ops.open_from_game(game="morrowind", model="meshes/w/bow.nif")
    (morrowind / "Data Files/Tribunal.bsa").unlink()
    save_and_reopen(tmp_path)
    (image,) = bpy.data.images
    assert image.pixels[:] == bpy.data.images.load(str(EXAMPLES / "textures/wood.tga")).pixels[:]
    export_file(tmp_path / "bow.nif")
    assert (tmp_path / "bow.nif").read_bytes() == BOW and not (tmp_path / "textures").exists()


@pytest.mark.windows
def test_a_model_from_an_archive_is_saved_loose_in_the_mod_folder(morrowind, mod, tmp_path):
    before, saved = snapshot(morrowind), mod / "meshes/w/bow.nif"
    ops.open_from_game(game="morrowind", model="bow.nif")
    file_states.refresh()
    assert not file_states.current().files
    assert not save().written
    assert not export_file(_suggested_path(None)).warnings
    assert snapshot(mod) == {"meshes/w/bow.nif": BOW}
    versions = {BOW}
    for job in (save, lambda: export_file(_suggested_path(None)), save):
        move_a_vertex()
        assert job().written == [saved]
        versions.add(saved.read_bytes())
        save_and_reopen(tmp_path)
    assert len(versions) == 4 and snapshot(morrowind) == before
    x = meshes()[0].data.vertices[0].co.x
    ops.reload()
    assert meshes()[0].data.vertices[0].co.x == pytest.approx(x)


def test_a_loose_file_of_the_game_is_saved_in_the_mod_folder_too(morrowind, mod):
    before = snapshot(loose(morrowind, {"Data Files/Meshes/axe.nif": BOW}))
    ops.open_from_game(game="morrowind", model="axe")
    file_states.refresh()
    assert not file_states.current().files
    assert _suggested_path(None) == mod / "Meshes/axe.nif"
    assert not (report := save()).written and not report.findings
    for _ in range(2):
        move_a_vertex()
        assert (report := save()).written == [mod / "Meshes/axe.nif"]
        assert any("To play it" in each.message for each in report.findings)
    ops.reload()
    assert choose_scope().source.path == mod / "Meshes/axe.nif" and snapshot(morrowind) == before


def test_the_export_dialog_starts_in_the_mod_folder_and_then_at_the_last_export(mod, tmp_path):
    mod.mkdir()
    bpy.ops.mesh.primitive_cube_add()
    assert _suggested_path(GAMES["gothic"]) == mod / "Cube.asc"
    export_file(tmp_path / "sword.3ds")
    save_and_reopen(tmp_path)
    assert _suggested_path(GAMES["gothic"]) == _suggested_path(None) == tmp_path / "sword.3ds"
    assert _suggested_path(GAMES["morrowind"]).parent == mod


def test_an_earlier_edit_in_the_mod_folder_is_not_lost(morrowind, mod):
    loose(mod, {"Meshes/W/Bow.nif": b"yesterday's"})
    import_file(morrowind / "Data Files/Morrowind.bsa/meshes/w/bow.nif")
    move_a_vertex()
    with pytest.raises(FormatError, match="Nothing was written"):
        save()
    assert snapshot(mod) == {"Meshes/W/Bow.nif": b"yesterday's"}


def test_saving_into_an_archive_is_refused_with_the_remedy(morrowind):
    before, path = snapshot(morrowind), morrowind / "Data Files/Morrowind.bsa/meshes/w/bow.nif"
    import_file(path)
    move_a_vertex()
    for job in (save, lambda: export_file(path, overwrite=True)):
        with pytest.raises(FormatError, match=r"never changes an archive\. Choose a Mod Folder"):
            job()
    assert snapshot(morrowind) == before


def test_an_edited_animation_goes_to_the_mod_and_loses_its_edit_when_that_is_undone(mod, tmp_path):
    data = tmp_path / "Painkiller/Data"
    walk = serialise(painkiller_samples.animation(), Path("a.ani"))
    model = serialise(painkiller_samples.model(), Path("a.pkmdl"))
    packed(data / "Models.pak", {"imp.pkmdl": model, "imp.walk.ani": walk, "imp.run.ani": walk})
    packed(data / "Textures.pak", {"Models/skin.dds": dds_of_pixels(np.zeros((4, 4, 4), "u1"))})
    assert not import_file(data / "Models.pak/imp.pkmdl").report.warnings
    (action,) = (each for each in bpy.data.actions if "walk" in each.name)
    key = next(iter(fcurves(action, armature()))).keyframe_points[0]
    old = key.co.y
    key.co.y += 1
    assert not save().warnings
    assert snapshot(mod)["Models/imp.walk.ani"] != walk and "Models/imp.run.ani" not in snapshot(
        mod
    )
    key.co.y = old
    save()
    assert snapshot(mod)["Models/imp.walk.ani"] == walk


@pytest.mark.windows
def test_where_the_game_ignores_loose_files_the_mod_is_packed(prefs, mod, tmp_path):
    root, name = tmp_path / "Gothic", "_WORK/DATA/MESHES/_COMPILED/ROCK.MRM"
    packed(root / "Data/Meshes.vdf", {name: serialise(gothic.static_mesh(), Path(name))}, date=1)
    prefs.gothic_game_folder = str(root)
    ops.open_from_game(game="gothic", model="rock")
    move_a_vertex()
    assert any("will not load ROCK.MRM. Pack" in each for each in save().warnings)
    ops.pack_mod_folder(filepath=str(root / "Data/Mine.mod"))
    prefs.gothic_mod_folder = ""
    clear()
    ops.open_from_game(game="gothic", model="rock")
    assert choose_scope().source.path == root / "Data/Mine.mod" / name
    assert choose_scope().source.data == (mod / name).read_bytes()
    with pytest.raises(RuntimeError, match="Mod Folder"):
        ops.pack_mod_folder(game="gothic")


def test_a_3ds_that_an_archived_mrm_would_hide_is_warned_of(prefs, mod, tmp_path):
    packed(tmp_path / "Gothic/Data/Meshes.vdf", {"_WORK/DATA/MESHES/_COMPILED/ROCK.MRM": b"old"})
    prefs.gothic_game_folder = str(tmp_path / "Gothic")
    mod.mkdir()
    bpy.ops.mesh.primitive_cube_add()
    (warning,) = export_file(mod / "Rock.3DS").warnings
    assert "ROCK.MRM" in warning and "Give Rock.3DS a new name" in warning
    assert not export_file(mod / "Rock2.3ds").warnings
    assert not export_file(tmp_path / "Rock.3ds").warnings


def pack_dialog(path=None, game="painkiller"):
    """The archive, if it was packed."""
    made = stand_in(
        PackModFolder,
        properties=SimpleNamespace(game=game),
        options=SimpleNamespace(is_invoke=True),
        overwrite=False,
        report=lambda *_: None,
    )
    made.invoke(SimpleNamespace(window_manager=SimpleNamespace(fileselect_add=id)), None)
    made.filepath = str(path or made.filepath)
    return made.execute(bpy.context) == {"FINISHED"} and Path(made.filepath)


def test_the_dialog_packs_over_the_archive_that_it_offers_and_over_no_other(mod, tmp_path):
    loose(mod, {"Maps/a.mpk": b"a"})
    assert pack_dialog() == pack_dialog() == tmp_path / "My Mod.pkm"
    assert pack_dialog(tmp_path / "Mine.pkm") == pack_dialog() == tmp_path / "Mine.pkm"
    assert not pack_dialog(loose(tmp_path, {"Maps.pak": b"the game's"}) / "Maps.pak")


def test_a_mod_folder_named_after_an_archive_of_the_game_does_not_replace_it(prefs, morrowind):
    data = morrowind / "Data Files"
    prefs.morrowind_mod_folder = str(loose(data / "Tribunal", {"meshes/bow.nif": BOW}))
    before = snapshot(morrowind)
    assert not pack_dialog(game="morrowind")
    assert snapshot(morrowind) == before
    own = data / "Mine.bsa"
    assert pack_dialog(own, "morrowind") == pack_dialog(game="morrowind") == own


def test_each_file_of_a_model_keeps_its_own_path_in_the_mod(mod, tmp_path):
    script, body = "_WORK/DATA/ANIMS/BEETLE.MDS", "_WORK/DATA/ANIMS/BODIES/BEETLE.ASC"
    text = b'Model ("Beetle")\n{\nmeshAndTree ("Beetle.ASC")\n}\n'
    archive = packed(tmp_path / "Gothic/Data/Anims.vdf", {script: text, body: SKINNED_ASC})
    import_file(archive / script)
    assert not save().written
    move_a_vertex()
    assert save().written == [mod / body]
    assert not save().written


def test_the_released_data_folders_are_searched_between_the_mod_and_the_game(prefs, morrowind, mod):
    prefs.morrowind_data_folders.add().path = str(EXAMPLES)
    assert data_folders(GAMES["morrowind"]) == [mod, EXAMPLES, morrowind]
    import_file(morrowind / "Data Files/Morrowind.bsa/meshes/w/bow.nif")
    assert Path(bpy.data.images[0].filepath) == EXAMPLES / "textures/wood.tga"


def test_the_installation_that_an_opened_file_lies_in_is_offered(prefs, morrowind):
    prefs.morrowind_game_folder = ""
    import_file(morrowind / "Data Files/Morrowind.bsa/meshes/w/bow.nif")
    page = stand_in(preferences.Preferences, layout=Layout(EditorContext()))
    page.draw(bpy.context)
    assert "oldbones.use_installation" in page.layout.drawn
    ops.use_installation(game="morrowind", path=str(morrowind))
    assert data_folders(GAMES["morrowind"]) == [morrowind]


def test_the_installation_around_a_wrong_game_folder_is_offered(prefs, morrowind):
    prefs.morrowind_game_folder = str(loose(morrowind / "Data Files/Meshes", {"a.nif": BOW}))
    layout = Layout(EditorContext())
    preferences.draw_folders(layout, GAMES["morrowind"])
    assert f"Use {morrowind}" in layout.drawn


@pytest.mark.parametrize(
    ("folder", "fault"),
    [("Data Files", "the game itself"), ("Data Files/Mine", "Inside the game"), ("Mine", None)],
)
def test_a_mod_folder_among_the_games_files_is_warned_of(prefs, morrowind, folder, fault):
    prefs.morrowind_mod_folder = str(morrowind / folder)
    layout = Layout(EditorContext())
    preferences.draw_folders(layout, GAMES["morrowind"])
    assert fault in layout.drawn[-1] if fault else layout.drawn[-1] == "morrowind_mod_folder"


def test_a_code_page_is_chosen_by_its_language(prefs):
    prefs.gothic_code_page = next(row for row in _SUGGESTIONS if "Russian" in row)
    assert prefs.gothic_code_page == "cp1251"


def test_convert_takes_a_model_and_its_textures_from_the_game(morrowind, prefs, tmp_path):
    prefs.morrowind_game_folder = ""
    outcome = converted(
        loose(tmp_path / "a", {"b.nif": BOW}) / "b.nif", tmp_path / "b.glb", morrowind
    )
    assert not outcome.error and not outcome.messages
    assert b"image/png" in (tmp_path / "b.glb").read_bytes()
    assert read(morrowind / "Data Files/Morrowind.bsa/meshes/w/bow.nif").blocks
