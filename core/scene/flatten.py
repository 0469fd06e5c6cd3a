"""For formats without a tree of objects: meshes and bones in one space, of a limited size."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .animation import TRANSFORM_CHANNELS, Animation, Curve, Target
from .arrays import Floats
from .mesh import Mesh, Morph
from .posing import local_matrices
from .splitting import Split, split_at_seams
from .transforms import (
    IDENTITY,
    affine,
    decompose,
    determinant,
    inverse,
    to_matrix,
    transform_normals,
    transform_points,
)
from .tree import Node, Scene


def is_identity(matrix: Floats) -> bool:
    return matrix is IDENTITY or bool(np.abs(matrix - IDENTITY).max() < 1e-7)


def transformed(mesh: Mesh, matrix: Floats) -> Mesh:
    """The mesh with the matrix applied. It still faces outwards after a mirror."""
    if is_identity(matrix):
        return mesh
    if is_identity(affine(matrix[:3, :3])):  # A plain move must not round the normals anew.
        return replace(mesh, positions=transform_points(matrix, mesh.positions))
    mesh = replace(
        mesh,
        positions=transform_points(matrix, mesh.positions),
        normals=None if mesh.normals is None else transform_normals(matrix, mesh.normals),
        morphs=[Morph(m.name, m.offsets @ matrix[:3, :3].T, m.origin) for m in mesh.morphs],
    )
    if determinant(matrix) >= 0:
        return mesh
    corners = np.arange(mesh.triangles.size).reshape(-1, 3)[:, ::-1].ravel()
    return replace(
        mesh,
        triangles=mesh.triangles[:, ::-1],
        normals=None if mesh.normals is None else mesh.normals[corners],
        uvs=[uv[corners] for uv in mesh.uvs],
        colours=None if mesh.colours is None else mesh.colours[corners],
        in_file_order=False,
    )


def reduced(mesh: Mesh, uv_sets: int, *, keep_skin: bool = False) -> tuple[Mesh, list[str]]:
    """Without morphs, colours, further UV sets and a skin; and what it has lost by that."""
    extras = {
        "shape keys": mesh.morphs,
        "bone weights": mesh.skin and not keep_skin,
        "vertex colours": mesh.colours is not None,
        "further UV maps": mesh.uvs[uv_sets:],
    }
    if lost := [what for what, present in extras.items() if present]:
        skin = mesh.skin if keep_skin else None
        mesh = replace(mesh, morphs=[], skin=skin, colours=None, uvs=mesh.uvs[:uv_sets])
    return mesh, lost


def along_longest_side(mesh: Mesh) -> Floats:
    """Where each face lies. A cut across that keeps a piece in one place, and doubles little."""
    corners = mesh.positions[mesh.triangles[:, 0]]
    return corners[:, np.ptp(corners, axis=0).argmax()]


def pieces(mesh: Mesh, max_vertices: int) -> Iterator[tuple[Mesh, Split]]:
    """The mesh split at its seams, in as many pieces as it takes to keep within the limit."""
    split = split_at_seams(mesh)
    if len(split.vertices) <= max_vertices:
        yield mesh, split
        return
    order = np.argsort(along_longest_side(mesh), kind="stable")
    for faces in np.array_split(order, len(split.vertices) // max_vertices + 1):
        if len(faces):
            yield from pieces(mesh.part(np.sort(faces)), max_vertices)


@dataclass(eq=False)
class Joint:
    """A bone of a skeleton that stands alone, with the objects above it folded in."""

    chain: list[Node]
    """From just below the parent joint down to the joint's own node."""
    parent: "Joint | None"
    unscale: Floats
    """Takes the scale of the objects above out of the joint's axes, leaving it in the lengths."""

    @property
    def node(self) -> Node:
        return self.chain[-1]

    def is_plain(self, animation: Animation | None = None) -> bool:
        """Whether its local matrix is just its node's."""
        above = self.chain[:-1]
        return is_identity(self.unscale) and not any(
            not is_identity(node.matrix) or curves_of(node, animation) for node in above
        )

    def rest(self) -> Floats:
        return self._joined([node.matrix for node in self.chain])

    def matrices(self, animation: Animation, times: Floats) -> Floats:
        return self._joined([local_matrices(node, animation, times) for node in self.chain])

    def _joined(self, matrices: list[Floats]) -> Floats:
        result = IDENTITY if self.parent is None else inverse(self.parent.unscale)
        for matrix in matrices:
            result = result @ matrix
        return result @ self.unscale


def curves_of(node: Node, animation: Animation | None) -> list[Curve]:
    tracks = animation.tracks if animation else {}
    return [c for channel in TRANSFORM_CHANNELS if (c := tracks.get(Target(node.id, channel)))]


def joints(scene: Scene, wanted: Collection[int]) -> list[Joint]:
    """The wanted nodes as a skeleton, depth first."""
    children, world = scene.children(), scene.world_matrices()
    found = []
    waiting: list[tuple[Node, list[Node], Joint | None, Floats]]
    waiting = [(node, [], None, IDENTITY) for node in reversed(children[0])]
    while waiting:
        node, chain, parent, outer = waiting.pop()
        chain = [*chain, node]
        outer = outer if node.kind == "bone" else world[node.id]
        if node.id in wanted:
            found.append(parent := Joint(chain, parent, _unscale(outer, world[node.id])))
            chain = []
        waiting += [(child, chain, parent, outer) for child in reversed(children[node.id])]
    return found


def _unscale(outer: Floats, world: Floats) -> Floats:
    if outer is IDENTITY or is_identity(outer):
        return IDENTITY
    scale = decompose(outer).scale
    if np.abs(scale - 1).max() < 1e-5:
        return IDENTITY
    if np.ptp(scale) < 1e-5 * np.abs(scale).max():
        return affine(np.eye(3) / scale.mean())
    return affine(inverse(world[:3, :3]) @ to_matrix(decompose(world).rotation))
