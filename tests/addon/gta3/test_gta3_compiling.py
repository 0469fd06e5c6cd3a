"""IDE, IPL and COL: each by itself, as a map, and compiled from an A3D or from nothing."""

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from support.blender import activate, assert_same_shape, clear, exported, reimported, seen_vertices
from support.gta3_blender import (
    add_shape,
    compiled,
    delete,
    duplicate,
    named,
    open_dock,
    panel,
    read_map,
    saved,
    warnings,
)
from support.gta3_samples import COL, IDE, IPL, SAMPLES, changed_lines, col_model
from support.mutations import mutations

pytestmark = pytest.mark.usefixtures("blender")


def ids(definitions):
    return {name: row.id for name, row in definitions.items()}


def test_three_exports_give_the_same_files_as_the_one_option(tmp_path):
    open_dock(tmp_path, ".a3d")
    export_file(tmp_path / "all.ide", all_three=True)
    for extension in (".ipl", ".ide", ".col"):
        one = exported(tmp_path / f"one{extension}")
        assert one == (tmp_path / f"all{extension}").read_bytes()
    assert read_map(tmp_path / "all.ipl")[1]["pier"].hours == (0, 23)


def test_ids_come_from_the_first_id_or_an_ide_and_last_over_recompiling(tmp_path):
    open_dock(tmp_path, ".a3d")
    duplicate(named("lamp_l0")).name = "buoy"
    out = tmp_path / "out.ipl"
    assert ids(compiled(out)[1]) == {"pier": 4000, "lamp": 4001, "buoy": 4002}
    assert ids(compiled(out, first_id=70)[1]) == {"pier": 70, "lamp": 71, "buoy": 72}
    reused = compiled(out, ids_from="dock.ide", first_id=101)[1]
    assert ids(reused) == {"pier": 100, "lamp": 103, "buoy": 104}
    delete(named("lamp_l0"))
    assert ids(compiled(out)[1]) == ids(reused)
    assert ids(compiled(out, replace_tables=True)[1]) == {"pier": 100, "buoy": 104}
    with pytest.raises(FormatError, match=r"missing\.ide"):
        export_file(out, ids_from="missing.ide")


def test_a_name_too_long_for_a_col_is_refused_and_nothing_is_written(tmp_path):
    open_dock(tmp_path, ".a3d")
    named("lamp_l0").name = "a_very_long_lamp_post_name_l0"
    with pytest.raises(FormatError, match=r'object "a_very_long_lamp_post_name_l0".*holds 21'):
        compiled(tmp_path / "out.ipl")
    assert not list(tmp_path.glob("out.*"))


def test_the_edited_placement_decides_for_its_model_and_the_others_are_named(tmp_path):
    open_dock(tmp_path, ".a3d")
    copy = duplicate(named("lamp_l0"))
    copy.location.x += 5
    assert "All placements" not in warnings(tmp_path / "out.ipl", all_three=True)
    add_shape(copy, "sphere")
    said = warnings(tmp_path / "out.ipl", all_three=True)
    assert 'get the collision of "lamp_l0.001", also "lamp_l0"' in said
    assert len(read_map(tmp_path / "out.ipl")[2]["lamp"].spheres) == 2


def test_a_maps_edits_reach_its_ide_and_col_by_default(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    panel(named("pier")).gta3_additive = True
    panel(named("lamp_box")).gta3_surface_choice = "2"
    export_file(path)
    assert path.read_bytes() == IPL
    _, defined, solid = read_map(path)
    assert (defined["pier"].flags, solid["lamp"].boxes["surface"][0]) == (12, 2)
    new = path.with_suffix(".col").read_bytes()
    assert sum(a != b for a, b in zip(new, COL, strict=True)) == 1


def test_an_unedited_map_writes_all_three_as_they_were_after_they_are_gone(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    for each in SAMPLES:
        path.with_suffix(each).unlink()
    export_file(tmp_path / "copy.ipl", all_three=True)
    written = [(tmp_path / f"copy{each}").read_bytes() for each in (".ipl", ".ide", ".col")]
    assert written == [IPL, IDE, COL]


def test_a_map_under_a_new_name_gathers_its_models_from_several_files(tmp_path):
    (tmp_path / "dock.ipl").write_bytes(IPL)
    (tmp_path / "DOCK.COL").write_bytes(col_model())
    (tmp_path / "lights.col").write_bytes(col_model(b"LAMP") + col_model(b"unused"))
    (tmp_path / "broken.col").write_bytes(b"COL")
    (tmp_path / "dock.ide").write_bytes(b"objs\n100, pier, docks, 1, 120, 4\nend\n")
    (tmp_path / "lights.ide").write_bytes(IDE)
    import_file(tmp_path / "dock.ipl")
    _, defined, solid = compiled(tmp_path / "new.ipl")
    assert (list(defined), list(solid)) == (["pier", "lamp"], ["pier", "LAMP"])
    assert b"coronastar" in (tmp_path / "new.ide").read_bytes()


def test_placements_are_duplicated_deleted_and_given_other_models(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    delete(named("lamp.001"))
    named("lamp").name = "crane"
    duplicate(named("pier")).name = "jetty"
    export_file(path)
    placed, defined, solid = read_map(path)
    assert [(row.id, row.model) for row in placed] == [
        (100, "pier"),
        (101, "crane"),
        (104, "jetty"),
    ]
    assert (defined["jetty"].txd, defined["crane"].flags) == ("docks", 128)
    assert len(solid["jetty"].faces) == 1
    assert b"cull\n0, 0, 0, -5" in path.read_bytes()


@pytest.mark.windows
def test_an_ide_keeps_what_is_not_edited_and_effects_follow_their_model(tmp_path):
    path = open_dock(tmp_path, ".ide")
    panel(named("crane")).gta3_draw_last = True
    assert changed_lines(IDE, exported(path))[1] == [
        b"101, crane, docks, 2, 50.0, 250, 132 # two levels\n"
    ]
    duplicate(named("lamp")).name = "beacon"
    delete(named("lamp"))
    panel(named("beacon")).gta3_id = 200
    panel(named("crate")).gta3_timed = True
    assert saved(path).row_counts() == {"objs": 2, "tobj": 2, "2dfx": 1}
    assert b"2dfx\n200, 0, 0, 4" in path.read_bytes()
    delete(named("beacon"))
    assert b"coronastar" not in exported(path)


def test_a_col_keeps_its_bounds_and_spare_bytes_through_edits(tmp_path):
    path = open_dock(tmp_path, ".col")
    named("pier_sphere").location.x += 0.25
    duplicate(named("lamp")).name = "beacon"
    old = read(path).models[0]
    pier, _, beacon = saved(path).models
    assert (pier.minimum, pier.maximum, pier.radius) == (old.minimum, old.maximum, old.radius)
    assert (*pier.spheres["centre"][0], pier.spheres["light"][0]) == (0.25, 0, 1, 3)
    assert (beacon.name, len(beacon.boxes)) == ("beacon", 1)
    assert col_model(b"lamp") in path.read_bytes()


@pytest.mark.parametrize("extension", [".a3d", ".ipl"])
def test_a_district_from_nothing_comes_back_as_seen(tmp_path, extension):
    bpy.context.scene.cursor.location = (100, 50, 3)
    bpy.ops.oldbones.add_gta3_component()
    hut = bpy.context.object
    hut.name, hut.rotation_euler.z = "hut", 0.7
    add_shape(hut, "box", scale=(4, 2, 1))
    panel(add_shape(hut, "sphere", location=(0, 0, 2))).gta3_piece_choice = "3"
    bpy.ops.mesh.primitive_cone_add(location=(104, 50, 5), rotation=(0.2, 0, 0))
    activate(bpy.context.object, hut)
    bpy.ops.oldbones.gta3_to_collision()
    for size in (1, 3):
        bpy.ops.mesh.primitive_cube_add(size=size, location=(9 * size, 0, 0), rotation=(0, 1, 0))
    bpy.context.object.scale.x = 2
    seen = seen_vertices()
    reimported(tmp_path / f"new{extension}", all_three=True)
    assert_same_shape(seen, seen_vertices(), 1e-5)
    solid = read_map(tmp_path / "new.ipl")[2]
    assert list(solid) == ["hut", "Cube", "Cube_2"]
    assert (solid["hut"].spheres["piece"][0], len(solid["hut"].boxes)) == (3, 1)
    assert solid["Cube_2"].maximum == pytest.approx((3, 1.5, 1.5))


def test_names_cannot_break_a_file(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = '#дом, "a"\nend'
    panel(bpy.context.object).gta3_txd = "my textures"
    assert "cannot spell" in warnings(tmp_path / "odd.a3d", all_three=True, encoding="cp1251")
    (row,) = read_map(tmp_path / "odd.ipl")[1].values()
    assert (row.model, row.txd) == ('_äîì__"a"_end', "my_textures")
    assert read(tmp_path / "odd.a3d", encoding="cp1251").components[0].name == "#дом, _a__end_l0"


def test_nothing_to_write_is_an_error_and_not_an_empty_file(tmp_path):
    (tmp_path / "alone.ipl").write_bytes(IPL)
    import_file(tmp_path / "alone.ipl")
    for extension in (".ide", ".col"):
        with pytest.raises(FormatError, match="none of the models"):
            export_file(tmp_path / f"out{extension}")
    clear()
    bpy.ops.mesh.primitive_circle_add()
    for extension in SAMPLES:
        with pytest.raises(FormatError, match="no component"):
            export_file(tmp_path / f"out{extension}")
    assert not list(tmp_path.glob("out.*"))


@pytest.mark.parametrize("extension", SAMPLES)
def test_a_damaged_file_is_refused_or_comes_back_the_same(tmp_path, extension):
    path, opened = tmp_path / f"dock{extension}", 0
    for data in mutations(SAMPLES[extension], seed=9, count=15, text=extension != ".col"):
        path.write_bytes(data)
        try:
            collection = import_file(path).collection
        except FormatError:
            continue
        opened += 1
        assert exported(path, collection=collection) == data
    assert opened


def test_an_id_that_is_typed_in_reaches_every_placement_and_the_effects(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    panel(named("lamp.001")).gta3_id = 900
    placed, defined, _ = compiled(path)
    assert ([row.id for row in placed], defined["lamp"].id) == ([100, 900, 900], 900)
    assert b"2dfx\n900, " in path.with_suffix(".ide").read_bytes()
    assert "holds no model id" in warnings(path.with_suffix(".a3d"))


def test_a_mesh_too_large_for_the_game_is_named(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=256, y_subdivisions=256)
    assert '"Grid": it has 66,049 vertices' in warnings(tmp_path / "large.col")


def test_two_models_that_swap_ids_keep_their_own_effects(tmp_path):
    (tmp_path / "dock.ipl").write_bytes(IPL)
    (tmp_path / "dock.ide").write_bytes(IDE + b"2dfx\n100, gulls\nend\n")
    import_file(tmp_path / "dock.ipl")
    named("pier").oldbones.gta3_id, named("lamp").oldbones.gta3_id = 103, 100
    export_file(tmp_path / "dock.ipl", all_three=True)
    written = (tmp_path / "dock.ide").read_bytes()
    assert b"2dfx\n100, 0, 0, 4" in written
    assert b"2dfx\n103, gulls" in written


def test_a_new_model_does_not_take_the_id_of_a_cutscene_object(tmp_path):
    path = tmp_path / "dock.ide"
    path.write_bytes(IDE + b"hier\n104, head, generic\nend\n")
    import_file(path)
    duplicate(named("crate")).name = "barrel"
    assert {row.model: row.id for row in saved(path).definitions}["barrel"] == 105
