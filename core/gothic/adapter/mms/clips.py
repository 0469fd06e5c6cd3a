"""An MMS script's animations, as the frames of ASC files that they play."""

from dataclasses import dataclass

import numpy as np

from ....report import Report
from ....scene import Floats, Ints, Node, Scene
from ...codecs import asc, mms
from ...folders import source_name
from ..asc.morphs import MAX_FRAME_VERTICES
from ..frames import check_size, playable_rate
from ..script.edits import cut, in_force
from ..script.sources import Sources

_FEWEST_COUNTED = 2000
"""A shape key costs Blender about as much as this many vertices, however small its mesh."""


@dataclass(eq=False)
class Clip:
    definition: mms.MorphAni
    frames: Ints
    shapes: list[asc.Mesh]

    @property
    def fps(self) -> float:
        return playable_rate(self.definition.fps)

    @property
    def times(self) -> Floats:
        return np.arange(len(self.shapes)) / self.fps


def morphing_node(scene: Scene) -> Node | None:
    """The game's morph mesh is one mesh."""
    meshes = [node for node in scene.nodes.values() if node.mesh]
    return max(meshes, key=lambda node: bool(node.mesh and node.mesh.morphs), default=None)


def find_clips(
    script: mms.Document, node: Node, sources: Sources, report: Report
) -> dict[int, Clip]:
    clips: dict[int, Clip] = {}
    count, total = len(node.mesh.positions) if node.mesh else 0, 0
    for id, ani in in_force(script.animations).items():
        if (document := sources.get(ani.source)) is None:
            sources.report_missing(ani.source, f'the animation "{ani.name}"', report)
            continue
        clock = sources.clock(ani.source)
        wanted = cut(ani.name, ani.first_frame, ani.last_frame, clock, report)
        owners = sorted(document.nodes, key=lambda own: own.name.upper() != node.name.upper())
        shapes = next((own.mesh_frames for own in owners if own.mesh_frames), None)
        shapes = shapes or tuple(own.mesh for own in owners if own.mesh)[:1]
        frames = clock.frame_at(np.array([shape.tick for shape in shapes], np.int64))
        frames, rows = np.unique(wanted[:1] if len(shapes) == 1 else frames, return_index=True)
        inside = (frames >= wanted[0]) & (frames <= wanted[-1])
        clip = Clip(ani, frames[inside], [shapes[row] for row in rows[inside]])
        total += len(clip.shapes)
        check_size(total, max(count, _FEWEST_COUNTED), MAX_FRAME_VERTICES)
        if clip.shapes and all(len(shape.vertices) == count for shape in clip.shapes):
            clips[id] = clip
        else:
            lacking = f"such frames with the mesh's {count:,} vertices"
            cause = f"{source_name(ani.source)} has no {lacking}"
            report.warn(f'Opened without the animation "{ani.name}": {cause}')
    return clips
