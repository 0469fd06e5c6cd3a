"""One object's mesh. The file has a UV a vertex, so its vertices are split at the seams."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import is_

import numpy as np

from ....scene import Floats, Ints, Mesh
from ....scene.arrays import finite
from ....scene.flatten import along_longest_side, transformed
from ....scene.splitting import Split, split_at_seams
from ....scene.uvs import upside_down
from ...codecs import three_ds
from ...codecs.three_ds import MAX_ROWS
from ..smoothing import (
    has_own_normals,
    is_reshaded,
    normals_by_angle,
    normals_by_shared_groups,
    smoothing_groups,
    welded_triangles,
)
from ..two_sided import parted
from .materials import MaterialWriter

USUAL_SMOOTH_ANGLE = 60.0
"""In degrees: what the game's materials commonly have."""

_UV_NOISE = 2e-7


def read_mesh(own: three_ds.Mesh, material_ids: Mapping[str, int]) -> Mesh:
    mesh = Mesh(own.positions, own.faces.faces[:, :3].astype(np.int32))
    count = len(mesh.triangles)
    if not count:
        return mesh
    if (uvs := own.first(three_ds.UVs)) and len(uvs.uvs) >= len(mesh.positions):
        mesh.uvs = [upside_down(uvs.uvs)[mesh.triangles.ravel()]]
    points = finite(mesh.positions)
    if (smoothing := own.smoothing) and len(smoothing.groups) >= count:
        groups = smoothing.groups[:count].astype(np.int64)
        if groups.any():
            mesh.normals = normals_by_shared_groups(points, welded_triangles(mesh), groups)
    else:
        mesh.normals = normals_by_angle(points, welded_triangles(mesh), USUAL_SMOOTH_ANGLE)
    lists, slots = own.faces.all(three_ds.MaterialFaces), np.full(count, -1, np.int32)
    places: dict[int, int] = {}
    for each in lists:
        slots[each.faces] = places.setdefault(material_ids[each.name.upper()], len(places))
    if lists:
        mesh.materials = list(places) + [0] * bool((slots < 0).any())
        mesh.face_slots = np.where(slots < 0, len(places), slots).astype(np.int32)
    return mesh


def edit_mesh(
    own: three_ds.Mesh, new: Mesh, old: Mesh, world: Floats, materials: MaterialWriter
) -> bool:
    """Change the file's rows where they stand. False if they no longer line up or fit."""
    count = len(old.positions)
    origins = np.arange(count)
    if not new.in_file_order and (sides := parted(old, new)):
        old, new, origins = sides.old, sides.new, np.append(origins, sides.copied)
    placed = transformed(new, world)
    if not placed.in_file_order or not len(old.triangles):
        return False
    same_uvs = len(new.uvs) == len(old.uvs) and all(map(is_, new.uvs, old.uvs))
    split = split_at_seams(replace(new, normals=None))
    if len(split.vertices) > MAX_ROWS:
        return False
    own.ensure(three_ds.Vertices).positions = placed.positions[split.vertices]
    own.faces.faces[:, :3] = split.triangles
    if old.uvs and len(split.vertices) > count:
        table = own.ensure(three_ds.UVs)
        table.uvs = table.uvs[origins[split.vertices]]
    if not same_uvs:
        _edit_uvs(own, new, old, split)
    if is_reshaded(new, old):
        _write_smoothing(own, new)
    if new.materials != old.materials or not np.array_equal(new.slots(), old.slots()):
        _write_materials(own, new, materials)
    return True


def _edit_uvs(own: three_ds.Mesh, new: Mesh, old: Mesh, split: Split) -> None:
    if not new.uvs:
        own.discard(three_ds.UVs)
        return
    table, uvs = own.ensure(three_ds.UVs), upside_down(split.gather(new.uvs[0]))
    if old.uvs:
        edited = np.abs(finite(new.uvs[0]) - finite(old.uvs[0])) > _UV_NOISE
        uvs = np.where(split.gather(edited), uvs, table.uvs[: len(uvs)])
    table.uvs = uvs


def fitting_pieces(mesh: Mesh) -> Iterator[Mesh]:
    """The mesh, in as many pieces as it takes to number their vertices and faces with 16 bits."""
    count = len(mesh.triangles)
    if count <= MAX_ROWS and len(split_at_seams(replace(mesh, normals=None)).vertices) <= MAX_ROWS:
        yield mesh
    elif count <= 1:
        yield mesh.part(np.arange(count))
    else:
        for half in np.array_split(np.argsort(along_longest_side(mesh), kind="stable"), 2):
            yield from fitting_pieces(mesh.part(np.sort(half)))


def write_mesh(own: three_ds.Mesh, mesh: Mesh, materials: MaterialWriter) -> None:
    split = split_at_seams(replace(mesh, normals=None))
    own.ensure(three_ds.Vertices).positions = mesh.positions[split.vertices]
    own.discard(three_ds.UVs)
    if mesh.uvs:
        own.ensure(three_ds.UVs).uvs = upside_down(split.gather(mesh.uvs[0]))
    flags = np.full(len(split.triangles), three_ds.ALL_EDGES_VISIBLE)
    own.ensure(three_ds.Faces).faces = np.column_stack([split.triangles, flags])
    _write_materials(own, mesh, materials)
    _write_smoothing(own, mesh)


def loses_normals(mesh: Mesh) -> bool:
    """Whether they are other than any smoothing groups give, which are all that the file has."""
    welded = replace(mesh, triangles=welded_triangles(mesh))
    return has_own_normals(welded, smoothing_groups(welded))


def _write_smoothing(own: three_ds.Mesh, mesh: Mesh) -> None:
    smoothing = own.smoothing or own.faces.add(three_ds.Smoothing())
    smoothing.groups = smoothing_groups(replace(mesh, triangles=welded_triangles(mesh)))


def _write_materials(own: three_ds.Mesh, mesh: Mesh, materials: MaterialWriter) -> None:
    """A face without a material gets a plain one, since the game draws by material."""
    slots = mesh.slots()
    by_name: dict[str, list[Ints]] = {}
    order = np.argsort(slots, kind="stable")
    used, starts = np.unique(slots[order], return_index=True)
    for slot, faces in zip(used.tolist(), np.split(order, starts[1:]), strict=False):
        by_name.setdefault(materials.name_of(mesh.material_in(slot)), []).append(faces)
    own.faces.discard(three_ds.MaterialFaces)
    for name, parts in by_name.items():
        own.faces.add(three_ds.MaterialFaces(name=name, faces=np.sort(np.concatenate(parts))))
