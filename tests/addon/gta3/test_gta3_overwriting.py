"""Compiling into a folder that has the map's files already."""

import bpy
import pytest
from support.blender import activate
from support.gta3_blender import compiled, delete, named, open_dock, panel, saved, warnings
from support.gta3_samples import COL, IDE, IPL, changed_lines, col_model

pytestmark = pytest.mark.usefixtures("blender")


def test_an_ide_keeps_its_comments_effects_and_flags_and_lost_models_are_named(tmp_path):
    path = open_dock(tmp_path, ".a3d").with_suffix(".ide")
    named("pier_l0").name = "crane"
    assert 'no longer has "pier", "crate"' in warnings(path, first_id=500)
    lines = path.read_bytes().splitlines()
    assert lines[0] == IDE.splitlines()[0]
    assert b"500, crane, docks, 2, 120.0, 250, 128, 0, 23 # two levels" in lines
    assert lines[-2].startswith(b"501, 0, 0, 4, 255")
    again = path.read_bytes()
    assert not warnings(path)
    assert path.read_bytes() == again


def test_an_ipl_keeps_its_zones_and_a_col_names_the_models_that_it_loses(tmp_path):
    path = open_dock(tmp_path, ".a3d")
    assert saved(path.with_suffix(".ipl")).row_counts() == {"inst": 2, "cull": 1}
    delete(named("lamp_l0"))
    assert 'dock.col is replaced, and no longer has "lamp"' in warnings(path.with_suffix(".col"))


def test_changes_that_others_made_since_the_import_are_named_but_not_the_users_own(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    for distance in (50, 60):
        panel(named("pier")).gta3_distance = distance
        assert "since the import" not in warnings(path, all_three=True)
    path.with_suffix(".ide").write_bytes(IDE.replace(b"generic", b"wood").replace(b"255", b"9"))
    path.with_suffix(".col").write_bytes(COL + col_model(b"buoy"))
    said = warnings(path, all_three=True)
    assert 'since the import, and loses those changes to "crate", "2dfx"' in said
    assert 'dock.col has changed since the import, and loses those changes to "buoy"' in said


def test_a_col_opened_alone_does_not_put_the_map_beside_it_at_the_origin(tmp_path):
    path = open_dock(tmp_path, ".col")
    compiled(path)
    assert [path.with_suffix(each).read_bytes() for each in (".ipl", ".ide")] == [IPL, IDE]
    named("pier").location.x = 5
    assert "dock.ipl, which is replaced whole" in warnings(path, all_three=True)


def test_an_empty_that_groups_a_maps_placements_is_no_model(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    bpy.ops.object.empty_add()
    activate(bpy.context.object, named("pier"))
    bpy.ops.object.parent_set()
    named("Empty").location.z = 3
    compiled(path)
    assert changed_lines(IPL, path.read_bytes())[1] == [
        b"100, pier, 10.50, -2, 3.00003, 1, 1, 1, 0, 0, -0.707107, 0.707107\n"
    ]
    assert path.with_suffix(".ide").read_bytes() == IDE
