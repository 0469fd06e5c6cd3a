"""Vertex animation: the file has a whole mesh a frame, and a Scene has a morph for each."""

import numpy as np

from ....scene import Animation, Curve, Floats, Node, Target
from ..frames import add_played, check_size

MAX_FRAME_VERTICES = 20_000_000
"""Frames times vertices."""


def morph_tracks(node: Node, animation: Animation | None) -> list[tuple[Floats, Curve]]:
    """The offsets and the curve of each morph that the animation plays."""
    morphs = node.mesh.morphs if node.mesh else []
    tracks = animation.tracks if animation else {}
    played = ((morph.offsets, tracks.get(Target(node.id, "morph", morph.name))) for morph in morphs)
    return [(offsets, curve) for offsets, curve in played if curve]


def morphed(node: Node, animation: Animation | None, times: Floats, worlds: Floats) -> Floats:
    """[times, vertices, 3] in world space. `worlds` is one matrix, or one a time."""
    rest = node.mesh.positions if node.mesh else np.zeros((0, 3))
    check_size(len(times), len(rest), MAX_FRAME_VERTICES)
    points = np.tile(rest.astype(np.float64), (len(times), 1, 1))
    for offsets, curve in morph_tracks(node, animation):
        add_played(points, offsets, curve, times)
    return points @ worlds[..., :3, :3].swapaxes(-1, -2) + worlds[..., None, :3, 3]
