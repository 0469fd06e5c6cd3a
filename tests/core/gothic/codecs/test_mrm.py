import struct

import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import mrm
from oldbones.core.gothic.codecs.fields import OrientedBox
from support import gothic_compiled_samples as samples
from support.corpus import corpus_file, corpus_files, expected


def assert_zenkit_agrees(path, mesh):
    theirs = zenkit.MultiResolutionMesh.load(str(path))
    assert np.array_equal(samples.xyz(theirs.positions), mesh.positions)
    for their, our in zip(theirs.submeshes, mesh.submeshes, strict=True):
        assert np.array_equal([each.wedges for each in their.triangles], our.triangles)
        assert np.array_equal(
            samples.xyz(each.normal for each in their.wedges), our.wedges["normal"]
        )
        uvs = [(each.texture.x, each.texture.y) for each in their.wedges]
        assert np.array_equal(uvs, our.wedges["uv"])
        assert [each.index for each in their.wedges] == our.wedges["vertex"].tolist()
        material = their.material
        assert (material.name, material.texture) == (our.material.name, our.material.texture)
        assert material.detail_object == our.material.detail_texture
        assert (material.color.b, material.color.g, material.color.r) == our.material.colour[:3]


@pytest.mark.parametrize("path", corpus_files(".mrm"))
def test_zenkit_reads_the_same_mesh(path):
    assert_zenkit_agrees(path, core.read(path).mesh)


def test_the_vertices_are_where_they_are_expected():
    path = corpus_file("mesh0.mrm")
    points = core.read(path).mesh.positions[:, [0, 2, 1]]
    assert np.allclose(sorted(points.tolist()), sorted(expected(path)["poses"][0]["points"]))


@pytest.mark.parametrize("game", [1, 2])
def test_zenkit_opens_a_mesh_made_from_nothing(game, tmp_path):
    document = samples.static_mesh(game)
    assert_zenkit_agrees(samples.saved(mrm, document, tmp_path), document.mesh)


def test_zenkit_finds_an_edited_material_and_an_added_one(tmp_path):
    document = core.read(corpus_file("ITMI_VBE_BLANKSCROLL_01.MRM"))
    material = document.mesh.submeshes[0].material
    material.name, material.detail_texture, material.detail_scale = "PAPER", "FIBRES.TGA", 8
    document.mesh.submeshes += samples.tetrahedron().submeshes
    path = samples.saved(mrm, document, tmp_path)
    assert_zenkit_agrees(path, document.mesh)
    theirs = zenkit.MultiResolutionMesh.load(path)
    assert theirs.submeshes[0].material.detail_object_scale == 8
    assert b"objects 2        \n" in mrm.serialise(document)


def test_moving_one_vertex_changes_only_that_vertex():
    data = mrm.serialise(samples.static_mesh())
    document = mrm.parse(data)
    document.mesh.positions[1, 0] = 75
    assert mrm.serialise(document) == data.replace(struct.pack("<f", 100), struct.pack("<f", 75), 1)


@pytest.mark.parametrize("path", corpus_files(".mrm"))
def test_refitting_keeps_the_compilers_bounds_and_planes_until_a_vertex_moves(path):
    mesh, before = core.read(path).mesh, core.read(path).mesh
    mesh.refit()
    assert (mesh.bounds, mesh.submeshes) == (before.bounds, before.submeshes)
    mesh.positions[0] += 500
    mesh.refit()
    assert mesh.bounds.maximum == tuple(mesh.positions[0])
    for submesh in mesh.submeshes:
        planes = submesh.planes[submesh.triangle_planes]
        heights = (mesh.positions[submesh.triangle_vertices.T] * planes["normal"]).sum(2)
        assert np.allclose(heights, planes["distance"], atol=0.25)


def test_arrays_that_another_tool_placed_differently_stay_in_place():
    data = bytearray(mrm.serialise(samples.static_mesh()))
    (size,) = struct.unpack_from("<I", data, 8)
    data[12 + size : 12 + size] = b"gap!" + data[12:60]
    struct.pack_into("<IHI", data, 2, len(data) - 12, 0x905, size + 52)
    struct.pack_into("<I", data, 12 + size + 53, size + 4)
    document = mrm.parse(bytes(data))
    assert mrm.serialise(document) == data
    document.mesh.positions[0] = 7
    assert mrm.parse(mrm.serialise(document)).mesh.positions[0].tolist() == [7, 7, 7]


@pytest.mark.parametrize(
    ("part", "name", "value", "message"),
    [
        ("mesh", "positions", np.zeros((2, 3)), "a wedge refers to vertex 2, but there are only 2"),
        ("submesh", "triangles", np.array([[0, 1, 9]]), '"ROCK": a triangle refers to wedge 9'),
        ("material", "texture", "A\0B", "Rename it"),
        ("material", "name", "\N{SNOWMAN}", "cannot hold"),
        ("material", "detail_scale", 4, "Gothic 1 has no detail scale"),
        ("mesh", "submeshes", samples.tetrahedron().submeshes * 256, "a mesh holds 255"),
    ],
)
def test_what_the_format_cannot_hold_is_refused(part, name, value, message):
    document = samples.static_mesh(game=1)
    submesh = document.mesh.submeshes[0]
    parts = {"mesh": document.mesh, "submesh": submesh, "material": submesh.material}
    setattr(parts[part], name, value)
    with pytest.raises(FormatError, match=message):
        mrm.serialise(document)


def test_boxes_nested_too_deeply_are_refused():
    document = samples.static_mesh()
    for _ in range(70):
        document.mesh.oriented_bounds = OrientedBox(children=[document.mesh.oriented_bounds])
    with pytest.raises(FormatError, match="nested"):
        mrm.parse(mrm.serialise(document))


def boxes(box):
    return [box, *(each for child in box.children for each in boxes(child))]


@pytest.mark.parametrize("path", corpus_files(".mrm"))
def test_the_tree_of_oriented_boxes_follows_a_moved_vertex(path):
    mesh = core.read(path).mesh
    old, before = mesh.positions.copy(), boxes(mesh.oriented_bounds)
    mesh.refit(old)
    assert boxes(mesh.oriented_bounds) == before
    mesh.positions[0] += 500
    mesh.refit(old)
    after = boxes(mesh.oriented_bounds)
    assert [box.axes for box in after] == [box.axes for box in before]
    faces = mesh.positions[np.concatenate([each.triangle_vertices for each in mesh.submeshes])]
    held = [
        (np.abs((faces - box.centre) @ np.transpose(box.axes)) < np.add(box.half_sizes, 0.01))
        for box in after
        if not box.children
    ]
    assert np.all(held, axis=(2, 3)).any(axis=0).all()
