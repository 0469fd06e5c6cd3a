"""name.nif, xname.nif and xname.kf are saved as one model."""

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.exporting.sources import export_to_source
from oldbones.addon.scope import choose_scope
from oldbones.core import read, write
from oldbones.core.morrowind.codecs import nif
from support.blender import armature, assert_same_shape, clear, exported, seen_vertices
from support.morrowind_edits import add_cube, blocks, differences, text_keys
from support.morrowind_scenes import add_group, add_hull, flag, worm
from support.rigs import key

WHOLE, BARE, KEYS = ALL = "worm.nif", "xworm.nif", "xworm.kf"
TIMES = (0, 0.5, 1)


@pytest.fixture
def folder(blender, tmp_path):
    worm()
    export_file(tmp_path / WHOLE, creature_files=True)
    clear()
    return tmp_path


def saved():
    report = export_to_source(choose_scope())
    assert not report.warnings
    return {path.name for path in report.written}


def assert_both_show_it(folder, times=TIMES):
    clouds = [seen_vertices(time) for time in times]
    for name in (WHOLE, BARE):
        clear()
        assert not import_file(folder / name).report.warnings
        for time, cloud in zip(times, clouds, strict=True):
            assert_same_shape(cloud, seen_vertices(time), 5e-3)


def test_a_stopped_timeline_is_no_edit(folder):
    import_file(folder / BARE)
    bpy.ops.oldbones.split_clips()
    (folder / "copy").mkdir()
    assert [path.name for path in export_file(folder / "copy" / BARE).written] == [BARE]
    assert exported(folder / "copy" / KEYS, all_actions=True) == (folder / KEYS).read_bytes()


def move_a_vertex():
    bpy.data.objects["Body"].data.vertices[0].co.x += 1


def change_a_key():
    key(armature().pose.bones["base"], "location", {12: (0, 2, 0)})


def rename_a_bone():
    armature().data.bones["middle"].name = "waist"


def add_a_moving_part():
    key(add_cube("TIP"), "location", {0: (2, 0, 0), 24: (3, 0, 0)})


@pytest.mark.parametrize("opened", ALL)
@pytest.mark.parametrize(
    ("edit", "files"),
    [
        (move_a_vertex, {WHOLE, BARE}),
        (change_a_key, {WHOLE, KEYS}),
        (rename_a_bone, set(ALL)),
        (add_a_moving_part, set(ALL)),
    ],
)
def test_an_edit_reaches_each_file_that_it_concerns(opened, edit, files, folder):
    import_file(folder / opened)
    assert saved() == set()
    edit()
    assert saved() == files
    assert saved() == set()
    assert_both_show_it(folder)


def test_only_the_edit_changes_in_the_other_file(folder):
    import_file(folder / BARE)
    rename_a_bone()
    (folder / "old.nif").write_bytes((folder / WHOLE).read_bytes())
    saved()
    assert differences(folder / "old.nif", folder / WHOLE) == [("NiNode", "name")]


def test_a_renamed_bone_reaches_a_kf_that_is_not_open(folder):
    import_file(folder / BARE, animations=False)
    rename_a_bone()
    assert saved() == set(ALL)
    assert "waist" in [each.text for each in blocks(folder / KEYS, nif.NiStringExtraData)]


def test_saving_the_kf_takes_a_renamed_bone_to_the_models(folder):
    import_file(folder / KEYS)
    rename_a_bone()
    assert {path.name for path in export_file(folder / KEYS).written} == set(ALL)
    assert_both_show_it(folder)


@pytest.mark.parametrize(("opened", "named"), [(WHOLE, WHOLE), (BARE, BARE)])
def test_an_edited_creature_goes_to_a_new_place_whole(opened, named, folder):
    import_file(folder / opened)
    (copy := folder / "copy").mkdir()
    change_a_key()
    assert {path.name for path in export_file(copy / named).written} == set(ALL)
    assert_both_show_it(copy)


def test_a_stand_in_for_the_editor_is_left_alone(folder):
    stand_in = nif.Document(blocks=[nif.NiNode(name="Root")], roots=[0])
    write(stand_in, folder / WHOLE)
    import_file(folder / BARE)
    move_a_vertex()
    change_a_key()
    assert saved() == {BARE, KEYS}
    assert read(folder / WHOLE) == stand_in


def test_shape_keys_and_hiding_in_a_new_group_reach_the_model(folder):
    import_file(folder / BARE)
    bpy.ops.oldbones.new_animation(name="Death1")
    change_a_key()
    key(bpy.data.objects["Body"].oldbones, "hidden", {0: False, 12: True})
    assert saved() == set(ALL)
    stop = text_keys(folder / KEYS)[-1][0]
    for name in (WHOLE, BARE):
        time, visible = blocks(folder / name, nif.NiVisData)[0].keys[-1].tolist()
        assert (time, visible) == (pytest.approx(stop, abs=1e-3), 0)


def test_a_hull_follows_a_part_that_the_kf_moves(folder):
    import_file(folder / BARE)
    hull = add_hull("Hull", armature(), location=(3, 0, 0))
    hull.parent_type, hull.parent_bone = "BONE", "tip"
    assert saved() == set(ALL)
    assert_both_show_it(folder)


def test_the_kf_of_a_model_that_only_morphs_has_a_track(blender, tmp_path):
    add_group(flag().data.shape_keys)
    assert not export_file(tmp_path / WHOLE, creature_files=True).warnings
    assert len(blocks(tmp_path / KEYS, nif.NiKeyframeController)) == 1
    assert_both_show_it(tmp_path)
