"""Saving and compiling among files that are there already, alone and in an installation."""

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from support.blender import activate, clear
from support.gta3_blender import (
    add_shape,
    compiled,
    delete,
    duplicate,
    named,
    new_component,
    open_dock,
    panel,
    read_map,
    saved,
    written,
)
from support.gta3_samples import COL, IDE, IPL, changed_lines, col_model, write_files

pytestmark = pytest.mark.usefixtures("blender")

DAT = b"""\
# The mod\r
IDE DATA\\MAPS\\generic.IDE\r
IDE DATA\\MAPS\\DOCK\\dock.IDE\r
IDE DATA\\MAPS\\props\\props.IDE\r
COLFILE 3 DATA\\MAPS\\DOCK\\harbour.COL\r
COLFILE 0 DATA\\MAPS\\props\\props.COL\r
IPL DATA\\MAPS\\DOCK\\dock.IPL\r
"""


@pytest.fixture
def mod(tmp_path):
    """It has only a data folder. The lamp is in another district's files, the bin in the game's."""
    files = {
        "gta3.dat": DAT,
        "maps/dock/dock.ipl": IPL.replace(
            b"end", b"55, bin, 1, 2, 3, 1, 1, 1, 0, 0, 5.96e-08, 1\nend", 1
        ),
        "maps/dock/dock.ide": b"objs\n100, pier, docks, 1, 120, 4\nend\n",
        "maps/dock/harbour.col": col_model(),
        "maps/props/props.ide": IDE.replace(b"100, pier, docks", b"104, net, docks"),
        "maps/props/props.col": col_model(b"lamp"),
    }
    write_files(tmp_path / "data", files)
    return tmp_path / "data/maps/dock/dock.ipl"


def test_compiling_adds_to_an_ide_which_keeps_its_comments_effects_and_flags(tmp_path):
    path = open_dock(tmp_path, ".a3d").with_suffix(".ide")
    named("pier_l0").name = "crane"
    export_file(path, first_id=500)
    lines = path.read_bytes().splitlines()
    assert lines[:2] == IDE.splitlines()[:2]
    assert b"500, crane, docks, 2, 120.0, 250, 128, 0, 23 # two levels" in lines
    assert lines[-2].startswith(b"501, 0, 0, 4, 255")
    assert not written(path)


def test_new_models_join_an_ide_and_a_col_under_free_ids_unless_they_are_to_replace_them(tmp_path):
    write_files(tmp_path, {"dock.ipl": IPL, "dock.ide": IDE, "dock.col": COL})
    add_shape(new_component("hut"), "box")
    export_file(tmp_path / "dock.ipl")
    placed, defined, _ = read_map(tmp_path / "dock.ipl")
    assert [row.id for row in placed] == [100, 103, 103, 104]
    assert list(defined) == ["pier", "crane", "crate", "hut", "lamp"]
    assert (tmp_path / "dock.col").read_bytes().startswith(COL)
    assert [each.name for each in saved(tmp_path / "dock.col", replace_tables=True).models] == [
        "hut"
    ]


def test_an_ipl_that_is_compiled_over_keeps_its_zones(tmp_path):
    path = open_dock(tmp_path, ".a3d")
    assert saved(path.with_suffix(".ipl")).row_counts() == {"inst": 2, "cull": 1}


def test_two_districts_that_share_files_keep_both_their_edits(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    dock = bpy.context.collection
    write_files(tmp_path, {"yard.ipl": IPL})
    yard = import_file(tmp_path / "yard.ipl").collection
    named("pier_sphere").location.x, named("lamp_sphere.002").location.x = 1, 0.5
    for name, source in (("buoy", "pier"), ("net", "pier.001")):
        duplicate(named(source)).name = name
    export_file(path, dock)
    export_file(tmp_path / "yard.ipl", yard)
    export_file(path, dock)
    _, defined, solid = read_map(path)
    assert (defined["buoy"].id, defined["net"].id) == (104, 105)
    assert [solid[name].spheres["centre"][0, 0] for name in ("pier", "lamp")] == [1, 0.5]
    assert read(path).instances[-1].id == 104


def test_a_col_opened_alone_leaves_the_map_beside_it(tmp_path):
    path = open_dock(tmp_path, ".col")
    named("pier").location.x = 5
    assert not written(path, all_three=True)
    panel(named("pier")).gta3_additive = True
    assert written(path) == {"dock.ide": IDE.replace(b"120, 4", b"120, 12")}


def test_placements_that_are_edited_differently_are_refused(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    named("lamp_sphere").location.x, named("lamp_sphere.001").location.x = 1, 2
    with pytest.raises(FormatError, match=r'"lamp" and "lamp.001" are one model.*collision'):
        export_file(path)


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


def test_instances_of_a_collection_are_placements(tmp_path):
    lamp = new_component("lamp")
    props = bpy.data.collections.new("props")
    for obj in (add_shape(lamp, "box"), lamp):
        obj.users_collection[0].objects.unlink(obj)
        props.objects.link(obj)
    for x in (10, 20):
        bpy.ops.object.collection_instance_add(collection="props", location=(x, 0, 0))
    placed, defined, solid = compiled(tmp_path / "street.ipl")
    assert [(row.model, row.position[0]) for row in placed] == [("lamp", 10), ("lamp", 20)]
    assert (list(defined), len(solid["lamp"].boxes)) == (["lamp"], 1)


def test_edits_reach_the_files_in_other_folders_that_the_game_loads(mod):
    write_files(mod.parent, {"dock.col": col_model(b"pier", (0, 1, 2))})
    import_file(mod)
    assert not written(mod, all_three=True).keys() - {"dock.col"}
    panel(named("lamp")).gta3_distance = 90
    named("pier_sphere").location.x = named("lamp_sphere").location.x = 0.25
    assert written(mod).keys() == {"props.ide", "props.col", "harbour.col"}


def test_a_new_id_is_free_in_the_whole_game_and_below_its_limit(mod):
    import_file(mod)
    add_shape(new_component("hut"), "box")
    assert written(mod).keys() == {"dock.ipl", "dock.ide", "harbour.col"}
    assert read(mod).instances[-1].id == 105
    (props,) = mod.parents[1].glob("props/*.ide")
    props.write_bytes(props.read_bytes() + b"objs\n5498, far, a, 50, 0\nend\n")
    add_shape(new_component("shed"), "box")
    assert [row.id for row in saved(mod, first_id=5498).instances[-2:]] == [5499, 5497]
    panel(named("pier")).gta3_id = 104
    with pytest.raises(FormatError, match='104 of "pier" is that of "net"'):
        export_file(mod)


def test_a_map_taken_to_a3d_compiles_back_into_the_files_that_it_came_from(mod, tmp_path):
    import_file(mod)
    export_file(tmp_path / "dock.a3d")
    clear()
    import_file(tmp_path / "dock.a3d")
    assert not written(mod, all_three=True)
    named("pier_sphere").location.x = 0.25
    assert written(mod).keys() == {"harbour.col"}


def test_a_new_district_is_listed_in_gta3_dat_and_can_place_the_games_models(mod):
    add_shape(new_component("hut"), "box")
    new_component("lamp")
    path = mod.parents[1] / "Hill.ipl"
    files = written(path)
    assert changed_lines(DAT, files["gta3.dat"]) == (
        [],
        [
            b"IDE data\\maps\\Hill.ide\r\n",
            b"COLFILE 0 data\\maps\\Hill.col\r\n",
            b"IPL data\\maps\\Hill.ipl\r\n",
        ],
    )
    placed, defined, solid = read_map(path)
    assert ([row.id for row in placed], list(defined), list(solid)) == (
        [4000, 103],
        ["hut"],
        ["hut"],
    )
    assert not written(path)
    add_shape(named("lamp"), "box")
    with pytest.raises(FormatError, match=r'props\.col has a model "lamp" already'):
        export_file(path)


def test_a_copy_of_a_district_is_not_loaded_beside_it(mod):
    import_file(mod)
    delete(named("pier"))
    assert written(mod.with_name("copy.ipl")).keys() == {"copy.ipl"}


def test_a_model_of_the_missing_game_is_not_redefined_from_nothing(mod):
    import_file(mod)
    panel(named("bin")).gta3_distance = 20
    with pytest.raises(FormatError, match=r'"bin" may be in a file that is missing.*generic\.IDE'):
        export_file(mod)


def test_an_a3d_that_is_compiled_into_a_mod_one_file_at_a_time_is_listed_whole(mod, tmp_path):
    add_shape(new_component("hut"), "box")
    export_file(tmp_path / "hill.a3d")
    clear()
    import_file(tmp_path / "hill.a3d")
    assert written(mod.with_name("hill.ide")).keys() == {"hill.ide"}
    files = written(mod.with_name("hill.ipl"))
    assert files.keys() == {"hill.ipl", "hill.col", "gta3.dat"}
    assert [line.split()[0] for line in changed_lines(DAT, files["gta3.dat"])[1]] == [
        b"IDE",
        b"COLFILE",
        b"IPL",
    ]


def test_an_id_that_another_district_relies_on_is_not_changed(mod):
    write_files(mod.parents[2], {"gta3.dat": DAT + b"IPL data/yard.ipl\r\n", "yard.ipl": IPL})
    import_file(mod)
    panel(named("pier")).gta3_id = 900
    with pytest.raises(FormatError, match=r'yard\.ipl places "pier" by the id 100'):
        export_file(mod)
