"""MMS: a script opens as its mesh, with a shape key a frame and an action an animation."""

import numpy as np

from ....changes import Changes
from ....context import Context
from ....scene import Animation, Curve, Morph, Scene, Target
from ....scene.arrays import finite
from ....scene.transforms import inverse, transform_points
from ...codecs import mms
from ..asc.model import model_scene
from ..asc.prefixes import with_prefixes
from ..frames import in_turn
from ..script.edits import placeholder, read_properties, write_model
from ..script.sources import Sources
from .clips import find_clips, morphing_node
from .writing import ScriptWriter

_MAX_RESTING_TRACKS = 20_000


def to_scene(document: mms.Document, context: Context) -> Scene:
    sources, report = Sources(context), context.report
    name = document.name or context.path.stem
    if document.reference and not sources.get(document.reference):
        sources.report_missing(document.reference, "its mesh at rest", report)
    candidates = filter(None, [document.reference, *(ani.source for ani in document.animations)])
    model = next(filter(None, map(sources.get, candidates)), None)
    scene = model_scene(model, name, report) if model else Scene()
    if (node := morphing_node(scene)) is None or node.mesh is None:
        report.warn("None of the script's files was found with a mesh, so there is none to show")
        return scene if scene.nodes else placeholder(name)
    mesh, to_local = node.mesh, inverse(scene.world_matrices()[node.id])
    for id, clip in find_clips(document, node, sources, report).items():
        ani = clip.definition
        names = [f"{ani.name} {at}" for at in clip.frames] if len(clip.frames) > 1 else [ani.name]
        for morph, shape in zip(names, clip.shapes, strict=True):
            points = transform_points(to_local, finite(shape.vertices))
            mesh.morphs.append(Morph(morph, points - mesh.positions))
        tracks = in_turn(node.id, names, clip.times)
        scene.animations[id] = Animation(id, ani.name, tracks, rate=clip.fps)
        scene.animations[id].properties = read_properties(ani)
    _rest_other_morphs(scene, node.id, mesh.morphs)
    return scene


def _rest_other_morphs(scene: Scene, node: int, morphs: list[Morph]) -> None:
    """Blender leaves a shape key that an action lacks wherever the last action put it."""
    if len(scene.animations) * len(morphs) <= _MAX_RESTING_TRACKS:
        resting = Curve(np.zeros(1), np.zeros((1, 1)))
        for animation in scene.animations.values():
            for morph in morphs:
                animation.tracks.setdefault(Target(node, "morph", morph.name), resting)


def apply(changes: Changes, document: mms.Document | None, context: Context) -> mms.Document:
    changes = with_prefixes(changes, context)
    writer = ScriptWriter(changes, document or mms.Document(), context)
    if document is None:
        writer.add_model()
    writer.write_animations()
    if document is not None:
        write_model(changes, writer.sources)
    writer.sources.restore_on_request()
    return writer.script
