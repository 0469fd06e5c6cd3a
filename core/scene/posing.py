"""Where nodes are at given times, worked out without Blender."""

import numpy as np

from .animation import TRANSFORM_CHANNELS, Animation, Target
from .arrays import Floats
from .transforms import IDENTITY, compose, decompose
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
