"""ASC: static meshes, hierarchies with slots, soft skins, node animation and vertex animation."""

from ....changes import Changes
from ....context import Context
from ....scene import Floats, Scene
from ....scene.transforms import IDENTITY
from ...codecs import asc, mdm
from ..compiled.axes import HALF_TURN, is_turned
from .model import model_scene
from .nodes import ModelWriter
from .prefixes import with_prefixes
from .samples import Clock, report_keys
from .timeline import add_timeline, report_moving_skins, write_timeline

_COMPILED_WITHOUT_ARMATURE = (".mrm", ".mdm")
"""Not an MMB: its ASC is for an MMS, and the compiler does not turn a morph mesh."""


def to_scene(document: asc.Document, context: Context) -> Scene:
    scene = model_scene(document, context.path.stem, context.report)
    report_keys(document, context.path.name, context.report)
    add_timeline(document, scene, context.report)
    return scene


def apply(changes: Changes, document: asc.Document | None, context: Context) -> asc.Document:
    changes = with_prefixes(changes, context)
    turn = IDENTITY if document else undoing_turn(changes.after, context)
    document = document or asc.Document()
    clock = Clock.of(document)
    model = ModelWriter(document, changes, context.report, turn)
    model.write()
    _report_unseen_weights(changes.after, context)
    animations = changes.after.animations.values()
    timeline = max(animations, key=lambda each: (each.playing, each.timeline), default=None)
    write_timeline(model, clock, timeline)
    if timeline and timeline is not changes.was(timeline):
        report_moving_skins(changes.after, timeline, context.report)
    if others := [each.name for each in animations if each is not timeline]:
        context.report.warn(
            f"An ASC holds the one animation that plays, so {len(others)} more are left out, "
            f'such as "{others[0]}". Export an MDS or an MMS to have them all'
        )
    return document


def _report_unseen_weights(scene: Scene, context: Context) -> None:
    source = context.source and context.source.document
    has_bones = any(node.kind == "bone" for node in scene.nodes.values())
    if isinstance(source, mdm.Document) and source.skins and not has_bones:
        context.report.warn(
            "The MDM's weights are left out, since it has no bones here. "
            "Import it with its MDH beside it to keep them"
        )


def undoing_turn(scene: Scene, context: Context) -> Floats:
    """The compiler turns a model half round, so a compiled one is turned back for it."""
    source = context.source and context.source.path
    compiled = source and source.suffix.lower() in _COMPILED_WITHOUT_ARMATURE
    if not compiled and not is_turned(scene):
        return IDENTITY
    context.report.note("The model is written half turned, since the game's compiler turns it back")
    return HALF_TURN
