"""Levels and items in Blender: opened, edited and made from nothing."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from oldbones.core.painkiller.codecs import dat, mpk
from support import painkiller_samples as samples
from support.blender import (
    assert_same_shape,
    clear,
    editing,
    exported,
    meshes,
    save_and_reopen,
    seen_vertices,
    subdivide,
)
from support.corpus import corpus_files

pytestmark = pytest.mark.usefixtures("blender")
FILES = {
    "cellar.mpk": samples.level(),
    "cellar.dat": samples.map_dat(),
    "urn.dat": samples.item_dat(),
}


@pytest.fixture
def opened(tmp_path):
    def open_sample(name):
        (tmp_path / name).write_bytes(FILES[name])
        import_file(tmp_path / name)
        return tmp_path / name

    return open_sample


def named(name):
    return bpy.data.objects[name]


def add(name, primitive="cube", **options):
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**options)
    bpy.context.object.name = name
    return bpy.context.object


def saved(path):
    export_file(path)
    return read(path)


def image_node(material, name):
    nodes = material.node_tree.nodes
    return next(node for node in nodes if node.type == "TEX_IMAGE" and name in node.image.name)


@pytest.mark.parametrize("path", corpus_files(".mpk", ".dat"))
def test_corpus_files_find_their_textures_and_keep_their_bytes(path, tmp_path):
    assert import_file(path).report.warnings == []
    assert all(image.size[0] > 1 for image in bpy.data.images)
    assert not any(obj.data.validate() for obj in meshes())
    assert exported(tmp_path / path.name) == path.read_bytes()


@pytest.mark.parametrize("name", FILES)
def test_an_unedited_file_keeps_its_bytes_tomorrow(opened, name, tmp_path):
    opened(name).unlink()
    save_and_reopen(tmp_path)
    assert exported(tmp_path / name) == FILES[name]


def test_what_players_do_not_see_is_typed_wire(opened):
    opened("cellar.dat")
    wires = {o.name: o.oldbones.painkiller_type for o in meshes() if o.display_type == "WIRE"}
    assert wires == {"fence": "barrier", "room": "zone", "door": "portal", "pillar": "antyp"}


@pytest.mark.parametrize("index", range(3))
def test_moving_a_vertex_changes_it_and_its_box_alone(opened, index):
    old = read(path := opened("cellar.mpk"))
    named(old.meshes[index].name).data.vertices[1].co.x += 1
    old.meshes[index].vertices["position"][1, 0] += 1
    old.meshes[index].box = (0, 0, 0, 3, 0, 2)
    assert exported(path) == mpk.serialise(old)


@pytest.mark.parametrize("path", corpus_files(".mpk", ".dat"))
def test_moving_an_object_keeps_its_normals_and_uvs(path, tmp_path):
    for obj in import_file(path).objects:
        obj.location.x += 1
    assert not [each for each in export_file(tmp_path / path.name).warnings if "found" not in each]
    for old, new in zip(read(path).meshes, read(tmp_path / path.name).meshes, strict=True):
        old.vertices["position"][:, 0] += 1
        assert np.array_equal(old.vertices, new.vertices)
        assert old.normals.tobytes() == new.normals.tobytes()


def test_subdividing_keeps_what_blender_does_not_show(opened):
    path = opened("cellar.mpk")
    for name in ("ground", "variant"):
        subdivide(named(name))
    ground, _, variant, _ = saved(path).meshes
    assert len(ground.vertices) == 9 and (ground.vertices["unknown"].view("<f4") == 7).all()
    assert ground.runs[0].layers == mpk.parse(FILES["cellar.mpk"]).meshes[0].runs[0].layers
    assert variant.unknown == 99 and variant.runs[0].colour.tiling == (3, 3)
    assert np.allclose(variant.vertices["tangents"], (1, 0, 0, 0, 0, 1), atol=1e-3)


def test_a_dat_mesh_keeps_its_flags_and_tangents_when_its_faces_change(opened):
    path = opened("cellar.dat")
    subdivide(named("floor"))
    floor, fence = saved(path).meshes
    assert (floor.flags, floor.light_map, len(floor.tangent_frames)) == (0x1000, "light", 9)
    assert len(fence.strip) == 4


def test_the_tiling_of_terrain_is_shown_and_read_back(opened):
    path = opened("cellar.mpk")
    mapping = (
        image_node(named("ground").active_material, "grass").inputs["Vector"].links[0].from_node
    )
    location, scale = (mapping.inputs[name].default_value for name in ("Location", "Scale"))
    assert (location[:2], scale[:2]) == ((-1, -1), (4, 2))
    location[0], scale[1] = -2, 4
    colour = saved(path).meshes[0].runs[0].colour
    assert (colour.offset, colour.tiling) == ((0.5, 0.25), (4, 4))


def test_another_light_map_on_some_faces_makes_another_mesh(opened):
    path = opened("cellar.mpk")
    image_node(named("wall").data.materials[1], "lit").image = bpy.data.images.new("dusk", 4, 4)
    walls = [mesh for mesh in saved(path).meshes if mesh.name.startswith("wall")]
    assert [mesh.runs[0].light_map.texture for mesh in walls] == ["lit", "cellar_dusk"]
    assert list(path.parent.rglob("cellar_dusk.tga"))


def test_a_copy_gets_a_name_of_its_own_and_a_deleted_mesh_goes(opened):
    path = opened("cellar.mpk")
    copy = named("wall").copy()
    copy.location.z = 5
    named("wall").users_collection[0].objects.link(copy)
    bpy.data.objects.remove(named("variant"))
    level = saved(path)
    assert [mesh.name for mesh in level.meshes] == ["ground", "wall", "portal_door", "wall_2"]
    assert level.meshes[3].box == (0, 5, 0, 2, 5, 2)


def test_a_long_name_is_never_shortened(tmp_path):
    data = samples.level(samples.level_mesh("a" * 80 + "_noclip"))
    (path := tmp_path / "a.mpk").write_bytes(data)
    import_file(path).objects[0].location.x = 1
    assert saved(path).meshes[0].name == "a" * 80 + "_noclip"


def test_type_and_name_stay_in_step(opened):
    path = opened("cellar.mpk")
    named("portal_door").name = "door"
    named("wall").oldbones.painkiller_type = "barrier"
    assert [mesh.name for mesh in saved(path).meshes][1::2] == ["barrier_wall", "portal_door"]
    named("wall").name = "zone"
    with pytest.raises(FormatError, match='type Barrier, but the game would go by the word "zone"'):
        export_file(path)


def test_zones_and_portals_of_a_dat_move_and_new_ones_get_their_class(opened):
    path = opened("cellar.dat")
    named("room").location.x = named("door").location.x = 10
    subdivide(add("portal_hatch", "plane"))
    add("antyp_rock")
    shapes = [item.shape for item in saved(path).objects]
    assert shapes[2].box == (10, 0, 0, 12, 3, 2) and shapes[3].box == (10, 0, 0, 12, 3, 0)
    assert shapes[5] == dat.Unknown(name="Lamp", data=b"unknown")
    rock, hatch = sorted(shapes[6:], key=lambda shape: shape.name)
    assert (len(rock.points), len(rock.indices), len(hatch.points)) == (8, 36, 4)
    a, b, c, _ = hatch.points
    assert tuple(np.cross(b - a, c - a)) == (0, -4, 0)


def test_a_portal_that_is_not_flat_is_refused(tmp_path):
    add("portal")
    with pytest.raises(FormatError, match="not flat with four corners"):
        export_file(tmp_path / "a.dat")


def test_an_item_lists_its_objects_names(opened):
    path = opened("urn.dat")
    named("lid").name = "cap"
    assert saved(path).names == ["urn.dat", "body", "WorldMesh", "cap"]
    bpy.data.objects.remove(named("body"))
    add("handle")
    item = saved(path)
    assert item.names == ["urn.dat", "cap", "WorldMesh", "handle"]
    assert [(each.entry.kind, each.entry.name_index) for each in item.objects] == [(2, 1), (2, 3)]


@pytest.mark.parametrize("name", ["new.mpk", "new.dat"])
def test_a_level_from_nothing_opens_as_it_was_seen(tmp_path, name):
    add("rock", "monkey", location=(3, 1, 2), rotation=(0.3, 0, 1)).scale.x = -2
    add("zone_all", size=20)
    seen = seen_vertices()
    assert export_file(tmp_path / name).warnings == []
    clear()
    import_file(tmp_path / name)
    assert_same_shape(seen, seen_vertices(), 1e-5)
    assert named("zone_all").display_type == "WIRE"


def test_a_see_through_material_puts_its_word_in_the_name(tmp_path):
    material = add("pane").active_material = bpy.data.materials.new("Clear")
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Alpha"].default_value = 0.5
    assert saved(tmp_path / "a.mpk").meshes[0].name == "pane_trans"


@pytest.mark.parametrize(("cuts", "first_run", "count"), [(120, 22_000, 1), (190, 30_000, 2)])
def test_every_run_starts_within_the_limit(tmp_path, cuts, first_run, count):
    data = add("field", "grid", x_subdivisions=cuts, y_subdivisions=cuts).data
    for name in "ab":
        data.materials.append(bpy.data.materials.new(name))
    data.polygons.foreach_set("material_index", (np.arange(cuts**2) >= first_run // 2).tolist())
    level = saved(tmp_path / "a.mpk")
    assert len(level.meshes) == count
    assert sum(run.triangle_count for mesh in level.meshes for run in mesh.runs) == 2 * cuts**2


def test_a_dat_says_that_it_holds_no_blending_and_keeps_the_tiling(opened, tmp_path):
    opened("cellar.mpk")
    assert any("no blend texture" in each for each in export_file(tmp_path / "a.dat").warnings)
    ground = read(tmp_path / "a.dat").meshes[0]
    assert ground.light_map == "light"
    assert tuple(np.ptp(ground.vertices["uv"], axis=0)) == (4, 2)


def test_a_stale_collision_cache_is_named(opened):
    path = opened("cellar.mpk")
    (path.parent / "MOPPCode").mkdir()
    (path.parent / "MOPPCode" / path.name).write_bytes(b"x")
    assert not any("MOPPCode" in each for each in export_file(path).warnings)
    with editing(named("ground")) as mesh:
        mesh.verts[0].co.z += 1
    assert any("MOPPCode/cellar.mpk" in each for each in export_file(path).warnings)


def test_save_as_writes_the_new_name_into_a_dat(tmp_path):
    add("Urn")
    export_file(tmp_path / "urn.dat", game="painkiller")
    clear()
    import_file(tmp_path / "urn.dat")
    export_file(tmp_path / "vase.dat")
    assert read(tmp_path / "vase.dat").names == ["vase.dat", *read(tmp_path / "urn.dat").names[1:]]
