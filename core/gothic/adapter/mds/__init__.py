"""MDS: a script opens as its model, with each of its animations as an action."""

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Scene
from ...codecs import mds
from ...folders import source_name
from ...properties import BODY
from ..asc.model import model_scene
from ..asc.prefixes import with_prefixes
from ..asc.samples import report_keys
from ..script.edits import MAX_SCRIPT_POSES, placeholder, write_model
from ..script.sources import Sources
from .clips import find_clips, matches, read_clips
from .writing import ScriptWriter


def to_scene(document: mds.Document, context: Context) -> Scene:
    sources = Sources(context)
    body = _body(document, sources)
    name = document.name or context.path.stem
    model = sources.get(body) if body else None
    scene = model_scene(model, name, context.report) if model else Scene()
    if not scene.nodes:
        scene = placeholder(name)
    clips = find_clips(document, sources, context.report)
    if sum(len(clip.frames) for clip in clips.values()) * len(scene.nodes) > MAX_SCRIPT_POSES:
        raise FormatError(f"the animations have over {MAX_SCRIPT_POSES:,} poses. Split the script")
    for source in {clip.source: clip for clip in clips.values()}.values():
        report_keys(source.document, source.source, context.report)
        if not matches(scene, source.document):
            context.report.warn(f"{source.source} moves none of the model's nodes")
    if context.options.get("animations", True):
        scene.animations = read_clips(clips, scene)
    return scene


def _body(script: mds.Document, sources: Sources) -> str:
    """The ASC that is shown: a mesh if there is one, else whatever has the skeleton."""
    context = sources.context
    skeleton = [script.skeleton] if script.skeleton else []
    meshes = [each.source for each in skeleton if not each.skeleton_only]
    meshes += [each.source for each in script.meshes]
    if wanted := BODY.of(context.options):
        meshes = [
            each for each in meshes if source_name(each).upper() == source_name(wanted).upper()
        ]
        if not meshes:
            raise FormatError(f'the script registers no mesh "{wanted}". Leave {BODY.label} empty')
    candidates: dict[str, str] = {}
    for source in [*meshes, *(each.source for each in skeleton)]:
        candidates.setdefault(source_name(source).upper(), source)
    for source in candidates.values():
        if sources.get(source):
            if len(meshes) > 1:
                others = f"Name another of the script's {len(meshes)} meshes as {BODY.label}"
                context.report.note(f"Opened with {source_name(source)}. {others} to see that one")
            return source
        loss = "a mesh" if source in meshes else "its skeleton"
        sources.report_missing(source, loss, context.report)
    return next((ani.source for ani in script.all(mds.Ani) if sources.get(ani.source)), "")


def apply(changes: Changes, document: mds.Document | None, context: Context) -> mds.Document:
    changes = with_prefixes(changes, context)
    writer = ScriptWriter(changes, document or mds.Document(), context)
    if document is None:
        writer.add_model()
    else:
        write_model(changes, writer.sources)
    writer.write_animations()
    writer.sources.restore_on_request()
    return writer.script
