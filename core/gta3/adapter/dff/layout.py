"""Which node shows each frame and atomic of a DFF."""

from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....scene import Floats
from ....scene.arrays import finite
from ....scene.transforms import IDENTITY, affine, inverse
from ...codecs import dff
from ...codecs.dff_plugins import HAnim, Skin
from ...codecs.renderware import plugin_of

# A frame's node has its index plus one. These are for nodes that are no frames.
FIRST_ATOMIC_ID = 1_000_000
ARMATURE_ID = 900_000


@dataclass(eq=False)
class Skeleton:
    root: int
    """The frame that has the table."""
    rows: list[int]
    """The frame of each row of the table."""
    frames: list[int]
    """Those, and the frames that lead to them, parents first."""


class Layout:
    def __init__(self, clump: dff.Clump) -> None:
        self.clump = clump
        rows = clump.frame_list.data.rows
        self.parents: list[int] = np.maximum(rows["parent"], -1).tolist()
        with np.errstate(invalid="ignore"):
            self.matrices = affine(rows["axes"].swapaxes(1, 2), rows["position"])
        self.tags = [plugin_of(each, HAnim) for each in clump.frame_list.extensions]
        self.skeleton = self._skeleton()
        self.bones = set(self.skeleton.frames if self.skeleton else ())
        self.armature = 0
        """The node of the frame above the root bone, if there is such a frame."""
        if self.skeleton:
            self.armature = self.parents[self.skeleton.root] + 1 or ARMATURE_ID
        self.atomics = self._atomics()
        """The index of each atomic by the id of its node."""

    def _skeleton(self) -> Skeleton | None:
        """The game takes the first table. One that names a missing bone is left alone."""
        tables = ((at, tag) for at, tag in enumerate(self.tags) if tag and len(tag.bones))
        root, table = next(tables, (0, None))
        if table is None:
            return None
        below, by_id = {root}, defaultdict[int, deque[int]](deque)
        for frame, tag in enumerate(self.tags):
            if frame == root or self.parents[frame] in below:
                below.add(frame)
                if tag:
                    by_id[tag.id].append(frame)
        try:
            rows = [by_id[id].popleft() for id in table.bones["id"].tolist()]
        except IndexError:
            return None
        frames = {root}
        for frame in rows:
            while frame not in frames:
                frames.add(frame)
                frame = self.parents[frame]
        return Skeleton(root, rows, sorted(frames))

    def skin_of(self, geometry: int) -> Skin | None:
        """If it has one that fits the skeleton."""
        skin = plugin_of(self.clump.geometry_list.geometries[geometry].extension, Skin)
        fits = skin and self.skeleton and 0 < len(skin.binds) <= len(self.skeleton.rows)
        return skin if fits else None

    def _atomics(self) -> dict[int, int]:
        """A frame's node is also its first atomic's, unless either has to do with bones."""
        nodes: dict[int, int] = {}
        for index, atomic in enumerate(self.clump.atomics):
            frame, id = atomic.data.frame, atomic.data.frame + 1
            is_taken = id in nodes or id == self.armature or frame in self.bones
            is_apart = is_taken or self.skin_of(atomic.data.geometry)
            nodes[FIRST_ATOMIC_ID + index if is_apart else id] = index
        return nodes

    @cached_property
    def rest(self) -> dict[int, Floats]:
        """By frame, in the armature's space: where each bone is when the skin is bound to it."""
        bound: dict[int, Floats] = {}
        for atomic in reversed(self.clump.atomics) if self.skeleton else ():
            if self.skeleton and (skin := self.skin_of(atomic.data.geometry)):
                matrices = finite(skin.binds["matrix"]).swapaxes(1, 2)
                binds = affine(matrices[:, :3, :3], matrices[:, :3, 3])
                bound |= zip(self.skeleton.rows, inverse(binds), strict=False)
        rest: dict[int, Floats] = {}
        for frame in sorted(self.bones):
            above = rest.get(self.parents[frame], IDENTITY)
            rest[frame] = bound[frame] if frame in bound else above @ finite(self.matrices[frame])
        return rest

    @cached_property
    def poses(self) -> dict[int, Floats]:
        """By node: what takes each bone from rest to its frame, which may stand otherwise."""
        posed: dict[int, Floats] = {}
        for frame in self.rest:
            posed[frame] = posed.get(self.parents[frame], IDENTITY) @ finite(self.matrices[frame])
        return {frame + 1: posed[frame] @ inverse(rest) for frame, rest in self.rest.items()}
