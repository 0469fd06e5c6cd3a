"""The objects of a level or an item as a Scene. A node's id is its place in the file, from 1."""

from collections.abc import Sequence

import numpy as np

from ....context import Context
from ....errors import FormatError
from ....scene import Ints, Mesh, Node, Scene
from ....text import listed
from ...codecs import dat, mpk, pkmdl
from ...codecs.world_mesh import normals_of, uv_sets_of
from ...properties import ANTIPORTAL, BARRIER, MESH, PORTAL, TYPE, ZONE, type_by_name
from ..axes import vectors_to_scene
from ..strips import strip_faces
from . import volumes
from .materials import FileMaterials, Stored, runs_of

StoredObject = Stored | dat.Shape | dat.Unknown

MAX_SLOTS = 0x7FFF
"""Blender's own limit."""
VOLUME_TYPES: dict[type, str] = {dat.Zone: ZONE, dat.Portal: PORTAL, dat.Antiportal: ANTIPORTAL}


def level_scene(objects: Sequence[StoredObject], context: Context) -> Scene:
    scene, materials = Scene(context.path.stem), FileMaterials()
    for id, stored in enumerate(objects, 1):
        if isinstance(stored, dat.Unknown):
            context.report.note(f'An object of the class "{stored.name}" is kept, but not shown')
            continue
        if isinstance(stored, Stored):
            is_barrier = isinstance(stored, dat.Mesh) and stored.flags & dat.BARRIER_FLAG
            kind = BARRIER if is_barrier else type_by_name(stored.name)
            mesh = _mesh(stored, materials.ids_of(stored))
        else:
            kind, mesh = VOLUME_TYPES[type(stored)], volumes.to_mesh(stored)
        node = scene.add(Node(id, stored.name, "mesh", mesh=mesh, wire=kind != MESH))
        node.properties[TYPE.key] = kind
    scene.materials = materials.materials
    meshes = (each for each in objects if isinstance(each, Stored))
    if moved := [mesh.name for mesh in meshes if tuple(mesh.matrix) != pkmdl.IDENTITY]:
        context.report.warn(
            f"What the game does with a mesh's matrix is unknown, so those of {listed(moved)} "
            "are kept, but not applied"
        )
    return scene


def slots_of_runs(ids: list[int]) -> tuple[list[int], Ints]:
    """The materials, each once, and each run's place among them."""
    slots = {id: slot for slot, id in enumerate(dict.fromkeys(ids))}
    return list(slots), np.array([slots[id] for id in ids], np.int32)


def _mesh(stored: Stored, ids: list[int]) -> Mesh:
    materials, slots = slots_of_runs(ids)
    if len(materials) > MAX_SLOTS:
        cause = f"{len(materials):,} materials; the limit is {MAX_SLOTS:,}"
        raise FormatError(cause, part=f'mesh "{stored.name}"')
    triangles, runs = faces_of(stored)
    corners, normals = triangles.ravel(), normals_of(stored)
    return Mesh(
        positions=vectors_to_scene(stored.vertices["position"]),
        triangles=triangles,
        normals=None if normals is None else vectors_to_scene(normals).take(corners, axis=0),
        uvs=[np.ascontiguousarray(uv).take(corners, axis=0) for uv in uv_sets_of(stored)],
        materials=materials,
        face_slots=slots[runs] if ids else None,
    )


def faces_of(stored: Stored) -> tuple[Ints, Ints]:
    """The counter-clockwise triangles that can be drawn, and the run of each."""
    if isinstance(stored, dat.Mesh) and len(stored.strip):
        return strip_faces(stored, stored.vertices["position"], normals_of(stored))
    is_whole = isinstance(stored, mpk.Mesh) or len(stored.indices) % 3 == 0
    triangles, kept = volumes.listed_faces(stored.indices, len(stored.vertices))
    # A face belongs to the last run that starts at or before it, so that none is left over.
    starts = sorted(
        (run.first_index // 3, number)
        for number, run in enumerate(runs_of(stored))
        if run.triangle_count
    )
    firsts, numbers = np.array(starts or [(0, 0)], np.int64).T
    runs = numbers[np.maximum(np.searchsorted(firsts, kept, "right") - 1, 0)]
    return (triangles, runs) if is_whole else (triangles[:0], runs[:0])
