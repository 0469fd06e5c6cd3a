"""Where an ASC's samples put its nodes, and the tracks that put a Scene's nodes there."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from ....scene import Curve, Floats, Ints, Node, Scene, Target
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.arrays import finite, rows_differ
from ....scene.transforms import (
    IDENTITY,
    Parts,
    compose,
    conjugate,
    continuous,
    decompose,
    determinant,
    from_axis_angle,
    inverse,
    multiply,
)
from ...codecs import asc
from ..frames import check_size
from .model import hierarchy, own_nodes
from .samples import SCALE_NOISE, Clock, Poses

_ROUNDING = 1e-5
"""What a file's six decimals leave of a matrix that does not scale."""


class Motion:
    """The samples of a file at some frames, by its nodes' ids, in world space."""

    def __init__(self, document: asc.Document, clock: Clock, frames: Ints) -> None:
        self.document, self.clock, self.frames = document, clock, frames
        tracks = {id: node.tracks for id, node in own_nodes(document).items()}
        check_size(len(frames), len(tracks))
        self._ticks = clock.tick_at(frames).tobytes()
        self.sampled = [id for id, own in tracks.items() if any(own)]
        self.positions, self.rotations, self.scales = (
            self._channel({id: track for id, own in tracks.items() if (track := own[part])})
            for part in range(3)
        )

    def _channel(self, tracks: dict[int, asc.Track]) -> dict[int, Floats]:
        if not tracks:
            return {}
        rows = finite(np.concatenate([track.values for track in tracks.values()]), 1e9)
        rows = from_axis_angle(rows[:, :3], -rows[:, 3]) if rows.shape[1] == 4 else rows[:, :3]
        spans = pairwise(accumulate((len(track.ticks) for track in tracks.values()), initial=0))
        return {
            id: self._at_frames(track.ticks, rows[start:end])
            for (id, track), (start, end) in zip(tracks.items(), spans, strict=True)
        }

    def _at_frames(self, ticks: Ints, values: Floats) -> Floats:
        if len(values) == 1:
            return values.repeat(len(self.frames), axis=0)
        if ticks.tobytes() == self._ticks:
            return values
        times, rows = np.unique(self.clock.frame_at(ticks), return_index=True)
        return Curve(times, values[rows]).sample(self.frames)

    def poses(self) -> Poses:
        """What a node has no samples for follows its parent."""
        poses: Poses = {0: np.broadcast_to(IDENTITY, (len(self.frames), 4, 4))}
        for id, node in hierarchy(self.document).items():
            poses[id] = poses[node.parent] @ node.matrix
            own = [channel.get(id) for channel in (self.positions, self.rotations, self.scales)]
            parts = [part for part in own if part is not None]
            if 0 < len(parts) < len(own):
                pairs = zip(own, decompose(poses[id]), strict=True)
                parts = [followed if part is None else part for part, followed in pairs]
            if parts:
                poses[id] = compose(*parts)
        return poses

    def tracks(self, scene: Scene, ids: Mapping[int, int], times: Floats) -> dict[Target, Curve]:
        """Key the Scene's nodes to stand as the file's, whose ids `ids` has for them.

        The others keep their place on their parents.
        """
        nodes = (node for node in scene.nodes.values() if node.id in ids)
        keyed = [node for node in nodes if not (node.mesh and node.mesh.skin)]
        if not keyed:
            return {}
        shifts, turns, scales = self._rigid(scene, keyed, ids) or self._general(scene, keyed, ids)
        turns = _continuous(turns)
        at_rest = decompose(np.array([node.matrix for node in keyed])).scale[:, None]
        stretched = rows_differ(scales, at_rest, SCALE_NOISE).tolist()
        tracks = {}
        for row, node in enumerate(keyed):
            values = [shifts[row], turns[row], scales[row]][: 2 + stretched[row]]
            for channel, keys in zip(TRANSFORM_CHANNELS, values, strict=False):
                tracks[Target(node.id, channel)] = Curve(times, keys)
        return tracks

    def _general(self, scene: Scene, keyed: list[Node], ids: Mapping[int, int]) -> Parts:
        """Each node relative to its parent, [nodes, frames, components]."""
        poses = self.poses()
        world = {0: poses[0]} | {node.id: poses[ids[node.id]] for node in keyed}
        for id, node in scene.nodes.items():
            if id not in world:
                world[id] = world[node.parent] @ node.matrix
        above = np.array([world[node.parent] for node in keyed])
        above[determinant(above) == 0, :3, :3] = IDENTITY[:3, :3]
        return decompose(finite(inverse(above) @ np.array([world[node.id] for node in keyed])))

    def _rigid(self, scene: Scene, keyed: list[Node], ids: Mapping[int, int]) -> Parts | None:
        """The same without matrices, where all is sampled and nothing is scaled, as in the game."""
        rows = {node.id: row for row, node in enumerate(keyed)}
        own = [ids[id] for id in rows]
        tops = {node.parent for node in keyed} - {0, *rows}
        if (
            any(scene.nodes[id].kind != "armature" for id in tops)
            or not all(id in self.positions and id in self.rotations for id in own)
            or self._is_scaled()
        ):
            return None
        count = len(self.frames)
        shifts = np.array([*(self.positions[id] for id in own), np.zeros((count, 3))])
        turns = np.array([*(self.rotations[id] for id in own), np.tile(IDENTITY[0], (count, 1))])
        parents = [rows.get(node.parent, -1) for node in keyed]
        above = turns[parents]
        back, away = conjugate(above), np.zeros_like(above)
        away[..., 1:] = shifts[:-1] - shifts[parents]
        shifts = multiply(multiply(back, away), above)[..., 1:]
        return Parts(shifts, multiply(back, turns[:-1]), np.ones_like(shifts))

    def _is_scaled(self) -> bool:
        if self.scales and np.abs(np.array(list(self.scales.values())) - 1).max() > _ROUNDING:
            return True
        if len(self.scales) == len(self.sampled):
            return False
        axes = finite(asc.matrices(self.document.nodes))[:, :3, :3]
        strain = np.abs(axes @ axes.swapaxes(1, 2) - IDENTITY[:3, :3]).max()
        return bool(strain > _ROUNDING or determinant(axes).min() < 0)


def _continuous(turns: Floats) -> Floats:
    """Each node's rotations start with w >= 0, and go on with the sign nearer to the one before."""
    return continuous(np.where(turns[:, :1, :1] < 0, -turns, turns))
