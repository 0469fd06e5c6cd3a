"""The vertices of an edited mesh of a level, with whatever the file had besides."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....scene import Ints, Mesh
from ....scene.arrays import same_bits, unit
from ....scene.splitting import Split
from ...codecs import dat, mpk
from ...codecs.world_mesh import box_round, normals_of
from ..axes import vectors_to_file
from ..tangents import Surface, carried, counterparts
from .materials import Stored


def with_flat_normals(mesh: Mesh) -> Mesh:
    a, b, c = mesh.positions[mesh.triangles.T]
    return replace(mesh, normals=np.repeat(unit(np.cross(b - a, c - a)), 3, axis=0))


def with_vertices(stored: Stored, old: Mesh | None, mesh: Mesh, split: Split) -> Any:
    """A copy of `stored`, whose Scene's mesh was `old`."""
    record, dtype = _with_uv_sets(stored, 2 if len(mesh.uvs) > 1 else 1)
    is_lined_up = old is not None and mesh.in_file_order
    vertices: Any = np.zeros(len(split.vertices), dtype)
    shared = set(dtype.names or ()) & set(stored.vertices.dtype.names or ())
    for field in shared if is_lined_up else ():
        vertices[field] = stored.vertices[field][split.vertices]
    vertices["position"] = vectors_to_file(mesh.positions[split.vertices])
    used = split.corners >= 0
    corners = split.corners[used]
    for field, uv in zip(("uv", "second_uv"), mesh.uvs, strict=False):
        vertices[field][used] = uv[corners]
    record.vertices, record.normals = vertices, stored.normals[:0]
    if mesh.normals is not None:
        own = normals_of(stored) if is_lined_up else None
        normals = np.zeros((len(vertices), 3), np.float32) if own is None else own[split.vertices]
        normals[used] = vectors_to_file(mesh.normals[corners])
        if "normal" in vertices.dtype.names and not (len(stored.normals) and "normal" in shared):
            vertices["normal"] = normals
        else:
            record.normals = normals
    if not same_bits(vertices["position"], stored.vertices["position"]):
        record.box = box_round(vertices["position"])
    if old is not None and len(stored.vertices):
        sources = split.vertices if is_lined_up else None
        _carry_over(stored, old.triangles, record, split.triangles, sources)
    return record


def _with_uv_sets(stored: Stored, count: int) -> tuple[Stored, np.dtype[Any]]:
    if isinstance(stored, mpk.Mesh):
        mesh = replace(stored, uv_sets=count)
        return mesh, mpk.vertex_type(mesh)
    flags = stored.flags & ~dat.ONE_UV_SET_FLAG | dat.ONE_UV_SET_FLAG * (count == 1)
    return replace(stored, flags=flags), dat.vertex_type(replace(stored, flags=flags))


def _carry_over(
    stored: Stored, old_faces: Ints, record: Stored, faces: Ints, sources: Ints | None
) -> None:
    """The values that Blender does not show follow their vertices."""
    before: Any = stored.vertices
    after: Any = record.vertices
    fields = {"unknown", "tangents"} & set(before.dtype.names) & set(after.dtype.names)
    fields = {field for field in fields if before[field].any()}
    has_frames = isinstance(stored, dat.Mesh) and len(stored.tangent_frames)
    if not fields and not has_frames:
        return
    surfaces = _surface(stored, old_faces), _surface(record, faces)
    sources = counterparts(*surfaces) if sources is None else sources
    if "unknown" in fields:
        after["unknown"] = before["unknown"][sources]
    for half in (slice(3), slice(3, 6)) if "tangents" in fields else ():
        after["tangents"][:, half] = carried(before["tangents"][:, half], *surfaces, sources)
    if isinstance(stored, dat.Mesh) and isinstance(record, dat.Mesh):
        record.tangent_frames = carried(stored.tangent_frames, *surfaces, sources)


def _surface(record: Stored, triangles: Ints) -> Surface:
    positions, normals = record.vertices["position"], normals_of(record)
    normals = np.zeros((len(positions), 3), np.float32) if normals is None else normals
    return Surface(positions, normals, record.vertices["uv"], triangles)
