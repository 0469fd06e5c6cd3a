"""An MSH as a Scene."""

from dataclasses import replace

import numpy as np

from ....context import Context, by_extension
from ....errors import FormatError
from ....scene import Animation, Curve, Floats, Material, Mesh, Node, Scene, Target, Texture
from ....scene.arrays import finite
from ....scene.transforms import continuous
from ...codecs import msh, wear
from ...model_table import find_table
from ...poses import rest_matrices, rotations_of
from ...properties import COCKPIT, DAMAGE_STAGE, LEVEL_OF_DETAIL
from ..materials import named_materials

TIMELINE = 1
RATE = 24
"""The file counts in frames. How fast they play is in a CTL, which is not read."""
MAX_ROWS = 256
"""A material's id is its row from 1, and that many more where it has the light map."""
IDS_A_SLOT = 1 << 16
"""A node's id is its number from 1. Its meshes' ids add this for each place among its slots."""
TABLE = "table"
"""The key of the companion."""


def to_scene(document: msh.Document, context: Context) -> Scene:
    scene = Scene(context.path.stem)
    if not document.is_model:
        context.report.warn(f"{context.path.name} is terrain or an older kind of model: not shown")
        return scene
    table = table_of(context)
    rows = min(len(table.materials) if table else 0, MAX_ROWS)
    rows = max(rows, int(document.batches["material"].max(initial=0)) + 1)
    scene.materials = _materials(document, table or wear.Document(), rows, context)
    meshes: dict[int, Mesh] = {}
    for number, matrix in enumerate(rest_matrices(document)):
        stored = document.nodes[number]
        parent = 0 if stored["parent"] == msh.NONE else int(stored["parent"]) + 1
        name = document.name_of(number) or f"Node {number}"
        node = scene.add(Node(number + 1, name, parent=parent, matrix=matrix))
        for place, slot in enumerate(stored["slots"].ravel().tolist()):
            if slot != msh.NONE:
                if slot not in meshes:
                    meshes[slot] = _mesh(document, slot, rows)
                scene.add(_slot_node(node, place, meshes[slot]))
    if tracks := _tracks(document):
        scene.animations[TIMELINE] = Animation(
            TIMELINE, scene.name, tracks, rate=RATE, timeline=True
        )
    return scene


def table_of(context: Context) -> wear.Document | None:
    try:
        table = context.companion(TABLE, lambda: find_table(context), by_extension(wea=wear.parse))
    except FormatError as error:
        context.report.warn(f"The materials have no names, since their table is damaged: {error}")
        return None
    if table is None and not context.replaying:
        name = context.path.with_suffix(".wea").name
        context.report.warn(f"The materials have no names, since no table such as {name} was found")
    return table


def _materials(
    document: msh.Document, table: wear.Document, rows: int, context: Context
) -> dict[int, Material]:
    names = [row.name for row in table.materials[:rows]]
    materials = named_materials(names, context) if names else {}
    for id in range(1, rows + 1):
        materials.setdefault(id, Material(id, f"Row_{id - 1}")).two_sided = True
    batches = document.batches
    for row in np.unique(batches["material"][batches["light_map"] != msh.NO_LIGHT_MAP]).tolist():
        plain = materials[row + 1]
        lit = replace(plain, id=plain.id + MAX_ROWS, textures=dict(plain.textures))
        if table.lightmaps and len(document.light_map_uvs) == len(document.positions):
            lit.textures["dark"] = Texture(table.lightmaps[0].name, uv_set=1)
        materials[lit.id] = lit
    return materials


def _slot_node(owner: Node, place: int, mesh: Mesh) -> Node:
    stage, level = divmod(place, msh.LEVELS)
    name = f"{owner.name} {'cockpit' if level == COCKPIT else f'LOD {level}'}"
    name += f" damage {stage}" * (stage > 0)
    node = Node(owner.id + (place + 1) * IDS_A_SLOT, name, "mesh", owner.id, mesh=mesh)
    node.hidden, node.properties = place > 0, {DAMAGE_STAGE.key: stage, LEVEL_OF_DETAIL.key: level}
    return node


def _mesh(document: msh.Document, slot: int, rows: int) -> Mesh:
    """Its material slots are the table's rows, and then those that it has with the light map."""
    faces, owners = document.faces_in(slot)
    corners, count = document.triangles(faces, owners).ravel(), len(document.positions)
    vertices, triangles = np.unique(corners, return_inverse=True)
    slots = document.batches["material"][owners].astype(np.int32)
    is_lit = document.batches["light_map"][owners] != msh.NO_LIGHT_MAP
    lit_rows, lit_slots = np.unique(slots[is_lit], return_inverse=True)
    slots[is_lit] = rows + lit_slots
    normals: Floats | None = None
    if len(document.normals) == count:
        normals = document.normals[corners, :3] / np.float32(msh.NORMAL_STEPS)
    return Mesh(
        positions=document.positions[vertices],
        triangles=triangles.astype(np.int32).reshape(-1, 3),
        normals=normals,
        uvs=[
            getattr(document, name)[corners] / np.float32(msh.UV_STEPS)
            for name in uv_streams(document)
        ],
        materials=[*range(1, rows + 1), *(lit_rows + 1 + MAX_ROWS).tolist()],
        face_slots=slots,
    )


def uv_streams(document: msh.Document) -> list[str]:
    count = len(document.positions)
    if len(document.uvs) != count:
        return []
    return ["uvs", "light_map_uvs"] if len(document.light_map_uvs) == count else ["uvs"]


def _tracks(document: msh.Document) -> dict[Target, Curve]:
    tracks = {}
    for number in filter(document.is_animated, range(len(document.nodes))):
        keys = document.keys[document.keys_of(number)]
        times = np.maximum.accumulate(finite(keys["frame"]).astype(np.float64)) / RATE
        positions = finite(keys["position"]).astype(np.float64)
        tracks[Target(number + 1, "translation")] = Curve(times, positions)
        tracks[Target(number + 1, "rotation")] = Curve(times, continuous(rotations_of(keys)))
    return tracks
