"""What the game rejects or gets wrong in a DFF."""

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import code_page, shown
from .. import textures
from ..adapter.dff.geometry import faces_of
from ..adapter.dff.layout import Layout
from ..adapter.dff.writing import MAX_NAME_BYTES
from ..codecs import dff, txd
from ..codecs.dff_plugins import Skin
from ..codecs.renderware import plugin_of
from .txd import version

_MAX_BONES = 64
"""RenderWare's skinning keeps this many matrices."""


def check(document: dff.Document, context: Context) -> Findings:
    clump = document.clump
    layout, names = Layout(clump), clump.frame_list.names()
    yield from version(clump.stamp)
    if not clump.atomics:
        yield FILE.warning("it has no atomic, so nothing is drawn", "Add a mesh")
    for frame, name in enumerate(names):
        yield from _frame(Part("frame", name or str(frame)), layout, frame)
    rows = layout.skeleton.rows if layout.skeleton else ()
    tags = filter(None, (layout.tags[frame] for frame in rows))
    for id in rules.repeated(str(tag.id) for tag in tags if tag.id >= 0):
        yield FILE.warning(f"two bones have the id {id}", "Give one another Bone Id")
    frames = {atomic.data.geometry: atomic.data.frame for atomic in reversed(clump.atomics)}
    for number, frame in sorted(frames.items()):
        part = Part("mesh", names[frame] or str(frame))
        geometry = clump.geometry_list.geometries[number]
        yield from _geometry(part, geometry)
        if skin := plugin_of(geometry.extension, Skin):
            yield from _skin(part, skin, layout.skin_of(number) is not None)
    for name in dff.texture_names(document):
        yield from _texture(name, context)


def _frame(part: Part, layout: Layout, frame: int) -> Findings:
    if (length := code_page.length(part.name)) > MAX_NAME_BYTES:
        message = f"its name has {length} letters, and the game has room for {MAX_NAME_BYTES}"
        yield part.warning(message, "Shorten it")
    if frame and layout.parents[frame] < 0:
        yield part.warning(
            "it is a second root, which does not follow the model", "Give it a parent"
        )
    yield from rules.finite(part, transform=layout.matrices[frame])


def _geometry(part: Part, geometry: dff.Geometry) -> Findings:
    data, count = geometry.data, len(geometry.material_list.data.repeats)
    if data.vertex_count > dff.MAX_VERTICES:
        message = (
            f"it has {data.vertex_count:,} vertices, of which faces reach {dff.MAX_VERTICES:,}"
        )
        yield part.error(message, "Split the mesh")
    _, slots = faces_of(geometry)
    if len(slots) and slots.max() >= count:
        message = f"a face uses material {slots.max()}, but there are {count}"
        yield part.error(message, "Assign a material to every face")
    if not data.uvs and any(each.texture for each in geometry.material_list.materials):
        yield part.warning("it has a texture, but no UVs", "Unwrap it")
    if len(data.uvs) > 2:
        yield part.warning(
            f"it has {len(data.uvs)} UV sets, and the game uses 2", "Remove the others"
        )
    for uvs in data.uvs:
        yield from rules.finite(part, UVs=uvs)
    for target in data.targets[:1]:
        yield from rules.finite(part, positions=target.positions, normals=target.normals)
        if target.positions is not None and len(target.positions):
            *centre, radius = target.sphere
            reach = np.linalg.norm(target.positions - centre, axis=1).max()
            if reach > 1.05 * radius + 0.01:
                sphere = f"a bounding sphere of {radius:.3g}"
                remedy = "Move a vertex and export it, if it vanishes at the screen's edge"
                yield part.note(f"it reaches {reach:.3g} from the centre of {sphere}", remedy)


def _skin(part: Part, skin: Skin, has_bones: bool) -> Findings:
    if not has_bones:
        yield part.error(
            "its skin has bones that no frame stands for", "Bind it to an armature again"
        )
    used = skin.weights != 0
    if (highest := int(skin.bones[used].max(initial=0))) >= len(skin.binds):
        message = f"a vertex follows bone {highest}, but there are {len(skin.binds)}"
        yield part.error(message, "Paint its weights again")
    if len(skin.binds) > _MAX_BONES:
        message = f"its skin has {len(skin.binds)} bones, and the game may crash above {_MAX_BONES}"
        yield part.warning(message, "Remove some")
    yield from rules.finite(part, bind_pose=skin.binds["matrix"][..., :3])
    yield from rules.skin_weights(part, used.nonzero()[0], skin.weights[used], len(used))


def _texture(name: str, context: Context) -> Findings:
    if code_page.length(name) >= txd.NAME_BYTES:
        message = f"the texture {shown(name)} has more than {txd.NAME_BYTES - 1} letters"
        yield FILE.error(message, "Shorten its name")
    elif textures.locate(name, context) is None:
        yield rules.missing_texture(FILE, name, f"that name in {context.path.stem}.txd")
