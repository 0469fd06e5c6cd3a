"""An edited Scene as its MSH."""

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Floats, Mesh, Node
from ....scene.flatten import Joint, curves_of, joints, transformed
from ....scene.transforms import IDENTITY, inverse
from ....text import code_page
from ...codecs import msh
from ...poses import posed_points
from ...properties import DAMAGE_STAGE, LEVEL_OF_DETAIL
from . import geometry
from .keys import apply_keys, timeline_of
from .reading import IDS_A_SLOT
from .table_rows import TableRows

_SAME_FACES = "An MSH keeps its faces: only positions, UVs, normals, materials and keys are saved"


def apply(changes: Changes, document: msh.Document | None, context: Context) -> msh.Document:
    if document is None:
        raise FormatError(
            "an MSH cannot be made from nothing, since parts of it are not understood. Import one "
            "of the game's and reshape that"
        )
    skeleton, report = _skeleton(changes, document), context.report
    animation, before = timeline_of(changes, report), posed_points(document)
    edits = _apply_slots(document, skeleton, changes, animation, report)
    rows = TableRows(changes, context)
    materials = {slot: rows.of_faces(mesh, label) for slot, (label, _, mesh) in edits.items()}
    if edited := {slot: each for slot, each in edits.items() if each[1] is not each[2]}:
        geometry.apply_vertices(document, edited, report)
    if materials:
        geometry.apply_materials(document, materials)
    rows.save()
    apply_keys(document, skeleton, changes, animation)
    _apply_names(document, skeleton, changes)
    geometry.grow_bounds(document, before, posed_points(document))
    return document


def _label(node: Node) -> str:
    return node.label or node.name


def _skeleton(changes: Changes, document: msh.Document) -> list[Joint]:
    """The file's nodes in its order, with their parents set."""
    ids = range(1, len(document.nodes) + 1)
    if gone := [changes.before.nodes[id].name for id in ids if id not in changes.after.nodes]:
        raise FormatError(
            f'the node "{gone[0]}" is missing, and the game\'s other files know nodes by number. '
            "Export the whole model; to hide a part, delete only its meshes"
        )
    skeleton = sorted(joints(changes.after, ids), key=lambda joint: joint.node.id)
    for joint in skeleton:
        parent = joint.parent.node if joint.parent else None
        if parent and parent.id > joint.node.id:
            raise FormatError(
                f'"{_label(joint.node)}" cannot go below "{_label(parent)}", which follows it in '
                "the file. Choose another parent"
            )
        document.nodes["parent"][joint.node.id - 1] = parent.id - 1 if parent else msh.NONE
    return skeleton


def _rest_matrices(skeleton: list[Joint]) -> dict[int, Floats]:
    """In the world, without the scale that the user may have given them."""
    world: dict[int, Floats] = {}
    for joint in skeleton:
        above = world[joint.parent.node.id] if joint.parent else IDENTITY
        world[joint.node.id] = above @ joint.rest()
    return world


def _apply_slots(
    document: msh.Document,
    skeleton: list[Joint],
    changes: Changes,
    animation: Animation | None,
    report: Report,
) -> geometry.Edits:
    """Fills the nodes' slots from the meshes below them, and gives those in their nodes' space."""
    scene, old_slots = changes.after, document.nodes["slots"].copy()
    world, rest = scene.world_matrices(), _rest_matrices(skeleton)
    above = {node.id for joint in skeleton for node in joint.chain}
    parents = {node.parent for node in scene.nodes.values()}
    document.nodes["slots"] = msh.NONE
    owners, edits = {0: 0}, dict[int, tuple[str, Mesh, Mesh]]()
    for node in scene.nodes.values():
        label, was = _label(node), changes.was(node)
        owner = owners[node.id] = node.id if node.id in rest else owners[node.parent]
        if node.id not in above and curves_of(node, animation):
            raise FormatError(f'"{label}" has keys, but only nodes move. Key the empty above it')
        if node.mesh is None:
            if node.id not in above and node.id not in parents:
                report.warn(f'No node can be added to an MSH: "{label}" is left out', label)
            continue
        if was is None or was.mesh is None:
            raise FormatError(f'"{label}" is a new mesh. {_SAME_FACES}')
        if not owner:
            raise FormatError(f'"{label}" is below no node. Parent it to one of the empties')
        mesh = transformed(node.mesh, inverse(rest[owner]) @ world[node.id])
        if mesh.morphs or mesh.colours is not None or len(mesh.uvs) > len(was.mesh.uvs):
            report.warn(f'"{label}": an MSH holds no shape keys, colours or further UV maps', label)
        if not mesh.in_file_order:
            raise FormatError(
                f'the faces of "{label}" have changed, or it is mirrored. {_SAME_FACES}'
            )
        place, number = divmod(was.id - 1, IDS_A_SLOT)
        slot = int(old_slots[number].ravel()[place - 1])
        cell = owner - 1, DAMAGE_STAGE.of(node.properties), LEVEL_OF_DETAIL.of(node.properties)
        if not (0 <= cell[1] < msh.STAGES and 0 <= cell[2] < msh.LEVELS):
            raise FormatError(f'"{label}" has no valid damage stage or level of detail. Choose one')
        if document.nodes["slots"][cell] != msh.NONE:
            raise FormatError(
                f'"{label}" has the damage stage and level of detail of another mesh of its node. '
                "Change one under Object > Parkan Slot"
            )
        document.nodes["slots"][cell] = slot
        other, _, known = edits.setdefault(slot, (label, was.mesh, mesh))
        if not _are_alike(known, mesh):
            raise FormatError(f'"{label}" and "{other}" are one mesh in the file. Edit them alike')
    return edits


def _are_alike(a: Mesh, b: Mesh) -> bool:
    pairs = [(a.positions, b.positions), (a.slots(), b.slots()), *zip(a.uvs, b.uvs, strict=False)]
    return a is b or (a.materials == b.materials and all(np.allclose(*pair) for pair in pairs))


def _apply_names(document: msh.Document, skeleton: list[Joint], changes: Changes) -> None:
    for number, node in enumerate(joint.node for joint in skeleton):
        if node.name != changes.before.nodes[node.id].name:
            name = code_page.encode(node.name, msh.CODE_PAGE)
            if number >= len(document.name_fields):
                raise FormatError(f'this model holds no names, so "{node.name}" cannot have one')
            if len(name) >= msh.NAME_BYTES:
                raise FormatError(
                    f'"{node.name}" has over {msh.NAME_BYTES - 1} letters. Shorten it'
                )
            document.name_fields[number] = list(name.ljust(msh.NAME_BYTES, b"\0"))
