import numpy as np
import pytest
from oldbones.core.scene import Mesh, Morph
from oldbones.core.scene.flatten import transformed
from oldbones.core.scene.splitting import split_at_seams
from oldbones.core.scene.welding import shown_meshes

SEAM = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]])
TWO_FACES = np.arange(6).reshape(2, 3)


def shown_mesh(mesh, weld):
    return next(shown_meshes([mesh], weld=weld))


def test_a_seam_is_welded_unless_a_morph_opens_it():
    assert len(shown_mesh(Mesh(SEAM, TWO_FACES), weld=True).positions) == 4
    assert len(shown_mesh(Mesh(SEAM, TWO_FACES), weld=False).positions) == 6
    opening = Morph("open", np.repeat([[0.0, 0, 0], [0, 0, 1]], 3, axis=0))
    assert len(shown_mesh(Mesh(SEAM, TWO_FACES, morphs=[opening]), weld=True).positions) == 6


@pytest.mark.parametrize("seed", range(30))
def test_no_shown_face_is_doubled_or_collapsed_and_all_keep_their_place(seed):
    random = np.random.default_rng(seed)
    mesh = Mesh(random.integers(2, size=(12, 3)).astype("f4"), random.integers(12, size=(60, 3)))
    shown = shown_mesh(mesh, weld=True)
    faces = [frozenset(face) for face in shown.triangles.tolist()]
    assert all(len(face) == 3 for face in faces)
    assert len(set(faces)) == len(faces) == sum(len(set(face)) == 3 for face in mesh.triangles)
    own = mesh.triangles[shown.weld.faces]
    assert np.array_equal(shown.positions[shown.triangles], mesh.positions[own])
    assert np.array_equal(shown.positions[shown.weld.shown], mesh.positions)


@pytest.mark.parametrize("seed", range(10))
def test_meshes_that_lie_in_one_place_are_welded_each_by_itself(seed):
    random = np.random.default_rng(seed)
    meshes = []
    for vertices, faces in random.permutation([(0, 0), (3, 0), (12, 60), (9, 4), (20, 9), (4, 1)]):
        positions = random.integers(2, size=(vertices, 3)).astype("f4")
        morphs = [Morph("a", random.integers(2, size=(vertices, 1)) * np.ones(3))] * (faces % 2)
        meshes.append(Mesh(positions, random.integers(vertices, size=(faces, 3)), morphs=morphs))
    for mesh, together in zip(meshes, shown_meshes(meshes, weld=True), strict=True):
        alone = shown_mesh(mesh, weld=True)
        np.testing.assert_equal(vars(together.weld), vars(alone.weld))
        assert np.array_equal(together.triangles, alone.triangles)


@pytest.mark.parametrize("kinds", [1, 2, 20])
def test_splitting_keeps_every_corner_and_the_order_of_vertices(kinds):
    random = np.random.default_rng(kinds)
    triangles = random.integers(5, size=(40, 3))
    uv = random.integers(kinds, size=(120, 1)) * np.ones(2)
    split = split_at_seams(Mesh(np.zeros((6, 3)), triangles, uvs=[uv]))
    assert np.array_equal(split.vertices[:6], np.arange(6))
    assert np.array_equal(split.vertices[split.triangles], triangles)
    assert np.array_equal(split.gather(uv)[split.triangles.ravel()], uv)
    assert len(split.vertices) == 1 + len(set(zip(triangles.ravel(), uv[:, 0], strict=True)))


def test_a_mirrored_mesh_still_faces_its_normals():
    mesh = Mesh(SEAM, TWO_FACES, normals=np.tile([0.0, 0, 1], (6, 1)))
    mirrored = transformed(mesh, np.diag([-1.0, 1, 1, 1]))
    a, b, c = mirrored.positions[mirrored.triangles[0]]
    assert np.cross(b - a, c - a) @ mirrored.normals[0] > 0
