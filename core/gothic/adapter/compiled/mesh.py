"""A compiled mesh as a Scene's, and edits written into its own vertices and wedges."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Ints, Mesh, Node
from ....scene.arrays import Flags, rows_differ, unit
from ....scene.splitting import split_where_different
from ....scene.transforms import transform_normals, transform_points
from ...codecs import mesh as codec
from ..two_sided import parted
from .axes import bounded, swapped
from .edits import NeedsSourceError, displacement, quoted
from .materials import MaterialList, apply_materials

_UV_NOISE = 1e-5
_SHARP_EDGE = 0.02
"""How far apart the normals of one wedge's corners may be."""


def _wedges(stored: codec.Mesh) -> tuple[Floats, Ints]:
    """The wedges of all submeshes in one array, and the wedge of each corner."""
    wedges, corners, first = [np.zeros(0, codec.WEDGE)], [np.zeros(0, np.intp)], 0
    for submesh in stored.submeshes:
        wedges.append(submesh.wedges)
        corners.append(submesh.triangles.ravel().astype(np.intp) + first)
        first += len(submesh.wedges)
    return np.concatenate(wedges), np.concatenate(corners)


def to_mesh(stored: codec.Mesh, materials: MaterialList) -> Mesh:
    wedges, corners = _wedges(stored)
    counts = np.array([len(submesh.triangles) for submesh in stored.submeshes], np.intp)
    return Mesh(
        positions=swapped(stored.positions),
        triangles=wedges["vertex"].astype(np.int32)[corners].reshape(-1, 3),
        normals=swapped(wedges["normal"])[corners],
        uvs=[wedges["uv"][corners]],
        materials=materials.slots(stored),
        face_slots=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
    )


@dataclass(eq=False)
class MeshEdit:
    """What was done to one mesh, for the skin or the morphs that depend on it."""

    node: Node
    old: Mesh
    new: Mesh
    matrix: Floats | None
    """How its object was moved."""
    positions: Floats
    """With that move, in the Scene's axes."""
    moved: Flags
    reshaded: Flags
    copied: Ints
    """The vertices of which the mesh has gained a copy, at its end."""


def apply_mesh(stored: codec.Mesh, changes: Changes, id: int, report: Report) -> MeshEdit:
    node = changes.after.nodes[id]
    old, new = changes.before.nodes[id].mesh, node.mesh
    copied = np.zeros(0, np.intp)
    if old and new and not new.in_file_order and (sides := parted(old, new)):
        old, new, copied = sides
        _part_sides(stored, old, copied)
    if old is None or new is None or not new.in_file_order:
        raise NeedsSourceError(
            f"the faces of {quoted(node)} changed, so it would have to be rebuilt"
        )
    if (old.skin is None) != (new.skin is None) and (new.skin or len(old.positions)):
        raise NeedsSourceError(f"{quoted(node)} would have to gain or lose its weights")
    apply_materials(stored, old.materials, _submesh_materials(node, old, new), changes, report)
    positions = new.positions
    if (matrix := displacement(changes, id)) is not None:
        positions = transform_points(matrix, bounded(positions))
    none = np.zeros(len(positions), bool)
    edit = MeshEdit(node, old, new, matrix, positions, none, none.copy(), copied)
    if positions is not old.positions:
        edit.moved = rows_differ(bounded(positions), bounded(old.positions))
    if matrix is not None or new.normals is not old.normals or new.uvs is not old.uvs:
        _apply_corners(stored, edit)
    if edit.moved.any():
        unmoved, stored.positions = stored.positions, shifted(stored.positions, edit)
        with np.errstate(all="ignore"):
            stored.refit(unmoved)
    if new.colours is not None or len(new.uvs) > 1:
        report.warn(f"{quoted(node)}: a compiled mesh has one UV map and no colours", node.name)
    return edit


def _by_submesh(stored: codec.Mesh, of_corners: Ints) -> Iterator[tuple[codec.SubMesh, Ints]]:
    ends = np.cumsum([submesh.triangles.size for submesh in stored.submeshes], dtype=np.int64)
    return zip(stored.submeshes, np.split(of_corners, ends), strict=False)


def _part_sides(stored: codec.Mesh, widened: Mesh, copied: Ints) -> None:
    count, vertices = len(stored.positions), widened.triangles.ravel()
    stored.copy_vertices(copied)
    for submesh, own in _by_submesh(stored, np.where(vertices >= count, vertices, -1)):
        submesh.split_wedges(own)
        submesh.wedges["vertex"][submesh.triangles.ravel()[own >= 0]] = own[own >= 0]


def _split_sharp_edges(stored: codec.Mesh, old: Floats, new: Floats) -> None:
    """A wedge has one normal, so its corners part where theirs no longer agree."""
    wedges, corners = _wedges(stored)
    is_edited = np.isin(corners, corners[rows_differ(new, old)])
    tables = [(unit(new) * is_edited[:, None], _SHARP_EDGE)]
    groups = split_where_different(corners, len(wedges), tables).triangles.ravel()
    for submesh, own in _by_submesh(stored, np.where(groups >= len(wedges), groups, -1)):
        submesh.split_wedges(own)


def shifted(points: Floats, edit: MeshEdit) -> Floats:
    """Points of the file, one a vertex, each moved as far as its vertex was."""
    steps = swapped(bounded(edit.positions) - bounded(edit.old.positions))
    return np.where(steps != 0, (bounded(points) + steps).astype(np.float32), points)


def refuse_shape_keys(edit: MeshEdit) -> None:
    if edit.new.morphs:
        raise FormatError(
            f"{quoted(edit.node)} has shape keys, which only a morph mesh can hold. "
            "Apply or remove them, or export as MMS"
        )


def _submesh_materials(node: Node, old: Mesh, new: Mesh) -> list[int]:
    """Each submesh's material now. Its faces have to agree on it."""
    if new.materials is old.materials and new.face_slots is old.face_slots:
        return old.materials
    of_faces = np.array(new.materials or [0])[new.slots()]
    of_submeshes = np.array(old.materials, np.int64)
    of_submeshes[old.slots()] = of_faces
    if (of_submeshes[old.slots()] != of_faces).any():
        raise NeedsSourceError(
            f"the faces of {quoted(node)} would have to be regrouped by material"
        )
    return of_submeshes.tolist()


def _apply_corners(stored: codec.Mesh, edit: MeshEdit) -> None:
    old, new = edit.old, edit.new
    if old.normals is not None and new.normals is not None and new.normals is not old.normals:
        _split_sharp_edges(stored, bounded(old.normals), bounded(new.normals))
    wedges, corners = _wedges(stored)
    if not new.uvs:
        raise FormatError(
            f"{quoted(edit.node)} has no UV map, which a compiled mesh needs. Add one"
        )
    if new.uvs[0] is not old.uvs[0]:
        _apply_uvs(wedges, corners, edit)
    if edit.matrix is not None:
        turned = transform_normals(edit.matrix, swapped(bounded(wedges["normal"])))
        if rows_differ(edit.matrix[:3, :3], np.eye(3)).any():
            wedges["normal"], edit.reshaded[:] = swapped(turned), True
    if new.normals is not old.normals:
        _apply_normals(wedges, corners, edit)
    first = 0
    for submesh in stored.submeshes:
        old_uvs = submesh.wedges["uv"]
        submesh.wedges = wedges[first : first + len(submesh.wedges)]
        first += len(submesh.wedges)
        _carry_uvs(submesh, old_uvs)


def _carry_uvs(submesh: codec.SubMesh, old_uvs: Floats) -> None:
    """Some wedges show only at a distance. Their UVs follow the wedges that collapse into them."""
    uvs, targets = submesh.wedges["uv"], submesh.wedge_map
    steps = bounded(uvs) - bounded(old_uvs)
    if not steps.any() or len(targets) != len(uvs):
        return
    settled = np.zeros(len(uvs), bool)
    leading = np.unique(submesh.triangles)
    while len(leading):
        settled[leading] = True
        leading = leading[targets[leading] < len(uvs)]
        leading = leading[~settled[targets[leading]]]
        steps[targets[leading]] = steps[leading]
        leading = np.unique(targets[leading])
    hidden = steps.any(axis=1)
    hidden[submesh.triangles] = False
    uvs[hidden] += steps[hidden]


def _apply_uvs(wedges: Floats, corners: Ints, edit: MeshEdit) -> None:
    uvs = edit.new.uvs[0]
    changed = rows_differ(bounded(uvs), bounded(edit.old.uvs[0]))
    wedges["uv"][corners[changed]] = uvs[changed]
    # A new wedge has no place in the order in which the game reduces the detail.
    if rows_differ(bounded(wedges["uv"][corners]), bounded(uvs), _UV_NOISE).any():
        raise NeedsSourceError(
            f"{quoted(edit.node)} has a new UV seam, so it would have to be rebuilt"
        )


def _apply_normals(wedges: Floats, corners: Ints, edit: MeshEdit) -> None:
    if edit.new.normals is None or edit.old.normals is None:
        return
    normals = bounded(edit.new.normals)
    changed = np.unique(corners[rows_differ(normals, bounded(edit.old.normals))])
    if edit.matrix is not None:
        normals = transform_normals(edit.matrix, normals)
    means = unit(np.stack([np.bincount(corners, axis, len(wedges)) for axis in normals.T], axis=1))
    wedges["normal"][changed] = swapped(means[changed])
    edit.reshaded[wedges["vertex"][changed]] = True


def set_vertex_normals(stored: codec.Mesh, which: Flags, axes: Floats | None = None) -> None:
    """Skins and morph meshes have a normal a vertex too. `axes` are those of each one's space."""
    if len(stored.normals) != len(which) or not which.any():
        return
    # The compiler takes that of the vertex's last wedge.
    wedges, _ = _wedges(stored)
    normals = np.zeros((len(which), 3))
    normals[wedges["vertex"]] = bounded(wedges["normal"])
    normals = normals[which]
    stored.normals = stored.normals.copy()
    stored.normals[which] = normals if axes is None else np.einsum("nji,nj->ni", axes, normals)
