import bpy
import numpy as np
import pytest
from oldbones import core
from oldbones.addon import export_file, import_file
from oldbones.core.checking import check_file
from oldbones.core.context import Context
from oldbones.core.gta3.codecs import dff
from oldbones.core.gta3.codecs.dff_plugins import HAnim, Skin
from oldbones.core.gta3.codecs.renderware import plugin_of
from support import dff_samples as samples
from support.blender import (
    armature,
    assert_same_shape,
    editing,
    exported,
    meshes,
    reimported,
    save_and_reopen,
    seen_vertices,
    subdivide,
)
from support.corpus import corpus_files
from support.dff_samples import III, VICE_CITY, floats
from support.rigs import sway, tentacle

rwfury = pytest.importorskip("rwfury")


@pytest.fixture
def van(blender, tmp_path):
    import_file(path := samples.write_van(tmp_path))
    return path


@pytest.fixture(params=[III, VICE_CITY], ids=["III", "Vice City"])
def figure(blender, tmp_path, request):
    (path := tmp_path / "figure.dff").write_bytes(samples.figure(request.param))
    import_file(path)
    return path


def _world_matrices(model):
    world = {-1: np.eye(4)}
    for index, frame in enumerate(model.frames):
        local = np.eye(4)
        local[:3, :3], local[3, :3] = np.reshape(frame.rotation_matrix, (3, 3)), frame.position
        world[index] = local @ world[frame.parent]
    return world


def as_the_game_draws(path):
    """The vertices that another reader finds, placed by their frames or their bones."""
    model = rwfury.Dff.from_file(str(path))
    world, clouds = _world_matrices(model), []
    for atomic in model.atomics:
        geometry = model.geometries[atomic.geometry_index]
        points = np.pad(geometry.vertices, ((0, 0), (0, 1)), constant_values=1)
        matrices = np.tile(world[atomic.frame_index], (len(points), 1, 1))
        if skin := geometry.skin:
            binds = np.reshape(skin.inverse_matrices, (-1, 4, 4))
            binds[..., 3] = (0, 0, 0, 1)
            frames = [model.get_hanim_frame_index(each.node_id) for each in model.get_hanim_bones()]
            bones = (binds @ [world[each] for each in frames]).take(
                skin.bone_indices, 0, mode="clip"
            )
            matrices = np.einsum("vi,vijk->vjk", skin.weights, bones)
        clouds.append(np.einsum("vj,vjk->vk", points, matrices)[:, :3])
    return np.concatenate(clouds)


@pytest.mark.parametrize("path", corpus_files(".dff", ".txd"))
def test_a_real_file_comes_back_the_same(blender, tmp_path, path):
    import_file(path)
    assert exported(tmp_path / path.name) == path.read_bytes()
    assert len(list(tmp_path.iterdir())) == 1


def test_a_van_shows_as_in_the_game(van):
    objects = bpy.data.objects
    assert [obj.name for obj in objects if obj.hide_get()] == ["door_hi_dam"]
    assert objects["door_hi_ok"].parent.name == "door_dummy"
    assert_same_shape(seen_vertices(), as_the_game_draws(van))
    body = objects["chassis_hi"].data
    assert tuple(body.uv_layers[1].data[1].uv) == (0.5, 0.5)
    assert tuple(body.color_attributes[0].data[1].color) == (0, 1, 0, 1)
    save_and_reopen(van.parent)
    assert exported(van.with_name("copy.dff")) == samples.van()


def test_moving_a_vertex_and_a_frame_changes_only_those_numbers(van):
    bpy.data.objects["chassis_hi"].data.vertices[3].co.z = 0.75
    bpy.data.objects["wheel_l"].location.x = -3
    wanted = samples.van().replace(floats([1, 1, 0.5]), floats([1, 1, 0.75]), 1)
    document = dff.parse(exported(van))
    # The normals round the vertex turn with its faces.
    document.clump.geometry_list.geometries[0].data.targets[0].normals[:] = (0, 0, 1)
    assert dff.serialise(document) == wanted.replace(floats([-2, 2, 0]), floats([-3, 2, 0]))


def test_a_vertex_that_leaves_the_bounding_sphere_widens_it(van):
    bpy.data.objects["chassis_hi"].data.vertices[3].co.z = 50
    export_file(van)
    geometry = rwfury.Dff.from_file(str(van)).geometries[0]
    *centre, radius = geometry.bounding_sphere
    assert np.linalg.norm(np.subtract(geometry.vertices, centre), axis=1).max() <= radius + 1e-4


def _shader(name):
    return bpy.data.materials[name].node_tree.nodes["Principled BSDF"]


def test_a_materials_values_change_in_every_part_that_has_it(van):
    bpy.data.materials["Colour 3CFF00"].oldbones.gta3_specular = 0.25
    data = exported(van)
    assert data.count(floats([1, 0.25, 1])) == 3
    assert data.replace(floats([1, 0.25, 1]), floats([1, 0.5, 1])) == samples.van()


def test_a_colour_on_an_untinted_part_turns_tinting_on(van):
    (red := bpy.data.materials.new("Red")).use_nodes = True
    _shader("Red").inputs["Base Color"].default_value = (1, 0, 0, 1)
    wheel = bpy.data.objects["wheel_l"].data
    wheel.materials.append(red)
    wheel.polygons[0].material_index = 1
    export_file(van)
    geometry = rwfury.Dff.from_file(str(van)).geometries[3]
    assert geometry.flags & dff.TINTED
    assert [each.color for each in geometry.materials] == [samples.WHITE, samples.RED]
    assert [(each.material_index, each.indices) for each in geometry.bin_mesh.splits] == [
        (0, [2, 1, 3]),
        (1, [0, 1, 2]),
    ]


def test_parts_are_added_removed_and_remodelled(van):
    objects, before = bpy.data.objects, core.read(van).clump
    objects.remove(objects["door_hi_dam"])
    subdivide(objects["door_hi_ok"])
    bpy.ops.mesh.primitive_cube_add(location=(0, 5, 0))
    bpy.context.object.name = "extra1"
    assert not export_file(van).warnings
    assert_same_shape(seen_vertices(), as_the_game_draws(van))
    after = core.read(van).clump
    assert after.frame_list.names()[4:] == ["wheel_l", "wheel_r", "extra1"]
    assert after.frame_list.data.rows["parent"].tolist() == [-1, 0, 0, 2, 0, 0, 0]
    assert after.attachments[0].frame.value == 5
    kept = after.geometry_list.geometries
    assert [kept[0], kept[2]] == [before.geometry_list.geometries[at] for at in (0, 3)]
    assert len(kept[1].data.uvs) == 2 and len(kept[1].data.triangles) == 8


def test_a_lone_object_keeps_its_size_where_the_map_replaces_its_frame(blender, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.scale = (5, -1, 1)
    export_file(path := tmp_path / "wall.dff")
    (geometry,) = rwfury.Dff.from_file(str(path)).geometries
    assert np.abs(geometry.vertices).max(axis=0).tolist() == [5, 1, 1]
    corners = np.take(geometry.vertices, geometry.bin_mesh.splits[0].indices, 0).reshape(-1, 3, 3)
    assert (np.linalg.det(corners) > 0).all(), "a face looks inwards"
    assert check_file(Context(path)) == []


def test_a_long_name_keeps_the_ending_that_the_game_goes_by(van):
    bpy.data.objects["door_hi_dam"].name = "the_left_door_at_the_front_hi_dam"
    (warning,) = export_file(van).warnings
    assert core.read(van).clump.frame_list.names()[4] == "the_left_door_at_hi_dam"
    assert "23 letters" in warning


def test_too_many_vertices_are_refused(blender, tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=256, y_subdivisions=256)
    with pytest.raises(core.FormatError, match=r'"Grid".*66,049 vertices.*Split'):
        export_file(tmp_path / "ground.dff")
    assert not list(tmp_path.iterdir())


def test_a_figure_rests_as_its_skin_is_bound(figure):
    heads = {bone.name: bone.head_local[:] for bone in armature().data.bones}
    assert heads.keys() == samples.BONE_HEADS.keys()
    assert all(np.allclose(heads[name], at) for name, at in samples.BONE_HEADS.items())
    (body,) = meshes()
    weights = {body.vertex_groups[g.group].name: g.weight for g in body.data.vertices[2].groups}
    assert weights == {"Head": 0.75, "Spine": 0.25}
    assert np.allclose(seen_vertices(), samples.CORNERS, atol=1e-6)
    assert exported(figure.with_name("copy.dff")) == figure.read_bytes()


def test_painting_a_weight_changes_only_that_vertex(figure):
    old = figure.read_bytes()
    groups = meshes()[0].vertex_groups
    groups["Head"].add([2], 0.5, "REPLACE")
    groups["Spine"].add([2], 0.125, "REPLACE")
    assert exported(figure) == old.replace(floats([0.75, 0.25]), floats([0.8, 0.2]))


def test_changing_bones_leaves_the_skin_where_the_game_drew_it(figure):
    with editing(armature()) as bones:
        bones["Spine"].head.z += 0.25
        hat = bones.new("Hat")
        hat.head, hat.tail, hat.parent = (0, 2, 0), (0, 3, 0), bones["Head"]
    export_file(figure)
    clump = core.read(figure).clump
    table = plugin_of(clump.frame_list.extensions[1], HAnim).bones
    assert table.tolist() == [(0, 0, 0), (2, 1, 2), (5, 2, 0), (1, 3, 1), (41, 4, 1)]
    skin = plugin_of(clump.geometry_list.geometries[0].extension, Skin)
    assert skin.bones[:, 0].tolist() == [0, 4, 2, 2]
    assert np.allclose(
        skin.binds["matrix"][1, 3, :3] @ np.linalg.inv(skin.binds["matrix"][1, :3, :3]),
        (0, -0.5, -0.25),
        atol=1e-5,
    )
    if skin.used_bones:  # rwfury does not know the markers of the older skins.
        assert np.allclose(as_the_game_draws(figure), np.add(samples.CORNERS, (0, 0, 3)), atol=1e-5)


def test_a_figure_from_nothing_bends_as_it_did(blender, tmp_path):
    rig, body = tentacle()
    body.location.x, rig.location.y = 0.5, 2

    def bent():
        bone = armature().pose.bones["middle"]
        bone.matrix = bone.matrix.Rotation(0.5, 4, "X") @ bone.matrix
        return seen_vertices()

    resting, wanted = seen_vertices(), bent()
    assert not reimported(path := tmp_path / "arm.dff").report.warnings
    assert_same_shape(resting, seen_vertices())
    assert_same_shape(wanted, bent())
    assert check_file(Context(path)) == []


def test_night_colours_stay_with_their_vertices(blender, tmp_path):
    pack, night = samples.Packer(), np.arange(16, dtype="u1").reshape(4, 4)
    geometry = pack.geometry([pack.material()], pack.chunk(0x253F2F9, b"\1\0\0\0", night.tobytes()))
    path = tmp_path / "house.dff"
    path.write_bytes(pack.clump([(b"house", -1, (0, 0, 0))], [geometry], [(0, 0)]))
    import_file(path)
    subdivide(meshes()[0])
    export_file(path)
    (geometry,) = rwfury.Dff.from_file(str(path)).geometries
    colours = dict(zip(geometry.vertices, geometry.night_colors, strict=True))
    assert np.array_equal([colours[corner] for corner in samples.CORNERS], night)
    assert colours[0.5, 0, 0] == (6, 7, 8, 9)


def test_a_second_uv_set_and_a_colour_change_alone(van):
    body = bpy.data.objects["chassis_hi"].data
    body.uv_layers[1].data[0].uv.x = 0.375
    body.color_attributes[0].data[0].color = (0, 0, 0, 1)
    wanted = samples.van().replace(floats([0, 0.5, 0.5, 0.5]), floats([0.375, 0.5, 0.5, 0.5]), 1)
    assert exported(van) == wanted.replace(bytes([*samples.RED, 0]), bytes([0, 0, 0, 255, 0]), 1)


def test_an_animation_is_reported(blender, tmp_path):
    sway(tentacle()[0])
    (warning,) = export_file(tmp_path / "arm.dff").warnings
    assert "no animation" in warning
