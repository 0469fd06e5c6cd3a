"""An MSH, or the mesh of a compiled world, as one mesh to look at and to export as 3DS."""

from operator import is_

import numpy as np

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...scene import Ints, Mesh, Node, Scene
from ...scene.arrays import rank_in_group
from ..codecs.msh import Document
from .compiled.axes import swapped
from .compiled.edits import compiled_from_3ds, imported
from .compiled.materials import read_material
from .portals import show_if_unseen

_MESH = 1


def to_scene(document: Document, context: Context) -> Scene:
    return polygon_scene(document, np.arange(len(document.polygons)), context.path.stem)


def polygon_scene(document: Document, shown: Ints, name: str) -> Scene:
    """The polygons with these numbers. They are convex, so each is a fan of triangles."""
    scene = Scene(name)
    counts = np.asarray(document.polygons["corners"], np.int64)
    owners = np.repeat(shown, document.triangle_counts()[shown])
    first = (np.cumsum(counts) - counts)[owners]
    second = first + 1 + rank_in_group(owners)
    corners: Ints = document.corners[np.column_stack([first, second, second + 1]).ravel()]
    vertices, triangles = np.unique(corners["position"], return_inverse=True)
    used, slots = np.unique(np.asarray(document.polygons["material"])[owners], return_inverse=True)
    for index in used.tolist():
        scene.materials[index + 1] = read_material(index + 1, document.materials[index], cuts=True)
        show_if_unseen(scene.materials[index + 1])
    features = document.features[corners["feature"]]
    mesh = Mesh(
        positions=swapped(document.positions[vertices]),
        triangles=triangles.astype(np.int32).reshape(-1, 3),
        normals=swapped(features["normal"]),
        uvs=[np.ascontiguousarray(features["uv"])],
        materials=list(scene.materials),
        face_slots=slots.astype(np.int32),
    )
    scene.add(Node(_MESH, name, "mesh", mesh=mesh))
    return scene


@compiled_from_3ds()
def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    document = imported(document, "MSH")
    check_unedited(changes, "An MSH", "the game")
    return document


def check_unedited(changes: Changes, noun: str, compiler: str) -> None:
    before, after = changes.before, changes.after
    meshes = [node for node in after.nodes.values() if node.mesh]
    old, new = before.nodes[_MESH], after.nodes.get(_MESH)
    same_mesh = new and len(meshes) == 1 and new.mesh is old.mesh
    in_place = new and np.allclose(after.world_matrices()[_MESH], old.matrix)
    materials = (after.materials[id] for id in before.materials)
    if not (same_mesh and in_place and all(map(is_, materials, before.materials.values()))):
        raise FormatError(
            f"{noun} is compiled, and takes no edits. Export as 3DS, for {compiler} to compile"
        )
