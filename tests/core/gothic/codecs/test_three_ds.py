from pathlib import Path

import numpy as np
import pytest
from oldbones import core
from oldbones.core.checking import check_document
from oldbones.core.context import Context
from oldbones.core.diff import differences
from oldbones.core.errors import FormatError
from oldbones.core.gothic.adapter.three_ds import to_scene
from oldbones.core.gothic.codecs import three_ds
from support import gothic_compiled_samples as samples
from support.corpus import corpus_file, corpus_files, expected


def scene_of(document):
    return to_scene(document, Context(Path("a.3ds")))


@pytest.mark.parametrize("path", corpus_files(".3ds"))
def test_a_real_file_holds_what_lib3ds_found_and_comes_back_as_the_same_bytes(path):
    document, facts = core.read(path), expected(path)
    summary = three_ds.summarise(document)
    summary["textures"] = sorted({name.upper() for name in summary["textures"]})
    assert summary == facts
    assert three_ds.serialise(document) == path.read_bytes()


@pytest.mark.parametrize("name", ["invisible_zCVobSound.3DS", "invisible_zCZoneReverb.3DS"])
def test_a_real_file_has_the_faces_of_the_mrm_that_the_game_made_of_it(name):
    (node,) = scene_of(core.read(corpus_file(name))).nodes.values()
    compiled = core.read(corpus_file(name.upper().replace("3DS", "MRM"))).mesh
    faces = np.concatenate([each.triangle_vertices for each in compiled.submeshes])
    theirs, ours = (
        compiled.positions[faces][..., [0, 2, 1]],
        node.mesh.positions[node.mesh.triangles],
    )
    turns = np.concatenate([np.roll(ours, step, axis=1) for step in range(3)])
    assert np.abs(theirs[:, None] - turns).max(axis=(2, 3)).min(axis=1).max() < 1e-3


def test_a_file_cut_off_anywhere_is_refused():
    data = three_ds.serialise(samples.rock_3ds())
    for length in range(len(data)):
        with pytest.raises(FormatError):
            three_ds.parse(data[:length])


def test_a_face_on_a_missing_vertex_is_refused_with_its_place():
    data = three_ds.serialise(samples.rock_3ds()).replace(b"\2\0\1\0\0\0\3", b"\x09\0\1\0\0\0\3")
    with pytest.raises(FormatError, match=r'byte \d+, object "Big": a face refers to vertex 9'):
        three_ds.parse(data)


def test_faces_are_smooth_where_they_share_any_group():
    mesh = scene_of(samples.rock_3ds()).nodes[1].mesh
    at_origin = mesh.normals[mesh.triangles.ravel() == 0]
    wanted = np.array([(0, -1, -1), (-1, -1, -1), (-1, -1, 0)])  # Of the groups 1, 1 and 2, and 2.
    assert np.allclose(at_origin, wanted / np.linalg.norm(wanted, axis=1, keepdims=True))


def test_without_groups_faces_are_smooth_up_to_sixty_degrees():
    document = samples.rock_3ds()
    own = document.meshes[0][1]
    own.discard(three_ds.Smoothing)
    own.positions[3] = 30, 30, 5
    normals = scene_of(document).nodes[1].mesh.normals.reshape(4, 3, 3)
    assert np.allclose(normals[0], (0, 0, -1))
    assert np.allclose(normals[own.faces.faces[:, :3] == 3], (0, 0, 1))


@pytest.mark.parametrize(
    ("names", "words"),
    [(("P:HUT_", "P:_HUT"), None), (("P:HUT_", "Moss"), "one side"), (("p:hut", "Moss"), "rooms")],
)
def test_check_knows_portals(names, words, tmp_path):
    document = samples.rock_3ds()
    for material, name in zip(document.materials, names, strict=True):
        material.children = [three_ds.MaterialName(name=name)]
    for _, mesh in document.meshes:
        for faces, name in zip(mesh.faces.all(three_ds.MaterialFaces), names, strict=True):
            faces.name = name
    found = check_document(document, Context(tmp_path / "a.3ds"))
    assert [words in each.message for each in found] == [True] * bool(words)


def test_diff_names_the_chunk_that_differs():
    new = samples.rock_3ds()
    new.meshes[1][1].faces.faces[0, 3] = 7
    new.materials[1].children.pop()
    old, new = (three_ds.serialise(each) for each in (samples.rock_3ds(), new))
    moss, other = map(str, differences(old, new, Path("a.3ds"), Path("a.3ds")))
    assert moss == 'material "Moss": chunk 0xA100 removed'
    assert other.startswith('object "Other", faces: faces')
