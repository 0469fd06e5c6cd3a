"""A particle system's gravities, bombs and colliders as the rows of tables, and back."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ....scene.properties import Property
from ... import particle_properties as settings
from ...codecs import nif
from ..blocks.editor import Editor
from ..blocks.tree import chained

Row = Mapping[str, Any]

TABLES: tuple[tuple[Property, str, Any], ...] = (
    (settings.GRAVITY, "particle_modifier", nif.NiGravity),
    (settings.BOMBS, "particle_modifier", nif.NiParticleBomb),
    (settings.COLLIDERS, "particle_collider", (nif.NiPlanarCollider, nif.NiSphericalCollider)),
)
"""Each with the controller's chain that holds its blocks, and their class."""
_COLUMNS: dict[type, dict[str, Property]] = {
    nif.NiGravity: {
        "strength": settings.STRENGTH,
        "force_type": settings.PULLS,
        "direction": settings.DIRECTION,
        "position": settings.POSITION,
        "decay": settings.DECAY,
    },
    nif.NiParticleBomb: {
        "symmetry_type": settings.PUSHES,
        "strength": settings.BLAST,
        "position": settings.POSITION,
        "direction": settings.AXIS,
        "decay_type": settings.WEAKENS,
        "decay": settings.RANGE,
        "start_time": settings.GOES_OFF,
        "duration": settings.DURATION,
    },
    nif.NiPlanarCollider: {
        "bounce": settings.BOUNCE,
        "position": settings.POSITION,
        "width": settings.WIDTH,
        "height": settings.LENGTH,
    },
    nif.NiSphericalCollider: {
        "bounce": settings.BOUNCE,
        "position": settings.POSITION,
        "radius": settings.RADIUS,
    },
}


def read_tables(document: nif.Document, controller: Any) -> Iterator[tuple[str, list[Row]]]:
    for table, chain, cls in TABLES:
        if found := chained(document, getattr(controller, chain), cls):
            yield table.key, [{"id": id, **_row(block)} for id, (_, block) in enumerate(found, 1)]


def _row(block: Any) -> Row:
    row = {each.key: getattr(block, name) for name, each in _COLUMNS[type(block)].items()}
    if isinstance(block, nif.NiPlanarCollider):
        row |= {settings.NORMAL.key: block.plane[:3], settings.WIDTH_AXIS.key: block.x_axis}
    elif isinstance(block, nif.NiSphericalCollider):
        row[settings.SHAPE.key] = settings.SPHERE
    return row


def write_table(editor: Editor, number: int, chain: str, cls: Any, rows: Sequence[Row]) -> None:
    """`number` is the controller's. The rows take the places of the old blocks in its chain."""
    controller = editor.document.blocks[number]
    old = chained(editor.document, getattr(controller, chain), cls)
    by_id = {id: block for id, (_, block) in enumerate(old, 1)}
    for at, _ in old[len(rows) :]:
        editor.replace(controller, chain, at, None)
    for index, row in enumerate(rows):
        own = cls[settings.SHAPE.of(row) == settings.SPHERE] if isinstance(cls, tuple) else cls
        block = _block(own, row, by_id.get(row.get("id", 0)))
        block.controller = number
        if index < len(old):
            editor.replace(controller, chain, old[index][0], block)
        else:
            editor.append(controller, chain, block)


def _block(cls: type[Any], row: Row, old: Any) -> Any:
    was = _row(old) if isinstance(old, cls) else {}
    block = copy.copy(old) if was else cls()
    for name, each in _COLUMNS[cls].items():
        setattr(block, name, each.of(row))

    def changed(*columns: Property) -> bool:
        return any(tuple(each.of(row)) != was.get(each.key) for each in columns)

    if cls is nif.NiPlanarCollider:
        normal, distance = block.plane[:3], block.plane[3]
        if changed(settings.NORMAL, settings.WIDTH_AXIS):
            block.x_axis, block.y_axis, normal = settings.axes_of(row)
        if changed(settings.NORMAL, settings.POSITION):
            distance = float(np.dot(normal, block.position))
        block.plane = (*normal, distance)
    return block
