"""A Scene's meshes as those of a PKMDL."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ....binary import Rows
from ....changes import Changes
from ....report import Report
from ....scene import Ints, Mesh, Node
from ....scene.flatten import pieces, reduced
from ....scene.splitting import Split
from ...codecs import pkmdl
from ...textures import NO_TEXTURE, is_texture, name_for
from ..axes import vectors_to_file
from ..tangents import Surface, carried
from .weights import influences


@dataclass(eq=False)
class Shape:
    """A mesh in the model's space with fitted weights, and what the file had for it."""

    node: Node
    mesh: Mesh
    old: Mesh | None
    stored: pkmdl.Mesh | None


class MeshWriter:
    def __init__(self, changes: Changes, index_of: Mapping[int, int], report: Report) -> None:
        self.changes = changes
        self.index_of = index_of
        self.report = report

    def records(self, shape: Shape) -> list[pkmdl.Mesh]:
        name = shape.node.name
        mesh, lost = reduced(shape.mesh, uv_sets=1, keep_skin=True)
        if lost:
            self.report.warn(f'"{name}": a PKMDL holds no {", nor ".join(lost)}; left out', name)
        groups = self._normal_maps(mesh).values()
        if mesh is shape.old and shape.stored and len(groups) <= 1:
            return [self._with_textures(replace(shape.stored, name=name), mesh)]
        if not len(mesh.triangles) and not (shape.stored and mesh.in_file_order):
            self.report.warn(f'"{name}" has no faces and is left out', name)
            return []
        by_normal_map = map(mesh.part_with, groups) if len(groups) > 1 else [mesh]
        parts = [each for part in by_normal_map for each in pieces(part, pkmdl.MAX_VERTICES)]
        if len(parts) > 1:
            self.report.warn(
                f'"{name}" is written as {len(parts)} meshes: one holds {pkmdl.MAX_VERTICES:,} '
                "vertices, counted after splitting at seams, and one normal map",
                name,
            )
        return [
            self._record(shape, part, split, f"{name}_{number}" if number > 1 else name)
            for number, (part, split) in enumerate(parts, 1)
        ]

    def _texture(self, id: int, role: str) -> str:
        material = self.changes.after.materials.get(id)
        texture = material.textures.get(role) if material else None
        if material is None or texture is None:
            return ""
        return texture.name or name_for(texture, self.report)

    def _normal_maps(self, mesh: Mesh) -> dict[str, list[int]]:
        """The slots in use, by their normal map."""
        slots: dict[str, list[int]] = {}
        for slot in np.flatnonzero(np.bincount(mesh.slots()))[: len(mesh.materials)].tolist():
            slots.setdefault(self._texture(mesh.materials[slot], "normal"), []).append(slot)
        return slots

    def _record(self, shape: Shape, mesh: Mesh, split: Split, name: str) -> pkmdl.Mesh:
        stored = shape.stored or pkmdl.Mesh()
        old = shape.old if mesh.in_file_order else None
        record = replace(
            stored, name=name, vertices=_vertices(mesh, split, stored if old else None)
        )
        has_same_vertices = old is not None and len(split.vertices) == len(stored.vertices)
        if mesh.skin is not None and not (old and has_same_vertices and mesh.skin is old.skin):
            record.influences = influences(mesh.skin.select(split.vertices), self.index_of)
        elif not has_same_vertices:
            record.influences = pkmdl.Influences(counts=np.zeros(len(split.vertices), np.uint32))
        if shape.old and (len(stored.tangents) or len(stored.tangent_frames)):
            surfaces = _surface(stored, shape.old.triangles), _surface(record, split.triangles)
            sources = split.vertices if old else None
            record.tangents = carried(stored.tangents, *surfaces, sources)
            record.tangent_frames = carried(stored.tangent_frames, *surfaces, sources)
        same_slots = (
            old and mesh.face_slots is old.face_slots and len(mesh.materials) == len(stored.runs)
        )
        if not (has_same_vertices and same_slots):
            order = np.argsort(mesh.slots(), kind="stable")
            record.indices = split.triangles[order].astype(np.uint16).ravel()
            record.strip = np.zeros(0, np.uint16)
            record.runs, mesh = _runs(mesh)
        return self._with_textures(record, mesh)

    def _with_textures(self, record: pkmdl.Mesh, mesh: Mesh) -> pkmdl.Mesh:
        """The file's own way of saying "none" is kept."""
        names = [self._texture(id, "base") for id in mesh.materials] or [""]
        record.runs = [
            replace(run, texture=name or NO_TEXTURE) if name or is_texture(run.texture) else run
            for run, name in zip(record.runs, names, strict=False)
        ]
        normal_map = next(iter(self._normal_maps(mesh)), None)
        if normal_map or (normal_map == "" and is_texture(record.normal_map)):
            record.normal_map = normal_map
        return record


def _vertices(mesh: Mesh, split: Split, stored: pkmdl.Mesh | None) -> Rows:
    vertices = np.zeros(len(split.vertices), pkmdl.VERTEX)
    if stored is not None:
        vertices[: len(stored.vertices)] = stored.vertices
    vertices["position"] = vectors_to_file(mesh.positions[split.vertices])
    used = split.corners >= 0
    corners = split.corners[used]
    if mesh.normals is not None:
        vertices["normal"][used] = vectors_to_file(mesh.normals[corners])
    vertices["uv"][used] = mesh.uvs[0][corners] if mesh.uvs else 0
    return vertices


def _surface(record: pkmdl.Mesh, triangles: Ints) -> Surface:
    vertices = record.vertices
    return Surface(vertices["position"], vertices["normal"], vertices["uv"], triangles)


def _runs(mesh: Mesh) -> tuple[list[pkmdl.Run], Mesh]:
    """A run for each slot in use, and the mesh with those slots alone."""
    used, slots, counts = np.unique(mesh.slots(), return_inverse=True, return_counts=True)
    firsts = 3 * (np.cumsum(counts) - counts)
    runs = [
        pkmdl.Run(first_index=first, triangle_count=count)
        for first, count in zip(firsts.tolist(), counts.tolist(), strict=True)
    ]
    return runs, replace(mesh, materials=list(map(mesh.material_in, used)), face_slots=slots)
