"""3DS, MSH and worlds in Blender."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from oldbones.core.gothic.codecs import three_ds
from support import gothic_compiled_samples as samples
from support.blender import assert_same_shape, clear, exported, meshes, seen_vertices, subdivide
from support.corpus import corpus_files

pytestmark = pytest.mark.usefixtures("blender")


@pytest.fixture
def rock(blender, tmp_path):
    path = samples.written(tmp_path, {"rock.3ds": samples.rock_3ds()})
    import_file(path, scale=1)
    return path


def changed_bytes(path):
    old = np.frombuffer(path.read_bytes(), np.uint8)
    return np.count_nonzero(np.frombuffer(exported(path), np.uint8) != old)


def assert_reopens_alike(path, scale=1):
    seen = seen_vertices()
    export_file(path)
    clear()
    import_file(path, scale=scale)
    assert_same_shape(seen, seen_vertices())


def node_names(document):
    return [node.name for node in document.first(three_ds.Keyframer).children]


@pytest.mark.parametrize("path", corpus_files(".3ds"))
def test_a_real_file_comes_back_as_the_same_bytes(path, tmp_path):
    import_file(path)
    assert not any(obj.data.copy().validate() for obj in meshes())
    assert sum(len(obj.data.polygons) for obj in meshes())
    assert exported(tmp_path / path.name) == path.read_bytes()


def test_moving_one_vertex_or_one_uv_changes_only_that_number(rock):
    data = bpy.data.objects["Big"].data
    data.vertices[1].co.x = 110
    assert 0 < changed_bytes(rock) <= 4
    for loop in data.loops:
        data.uv_layers[0].data[loop.index].uv.x += 0.25 * (loop.vertex_index == 0)
    assert 0 < changed_bytes(rock) <= 4


def test_a_new_uv_seam_adds_one_vertex(rock):
    bpy.data.objects["Big"].data.uv_layers[0].data[0].uv = 0.5, 0.25
    export_file(rock)
    mesh = read(rock).meshes[0][1]
    assert len(mesh.positions) == 5
    assert mesh.first(three_ds.UVs).uvs[mesh.faces.faces[0, 0]].tolist() == [0.5, 0.25]
    assert mesh.faces.faces[:, 3].tolist() == [3] * 4


def test_moving_one_side_of_a_two_sided_face_adds_one_vertex(tmp_path):
    made = samples.rock_3ds()
    mesh = made.meshes[0][1]
    mesh.faces.faces[3, :3] = mesh.faces.faces[0, 2::-1]
    import_file(path := samples.written(tmp_path, {"a.3ds": made}), scale=1)
    bpy.data.objects["Big"].data.vertices[-1].co.z += 9
    assert_reopens_alike(path)
    saved = read(path).meshes[0][1]
    assert saved.positions.tolist() == [*mesh.positions.tolist(), [0, 100, 9]]
    assert np.count_nonzero(saved.faces.faces != mesh.faces.faces) == 1
    assert saved.first(three_ds.UVs).uvs[4].tolist() == [0, 1]


def test_moved_mirrored_and_rebuilt_objects_stand_as_they_were_seen(rock):
    bpy.data.objects["Big"].location.z = 50
    other = bpy.data.objects["Other"]
    subdivide(other)
    other.scale.x = -1
    assert_reopens_alike(rock)
    for _, mesh in read(rock).meshes:
        assert np.linalg.det(mesh.positions[mesh.faces.faces[:, :3]]).sum() > 0
        assert mesh.first(three_ds.Smoothing)


def test_names_reach_every_place_that_has_them(rock):
    bpy.data.objects["Big"].name = "A name far longer than ten letters"
    bpy.data.objects.remove(bpy.data.objects["Other"])
    bpy.data.materials["Moss"].name = "P:THE_LONG_NAME_OF_A_ROOM"
    export_file(rock)
    document = read(rock)
    ((own, mesh),) = document.meshes
    assert [own.name] == node_names(document) == ["A name far longer than ten letters"]
    names = [each.name for each in mesh.faces.all(three_ds.MaterialFaces)]
    assert (
        names == [each.name for each in document.materials] == ["Rock", "P:THE_LONG_NAME_OF_A_ROOM"]
    )


def test_a_copy_is_a_new_object_with_the_same_materials(rock):
    big = bpy.data.objects["Big"]
    big.users_collection[0].objects.link(big.copy())
    export_file(rock)
    document = read(rock)
    assert [own.name for own, _ in document.meshes] == node_names(document)
    assert (len(set(node_names(document))), len(document.materials)) == (3, 2)


def test_a_mesh_from_nothing_keeps_its_shape_colour_and_sharp_edges(tmp_path):
    bpy.ops.mesh.primitive_cylinder_add(vertices=8, location=(1, 2, 3))
    data = bpy.context.object.data
    for face in data.polygons:
        face.use_smooth = len(face.vertices) == 4
    data.materials.append(bpy.data.materials.new("Iron"))
    data.materials[0].use_nodes = True
    data.materials[0].node_tree.nodes["Principled BSDF"].inputs[0].default_value = 0.216, 0, 1, 1
    assert_reopens_alike(tmp_path / "pin.3ds", 0.01)
    document = read(tmp_path / "pin.3ds")
    colour = document.materials[0].first(three_ds.Diffuse).first(three_ds.ByteColour)
    assert colour.rgb == pytest.approx((128, 0, 255), abs=1)
    assert sorted(document.meshes[0][1].smoothing.groups != 0) == [False] * 12 + [True] * 16


def test_a_mesh_of_too_many_faces_becomes_several_objects(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=190, y_subdivisions=190)
    export_file(tmp_path / "land.3ds")
    assert [len(mesh.faces.faces) for _, mesh in read(tmp_path / "land.3ds").meshes] == [36100] * 2


def test_a_rebuilt_mrm_is_offered_as_3ds_and_is_not_turned(tmp_path):
    path = samples.written(tmp_path, {"ROCK.MRM": samples.static_mesh()})
    import_file(path)
    subdivide(meshes()[0])
    with pytest.raises(FormatError, match="Export as 3DS"):
        export_file(path)
    assert_reopens_alike(tmp_path / "rock.3ds", 0.01)
    assert read(tmp_path / "rock.3ds").materials[0].texture == "ROCK.TGA"


@pytest.mark.parametrize(
    ("name", "make", "materials"),
    [("HUT.MSH", samples.polygon_mesh, ["FLOOR", "P:HUT_"]), ("HUT.ZEN", samples.world, ["FLOOR"])],
)
@pytest.mark.windows
def test_a_compiled_polygon_mesh_is_shown_and_exported_as_3ds(name, make, materials, tmp_path):
    path = samples.written(tmp_path, {name: make()})
    data = path.read_bytes()
    import_file(path)
    assert meshes()[0].data.polygons[1].normal.z == 1
    assert exported(path) == data
    meshes()[0].data.vertices[0].co.x -= 1
    with pytest.raises(FormatError, match="Export as 3DS"):
        export_file(path)
    assert_reopens_alike(tmp_path / "hut.3ds", 0.01)
    document = read(tmp_path / "hut.3ds")
    assert [each.name for each in document.materials] == materials
    assert not any(each.first(three_ds.Transparency) for each in document.materials)
