"""Files that name a mesh's material slots: onto the mesh, and back from it.

The mesh keeps such a file's record apart from its own, so it can also come from another file.
"""

from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object, Text

from ...core.changes import Changes, as_baseline, compare
from ...core.context import Edit
from ...core.errors import FormatError
from ...core.game.declaration import Game
from ...core.report import Report
from ...core.scene import Material as SceneMaterial
from ...core.scene import Node, Scene
from ...core.scene.properties import Property
from ...core.scene.slots import SlotTable, follow_slots, swatch
from ..blender.linked import require_local
from ..capture.mesh import read
from ..scope import Scope
from ..stored.declared import read_values, write_values
from ..stored.names import file_name
from ..stored.source import Source

_NODE = 1
"""The id of the one node of such a file."""


def _has_own_slots(obj: Object) -> bool:
    return obj.type == "MESH" and not (obj.oldbones.shows_sprites or obj.oldbones.shows_particles)


def active_mesh() -> Object | None:
    """The user's mesh that a table would go onto. Another table's swatch is not one."""
    obj = bpy.context.view_layer.objects.active
    if obj is None or not _has_own_slots(obj):
        return None
    is_swatch = obj.oldbones.source and obj.oldbones.source == obj.oldbones.slots_source
    return None if is_swatch else obj


def _declared(game: Game) -> dict[str, Property]:
    sections = (section for section in game.sections if "slots" in section.kinds)
    return {each.key: each for section in sections for each in section.properties}


def _slot_tables(game: Game) -> list[SlotTable]:
    return [each for each in _declared(game).values() if isinstance(each, SlotTable)]


def _materials(obj: Object) -> list[Material | None]:
    return [slot.material for slot in obj.material_slots]


def row_places(obj: Object, table: SlotTable) -> list[int | None]:
    """For each slot, the index of its stored row. The user may have changed the slots since."""
    return follow_slots([row.material for row in getattr(obj.oldbones, table.key)], _materials(obj))


def _slot_rows(obj: Object, table: SlotTable) -> list[dict[str, Any]]:
    rows = table.of(read_values(obj.oldbones, {table.key: table}))
    return [{} if place is None else rows[place] for place in row_places(obj, table)]


def match_rows(obj: Object, table: SlotTable) -> None:
    """Store one row for each slot, in their order."""
    write_values(obj.oldbones, {table.key: _slot_rows(obj, table)}, {table.key: table})
    _tie_rows(obj, table)


def _tie_rows(obj: Object, table: SlotTable) -> None:
    for row, material in zip(getattr(obj.oldbones, table.key), _materials(obj), strict=False):
        row.material = material


def adopt(obj: Object, source: Source) -> None:
    """Note that the object's slots and rows, as they stand, are the file's."""
    game = source.kind.game
    for table in _slot_tables(game):
        _tie_rows(obj, table)
    source.set_baseline(as_baseline(_capture(obj, game, source.record)))
    obj.oldbones.slots_source = source.record


def put_on(
    obj: Object, node: Node, materials: Sequence[Material | None], source: Source, report: Report
) -> None:
    """Give the user's mesh the slots and values of a file's node, or else leave it as it was."""
    require_local(obj, obj.data)
    game = source.kind.game
    restore = _keepsake(obj, game)
    try:
        _set_slots(obj, materials)
        for slot in obj.material_slots:
            slot.link = "DATA"
        _set_values(obj, node.properties, game)
        adopt(obj, source)
    except BaseException:
        restore()
        raise
    highest = int(_face_slots(obj).max(initial=0))
    if highest >= len(materials):
        report.warn(
            f'Faces of "{obj.name}" use slot {highest + 1}, but the table has {len(materials)}'
        )


def _keepsake(obj: Object, game: Game) -> Callable[[], None]:
    """A function that puts the slots and their values back as they are now."""
    materials, active = list(obj.data.materials), obj.active_material_index
    links = [(slot.link, slot.material) for slot in obj.material_slots]
    values = _values(obj, game)

    def restore() -> None:
        _set_slots(obj, materials)
        for slot, (link, material) in zip(obj.material_slots, links, strict=True):
            slot.link, slot.material = link, material
        obj.active_material_index = active
        _set_values(obj, values, game)
        for table in _slot_tables(game):
            _tie_rows(obj, table)

    return restore


def _face_slots(obj: Object) -> Any:
    return read(obj.data.polygons, "material_index", 1, np.intc)


def _set_slots(obj: Object, materials: Sequence[Material | None]) -> None:
    # Removing a slot renumbers the faces, but a face's number is what names its row.
    faces, slots = _face_slots(obj), obj.data.materials
    slots.clear()
    for material in materials:
        slots.append(material)
    obj.data.polygons.foreach_set("material_index", faces)
    obj.active_material_index = 0


def _set_values(obj: Object, values: dict[str, Any], game: Game) -> None:
    known = _declared(game)
    for key in known:
        obj.oldbones.property_unset(key)
    write_values(obj.oldbones, values, known)


def _values(obj: Object, game: Game) -> dict[str, Any]:
    values = read_values(obj.oldbones, _declared(game))
    if obj.oldbones.slots_source or values:
        values |= {table.key: _slot_rows(obj, table) for table in _slot_tables(game)}
    return values


def _capture(obj: Object, game: Game, record: Text | None) -> Scene:
    """The slots and their values. Such a file holds neither the shape nor the shading."""
    scene = Scene()
    ids: dict[Material | None, int] = {None: 0}
    for material in _materials(obj):
        if material is not None and material not in ids:
            id = ids[material] = -len(ids)
            origin = material.oldbones.id if record and material.oldbones.source == record else 0
            scene.materials[id] = SceneMaterial(
                id, file_name(material), origin=origin, label=material.name
            )
    mesh = swatch([ids[material] for material in _materials(obj)])
    node = scene.add(Node(-1, file_name(obj), "mesh", mesh=mesh, label=obj.name))
    node.properties, node.origin = _values(obj, game), _NODE if record else 0
    return scene


def _holder(scope: Scope, report: Report) -> Object:
    meshes = [obj for obj in scope.objects if _has_own_slots(obj) and obj.material_slots]
    active = bpy.context.view_layer.objects.active
    if active in meshes:
        return active
    meshes = [obj for obj in meshes if obj.oldbones.slots_source] or meshes
    if not meshes:
        raise FormatError("there is no mesh with material slots to export. Add a material to one")
    if len(meshes) > 1:
        report.warn(
            f'A table holds the slots of one mesh, so only "{meshes[0].name}" is exported. '
            "Make another one active to export that"
        )
    return meshes[0]


def slot_edit(scope: Scope, game: Game, report: Report) -> Edit:
    """What the user has done to the table of the scope's mesh."""
    obj = _holder(scope, report)
    record = obj.oldbones.slots_source
    if record is None or (source := Source(record)).kind.game is not game:
        return Edit(Changes(Scene(), as_baseline(_capture(obj, game, None))))
    document, original, baseline, _ = source.original()
    changes = compare(original, baseline, _capture(obj, game, record))
    return Edit(changes, document, source.path, data=source.data, record=record)
