"""A DFF as a Scene."""

import numpy as np

from ....context import Context
from ....scene import Mesh, Node, Scene, Skin
from ....scene.transforms import IDENTITY, inverse
from ....scene.tree import parents_first
from ... import textures
from ...codecs import dff
from ...dff_properties import BONE_ID
from .geometry import to_mesh
from .layout import ARMATURE_ID, FIRST_ATOMIC_ID, Layout
from .materials import MaterialTable, to_material

_HIDDEN_ENDINGS = ("_dam", "_lo", "_vlo", "_l1", "_l2")
"""Of the parts that the game shows only after a crash or from afar."""


def to_scene(document: dff.Document, context: Context, txd: str = "") -> Scene:
    """With `txd`, such as "docks.txd", the textures' names say it, and no TXD is stored."""
    layout, scene = Layout(document.clump), Scene(context.path.stem)
    table = MaterialTable(document.clump.geometry_list.geometries)
    for id, (source, flags) in table.sources.items():
        scene.materials[id] = to_material(id, source, flags, txd and f"{txd}/")
    with np.errstate(all="ignore"):
        _add_frames(scene, layout)
    _add_atomics(scene, layout, table)
    scene.nodes = parents_first(scene.nodes.values())
    if not context.replaying:
        if not txd:
            names = dff.texture_names(document)
            context.companion(
                textures.COMPANION, lambda: textures.dictionary_of(names, context), lambda *_: None
            )
        _show_alpha(scene, context)
    return scene


def _add_frames(scene: Scene, layout: Layout) -> None:
    if layout.armature == ARMATURE_ID:
        scene.add(Node(ARMATURE_ID, scene.name, "armature"))
    for frame, name in enumerate(layout.clump.frame_list.names()):
        parent = layout.parents[frame]
        node = scene.add(Node(frame + 1, name, parent=parent + 1, matrix=layout.matrices[frame]))
        if node.id == layout.armature:
            node.kind = "armature"
        elif frame in layout.bones:
            node.kind, node.parent = "bone", node.parent or ARMATURE_ID
            node.matrix = inverse(layout.rest.get(parent, IDENTITY)) @ layout.rest[frame]
            if (tag := layout.tags[frame]) and tag.id != BONE_ID.default:
                node.properties[BONE_ID.key] = tag.id


def _add_atomics(scene: Scene, layout: Layout, table: MaterialTable) -> None:
    meshes: dict[int, Mesh] = {}
    for id, index in layout.atomics.items():
        atomic = layout.clump.atomics[index].data
        frame, number = scene.nodes[atomic.frame + 1], atomic.geometry
        if number not in meshes:
            meshes[number] = to_mesh(
                layout.clump.geometry_list.geometries[number], table.slots[number]
            )
            meshes[number].skin = _skin(layout, number)
        node = frame
        if id >= FIRST_ATOMIC_ID:
            is_skinned = meshes[number].skin is not None
            name, parent = (scene.name, layout.armature) if is_skinned else (frame.name, frame.id)
            node = scene.add(Node(id, name, parent=parent))
        node.kind, node.mesh = "mesh", meshes[number]
        node.hidden = frame.name.lower().endswith(_HIDDEN_ENDINGS)
    shapes = [scene.nodes[id] for id in layout.atomics]
    if all(node.hidden for node in shapes):
        for node in shapes:
            node.hidden = False


def _skin(layout: Layout, geometry: int) -> Skin | None:
    skin = layout.skin_of(geometry)
    if not (skin and layout.skeleton):
        return None
    ids = np.zeros(256, np.int32)
    ids[: len(skin.binds)] = np.add(layout.skeleton.rows[: len(skin.binds)], 1)
    bones = np.where(skin.weights != 0, ids[skin.bones], 0)
    return Skin(bones, np.where(bones != 0, skin.weights, np.float32(0)))


def _show_alpha(scene: Scene, context: Context) -> None:
    """The game sees through every texture that has alpha. The DFF has no say in that."""
    for material in scene.materials.values():
        base = material.textures.get("base")
        found = textures.locate(base.name, context) if base else None
        if found and found.texture.raster.has_alpha:
            material.alpha_mode = "BLEND"
