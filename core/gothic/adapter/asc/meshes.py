"""One mesh. An ASC holds it in world space, where its faces turn counter-clockwise."""

from dataclasses import replace

import numpy as np

from ....report import Report
from ....scene import Floats, Ints, Mesh
from ....scene.arrays import finite, first_equal_row, rows_differ, unit
from ....scene.mesh import face_normals
from ....scene.transforms import determinant, inverse, transform_normals, transform_points
from ....scene.uvs import upside_down
from ...codecs import asc
from ..smoothing import has_own_normals, is_reshaded, smoothed_normals, smoothing_groups

LENGTH_NOISE = 5e-4
"""Centimetres. What Blender's 32 bits blur at the size of a character stays below this."""


def with_edits(own: Floats, old: Floats, new: Floats, noise: Floats | float) -> Floats:
    """The file's numbers, but for those that differ between `old` and `new`."""
    return np.where(np.abs(new - old) > noise, new, own)


def _wound(corners: Floats, world: Floats) -> Floats:
    """A mirroring matrix turns faces inside out, so they are reversed on the way through it."""
    return corners[:, ::-1] if determinant(world) < 0 else corners


def _by_face(values: Floats, world: Floats) -> Floats:
    return _wound(values.reshape(-1, 3, values.shape[1]), world)


def read_mesh(own: asc.Mesh, world: Floats, slots: list[int]) -> Mesh:
    positions = finite(transform_points(inverse(world), finite(own.vertices)))
    mesh = Mesh(positions, _wound(own.faces, world).astype(np.int32), materials=slots)
    groups = own.smoothing_groups
    if own.skinned and not groups.any():
        # Kerrax's exporter writes no groups, and the game shades such bodies smoothly.
        groups = groups + 1
    if len(own.faces) and np.array_equal(own.normal_faces, own.faces):
        mesh.normals = unit(finite(_wound(own.corner_normals, world).reshape(-1, 3)))
    elif groups.any():
        mesh.normals = smoothed_normals(positions, mesh.triangles, groups)
    if len(own.uvs) and len(own.uv_faces):
        mesh.uvs = [upside_down(own.uvs)[_wound(own.uv_faces, world).ravel()]]
    if len(own.colours) and len(own.colour_faces):
        opaque = np.pad(own.colours, ((0, 0), (0, 1)), constant_values=1)
        mesh.colours = opaque[_wound(own.colour_faces, world).ravel()]
    if len(slots) > 1:
        mesh.face_slots = (own.material_ids % len(slots)).astype(np.int32)
    return mesh


def lines_up(new: Mesh, old: Mesh | None, world: Floats, old_world: Floats) -> bool:
    """Whether the file's rows can be edited where they stand."""
    same_winding = (determinant(world) < 0) == (determinant(old_world) < 0)
    return old is not None and new.triangles is old.triangles and bool(same_winding)


def write_new_mesh(node: asc.Node, mesh: Mesh, world: Floats, report: Report) -> None:
    faces = _wound(mesh.triangles, world)
    own = node.set_mesh(transform_points(world, mesh.positions), faces)
    own.visible_edges = np.ones(faces.shape)
    own.material_ids = mesh.slots()
    own.remove_normals()
    _write_shading(node, own, mesh, world)
    if own.extra_channels:
        own.discard("MESH_MAPPINGCHANNEL")
        _report_further_uvs(node, report)
    _write_corners(own, mesh, None, world)
    if len(mesh.uvs) > 1:
        _report_further_uvs(node, report)


def write_mesh_edits(
    node: asc.Node, new: Mesh, old: Mesh, world: Floats, old_world: Floats, report: Report
) -> None:
    own = node.shape
    if own is None:
        return
    before = transform_points(old_world, old.positions)
    after = transform_points(world, new.positions)
    moved = rows_differ(before, after, LENGTH_NOISE)
    # Without a mesh at rest, the vertices are those of a frame, which follows the shape keys.
    if moved.any() and (node.mesh or not old.morphs):
        own.vertices = with_edits(own.vertices, before, after, LENGTH_NOISE)
    if is_reshaded(new, old):
        _write_shading(node, own, replace(new, custom_normals=True), world)
    elif len(own.face_normals) and moved.any():
        _follow_with_normals(own, moved, world)
    if new.face_slots is not old.face_slots or len(new.materials) != len(old.materials):
        slots = new.slots()
        same = own.material_ids % max(len(new.materials), 1) == slots
        own.material_ids = np.where(same, own.material_ids, slots)
    _write_corners(own, new, old, world)
    if len(new.uvs) > 1:
        _report_further_uvs(node, report)


def _write_shading(node: asc.Node, own: asc.Mesh, mesh: Mesh, world: Floats) -> None:
    """Normals are listed only where the groups would not give them, or the file lists them."""
    groups = own.smoothing_groups = smoothing_groups(mesh)
    if not len(own.face_normals) and not has_own_normals(mesh, groups):
        return
    flat = unit(face_normals(mesh.positions, mesh.triangles))
    normals = np.repeat(flat, 3, axis=0) if mesh.normals is None else mesh.normals
    # They are in the space of the node, which may be the mesh's bone or have lost its scale.
    to_node = inverse(node.matrix) @ world
    own.face_normals = transform_normals(to_node, flat)
    own.corner_normals = _by_face(transform_normals(to_node, normals), world)
    own.normal_faces = own.faces


def _report_further_uvs(node: asc.Node, report: Report) -> None:
    report.warn(f'"{node.name}" keeps only its first UV map: the game reads no other', node.name)


def _write_corners(own: asc.Mesh, new: Mesh, old: Mesh | None, world: Floats) -> None:
    old_uv = old.uvs[0] if old and old.uvs else None
    if new.uvs and new.uvs[0] is not old_uv:
        table = None if old_uv is None else (own.uvs, own.uv_faces)
        own.uvs, own.uv_faces = _indexed(_by_face(upside_down(new.uvs[0]), world), table)
    elif not new.uvs and (old is None or old.uvs):
        own.remove_uvs()
    old_colours = old.colours if old else None
    if new.colours is not None and new.colours is not old_colours:
        table = None if old_colours is None else (own.colours, own.colour_faces)
        own.colours, own.colour_faces = _indexed(_by_face(new.colours[:, :3], world), table)
    elif new.colours is None and (old is None or old_colours is not None):
        own.remove_colours()


def _indexed(corners: Floats, table: tuple[Floats, Ints] | None) -> tuple[Floats, Ints]:
    """Values a corner as rows and indices. A row of `table` moves if all of its corners do."""
    values = finite(corners.reshape(-1, corners.shape[2]))
    rows, indices = values[:0], np.zeros(len(values), np.int64)
    homeless = np.ones(len(values), bool)
    if table is not None:
        rows, indices = table[0].copy(), table[1].ravel().copy()
        changed = rows_differ(rows[indices], values, 1e-7)
        free = np.bincount(indices, ~changed, len(rows))[indices] == 0
        rows[indices[free]] = with_edits(rows[indices], rows[indices], values, 1e-7)[free]
        homeless = rows_differ(rows[indices], values, 2e-6)
    added = values[homeless]
    firsts, places = np.unique(first_equal_row([added]), return_inverse=True)
    indices[homeless] = len(rows) + places
    return np.concatenate([rows, added[firsts]]), indices.reshape(-1, 3)


def _follow_with_normals(own: asc.Mesh, moved: Ints, world: Floats) -> None:
    """3ds Max can list normals too, in the node's own space."""
    faces = own.faces
    points = transform_points(inverse(world), own.vertices)
    sign = -1 if determinant(world) < 0 else 1
    bent = moved[faces].any(axis=1)
    flat = sign * unit(face_normals(points, faces))
    own.face_normals = np.where(bent[:, None], flat, own.face_normals)
    smooth = sign * smoothed_normals(points, faces, own.smoothing_groups).reshape(-1, 3, 3)
    near = np.isin(faces, faces[bent])
    own.corner_normals = np.where(near[..., None], smooth, own.corner_normals)
