"""Vertex animation: the file has a whole mesh a frame, and a Scene has a morph for each."""

from collections.abc import Sequence

import numpy as np

from ...errors import FormatError
from ...scene import Animation, Curve, Floats, Node, Target

MAX_FRAME_VERTICES = 20_000_000
"""Frames times vertices."""


def check_frames(frames: float, vertices: int) -> None:
    if not frames * max(vertices, 1) <= MAX_FRAME_VERTICES:
        cause = f"{frames:,.0f} frames of {vertices:,} vertices are more than the limit"
        raise FormatError(f"{cause} of {MAX_FRAME_VERTICES:,} in all. Split the animation")


def in_turn(node: int, morphs: Sequence[str], times: Floats) -> dict[Target, Curve]:
    """Tracks that show each morph at its time, and blend from one to the next."""
    tracks = {}
    for index, name in enumerate(morphs):
        keys = np.arange(max(index - 1, 0), min(index + 2, len(times)))
        tracks[Target(node, "morph", name)] = Curve(times[keys], (keys == index)[:, None] * 1.0)
    return tracks


def morph_tracks(node: Node, animation: Animation | None) -> list[tuple[Floats, Curve]]:
    """The offsets and the curve of each morph that the animation plays."""
    morphs = node.mesh.morphs if node.mesh else []
    tracks = animation.tracks if animation else {}
    played = ((morph.offsets, tracks.get(Target(node.id, "morph", morph.name))) for morph in morphs)
    return [(offsets, curve) for offsets, curve in played if curve]


def morphed(node: Node, animation: Animation | None, times: Floats, worlds: Floats) -> Floats:
    """[times, vertices, 3] in world space. `worlds` is one matrix, or one a time."""
    rest = node.mesh.positions if node.mesh else np.zeros((0, 3))
    check_frames(len(times), len(rest))
    points = np.tile(rest.astype(np.float64), (len(times), 1, 1))
    for offsets, curve in morph_tracks(node, animation):
        weights = curve.sample(times)[:, 0]
        active = np.flatnonzero(weights)
        points[active] += weights[active, None, None] * offsets
    return points @ worlds[..., :3, :3].swapaxes(-1, -2) + worlds[..., None, :3, 3]
