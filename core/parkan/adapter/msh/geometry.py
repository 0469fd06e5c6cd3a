"""Edits of the slots' meshes, in the streams that they all share. The faces stay as they are."""

from collections.abc import Mapping

import numpy as np

from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Ints, Mesh
from ....scene.arrays import rows_differ, unit
from ....scene.splitting import split_where_different
from ...codecs import msh
from ...poses import slot_points
from .reading import uv_streams

Edits = Mapping[int, tuple[str, Mesh, Mesh]]
"""By slot: its name for messages, the file's mesh and the edited one."""

_UV_RANGE = 0x10000


def apply_vertices(document: msh.Document, edits: Edits, report: Report) -> None:
    faces, owners = document.faces_of(slice(None))
    triangles = document.triangles(faces, owners)
    row_of_face = np.zeros(len(document.indices) // 3, np.int64)
    row_of_face[faces] = np.arange(len(faces))
    count, corners = len(document.positions), triangles.ravel()
    streams = [name for name in msh.VERTEX_STREAMS if len(getattr(document, name)) == count]
    wanted = {name: getattr(document, name)[corners] for name in streams}
    for slot, (label, old, mesh) in edits.items():
        rows = row_of_face[document.faces_in(slot)[0]]
        own = (3 * rows[:, None] + np.arange(3)).ravel()
        wanted["positions"][own] = mesh.positions[mesh.triangles.ravel()]
        if mesh.normals is not None and old.normals is not None:
            changed = rows_differ(mesh.normals, old.normals)
            normals = np.rint(unit(mesh.normals[changed]) * msh.NORMAL_STEPS)
            wanted["normals"][own[changed], :3] = normals
        for name, uv, old_uv in zip(uv_streams(document), mesh.uvs, old.uvs, strict=False):
            if uv is not old_uv:
                wanted[name][own] = _stored_uvs(uv, label, report)
    moved = rows_differ(wanted["positions"], document.positions[corners]).reshape(-1, 3).any(axis=1)
    # One step in a normal is rounding, and no reason for a seam.
    tables = [(wanted[name].astype(np.float64), float(name == "normals")) for name in streams]
    split = split_where_different(triangles, count, tables)
    # Each copy that a seam needs follows its vertex, so that every batch's range stays whole.
    order = np.argsort(split.vertices, kind="stable")
    for name in streams:
        setattr(document, name, split.gather(wanted[name], getattr(document, name))[order])
    if len(order) > count:
        renumbered = np.argsort(order)[split.triangles]
        _renumber(document, split.vertices[order], renumbered, faces, owners)
    _turn_faces(document, faces[moved], wanted["positions"].reshape(-1, 3, 3)[moved])
    for slot in edits:
        if moved[row_of_face[document.faces_in(slot)[0]]].any():
            _fit_slot(document, slot)


def _stored_uvs(uvs: Floats, label: str, report: Report) -> Ints:
    """They have no sign, but textures repeat."""
    steps = np.rint(np.nan_to_num(uvs.astype(np.float64)) * msh.UV_STEPS)
    low, high = steps.min(axis=0, initial=np.inf), steps.max(axis=0, initial=0)
    shift = np.where((low < 0) | (high >= _UV_RANGE), low // msh.UV_STEPS * msh.UV_STEPS, 0)
    if (steps - shift).max(initial=0) >= _UV_RANGE:
        most = _UV_RANGE // msh.UV_STEPS
        raise FormatError(
            f'the UVs of "{label}" span over {most} repeats of a texture. Shrink them'
        )
    if shift.any():
        report.note(f'The UVs of "{label}" are moved by whole repeats, to start above 0', label)
    return (steps - shift).astype(np.uint16)


def _renumber(
    document: msh.Document, sources: Ints, triangles: Ints, faces: Ints, owners: Ints
) -> None:
    """`sources` gives each vertex's number before the copies came in."""
    batches = document.batches
    firsts = batches["first_vertex"].astype(np.int64)
    starts, ends = np.searchsorted(sources, [firsts, firsts + batches["vertex_count"]])
    indices = triangles - starts[owners, None]
    if max(indices.max(), (ends - starts).max()) > msh.NONE:
        raise FormatError(f"the new seams give a batch over {msh.NONE:,} vertices. Join some UVs")
    batches["first_vertex"], batches["vertex_count"] = starts, ends - starts
    document.indices[3 * faces[:, None] + np.arange(3)] = indices


def _turn_faces(document: msh.Document, faces: Ints, corners: Floats) -> None:
    a, b, c = corners.astype(np.float64).transpose(1, 0, 2)
    normals = np.rint(np.nan_to_num(unit(np.cross(b - a, c - a))) * msh.SHORT_STEPS)
    is_known = (faces < len(document.faces)) & normals.any(axis=1)
    document.faces["normal"][faces[is_known]] = normals[is_known]


def _fit_slot(document: msh.Document, slot: int) -> None:
    points, row = slot_points(document, slot), document.slots[slot]
    low, high = points.min(axis=0), points.max(axis=0)
    row["minimum"], row["maximum"], row["centre"] = low, high, (low + high) / 2
    row["radius"] = np.linalg.norm(points - (low + high) / 2, axis=1).max()
    row["volume"] = np.prod(high - low)


def apply_materials(document: msh.Document, rows: Mapping[int, Ints]) -> None:
    """`rows` has each face's, by slot. A batch is cut wherever its faces' material changes."""
    faces, owners = document.faces_of(slice(None))
    batches, slots = document.batches, document.slots
    by_face = np.zeros(len(document.indices) // 3, np.int64)
    by_face[faces] = batches["material"][owners]
    for slot, own in rows.items():
        by_face[document.faces_in(slot)[0]] = own
    materials = by_face[faces]
    starts = np.flatnonzero(np.diff(owners, prepend=-1) | np.diff(materials, prepend=-1))
    pieces = np.maximum(np.bincount(owners[starts], minlength=len(batches)), 1)
    if pieces.sum() > msh.NONE:
        raise FormatError(f"the materials cut the model into over {msh.NONE:,} batches")
    cut = np.repeat(batches, pieces)
    has_faces = cut["index_count"] > 0
    cut["material"][has_faces], cut["first_index"][has_faces] = materials[starts], 3 * faces[starts]
    cut["index_count"][has_faces] = 3 * np.diff(starts, append=len(faces))
    places = np.append(0, pieces.cumsum())
    firsts = slots["first_batch"].astype(np.int64)
    slots["batch_count"] = places[firsts + slots["batch_count"]] - places[firsts]
    slots["first_batch"], document.batches = places[firsts], cut


def grow_bounds(document: msh.Document, before: Floats, after: Floats) -> None:
    """Only where the posed model now reaches further than both it and the bounds did."""
    if not len(after) or np.array_equal(before, after):
        return
    before = before if len(before) else after.mean(axis=0, keepdims=True)
    bounds = document.bounds[0]
    corners = bounds["corners"]
    middle = corners.mean(axis=0)
    low, high = after.min(axis=0), after.max(axis=0)
    grown = np.where(corners <= middle, np.minimum(corners, low), np.maximum(corners, high))
    reaches = np.where(corners <= middle, low < before.min(axis=0), high > before.max(axis=0))
    corners[reaches] = grown[reaches]
    axes = {"radius": [bounds["centre"]] * 2, "cylinder_radius": bounds["cylinder_ends"]}
    for name, (start, end) in axes.items():
        old, new = (_furthest(points, start, end) for points in (before, after))
        if new > max(old, bounds[name]):
            bounds[name] = new


def _furthest(points: Floats, start: Floats, end: Floats) -> float:
    """From the line between two ends."""
    axis = (end - start).astype(np.float64)
    shares = np.clip((points - start) @ axis / (axis @ axis or 1), 0, 1)
    return float(np.linalg.norm(points - start - shares[:, None] * axis, axis=1).max())
