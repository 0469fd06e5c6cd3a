"""A map with its visible models."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.games.gta3.panel import ComponentsPanel
from oldbones.addon.stored.preferences import ADDON, chosen
from oldbones.core import FormatError, read
from oldbones.core.gta3.codecs.dff import texture_names
from support.archives import packed
from support.blender import activate, assert_same_shape, clear, save_and_reopen, seen_vertices
from support.command import EXAMPLES, files_under
from support.gta3_blender import (
    add_shape,
    delete,
    duplicate,
    named,
    new_component,
    read_map,
    written,
)
from support.gta3_samples import COL, IDE, IPL, contents, write_files
from support.layouts import draw

pytestmark = pytest.mark.usefixtures("blender")


def textured_cube(name, colour=(1, 0, 0, 1), **place):
    bpy.ops.mesh.primitive_cube_add(**place)
    cube, material = bpy.context.object, bpy.data.materials.new(name)
    cube.name, material.use_nodes = name, True
    image = bpy.data.images.new(f"{name}_wall", 8, 8)
    image.generated_color = colour
    nodes = material.node_tree.nodes
    (texture := nodes.new("ShaderNodeTexImage")).image = image
    material.node_tree.links.new(texture.outputs[0], nodes["Principled BSDF"].inputs[0])
    cube.data.materials.append(material)
    return cube


def image_of(obj):
    return next(
        node.image for node in obj.active_material.node_tree.nodes if node.type == "TEX_IMAGE"
    )


@pytest.fixture
def mod(tmp_path_factory):
    addons = bpy.context.preferences.addons
    addons.new().module = ADDON
    folder = tmp_path_factory.mktemp("mod")
    chosen().gta3_mod_folder = str(folder)
    yield folder
    addons.remove(addons[ADDON])


@pytest.fixture
def dock(tmp_path):
    """The samples' pier and lamp are cubes, which share docks.txd."""
    for name, colour in (("pier", (1, 0, 0, 1)), ("lamp", (0, 0, 1, 1))):
        textured_cube(name, colour).oldbones.gta3_txd = "docks"
    export_file(tmp_path / "dock.ipl")
    write_files(tmp_path, {"dock.ipl": IPL, "dock.ide": IDE, "dock.col": COL})
    clear()
    import_file(tmp_path / "dock.ipl")
    return tmp_path / "dock.ipl"


def test_a_map_opens_as_the_textured_city_with_its_collision_switched_off(dock):
    assert named("lamp").data == named("lamp.001").data
    assert [image_of(named(name)).pixels[:3] for name in ("pier", "lamp")] == [(1, 0, 0), (0, 0, 1)]
    assert named("pier").visible_get() and not named("pier_box").visible_get()
    save_and_reopen(dock.parent)
    assert not written(dock, all_three=True)


def test_an_a3d_opens_as_the_city_too(dock):
    export_file(path := dock.with_suffix(".a3d"))
    clear()
    import_file(path)
    assert image_of(named("lamp_l0")).pixels[:3] == (0, 0, 1)
    assert not written(path)
    named("lamp_l0").data.vertices[0].co.z = -0.5
    assert "lamp.dff" in written(path)


def test_visible_models_can_be_left_out(dock):
    clear()
    import_file(dock, visible_models=False)
    assert named("pier").type == "EMPTY" and named("pier_box").visible_get()
    assert not written(dock)


def test_each_edit_of_a_building_reaches_its_own_file(dock):
    before = contents(dock.parent)
    named("pier").location.x += 1
    assert written(dock).keys() == {"dock.ipl"}
    named("lamp").data.vertices[1].co.z = 1.5
    assert written(dock).keys() <= {"lamp.dff", "dock.col"}
    (geometry,) = read(dock.with_name("lamp.dff")).clump.geometry_list.geometries
    assert geometry.data.targets[0].positions[:, 2].max() == 1.5
    assert len(dock.with_name("lamp.dff").read_bytes()) == len(before["lamp.dff"])
    image_of(named("pier")).pixels = [0, 1, 0, 1] * 64
    assert written(dock).keys() == {"docks.txd"}
    clear()
    import_file(dock)
    assert [image_of(named(name)).pixels[:3] for name in ("pier", "lamp")] == [(0, 1, 0), (0, 0, 1)]


def test_a_new_building_goes_into_the_map_in_one_export(dock):
    hut = textured_cube("hut", (0, 1, 0, 1), location=(30, 0, 0), rotation=(0, 0, 1))
    hut.scale.z = 3
    seen = seen_vertices(objects=[hut])
    assert written(dock).keys() == {"dock.ipl", "dock.ide", "dock.col", "hut.dff", "hut.txd"}
    assert not written(dock)
    _, defined, solid = read_map(dock)
    assert (defined["hut"].txd, len(solid["hut"].faces), solid["hut"].maximum[2]) == ("hut", 12, 3)
    clear()
    import_file(dock)
    assert image_of(named("hut")).pixels[:3] == (0, 1, 0)
    assert_same_shape(seen, seen_vertices(objects=[named("hut")]), 1e-4)
    rwfury = pytest.importorskip("rwfury")
    assert len(rwfury.Dff.from_file(str(dock.with_name("hut.dff"))).geometries[0].triangles) == 12


def test_a_part_that_is_added_to_a_building_joins_its_mesh_and_its_txd(dock):
    textured_cube("sign", location=(0, 0, 9)).parent = named("pier")
    assert written(dock).keys() == {"pier.dff", "docks.txd", "dock.col"}
    assert sorted(texture_names(read(dock.with_name("pier.dff")))) == ["pier_wall", "sign_wall"]
    solid = read_map(dock)[2]["pier"]
    assert (len(solid.faces), solid.maximum[2]) == (1, 10)


def test_a_copy_has_the_collision_that_was_switched_off_also_when_its_original_goes(dock):
    duplicate(named("pier")).location.x = 50
    delete(named("pier"))
    assert written(dock).keys() == {"dock.ipl"}
    duplicate(named("lamp")).name = "beacon"
    assert written(dock).keys() == {"dock.ipl", "dock.ide", "dock.col", "beacon.dff"}
    assert len(read_map(dock)[2]["beacon"].boxes) == 1


@pytest.mark.parametrize("is_textured", [True, False])
def test_a_hidden_mesh_under_a_component_is_no_collision(tmp_path, is_textured):
    add_shape(hut := new_component("hut"), "box")
    (walls := textured_cube("walls")).parent = hut
    if not is_textured:
        walls.data.materials.clear()
    walls.hide_set(True)
    export_file(tmp_path / "hill.ipl")
    solid = read_map(tmp_path / "hill.ipl")[2]["hut"]
    assert (len(solid.boxes), len(solid.faces), solid.maximum) == (1, 0, (1, 1, 1))


def test_turning_a_building_into_collision_leaves_it_visible(dock):
    activate(named("pier"))
    bpy.ops.oldbones.gta3_to_collision()
    assert written(dock).keys() == {"dock.col"}
    assert len(read_map(dock)[2]["pier"].faces) == 13


def test_a_new_building_in_the_games_own_map_is_saved_in_the_mod_folder(mod, tmp_path):
    lists = b"IDE data/dock.ide\nCOLFILE 0 data/dock.col\nIPL data/dock.ipl\n"
    files = {"data/dock.ipl": IPL, "data/dock.ide": IDE, "data/dock.col": COL}
    game = files | {"data/gta3.dat": lists}
    write_files(tmp_path, game)
    packed(tmp_path / "models/gta3.img", {"other.txd": b"0"})
    before = set(files_under(tmp_path))
    import_file(tmp_path / "data/dock.ipl")
    textured_cube("shop")
    for _ in range(2):
        named("shop").location.x += 1
        bpy.ops.oldbones.export_to_source(backup=False)
    assert set(files_under(mod)) == {*files, "data/shop.dff", "data/shop.txd"}
    assert set(files_under(tmp_path)) == before
    assert all((tmp_path / name).read_bytes() == data for name, data in game.items())
    bpy.ops.oldbones.reload()
    assert named("shop").location.x == 2 and image_of(named("shop")).pixels[:3] == (1, 0, 0)
    assert textured_cube("inn").users_collection == named("shop").users_collection


def test_models_are_found_in_the_games_img_and_saved_in_the_mod_folder(dock, mod):
    folder = dock.parent
    models = {name: data for name, data in contents(folder).items() if name[-3:] in ("dff", "txd")}
    for name in models:
        (folder / name).unlink()
    write_files(folder, {"data/gta3.dat": b"IDE dock.ide\n", "models/readme.txt": b""})
    packed(folder / "models/gta3.img", models)
    clear()
    import_file(dock)
    assert np.array_equal(image_of(named("lamp")).pixels[:3], (0, 0, 1))
    named("pier").location.x += 1
    assert written(dock).keys() == {"dock.ipl"}
    image_of(named("pier")).pixels = [0, 1, 0, 1] * 64
    for height in (-0.5, -0.25):
        named("lamp").data.vertices[0].co.z = height
        export_file(dock)
    assert contents(mod).keys() == {"lamp.dff", "docks.txd"}
    clear()
    import_file(dock)
    assert (image_of(named("pier")).pixels[:3], named("lamp").data.vertices[0].co.z) == (
        (0, 1, 0),
        -0.25,
    )


def test_a_models_name_cannot_lead_out_of_the_folder(tmp_path):
    textured_cube("../hut")
    with pytest.raises(FormatError, match="no file can be named"):
        export_file(tmp_path / "hill.ipl")


def test_a_dff_from_elsewhere_joins_the_map_with_its_textures(dock, tmp_path_factory):
    clear()
    textured_cube("hut", (0, 1, 0, 1))
    export_file(model := tmp_path_factory.mktemp("models") / "hut.dff")
    clear()
    import_file(model)
    export_file(model.with_name("hill.ipl"))
    assert len(read_map(model.with_name("hill.ipl"))[2]["hut"].faces) == 12
    district = import_file(dock).collection
    district.objects.link(named("hut"))
    export_file(dock, district)
    clear()
    import_file(dock)
    assert image_of(named("hut")).pixels[:3] == (0, 1, 0)


def test_a_textured_model_under_an_empty_is_solid_until_it_has_other_collision(tmp_path):
    hut = new_component("hut")
    textured_cube("walls").parent = hut
    assert written(tmp_path / "hut.col").keys() == {"hut.col"}
    assert len(read(tmp_path / "hut.col").models[0].faces) == 12
    add_shape(hut, "box")
    export_file(tmp_path / "hut.col")
    assert len(read(tmp_path / "hut.col").models[0].faces) == 0


@pytest.mark.parametrize(
    ("name", "key"),
    [("pier", "gta3_txd"), ("lamp_light1", "gta3_light_size"), ("cull zone", "gta3_zone_no_rain")],
)
def test_the_panel_has_the_settings_of_a_building_a_light_and_a_zone(dock, name, key):
    activate(named(name))
    shown = str(draw(ComponentsPanel))
    assert key in shown and "gta3_surface" not in shown and "For maps" not in shown


def test_the_panel_says_that_a_dff_holds_none_of_its_settings():
    import_file(EXAMPLES / "kiosk.dff")
    activate(next(obj for obj in bpy.data.objects if obj.type == "MESH"))
    assert "For maps" in str(draw(ComponentsPanel))


def test_a_light_selects_its_whole_component(dock):
    activate(light := named("lamp_light1"))
    bpy.ops.oldbones.gta3_select_components()
    assert light.parent.select_get()


def test_reloading_a_map_replaces_its_collections_and_lights(dock):
    counts = len(bpy.data.collections), len(bpy.data.objects), len(bpy.data.lights)
    activate(named("pier"))
    bpy.ops.oldbones.reload()
    assert (len(bpy.data.collections), len(bpy.data.objects), len(bpy.data.lights)) == counts
    assert "dock Collision" in bpy.data.collections and not named("pier_box").visible_get()


def test_a_building_that_is_made_opaque_gets_a_texture_without_alpha(tmp_path):
    textured_cube("shed", (1, 0, 0, 0)).active_material.oldbones.alpha_mode = "BLEND"
    for mode in ("BLEND", "AUTO"):
        export_file(tmp_path / "yard.ipl")
        clear()
        import_file(tmp_path / "yard.ipl")
        settings = named("shed").active_material.oldbones
        assert settings.alpha_mode == mode
        settings.alpha_mode = "OPAQUE"
