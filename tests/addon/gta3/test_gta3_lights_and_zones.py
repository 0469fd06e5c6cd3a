"""A map's 2dfx lights, cull zones and LOD twins."""

import json

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from oldbones.core.gta3.adapter.reading import city
from support.blender import exported
from support.corpus import corpus_file
from support.gta3_blender import add_shape, delete, duplicate, named, open_dock, saved, written
from support.gta3_samples import COL, IDE, IPL, SAVED_AS, changed_lines, write_files

pytestmark = pytest.mark.usefixtures("blender")

LIGHT = b'103, 0, 0, 4, 255, 0, 0, 200, 0, "coronastar", "shad_exp", 200, 0, 5, 0, 40, 9, 0, 0, 0\n'
TWINS = b"""\
inst
105, LODr, 500, 0, 0, 1, 1, 1, 0, 0, 0, 1
105, LODr, 10.5, -2, 2, 1, 1, 1, 0, 0, -0.707107, 0.707107
100, pier, 10.5, -2, 0, 1, 1, 1, 0, 0, -0.707107, 0.707107
100, pier, 500, 0, 0, 1, 1, 1, 0, 0, 0, 1
end
"""


@pytest.mark.parametrize("extension", [".ipl", ".ide"])
def test_a_light_is_shown_and_its_edits_change_its_row_alone(tmp_path, extension):
    path = open_dock(tmp_path, extension)
    light = named("lamp_light1")
    assert (light.parent.name, light.location[:], light.data.color[:]) == (
        "lamp",
        (0, 0, 4),
        (1, 0, 0),
    )
    light.location.x, light.data.color.g, light.data.energy = 1.5, 0.2158, 100
    light.oldbones.gta3_light_size = 2.5
    export_file(path)
    row = b'103, 1.5, 0, 4, 255, 128, 0, 200, 0, "coronastar", "shad_exp", 200, 10, 2.5, 0, 40, 9,'
    assert path.with_suffix(".ide").read_bytes() == IDE.replace(LIGHT, row + b" 0, 0, 0\n")


def test_lights_are_added_and_deleted_and_other_effects_stay(tmp_path):
    smoke = b"103, 1, 2, 3, 135, 59, 8, 200, 1, 0, 0, 0, 0.0002, 0.1\n"
    write_files(tmp_path, {"dock.ipl": IPL, "dock.ide": IDE.replace(LIGHT, LIGHT + smoke)})
    import_file(tmp_path / "dock.ipl")
    add_shape(named("pier"), "light", location=(0, 0, 3))
    bpy.ops.object.light_add(type="SUN")
    bpy.data.objects.remove(named("lamp_light1"))
    export_file(tmp_path / "dock.ipl")
    new = b'100, 0, 0, 3, 255, 255, 255, 200, 0, "coronastar", "shad_exp", 100, 12, 1, 0, 40, 1,'
    assert (tmp_path / "dock.ide").read_bytes() == IDE.replace(LIGHT, smoke + new + b" 0, 0, 0\n")


def test_a_new_model_that_is_a_copy_has_the_lights_of_its_original(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    duplicate(named("lamp")).name = "beacon"
    export_file(path)
    assert LIGHT + LIGHT.replace(b"103", b"104") in path.with_suffix(".ide").read_bytes()


def test_cull_zones_are_moved_copied_added_and_deleted(tmp_path):
    path = open_dock(tmp_path, ".ipl")
    zone = named("cull zone")
    assert (zone.dimensions[:], zone.oldbones.gta3_zone_no_rain) == ((10, 10, 9), True)
    duplicate(zone).location.x = 100
    zone.scale.y, zone.oldbones.gta3_zone_no_police = 2, True
    bpy.ops.oldbones.add_gta3_zone()
    assert set(changed_lines(IPL, exported(path))[1]) == {
        b"0, 0, 0, -5, -10, 0, 5, 10, 9, 56, 0\n",
        b"100, 0, 0, 95, -5, 0, 105, 5, 9, 40, 0\n",
        b"0, 0, -10, -10, -10, -10, 10, 10, 10, 0, 0\n",
    }
    zone.rotation_euler.z = 0.3
    with pytest.raises(FormatError, match="not an upright box"):
        export_file(path)
    for obj in [obj for obj in bpy.data.objects if obj.name.startswith("cull")]:
        bpy.data.objects.remove(obj)
    assert exported(path).endswith(b"cull\nend\n")


def test_a_real_list_of_zones_opens_as_boxes(tmp_path):
    source = corpus_file("ul_cull.ipl")
    zones = import_file(source).objects
    assert len(zones) == read(source).row_counts()["cull"]
    zones[0].location.z += 1
    assert changed_lines(source.read_bytes(), exported(tmp_path / source.name))[1][0].split()[
        :6
    ] == [b"-472.551,", b"540.885,", b"65.6508,", b"-680.007,", b"432.449,", b"65.6508,"]


def test_a_lod_twin_is_switched_off_and_follows_its_building(tmp_path):
    write_files(tmp_path, {"dock.ipl": TWINS, "dock.ide": IDE, "dock.col": COL})
    path = tmp_path / "dock.ipl"
    import_file(path)
    assert exported(path) == TWINS
    assert not named("LODr").visible_get()
    named("pier").location.y = 8
    assert exported(path) == TWINS.replace(b"-2,", b"8,")
    delete(named("pier.001"))
    assert [row.position[0] for row in saved(path).instances] == [10.5] * 2


def test_a_twin_does_not_become_a_child_in_an_a3d(tmp_path):
    write_files(tmp_path, {"dock.ipl": TWINS})
    import_file(tmp_path / "dock.ipl")
    export_file(path := tmp_path / "dock.a3d")
    old, collection = path.read_bytes(), import_file(path).collection
    named("pier_l0.001").location.x = 600
    assert exported(path, collection=collection) == old.replace(b"500", b"600")
    assert read(path).parents() == [None] * 4


def test_a_map_that_version_0_2_imported_keeps_what_it_did_not_show(tmp_path, monkeypatch):
    data = TWINS + IPL
    write_files(tmp_path, {"dock.ipl": data, "dock.ide": IDE, "dock.col": COL})
    with monkeypatch.context() as earlier:
        earlier.setattr(city, "shows_city", lambda context: False)
        record = import_file(tmp_path / "dock.ipl").collection.oldbones.source
    record["about"] = json.dumps({**json.loads(record["about"]), "options": {"animations": True}})
    assert not bpy.data.lights
    assert not written(tmp_path / "dock.ipl", all_three=True)


@pytest.mark.parametrize(
    "spelling", ["crlf", "tabs for commas", "tight commas", "comments", "upper case"]
)
def test_lights_and_zones_are_found_and_edited_however_they_are_typed(tmp_path, spelling):
    files = {"dock.ipl": SAVED_AS[spelling](IPL), "dock.ide": SAVED_AS[spelling](IDE)}
    write_files(tmp_path, files)
    import_file(tmp_path / "dock.ipl")
    bpy.data.lights[0].color.r, named("cull zone").oldbones.gta3_zone_no_rain = 0, False
    assert written(tmp_path / "dock.ipl") == {
        "dock.ipl": files["dock.ipl"].replace(b"40", b"32"),
        "dock.ide": files["dock.ide"].replace(b"255", b"0"),
    }
