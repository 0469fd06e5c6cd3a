"""What a map shows besides its collision: visible models, lights, cull zones and LOD twins."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ....context import Context
from ....scene import Mesh, Node
from ....scene.mesh import BOX_TRIANGLES
from ....scene.transforms import IDENTITY, inverse
from ....scene.tree import parents_first
from ...codecs import effects, ide, ipl
from ...properties import MODEL, PART, TXD, VISIBLE_MODELS
from ..rows.lights import is_light, read_light
from ..rows.names import is_lod, twin_key
from ..rows.zones import read_zone, zone_rows
from .nodes import SceneBuilder, box_corners, shifted
from .visible_models import VisibleModels

COLLISION, LOD, LIGHTS, ZONES = "Collision", "LOD", "Lights", "Cull Zones"
_TWIN_REACH = 100.0
"""In metres. A twin's origin need not be its building's."""
_MAX_STRAY_TWINS = 2000


def shows_city(context: Context) -> bool:
    """Version 0.2 showed collision alone, and its imports are read again as they were."""
    return not context.replaying or VISIBLE_MODELS.key in context.options


def add_lights(builder: SceneBuilder, documents: Sequence[ide.Document]) -> None:
    rows: dict[str, list[str]] = {}
    for document in reversed(documents):
        by_id = effects.rows_by_owner(document, "2dfx")
        rows |= {
            each.model.lower(): by_id.get(each.id, []) for each in reversed(document.definitions)
        }

    @cache
    def lights(name: str) -> list[Node]:
        own = filter(is_light, rows.get(name.lower(), []))
        return [read_light(row, f"{name}_light{number}") for number, row in enumerate(own, 1)]

    for node in builder.components:
        for light in lights(node.name):
            builder.add(light, node.id).collection = LIGHTS


def add_zones(builder: SceneBuilder, document: ipl.Document) -> None:
    for section, index in zone_rows(document):
        low, high, properties = read_zone(str(section.rows[index]))
        zone = Node(0, "cull zone", "box", matrix=shifted((low + high) / 2), properties=properties)
        zone.mesh = Mesh(box_corners(high - low), BOX_TRIANGLES)
        zone.wire, zone.collection = True, ZONES
        builder.add(zone)


def add_models(builder: SceneBuilder, names: Sequence[str], context: Context) -> None:
    """`names` has each component's model."""
    scene, components = builder.scene, list(builder.components)
    for node in scene.nodes.values():
        if node.id > len(names) and not node.collection:
            node.collection = COLLISION
    models, is_textured = VisibleModels(scene, context), False
    is_wanted = VISIBLE_MODELS.of(context.options)
    for node, name in zip(components, names, strict=True):
        if is_wanted and (parts := models.parts(name, TXD.of(node.properties))):
            _add_parts(builder, node, parts)
            is_textured = is_textured or not is_lod(name)
    models.report()
    for node in components:
        node.collection = LOD if is_lod(node.name) else ""
    _attach_twins([node for node in components if not node.parent])
    # Twins go last, so that the buildings keep their order and with it their names in Blender.
    components.sort(key=lambda node: node.collection == LOD)
    scene.nodes = parents_first([*components, *scene.nodes.values()])
    # Without visible models, collision is all that there is to see.
    if not all(node.collection for node in components):
        scene.hidden_collections = (COLLISION, LOD) if is_textured else (LOD,)


def _add_parts(builder: SceneBuilder, component: Node, parts: list[Node]) -> None:
    """The component is itself the first, so that a click on a building takes its placement."""
    if parts[0].matrix is IDENTITY:
        component.kind, component.mesh = "mesh", parts[0].mesh
        component.properties = component.properties | {PART.key: MODEL}
        parts = parts[1:]
    for part in parts:
        collection = LOD if part.hidden or is_lod(component.name) else ""
        builder.add(replace(part, hidden=False, collection=collection), component.id)


def _attach_twins(components: list[Node]) -> None:
    """Each LOD model becomes the child of the building that it stands for."""
    groups: dict[str, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for node in components:
        groups[twin_key(node.name)][is_lod(node.name)].append(node)
    for buildings, twins in groups.values():
        for building, twin in _pairs(buildings, twins) if twins else ():
            if np.array_equal(building.matrix, twin.matrix):
                twin.parent, twin.matrix = building.id, IDENTITY
            elif abs(np.linalg.det(building.matrix)) > 1e-6:
                twin.parent, twin.matrix = building.id, inverse(building.matrix) @ twin.matrix


def _pairs(buildings: list[Node], twins: list[Node]) -> list[tuple[Node, Node]]:
    """Those in the same spot, and then the nearest."""
    spots = defaultdict(list)
    for node in reversed(buildings):
        spots[node.matrix[:3, 3].tobytes()].append(node)
    pairs, strays = [], []
    for twin in twins:
        if there := spots[twin.matrix[:3, 3].tobytes()]:
            pairs.append((there.pop(), twin))
        else:
            strays.append(twin)
    free = [node for there in spots.values() for node in there]
    places = np.array([node.matrix[:3, 3] for node in free])
    for twin in strays[:_MAX_STRAY_TWINS] if free else ():
        distances = np.linalg.norm(places - twin.matrix[:3, 3], axis=1)
        if distances[nearest := int(distances.argmin())] <= _TWIN_REACH:
            pairs.append((free[nearest], twin))
            places[nearest] = np.inf
    return pairs
