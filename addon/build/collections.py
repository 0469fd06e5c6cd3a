"""The collections inside a model's own."""

from collections.abc import Mapping

import bpy
from bpy.types import Collection

from ...core.scene import Scene
from ..blender.transaction import Transaction
from ..stored.names import shown_name


def build_collections(
    scene: Scene, top: Collection, transaction: Transaction
) -> Mapping[str, Collection]:
    """By the names that the nodes give."""
    collections = {"": top}
    for name in sorted({node.collection for node in scene.nodes.values()} - {""}):
        inner = bpy.data.collections.new(shown_name(f"{scene.name} {name}", name))
        collections[name] = transaction.made(inner)
        top.children.link(inner)
        if name in scene.hidden_collections:
            # Only the eye: Blender does not move excluded objects along with their parents.
            layer = bpy.context.view_layer.layer_collection.children[top.name]
            layer.children[inner.name].hide_viewport = inner.hide_render = True
    return collections
