"""An MDS script's animations, cut from ASC files whose nodes match the model's by name."""

from dataclasses import dataclass

import numpy as np

from ....report import Report
from ....scene import Animation, Curve, Floats, Ints, Scene
from ....scene.transforms import inverse
from ...codecs import asc, mds
from ..asc.model import hierarchy, own_nodes
from ..asc.poses import Motion
from ..asc.samples import Clock, Poses, differs, write_samples
from ..frames import check_size, playable_rate
from ..script.edits import cut, in_force, read_properties
from ..script.sources import Sources
from .events import read_markers

MAX_ALIAS_CHAIN = 32


@dataclass(eq=False)
class Clip:
    definition: mds.Ani | mds.AniAlias
    source: str
    document: asc.Document
    clock: Clock
    frames: Ints
    """The source's, in the order in which they play."""
    speed: float

    @property
    def fps(self) -> float:
        """FPS: has no part in it: it only says how many samples a second the compiler keeps."""
        return playable_rate(self.clock.fps * self.speed)

    @property
    def times(self) -> Floats:
        return np.arange(len(self.frames)) / self.fps

    def time_at(self, frame: int) -> float:
        return float(self.times[np.abs(self.frames - frame).argmin()])

    def frame_at(self, time: float) -> int:
        return int(self.frames[np.abs(self.times - time).argmin()])


def find_clips(script: mds.Document, sources: Sources, report: Report) -> dict[int, Clip]:
    """By their animations' ids. Blends and combinations have no frames of their own."""
    definitions = in_force(script.animations)
    by_name = {each.name.upper(): each for each in definitions.values()}
    clips: dict[int, Clip] = {}
    lost: dict[str, list[str]] = {}
    total = 0
    for id, definition in definitions.items():
        if not isinstance(definition, mds.Ani | mds.AniAlias):
            continue
        ani, reverse = _resolved(definition, by_name)
        if ani is None:
            report.note(f'The alias "{definition.name}" leads to no ani of this script')
        elif document := sources.get(ani.source):
            clock = sources.clock(ani.source)
            frames = cut(ani.name, ani.first_frame, ani.last_frame, clock, report)
            check_size(total := total + len(frames), 1)
            frames = frames[::-1] if reverse else frames
            clips[id] = Clip(definition, ani.source, document, clock, frames, ani.speed)
        else:
            lost.setdefault(ani.source, []).append(f'"{definition.name}"')
    for source, names in lost.items():
        more = f" and {len(names) - 1} more" if len(names) > 1 else ""
        sources.report_missing(source, f"the animation {names[0]}{more}", report)
    return clips


def _resolved(
    definition: mds.Animation | None, by_name: dict[str, mds.Animation]
) -> tuple[mds.Ani | None, bool]:
    reverse = False
    for _ in range(MAX_ALIAS_CHAIN):
        if isinstance(definition, mds.Ani):
            return definition, reverse != definition.reverse
        if not isinstance(definition, mds.AniAlias):
            break
        reverse ^= definition.reverse
        definition = by_name.get(definition.original.upper())
    return None, reverse


def matches(model: Scene, document: asc.Document) -> dict[int, int]:
    """For the nodes of the model that the source has, their ids there."""
    ids = {node.name.upper(): id for id, node in reversed(own_nodes(document).items())}
    nodes = [node for node in model.nodes.values() if node.kind != "armature"]
    # Reversed, so that a bone comes after the mesh of the same name that hangs on it.
    mine = {node.name.upper(): node.id for node in reversed(nodes)}
    return {mine[name]: id for name, id in ids.items() if name in mine}


def read_clips(clips: dict[int, Clip], model: Scene) -> dict[int, Animation]:
    """Clips of one source are cut from the same tracks, which are worked out once."""
    by_source: dict[asc.Document, dict[int, Clip]] = {}
    for id, clip in clips.items():
        by_source.setdefault(clip.document, {})[id] = clip
    animations = {}
    for document, own in by_source.items():
        frames = np.unique(np.concatenate([clip.frames for clip in own.values()]))
        motion = Motion(document, next(iter(own.values())).clock, frames)
        whole = motion.tracks(model, matches(model, document), frames)
        for id, clip in own.items():
            rows, times = np.searchsorted(frames, clip.frames), clip.times
            animations[id] = Animation(
                id,
                clip.definition.name,
                {at: Curve(times, curve.values[rows]) for at, curve in whole.items()},
                read_markers(clip.definition, clip.time_at),
                clip.fps,
                properties=read_properties(clip.definition),
            )
    return {id: animations[id] for id in clips}


class ClipEdit:
    """What a clip's source has to become, for the poses that differ between `old` and `new`."""

    def __init__(self, clip: Clip, model: Scene, old: Poses, new: Poses) -> None:
        self.clip = clip
        document = clip.document
        first, last = np.union1d(clip.frames, clip.clock.frames)[[0, -1]].tolist()
        self._frames = np.arange(first, last + 1)
        rows = clip.frames - first
        before = self._before = Motion(document, clip.clock, self._frames).poses()
        after = self._after = {0: before[0]}
        mine = {theirs: id for id, theirs in matches(model, document).items() if id in new}
        own = own_nodes(document)
        self._changed = {0: np.zeros(len(self._frames), bool)}
        for id, node in hierarchy(document).items():
            if id in mine:
                edited = differs(old[mine[id]], new[mine[id]])
                after[id] = before[id].copy()
                after[id][rows[edited]] = new[mine[id]][edited]
            else:
                after[id] = after[node.parent] @ inverse(before[node.parent]) @ before[id]
            # A node without samples needs none while it only follows its parent.
            unwritten = before[id] if any(own[id].tracks) else after[node.parent] @ node.matrix
            self._changed[id] = differs(unwritten, after[id])
        self.frames = self._frames[np.any(list(self._changed.values()), axis=0)]
        """Those that change."""

    def write(self) -> None:
        ticks = self.clip.clock.tick_at(self._frames)
        for id, node in own_nodes(self.clip.document).items():
            if self._changed[id].any():
                write_samples(node, ticks, self._after[id], self._before[id])
