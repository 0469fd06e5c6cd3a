"""The evenly spaced frames in which all of Gothic's formats hold their animations."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor

import numpy as np

from ...changes import Changes
from ...errors import FormatError
from ...scene import Animation, Curve, Floats, Node, Target

USUAL_FPS = 25
MAX_SAMPLES = 1 << 21
"""Frames times the nodes of each, or the vertices of a compiled morph mesh."""


def check_size(frames: float, each: int, limit: int = MAX_SAMPLES) -> None:
    if not frames * max(each, 1) <= limit:
        cause = f"{frames:,.0f} frames of {each:,} nodes or vertices are more than the limit"
        raise FormatError(f"{cause} of {limit:,} in all. Split the animation")


def playable_rate(rate: float) -> float:
    return rate if 0.01 <= rate <= 10_000 else USUAL_FPS


def whole_rate(animation: Animation) -> float:
    """A rate that an ASC can have. For one such as 12.5, a multiple keeps the keys on frames."""
    rate = animation.rate or USUAL_FPS
    exact = (each for each in (rate, 2 * rate, 4 * rate) if abs(each - round(each)) < 1e-3)
    return max(round(next(exact, rate)), 1)


def frame_range(animation: Animation, fps: float) -> tuple[int, int]:
    """The first and the last frame of its keys. Markers do not lengthen an animation."""
    start, end = replace(animation, markers=[]).extent()
    return floor(start * fps + 0.01), ceil(max(start, end) * fps - 0.01)


def is_retimed(new: Animation, old: Animation) -> bool:
    """Whether a compiled file has to sample it again."""
    return new.tracks is not old.tracks or (new.rate, new.span) != (old.rate, old.span)


def frame_times(animation: Animation, each: int) -> tuple[Floats, float]:
    """The times at which a compiled file samples an edited animation, and their rate."""
    rate = playable_rate(animation.rate or USUAL_FPS)
    start, end = animation.extent()
    check_size((end - start) * rate, each)
    return start + np.arange(round((end - start) * rate) + 1) / rate, rate


def in_turn(node: int, morphs: Sequence[str], times: Floats) -> dict[Target, Curve]:
    """Tracks that show each morph at its time, and blend from one to the next."""
    tracks = {}
    for index, name in enumerate(morphs):
        keys = np.arange(max(index - 1, 0), min(index + 2, len(times)))
        tracks[Target(node, "morph", name)] = Curve(times[keys], (keys == index)[:, None] * 1.0)
    return tracks


def add_played(points: Floats, offsets: Floats, weight: Curve, times: Floats) -> None:
    """Add a morph to [times, vertices, 3]. Most show in only a few frames."""
    weights = weight.sample(times)[:, 0]
    frames = np.flatnonzero(weights)
    points[frames] += weights[frames, None, None] * offsets


def unplayed_morphs(node: Node, changes: Changes) -> list[Animation]:
    """Like a face's expressions, each shape key that nothing plays is an animation of one frame."""
    animations = [*changes.before.animations.values(), *changes.after.animations.values()]
    played = {target.morph for each in animations for target in each.tracks}
    names = [morph.name for morph in node.mesh.morphs] if node.mesh else []
    return [
        Animation(0, name, in_turn(node.id, [name], np.zeros(1)))
        for name in names
        if name not in played
    ]
