"""A model's keys as poses, and where its nodes stand at rest."""

import numpy as np

from ..scene import Floats
from ..scene.arrays import finite
from ..scene.transforms import IDENTITY, compose, conjugate, normalised, transform_points
from .codecs import msh


def rotations_of(keys: msh.Table) -> Floats:
    rotations = keys["rotation"].astype(np.float64)
    rotations[~rotations.any(axis=1), 0] = 1
    return conjugate(normalised(rotations))


def matrices_of(keys: msh.Table) -> Floats:
    positions = finite(keys["position"]).astype(np.float64)
    return compose(positions, rotations_of(keys), np.ones_like(positions))


def rest_matrices(document: msh.Document) -> Floats:
    """Each node's at frame 0, relative to its parent."""
    firsts = [document.keys_of(node).start for node in range(len(document.nodes))]
    return matrices_of(document.keys[np.array(firsts, np.intp)])


def posed_points(document: msh.Document) -> Floats:
    """The vertices of the intact model at its best level of detail, at rest."""
    world, points = {msh.NONE: IDENTITY}, [np.zeros((0, 3))]
    for number, local in enumerate(rest_matrices(document)):
        node = document.nodes[number]
        world[number] = world[int(node["parent"])] @ local
        if (slot := node["slots"][0, 0]) != msh.NONE:
            points.append(transform_points(world[number], slot_points(document, slot)))
    return np.concatenate(points)


def slot_points(document: msh.Document, slot: int) -> Floats:
    triangles = document.triangles(*document.faces_in(slot))
    return finite(document.positions[np.unique(triangles)]).astype(np.float64)
