"""ASC: static meshes, hierarchies with slots, soft skins, node animation and vertex animation."""

import numpy as np

from ...changes import Changes
from ...context import Context
from ...scene import Floats, Scene
from ...scene.transforms import IDENTITY
from ..codecs import asc
from ..compiled_properties import TURNED
from .asc_model import model_scene
from .asc_nodes import ModelWriter
from .asc_samples import Clock, report_keys
from .asc_timeline import add_timeline, write_timeline

_HALF_TURN = np.diag([-1.0, -1.0, 1.0, 1.0])
_COMPILED_WITHOUT_ARMATURE = (".mrm", ".mmb")


def to_scene(document: asc.Document, context: Context) -> Scene:
    scene = model_scene(document, context.path.stem, context.report)
    report_keys(document, context.path.name, context.report)
    add_timeline(document, scene, context.report)
    return scene


def apply(changes: Changes, document: asc.Document | None, context: Context) -> asc.Document:
    turn = IDENTITY if document else undoing_turn(changes.after, context)
    document = document or asc.Document()
    clock = Clock.of(document)
    model = ModelWriter(document, changes, context.report, turn)
    model.write()
    animations = changes.after.animations.values()
    timeline = max(animations, key=lambda each: (each.playing, each.timeline), default=None)
    write_timeline(model, clock, timeline)
    if others := [each.name for each in animations if each is not timeline]:
        context.report.warn(
            f"An ASC holds the one animation that plays, so {len(others)} more are left out, "
            f'such as "{others[0]}". Export an MDS or an MMS to have them all'
        )
    return document


def undoing_turn(scene: Scene, context: Context) -> Floats:
    """The compiler turns a model half round, so a compiled one is turned back for it."""
    source = context.source and context.source.path
    compiled = source and source.suffix.lower() in _COMPILED_WITHOUT_ARMATURE
    if not compiled and not any(TURNED.of(node.properties) for node in scene.nodes.values()):
        return IDENTITY
    context.report.note("The model is written half turned, since the game's compiler turns it back")
    return _HALF_TURN
