"""A creature's box, which Blender shows as the bounds of eight vertices.

Those follow every kind of Apply, whereas an empty forgets its proportions. The game measures the
box from the model's origin, wherever its node stands.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ....scene import Floats, Mesh, Node, Scene
from ....scene.arrays import finite
from ....scene.transforms import IDENTITY, inverse, transform_points
from ...keywords import BOUNDING_BOX, ROOT_THAT_STAYS
from ...properties import BOX_CENTRE, BOX_EXTENTS, FLAGS, TYPE
from ..blocks.tree import is_close
from .draft import Draft, ancestors

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_COLLIDES_BY_BOX = 4


def show_box(scene: Scene) -> None:
    for node in scene.nodes.values():
        extents = BOX_EXTENTS.of(node.properties)
        if min(extents) > 0 and node.kind == "empty" and node.parent and _is_named(node):
            corners = _CORNERS * extents + BOX_CENTRE.of(node.properties)
            to_node = inverse(finite(scene.world_matrices()[node.id])) @ _frame(
                scene.nodes, node.id
            )
            points = finite(transform_points(to_node, corners)).astype(np.float32)
            node.kind, node.mesh = "mesh", Mesh(points, np.zeros((0, 3), np.int32))
            return


def _is_named(node: Node) -> bool:
    return node.name.lower() == BOUNDING_BOX


def _frame(nodes: dict[int, Node], id: int) -> Floats:
    """From the game's space to Blender's, which shows the root's transform."""
    root = next(iter(ancestors(nodes, id)), None)
    return IDENTITY if root is None or root.name.lower() == ROOT_THAT_STAYS else finite(root.matrix)


def _is_shown_box(node: Node | None) -> bool:
    """Shapes have no Type."""
    return bool(node and node.kind == "mesh" and TYPE.key in node.properties)


def take_boxes(draft: Draft) -> dict[int, Floats]:
    """Make plain nodes of the boxes, and return their corners in the world."""
    corners = {}
    for node in list(draft.nodes.values()):
        was = draft.changes.was(node)
        is_new = _is_named(node) and not (was and _is_named(was)) and node.kind != "bone"
        if not is_new and not _is_shown_box(was):
            continue
        points = node.mesh.positions if node.mesh else _CORNERS * node.radius
        is_typed = any(
            each.of(node.properties) != each.of(was.properties if was else {})
            for each in (BOX_CENTRE, BOX_EXTENTS)
        )
        if points.any() and not is_typed:
            corners[node.id] = transform_points(
                draft.changes.after.world_matrices()[node.id], points
            )
        if node.mesh:
            draft.update(node.id, kind="empty", mesh=None)
        if is_new and FLAGS.key not in node.properties:
            draft.set_properties(node.id, {FLAGS.key: _COLLIDES_BY_BOX})
    for id, was in draft.before.items():
        if _is_shown_box(was):
            draft.before[id] = replace(was, kind="empty", mesh=None)
    return corners


def set_boxes(draft: Draft, corners: dict[int, Floats]) -> None:
    for id, points in corners.items():
        points = transform_points(inverse(_frame(draft.nodes, id)), points)
        low, high = points.min(axis=0), points.max(axis=0)
        size = np.abs(points).max()
        for each, value in ((BOX_CENTRE, (high + low) / 2), (BOX_EXTENTS, (high - low) / 2)):
            if not is_close(value / size, np.array(each.of(draft.nodes[id].properties)) / size):
                draft.set_properties(id, {each.key: tuple(value.tolist())})
