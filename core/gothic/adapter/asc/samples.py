"""The samples of an ASC's nodes: absolute, in world space, and with angles that turn clockwise."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Ints
from ....scene.arrays import Flags, rows_differ, unit
from ....scene.transforms import decompose, rotations_differ
from ...codecs import asc
from .meshes import LENGTH_NOISE, with_edits

MAX_FRAME = 1_000_000
TICKS_A_SECOND = 4800
TURN_NOISE = 2e-5
SCALE_NOISE = 1e-3

Poses = dict[int, Floats]
"""World matrices, [frames, 4, 4], by node."""


@dataclass(frozen=True)
class Clock:
    """Exporters disagree on the tick of the first frame, so the earliest sample is taken for it."""

    first_frame: int
    first_tick: int
    ticks_per_frame: float
    fps: float
    frames: Ints
    """Those that have a sample."""

    @classmethod
    def of(cls, document: asc.Document) -> Self:
        timing, nodes = document.timing, document.nodes
        lists = [track.ticks for node in nodes for track in node.tracks if track]
        lists.append(np.array([mesh.tick for node in nodes for mesh in node.mesh_frames], np.int64))
        # Most tracks have the same ticks.
        ticks = np.unique(np.concatenate(list({each.tobytes(): each for each in lists}.values())))
        first_tick = int(ticks[0]) if len(ticks) else 0
        frames = np.unique(np.round((ticks - first_tick) / timing.ticks_per_frame))
        frames += timing.first_frame
        if np.abs(frames).max(initial=0) > MAX_FRAME or not 1e-3 <= timing.fps <= TICKS_A_SECOND:
            limit = f"{MAX_FRAME:,} frames, at up to {TICKS_A_SECOND:,} a second"
            cause = f"the timing is outside the limit of {limit}. Correct *SCENE"
            raise FormatError(cause, line=timing.entry.line)
        timed = timing.first_frame, first_tick, timing.ticks_per_frame, timing.fps
        return cls(*timed, frames.astype(np.int64))

    def frame_at(self, ticks: Ints) -> Ints:
        steps = np.round((ticks - self.first_tick) / self.ticks_per_frame)
        return self.first_frame + steps.astype(np.int64)

    def tick_at(self, frames: Ints) -> Ints:
        steps = np.round((frames - self.first_frame) * self.ticks_per_frame)
        return self.first_tick + steps.astype(np.int64)


def report_keys(document: asc.Document, name: str, report: Report) -> None:
    if keyed := [node.name for node in document.nodes if node.other_controllers]:
        report.warn(
            f"{name} moves {', '.join(keyed[:5])} with 3ds Max's own keys, which are kept but not "
            "shown. Export it from 3ds Max with sampled controllers"
        )


def _axes_and_angles(rotations: Floats) -> Floats:
    sines = np.linalg.norm(rotations[:, 1:], axis=1)
    axes = np.where(sines[:, None] > 1e-9, -unit(rotations[:, 1:]), 0)
    return np.column_stack([axes, 2 * np.arctan2(sines, rotations[:, 0])]) + 0.0


def differs(old: Floats, new: Floats) -> Flags:
    """Which frames of a node's poses."""
    turned = rows_differ(old[:, :3, :3], new[:, :3, :3], TURN_NOISE)
    return turned | rows_differ(old[:, :3, 3], new[:, :3, 3], LENGTH_NOISE)


def write_samples(node: asc.Node, ticks: Ints, new: Floats, old: Floats | None = None) -> None:
    """Where `new` agrees with `old`, and the node has a sample at each tick, that one stays."""
    after = decompose(new)
    values = [
        after.translation,
        _axes_and_angles(after.rotation),
        np.pad(after.scale, ((0, 0), (0, 4))),
    ]
    stretched = np.abs(after.scale - decompose(node.matrix).scale).max() > SCALE_NOISE
    tracks: list[tuple[Ints, Floats] | None] = [(ticks, rows) for rows in values]
    if not stretched and not node.scales:
        tracks[2] = None
    if old is not None:
        before = decompose(old)
        turned = rotations_differ(before.rotation, after.rotation, TURN_NOISE / 2)
        changed = [
            np.abs(after.translation - before.translation) > LENGTH_NOISE,
            turned[:, None],
            rows_differ(before.scale, after.scale, SCALE_NOISE)[:, None],
        ]
        for index, own in enumerate(node.tracks):
            if own and not changed[index].any():
                tracks[index] = own
            elif own and len(own.ticks) == len(ticks):
                tracks[index] = own.ticks, np.where(changed[index], values[index], own.values)
    node.positions, node.rotations, node.scales = tracks


def write_frames(
    node: asc.Node, ticks: Ints, new: Floats, faces: Ints, old: Floats | None = None
) -> None:
    """Vertex animation, [frames, vertices, 3]. With `old`, the frames that exist are edited."""
    frames = node.mesh_frames
    if old is not None and len(frames) == len(ticks):
        for frame, before, after in zip(frames, old, new, strict=True):
            if len(frame.vertices) == len(after):
                frame.vertices = with_edits(frame.vertices, before, after, LENGTH_NOISE)
        return
    node.discard("MESH_ANIMATION")
    for tick, vertices in zip(ticks.tolist(), new, strict=True):
        node.add_mesh_frame(tick, vertices, faces)
