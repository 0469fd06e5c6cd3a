"""A PKMDL as a Scene."""

import numpy as np

from ....context import Context
from ....errors import FormatError
from ....scene import Ints, Material, Mesh, Node, Scene, Skin, Texture
from ...codecs import pkmdl
from ...textures import is_texture, material_name
from ..axes import matrices_to_scene, vectors_to_scene
from ..strips import strip_faces

# A node's id says which model of the file it is in, and which bone or mesh of that.
IDS_A_MODEL = 1 << 20
ARMATURE, FIRST_BONE, FIRST_MESH = 1, 2, 1 << 17
MAX_MODELS = 1000


def to_scene(document: pkmdl.Document, context: Context) -> Scene:
    if len(document.objects) > MAX_MODELS:
        raise FormatError(f"{len(document.objects):,} models; the limit is {MAX_MODELS:,}")
    scene = Scene(context.path.stem)
    materials: dict[tuple[str, str], int] = {}
    for number, model in enumerate(document.models):
        base = number * IDS_A_MODEL
        if len(model.bones) > FIRST_MESH - FIRST_BONE or len(model.meshes) > FIRST_MESH:
            raise FormatError(f"a model has more than {FIRST_MESH:,} bones or meshes")
        root = scene.add(Node(base + ARMATURE, scene.name, "armature")).id if model.bones else 0
        matrices = matrices_to_scene(np.reshape([b.matrix for b in model.bones], (-1, 4, 4)))
        first = base + FIRST_BONE
        for index, above in enumerate(pkmdl.parents(model.bones)):
            parent = root if above < 0 else first + above
            scene.add(Node(first + index, model.bones[index].name, "bone", parent, matrices[index]))
        for id, stored in enumerate(model.meshes, base + FIRST_MESH):
            mesh = _mesh(stored, first)
            for run in stored.runs:
                key = run.texture, stored.normal_map
                mesh.materials.append(materials.setdefault(key, len(materials) + 1))
            scene.add(Node(id, stored.name, "mesh", root, mesh=mesh))
    scene.materials = {id: _material(id, *key) for key, id in materials.items()}
    return scene


def _material(id: int, texture: str, normal_map: str) -> Material:
    names = {"base": texture, "normal": normal_map}
    textures = {role: Texture(name) for role, name in names.items() if is_texture(name)}
    return Material(id, material_name(texture), textures=textures)


def _mesh(stored: pkmdl.Mesh, first_bone: int) -> Mesh:
    vertices, influences = stored.vertices, stored.influences
    is_strip = len(stored.strip) and not len(stored.indices)
    if is_strip:
        triangles, slots = strip_faces(stored, vertices["position"], vertices["normal"])
    else:
        triangles, slots = _listed_faces(stored)
    corners = triangles.ravel()
    mesh = Mesh(
        positions=vectors_to_scene(vertices["position"]),
        triangles=triangles,
        normals=vectors_to_scene(vertices["normal"]).take(corners, axis=0),
        uvs=[np.ascontiguousarray(vertices["uv"]).take(corners, axis=0)],
        face_slots=slots,
    )
    if len(influences.bones):
        owners = influences.vertices()
        real = owners < len(vertices)
        bones = influences.bones[real].astype(np.int32) + first_bone
        mesh.skin = Skin.from_influences(
            owners[real], bones, influences.weights[real], len(vertices)
        )
    return mesh


def _listed_faces(stored: pkmdl.Mesh) -> tuple[Ints, Ints]:
    count = len(stored.indices) // 3
    slots = np.zeros(count, np.int32)
    for slot, run in enumerate(stored.runs):
        slots[run.first_index // 3 :][: run.triangle_count] = slot
    return stored.indices[: 3 * count].astype(np.int32).reshape(-1, 3), slots
