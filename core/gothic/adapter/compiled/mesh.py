"""A compiled mesh as a Scene's, and edits written into its own vertices and wedges."""

from dataclasses import dataclass

import numpy as np

from ....changes import Changes
from ....report import Report
from ....scene import Floats, Ints, Mesh, Node
from ....scene.arrays import Flags, rows_differ, unit
from ....scene.transforms import transform_normals, transform_points
from ...codecs import mesh as codec
from .axes import bounded, swapped
from .edits import displacement, needs_source, quoted
from .materials import MaterialList, apply_materials

_UV_NOISE = 1e-5
_SHARP_EDGE = 0.1
"""How far a corner's normal may be from its wedge's before the user is told."""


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


def apply_mesh(stored: codec.Mesh, changes: Changes, id: int, report: Report) -> MeshEdit:
    node = changes.after.nodes[id]
    old, new = changes.before.nodes[id].mesh, node.mesh
    if old is None or new is None or not new.in_file_order:
        raise needs_source(f"the faces of {quoted(node)} changed, so it would have to be rebuilt")
    if (old.skin is None) != (new.skin is None) and (new.skin or len(old.positions)):
        raise needs_source(f"{quoted(node)} would have to gain or lose its weights")
    apply_materials(stored, old.materials, _submesh_materials(node, old, new), changes, report)
    matrix = displacement(changes, id)
    positions = (
        new.positions if matrix is None else transform_points(matrix, bounded(new.positions))
    )
    none = np.zeros(len(positions), bool)
    edit = MeshEdit(node, old, new, matrix, positions, none, none.copy())
    if positions is not old.positions:
        edit.moved = rows_differ(bounded(positions), bounded(old.positions))
    if matrix is not None or new.normals is not old.normals or new.uvs is not old.uvs:
        _apply_corners(stored, edit, report)
    if edit.moved.any():
        stored.positions = shifted(stored.positions, edit)
        with np.errstate(all="ignore"):
            stored.refit()
    if new.colours is not None or len(new.uvs) > 1:
        report.warn(f"{quoted(node)}: a compiled mesh has one UV map and no colours", node.name)
    return edit


def shifted(points: Floats, edit: MeshEdit) -> Floats:
    """Points of the file, one a vertex, each moved as far as its vertex was."""
    steps = swapped(bounded(edit.positions) - bounded(edit.old.positions))
    return np.where(steps != 0, (bounded(points) + steps).astype(np.float32), points)


def report_shape_keys(edit: MeshEdit, report: Report) -> None:
    if edit.new.morphs:
        report.warn(f"The shape keys of {quoted(edit.node)} are left out: only an MMB has morphs")


def _submesh_materials(node: Node, old: Mesh, new: Mesh) -> list[int]:
    """Each submesh's material now. Its faces have to agree on it."""
    if new.materials is old.materials and new.face_slots is old.face_slots:
        return old.materials
    of_faces = np.array(new.materials or [0])[new.slots()]
    of_submeshes = np.array(old.materials, np.int64)
    of_submeshes[old.slots()] = of_faces
    if (of_submeshes[old.slots()] != of_faces).any():
        raise needs_source(f"the faces of {quoted(node)} would have to be regrouped by material")
    return of_submeshes.tolist()


def _apply_corners(stored: codec.Mesh, edit: MeshEdit, report: Report) -> None:
    wedges, corners = _wedges(stored)
    old, new = edit.old, edit.new
    if not new.uvs:
        report.warn(f"{quoted(edit.node)} has no UV map, so it keeps the file's", edit.node.name)
    elif new.uvs[0] is not old.uvs[0]:
        _apply_uvs(wedges, corners, edit)
    if edit.matrix is not None:
        turned = transform_normals(edit.matrix, swapped(bounded(wedges["normal"])))
        if rows_differ(edit.matrix[:3, :3], np.eye(3)).any():
            wedges["normal"], edit.reshaded[:] = swapped(turned), True
    if new.normals is not old.normals:
        _apply_normals(wedges, corners, edit, report)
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
        raise needs_source(f"{quoted(edit.node)} has a new UV seam, so it would have to be rebuilt")


def _apply_normals(wedges: Floats, corners: Ints, edit: MeshEdit, report: Report) -> None:
    if edit.new.normals is None or edit.old.normals is None:
        return
    normals = bounded(edit.new.normals)
    changed = np.unique(corners[rows_differ(normals, bounded(edit.old.normals))])
    if edit.matrix is not None:
        normals = transform_normals(edit.matrix, normals)
    means = unit(np.stack([np.bincount(corners, axis, len(wedges)) for axis in normals.T], axis=1))
    wedges["normal"][changed] = swapped(means[changed])
    edit.reshaded[wedges["vertex"][changed]] = True
    if rows_differ(means[corners], unit(normals), _SHARP_EDGE).any():
        report.warn(
            f"{quoted(edit.node)} has new sharp edges, which were smoothed. ASC can hold them",
            edit.node.name,
        )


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
