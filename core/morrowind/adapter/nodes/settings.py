"""A node's type, flags and other settings as declared properties, and back."""

from typing import Any

from ....errors import FormatError
from ....scene import Node
from ...codecs import nif
from ...properties import (
    ACTIVE_CHILD,
    BOX_CENTRE,
    BOX_EXTENTS,
    CHILD_ORDER,
    FLAGS,
    HIDDEN,
    LOD_CENTRE,
    LOD_RANGE,
    NOTE,
    NOTES,
    TYPE,
)
from ..blocks.editor import Editor
from ..blocks.tree import chained

UNSEEN_TYPES = (nif.RootCollisionNode, nif.AvoidNode)
_HIDDEN_BIT = 1
_BOX = 1
_USUAL_FLAGS: dict[type, int] = {nif.RootCollisionNode: 3, nif.NiBSAnimationNode: 42}
"""What a node needs to work as its type, given unless the user has set flags."""


def read_properties(document: nif.Document, block: nif.NiAVObject) -> dict[str, Any]:
    values: dict[str, Any] = {
        HIDDEN.key: bool(block.flags & _HIDDEN_BIT),
        FLAGS.key: block.flags & ~_HIDDEN_BIT,
    }
    if not isinstance(block, nif.NiTriBasedGeom):
        values[TYPE.key] = type(block).__name__
    if isinstance(block, nif.NiLODNode):
        values[LOD_CENTRE.key] = tuple(block.lod_center)
    elif isinstance(block, nif.NiSwitchNode):
        values[ACTIVE_CHILD.key] = block.active_index
    if block.bounding_volume and (box := block.bounding_volume.box):
        values |= {BOX_CENTRE.key: tuple(box.center), BOX_EXTENTS.key: tuple(box.extents)}
    if notes := chained(document, block.extra_data, nif.NiStringExtraData):
        values[NOTES.key] = [{NOTE.key: note.text} for _, note in notes]
    return values


def read_switched(node: Node, switch: nif.NiSwitchNode, slot: int) -> None:
    """A switch hides all of its children but one. Of levels of detail, the nearest is shown."""
    shown = switch.active_index
    if isinstance(switch, nif.NiLODNode) and len(switch.lod_levels):
        shown = int(switch.lod_levels[:, 0].argmin())
        if slot < len(switch.lod_levels):
            node.properties[LOD_RANGE.key] = tuple(switch.lod_levels[slot].tolist())
    node.properties[CHILD_ORDER.key] = slot
    node.hidden |= slot != shown


def notes_of(node: Node) -> list[str]:
    return [NOTE.of(row) for row in NOTES.of(node.properties)]


def node_class(node: Node) -> type[nif.NiNode] | None:
    """None if its type is not one that holds children."""
    cls = nif.BLOCK_TYPES.get(TYPE.of(node.properties))
    return cls if cls and issubclass(cls, nif.NiNode) else None


def write_properties(editor: Editor, number: int, node: Node, old: dict[str, Any]) -> None:
    """Write the values that differ from `old`. A switch's are written with its children."""
    new = node.properties

    def changed(*declared: Any) -> bool:
        return [each.of(new) for each in declared] != [each.of(old) for each in declared]

    block: Any = editor.document.blocks[number]
    if changed(FLAGS, HIDDEN):
        block.flags = FLAGS.of(new) & 0xFFFF & ~_HIDDEN_BIT | HIDDEN.of(new)
    if changed(TYPE):
        cls = node_class(node)
        if cls and isinstance(block, nif.NiNode):
            block = editor.convert(number, cls)
            block.flags |= 0 if changed(FLAGS) else _USUAL_FLAGS.get(cls, 0)
            if TYPE.of(old) == "RootCollisionNode":
                block.flags &= ~_HIDDEN_BIT
        elif not isinstance(block, nif.NiTriBasedGeom):
            raise FormatError(
                f'"{node.label}" is a {type(block).__name__}, and cannot become a {TYPE.of(new)}. '
                "Set its Type back, or parent it to an empty of that Type"
            )
    if isinstance(block, nif.NiLODNode) and changed(TYPE, LOD_CENTRE):
        block.lod_center = LOD_CENTRE.of(new)
    if changed(BOX_CENTRE, BOX_EXTENTS):
        _write_box(block, new)
    if changed(NOTES):
        editor.remove(block, "extra_data", nif.NiStringExtraData)
        for row in NOTES.of(new):
            editor.append(
                block, "extra_data", nif.NiStringExtraData(text=editor.text(NOTE.of(row)))
            )


def _write_box(block: nif.NiAVObject, values: dict[str, Any]) -> None:
    old = (block.bounding_volume and block.bounding_volume.box) or nif.BoxBound()
    box = nif.BoxBound(center=BOX_CENTRE.of(values), axes=old.axes, extents=BOX_EXTENTS.of(values))
    block.bounding_volume = nif.BoundingVolume(shape=_BOX, box=box) if any(box.extents) else None
