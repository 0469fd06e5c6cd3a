"""A part of a level as the meshes that its file can hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from ....changes import Changes
from ....report import Report
from ....scene import Material, Mesh
from ....scene.flatten import along_longest_side, pieces
from ....scene.splitting import Split, split_at_seams
from ....scene.uvs import Source, made_sets
from ....text import TakenNames
from ...codecs import dat, mpk, pkmdl
from ...codecs.world_mesh import normals_of
from ...properties import MESH
from ...textures import is_texture
from .geometry import with_flat_normals, with_vertices
from .materials import (
    TWO_SIDED_WORD,
    FileMaterials,
    Stored,
    alpha_by_name,
    alpha_word,
    edited_run,
    is_blended,
    runs_of,
)
from .parts import Part
from .reading import StoredObject, slots_of_runs
from .volumes import REVERSED

M = TypeVar("M", mpk.Mesh, dat.Mesh)


class MeshWriter(Generic[M]):
    def __init__(
        self, kind: type[M], changes: Changes, stored: Sequence[StoredObject], report: Report
    ) -> None:
        self.kind: type[M] = kind
        self.changes = changes
        self.report = report
        self.names = TakenNames(node.name for node in changes.after.nodes.values() if node.id > 0)
        """The game finds an object by its name, so a new one must not share it."""
        known = FileMaterials()
        self._run_materials = {
            id: known.ids_of(each) for id, each in enumerate(stored, 1) if isinstance(each, Stored)
        }
        self._run = cache(lambda id: edited_run(id, changes, known, report))

    def records(self, part: Part) -> list[M]:
        is_own = isinstance(part.stored, self.kind)
        stored: M = part.stored if isinstance(part.stored, self.kind) else self.kind()
        old = part.old_mesh if is_own else None
        mesh = self._fitted(part, stored, old)
        groups = self._groups(part, mesh)
        keeps_faces = (
            old is not None
            and mesh.in_file_order
            and mesh.face_slots is old.face_slots
            and len(mesh.materials) == len(old.materials)
        )
        if keeps_faces and len(groups) == 1:
            split = None if mesh is old else split_at_seams(mesh)
            if split is None or len(split.vertices) == len(stored.vertices):
                record: M = with_vertices(stored, old, mesh, split) if split else replace(stored)
                ((light_map, words),) = groups
                record.name = self._name(part, words, 0)
                return [_with_runs(record, self._own_runs(part, stored, mesh), light_map)]
        records: list[M] = []
        for (light_map, words), slots in groups.items():
            for piece, split in self._pieces(mesh if len(groups) == 1 else mesh.part_with(slots)):
                record = with_vertices(stored, old, piece, split)
                record.name = self._name(part, words, len(records))
                records.append(self._with_faces(record, piece, split, light_map))
        if len(records) > 1:
            self.report.note(
                f'"{part.name}" is written as {len(records)} meshes: one has a single light map '
                "and way of blending, and a limited size",
                part.name,
            )
        return records

    def _materials(self, mesh: Mesh) -> list[Material]:
        materials = self.changes.after.materials
        return [materials.get(id) or Material(0, "") for id in mesh.materials or [0]]

    def _fitted(self, part: Part, stored: Stored, old: Mesh | None) -> Mesh:
        """With normals, and the UVs that its textures need."""
        mesh, materials = part.mesh, self._materials(part.mesh)
        if mesh.normals is None and not (old and normals_of(stored) is None and mesh.uvs[1:]):
            mesh = with_flat_normals(mesh)
        can_blend = self.kind is mpk.Mesh
        roles = {role for material in materials for role in material.textures}
        if not can_blend and roles & {"blend", "mask"}:
            message = f'"{part.name}": a DAT holds no blend texture or mask. Use an MPK for that'
            self.report.warn(message, part.name)
        if len(mesh.uvs) < 2 and roles & ({"dark", "mask"} if can_blend else {"dark"}):
            first = mesh.uvs[0] if mesh.uvs else np.zeros((mesh.triangles.size, 2), np.float32)
            mesh = replace(mesh, uvs=[first, first])
        tiled = {
            material.id: {0: Source(0, base.mapping)}
            for material in materials
            if (base := material.textures.get("base")) and base.mapping
            if not (can_blend and is_blended(material))
        }
        return replace(mesh, uvs=made_sets(mesh, tiled)) if tiled else mesh

    def _groups(self, part: Part, mesh: Mesh) -> dict[tuple[str, str], list[int]]:
        """The slots in use, by what a whole mesh shares: its light map, and words in its name."""
        materials = self._materials(mesh)
        used = np.flatnonzero(np.bincount(mesh.slots(), minlength=1)).tolist() or [0]
        own = {slot: materials[min(slot, len(materials) - 1)] for slot in used}
        light_maps = {slot: self._run(each.id).light_map.texture for slot, each in own.items()}
        usual = next(filter(is_texture, light_maps.values()), light_maps[used[0]])
        groups: dict[tuple[str, str], list[int]] = {}
        for slot, material in own.items():
            light_map = light_maps[slot] if is_texture(light_maps[slot]) else usual
            if is_texture(light_map) and light_map != light_maps[slot]:
                self.report.note(f'All faces of "{part.name}" get its light map', part.name)
            groups.setdefault((light_map, self._words(part, material)), []).append(slot)
        return groups

    def _words(self, part: Part, material: Material) -> str:
        """Those that the name lacks for the game to draw a changed material as Blender does."""
        if part.type != MESH:
            return ""
        words, was = "", part.old.name if part.old else ""
        modes = alpha_by_name(was), alpha_by_name(part.name)
        if (word := alpha_word(material.alpha_mode)) and word not in map(alpha_word, modes):
            words += f"_{word}"
        elif not word and "OPAQUE" not in modes:
            message = f'"{part.name}" is see-through in the game, for a word in its name. Rename it'
            self.report.warn(message, part.name)
        # A new material of Blender's has two sides without anyone having asked for them.
        is_two_sided = material.two_sided and self.changes.was(material)
        if is_two_sided and TWO_SIDED_WORD not in f"{was} {part.name}".lower():
            words += f"_{TWO_SIDED_WORD}"
        return words

    def _name(self, part: Part, words: str, number: int) -> str:
        name = self.names.take(part.name + words) if words or number else part.name
        if words:
            message = f'"{part.name}" is written as "{name}": the game draws it by that word'
            self.report.note(message, part.name)
        return name

    def _own_runs(self, part: Part, stored: Stored, mesh: Mesh) -> list[mpk.Run]:
        """The file's, with the textures of their slots' materials where those have changed."""
        before, after = self.changes.before.materials, self.changes.after.materials
        ids = self._run_materials[part.old.id if part.old else 0]
        runs = []
        for run, old, slot in zip(runs_of(stored), ids, slots_of_runs(ids)[1], strict=True):
            if after.get(id := mesh.materials[slot]) is not before[old]:
                first, count = run.first_index, run.triangle_count
                run = replace(self._run(id), first_index=first, triangle_count=count)
            runs.append(run)
        return runs

    def _pieces(self, mesh: Mesh) -> Iterator[tuple[Mesh, Split]]:
        counts = np.bincount(mesh.slots(), minlength=1)
        total = len(mesh.triangles)
        if self.kind is dat.Mesh or max(total, 3 * (total - counts.max())) <= mpk.MAX_COUNT:
            yield from pieces(mesh, mpk.MAX_COUNT)
            return
        # Runs stay whole where they can, and each piece stays in one place.
        order = np.lexsort((along_longest_side(mesh), mesh.slots()))
        for faces in np.array_split(order, max(-(-total // mpk.MAX_COUNT), 2)):
            yield from self._pieces(mesh.part(np.sort(faces)))

    def _with_faces(self, record: M, mesh: Mesh, split: Split, light_map: str) -> M:
        counts = np.bincount(mesh.slots(), minlength=1)
        slots = np.flatnonzero(counts).tolist() or [0]
        if 3 * (counts.sum() - counts[slots[-1]]) > mpk.MAX_COUNT and self.kind is mpk.Mesh:
            # A run must start within the limit, but may end beyond it.
            slots.sort(key=lambda slot: slot == counts.argmax())
        places = np.zeros(len(counts), np.intp)
        places[slots] = np.arange(len(slots))
        order = np.argsort(places[mesh.slots()], kind="stable")
        record.indices = split.triangles[order][:, REVERSED].astype(np.uint16).ravel()
        if isinstance(record, dat.Mesh):
            record.strip = record.strip[:0]
        runs, first = [], 0
        for slot in slots:
            run, count = _lit(self._run(mesh.material_in(slot)), light_map), int(counts[slot])
            runs.append(replace(run, first_index=first, triangle_count=count))
            first += 3 * count
        return _with_runs(record, runs, light_map)


def _with_runs(record: M, runs: list[mpk.Run], light_map: str) -> M:
    if isinstance(record, dat.Mesh):
        record.light_map = light_map if runs else record.light_map
        record.runs = [
            pkmdl.Run(
                texture=run.colour.texture,
                first_index=run.first_index,
                triangle_count=run.triangle_count,
            )
            for run in runs
        ]
    else:
        record.runs = [_lit(run, light_map) for run in runs[:1]] + runs[1:]
    return record


def _lit(run: mpk.Run, light_map: str) -> mpk.Run:
    return replace(run, light_map=replace(run.light_map, texture=light_map))
