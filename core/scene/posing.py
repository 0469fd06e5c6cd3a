"""Where nodes and vertices are at given times, worked out without Blender."""

import numpy as np

from .animation import TRANSFORM_CHANNELS, Animation, Target
from .arrays import Floats
from .transforms import IDENTITY, compose, decompose, inverse, transform_points
from .tree import Node, Scene


def local_matrices(node: Node, animation: Animation | None, times: Floats) -> Floats:
    """[times, 4, 4], relative to the parent."""
    still = node.matrix if node.pose is None else node.pose
    tracks = animation.tracks if animation else {}
    curves = [tracks.get(Target(node.id, channel)) for channel in TRANSFORM_CHANNELS]
    if not any(curves):
        return np.broadcast_to(still, (len(times), 4, 4))
    parts = [
        curve.sample(times) if curve else np.tile(part, (len(times), 1))
        for curve, part in zip(curves, decompose(still), strict=True)
    ]
    return compose(*parts)


def world_matrices(scene: Scene, animation: Animation | None, times: Floats) -> dict[int, Floats]:
    """[times, 4, 4] by node. The identity is under 0."""
    world = {0: np.broadcast_to(IDENTITY, (len(times), 4, 4))}
    for node in scene.nodes.values():
        world[node.id] = world[node.parent] @ local_matrices(node, animation, times)
    return world


def posed_vertices(scene: Scene, animation: Animation | None, time: float) -> dict[int, Floats]:
    """The vertices of each mesh in world space, by node."""
    times = np.array([time])
    world = {id: each[0] for id, each in world_matrices(scene, animation, times).items()}
    rest = scene.world_matrices()
    posed = {}
    for node in scene.nodes.values():
        if node.mesh is None:
            continue
        points = node.mesh.positions.astype(np.float64)
        for morph in node.mesh.morphs if animation else ():
            if animation and (curve := animation.tracks.get(Target(node.id, "morph", morph.name))):
                points = points + curve.sample(times)[0, 0] * morph.offsets
        points = transform_points((world if node.mesh.skin is None else rest)[node.id], points)
        if node.mesh.skin is not None:
            vertices, bones, weights = node.mesh.skin.influences()
            totals = np.bincount(vertices, weights, len(points))
            shifts = np.zeros_like(points)
            for bone in np.unique(bones).tolist():
                mine = (bones == bone) & (totals[vertices] > 0)
                own = points[vertices[mine]]
                shift = transform_points(world[bone] @ inverse(rest[bone]), own) - own
                share = weights[mine] / totals[vertices[mine]]
                np.add.at(shifts, vertices[mine], shift * share[:, None])
            points = points + shifts
        posed[node.id] = points
    return posed
