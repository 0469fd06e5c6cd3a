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
            switch_off(inner)
    return collections


def switch_off(collection: Collection) -> None:
    """By its eye, and for renders. Blender does not move excluded objects with their parents."""
    collection.hide_render = True
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        layers += layer.children
        if layer.collection == collection:
            layer.hide_viewport = True
