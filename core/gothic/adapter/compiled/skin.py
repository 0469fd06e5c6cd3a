"""Soft skins. A file holds each vertex once in the model's space and once in each of its nodes'.

The two together give away the pose in which the skin was bound. An armour's is not its hierarchy's.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise, starmap

import numpy as np

from ....errors import FormatError
from ....scene import Floats, Ints, Mesh, Skin
from ....scene.arrays import Flags, rows_differ
from ....scene.transforms import IDENTITY, affine, determinant, inverse, transform_points
from ...codecs import mdh, skin
from ...codecs.fields import OrientedBox, check_indices
from .axes import bounded, swapped
from .edits import quoted
from .mesh import MeshEdit, set_vertex_normals

FIRST_BONE = 2
"""The id of a hierarchy's first node. The others follow it."""

_TOLERANCE = 0.01
_WEIGHTED_NODES = 256
"""A weight names its node in one byte."""


def _pairs(skins: Sequence[skin.Skin]) -> dict[int, tuple[Floats, Floats]]:
    """By node: its vertices in its own space, and in the model's."""
    if not skins:
        return {}
    weights = np.concatenate([each.weights for each in skins])
    order = np.argsort(weights["node"], kind="stable")
    nodes, starts = np.unique(weights["node"][order], return_index=True)
    placed = np.concatenate([each.mesh.positions[each.weights["vertex"]] for each in skins])
    own, placed = bounded(weights["position"]).take(order, 0), bounded(placed).take(order, 0)
    groups = starmap(slice, pairwise([*starts.tolist(), len(order)]))
    return {node: (own[at], placed[at]) for node, at in zip(nodes.tolist(), groups, strict=True)}


def _fits(matrix: Floats, own: Floats, placed: Floats) -> bool:
    return bool(np.abs(transform_points(matrix, own) - placed).max() < _TOLERANCE)


def _best_moves(pairs: Collection[tuple[Floats, Floats]], guess: Floats) -> tuple[Floats, Flags]:
    """The nearest rigid move of each pair, and whether its points left `guess` a say in it.

    Fitting one node at a time makes an armour's import and export a quarter slower.
    """
    counts = np.array([len(own) for own, _ in pairs])
    starts = counts.cumsum() - counts
    points = np.array([np.concatenate(side) for side in zip(*pairs, strict=True)])
    centres = np.add.reduceat(points, starts, axis=1) / counts[:, None]
    own, placed = points - centres.repeat(counts, axis=1)
    spread = np.add.reduceat(placed[:, :, None] * own[:, None], starts)
    say = 1e-6 * (np.abs(spread).max(axis=(1, 2)) + 1)
    left, sizes, right = np.linalg.svd(spread + guess[:3, :3] * say[:, None, None])
    left[:, :, 2] *= np.sign(determinant(left @ right))[:, None]
    turns = left @ right
    shifts = centres[1] - np.einsum("nij,nj->ni", turns, centres[0])
    return affine(turns, shifts), sizes[:, 1] < 1e4 * say


def _fitted(
    own: Floats, placed: Floats, guess: Floats, known: Floats | None = None
) -> Floats | None:
    """The rigid move from `own` to `placed`, if any. `guess` settles what they leave open."""
    if _fits(guess, own, placed):
        return guess
    matrix = _best_moves([(own, placed)], guess)[0][0] if known is None else known
    return matrix if _fits(matrix, own, placed) else None


def bind_matrices(hierarchy: mdh.Document, skins: Sequence[skin.Skin]) -> Floats:
    """Each node in the model's space and the file's axes, standing where the skins were bound."""
    for each in skins:
        check_indices(each.weights["node"], len(hierarchy.nodes), "a weight", "node")
    pairs, known = _pairs(skins), {}
    if pairs:
        rows = zip(pairs, *_best_moves(pairs.values(), np.zeros((3, 3))), strict=True)
        known = {node: move for node, move, is_open in rows if not is_open}
    matrices = bounded([node.matrix for node in hierarchy.nodes]).reshape(-1, 4, 4)
    matrices[:, 3] = IDENTITY[3]
    standing = affine(np.eye(3), bounded(hierarchy.root_translation))
    for index, node in enumerate(hierarchy.nodes):
        above = standing if node.parent == mdh.NO_PARENT else matrices[node.parent]
        guess = bounded(above.dot(matrices[index]))
        bound = _fitted(*pairs[index], guess, known.get(index)) if index in pairs else None
        matrices[index] = guess if bound is None else bound
    return matrices


def add_skin(mesh: Mesh, stored: skin.Skin, bind: Floats) -> None:
    weights = stored.weights
    if not len(weights):
        return
    bones = weights["node"].astype(np.int32) + FIRST_BONE
    vertices = weights["vertex"].astype(np.intp)
    mesh.skin = Skin.from_influences(vertices, bones, weights["weight"], len(mesh.positions))
    with np.errstate(all="ignore"):
        posed = swapped(stored.posed(bind))
    # The game draws from the weights, whatever the mesh's own positions say.
    if rows_differ(posed, mesh.positions, 10 * _TOLERANCE).any():
        mesh.positions = posed


def spaces_without_hierarchy(stored: skin.Skin) -> Floats:
    """The bind matrices that the skin gives away by itself, and NaN for the other nodes."""
    matrices = np.full((_WEIGHTED_NODES, 4, 4), np.nan)
    for node, (own, placed) in _pairs([stored]).items():
        spans_a_plane = np.linalg.matrix_rank(own - own.mean(axis=0), 10 * _TOLERANCE) > 1
        if spans_a_plane and (bound := _fitted(own, placed, IDENTITY)) is not None:
            matrices[node] = bound
    return matrices


def apply_skin(stored: skin.Skin, edit: MeshEdit, bind: Floats) -> None:
    _copy_weights(stored, edit)
    repainted = _apply_weights(stored, edit, len(bind))
    weights = stored.weights = stored.weights.copy()
    rows = (edit.moved | repainted)[weights["vertex"]]
    nodes = weights["node"][rows]
    if np.isnan(bind[nodes]).any():
        raise FormatError(
            f"some moved vertices of {quoted(edit.node)} cannot be placed without its hierarchy. "
            "Put the MDH beside the MDM and import it again, or export as ASC"
        )
    points = swapped(bounded(edit.positions))[weights["vertex"][rows]]
    back = inverse(np.nan_to_num(bind))[nodes]
    weights["position"][rows] = np.einsum("nij,nj->ni", back[:, :3, :3], points) + back[:, :3, 3]
    _turn_normals(stored, edit.reshaded | repainted, bind)
    if rows.any():
        _refit_nodes(stored, set(nodes.tolist()))


def _copy_weights(stored: skin.Skin, edit: MeshEdit) -> None:
    for vertex, origin in enumerate(edit.copied, len(edit.moved) - len(edit.copied)):
        rows = stored.weights[stored.weights["vertex"] == origin]
        rows["vertex"] = vertex
        stored.weights = np.concatenate([stored.weights, rows])


def _apply_weights(stored: skin.Skin, edit: MeshEdit, node_count: int) -> Flags:
    """Returns the vertices that have new rows, whose positions are still to be filled in."""
    old, new = edit.old.skin, edit.new.skin
    if old is None or new is None or new is old:
        return np.zeros(len(edit.moved), bool)
    repainted = new.repainted_since(old)
    vertices, bones, shares = new.influences()
    nodes = bones - FIRST_BONE
    kept = repainted[vertices] & (shares > 0)
    if ((nodes[kept] < 0) | (nodes[kept] >= min(node_count, _WEIGHTED_NODES))).any():
        raise FormatError(f"{quoted(edit.node)} follows a bone that its weights cannot name")
    totals = np.bincount(vertices[kept], shares[kept], len(repainted))
    if loose := int((totals[repainted] == 0).sum()):
        raise FormatError(f"{loose:,} vertices of {quoted(edit.node)} follow no bone. Paint them")
    rows = np.zeros(kept.sum(), skin.WEIGHT)
    rows["vertex"], rows["node"] = vertices[kept], nodes[kept]
    rows["weight"] = shares[kept] / totals[vertices[kept]]
    rows = rows[np.argsort(-rows["weight"], kind="stable")]  # The compiler puts the heaviest first.
    weights = np.concatenate([stored.weights[~repainted[stored.weights["vertex"]]], rows])
    stored.weights = weights[np.argsort(weights["vertex"], kind="stable")]
    return repainted


def _turn_normals(stored: skin.Skin, changed: Flags, bind: Floats) -> None:
    """A vertex's normal is in the space of its first node."""
    weighted, first = np.unique(stored.weights["vertex"], return_index=True)
    axes = np.full((len(changed), 3, 3), np.nan)
    axes[weighted] = bind[stored.weights["node"][first], :3, :3]
    known = changed & ~np.isnan(axes[:, 0, 0])
    set_vertex_normals(stored.mesh, known, axes[known])


def _refit_nodes(stored: skin.Skin, touched: set[int]) -> None:
    """The list of the nodes in use, each with a box round its vertices."""
    boxes = dict(zip(stored.nodes.tolist(), stored.node_bounds, strict=True))
    weights = stored.weights
    for node in sorted(touched):
        points = bounded(weights["position"][weights["node"] == node])[:, None]
        boxes[node] = boxes.get(node, OrientedBox()).refitted(points, points)
    used: Ints = np.array([node for node in boxes if node in weights["node"]], np.int32)
    stored.nodes, stored.node_bounds = used, [boxes[node] for node in used.tolist()]
