"""Environment maps. In a NIF one belongs to a node, and is mirrored in every shape under that."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ....scene import Texture
from ...codecs import nif
from ..nodes.hierarchy import Hierarchy
from ..reshaping.draft import Draft
from .textures import TextureWriter, file_name

ROLE = "environment"
_ENVIRONMENT_MAP = _SPHERE_MAP = 2


def effect_of(document: nif.Document, upwards: Iterable[Any]) -> int:
    """The number of the one that a shape gets from these, its ancestors."""
    for node in upwards:
        for number in getattr(node, "effects", ()):
            effect = document.get(number, nif.NiTextureEffect)
            kind = effect and (effect.texture_type, effect.coordinate_generation)
            if kind == (_ENVIRONMENT_MAP, _SPHERE_MAP) and name_of(document, number):
                return number
    return nif.NO_LINK


def name_of(document: nif.Document, number: int) -> str:
    effect = document.get(number, nif.NiTextureEffect)
    return file_name(document, effect.source) if effect else ""


def needs_a_parent(draft: Draft) -> bool:
    """Whether a shape that is the root has one."""
    roots = (node.mesh for node in draft.nodes.values() if node.mesh and not node.parent)
    materials = draft.changes.after.materials
    return any(ROLE in materials[id].textures for mesh in roots for id in mesh.materials if id)


def write_environment_maps(model: Hierarchy, textures: TextureWriter) -> None:
    """For after the nodes have been linked."""
    document, changes = model.editor.document, model.changes
    materials = (*changes.before.materials.values(), *changes.after.materials.values())
    if not any(ROLE in each.textures for each in materials):
        return
    wanted: dict[int, Texture | None] = {}
    by_effect = defaultdict(list)
    for id in model.order:
        above = [model.block(each) for each in model.ancestors(id)[1:]]
        mesh = model.nodes[id].mesh
        if mesh and not any(isinstance(each, nif.RootCollisionNode) for each in above):
            material = changes.after.materials.get(next(iter(mesh.materials), 0))
            wanted[id] = material.textures.get(ROLE) if material else None
            by_effect[effect_of(document, above)].append(id)
    lacking = by_effect.pop(nif.NO_LINK, [])
    for number, shapes in by_effect.items():
        texture, *others = {wanted[id] for id in shapes}
        if texture is None or others:
            for block in map(model.block, model.order):
                if number in getattr(block, "effects", ()):
                    block.effects = [each for each in block.effects if each != number]
            lacking += shapes
        elif texture.name != name_of(document, number):
            effect: Any = document.blocks[number]
            effect.source = textures.source(texture, effect.source)
    _add_effects(model, textures, lacking, wanted)


def _add_effects(
    model: Hierarchy, textures: TextureWriter, shapes: list[int], wanted: dict[int, Texture | None]
) -> None:
    """On the shape's parent if all under that want the same, and otherwise on a node of its own."""
    under = defaultdict(set)
    for id, texture in wanted.items():
        for ancestor in model.ancestors(id)[1:]:
            under[ancestor].add(texture)
    served: set[int] = set()
    for id in shapes:
        if (texture := wanted[id]) is None or served.intersection(model.ancestors(id)):
            continue
        holder = parent = model.block(model.parents[id])
        if len(under[model.parents[id]]) > 1 or isinstance(parent, nif.NiSwitchNode):
            holder = nif.NiNode(flags=2, children=[model.numbers[id]])
            parent.children[parent.children.index(model.numbers[id])] = model.editor.add(holder)
        else:
            served.add(model.parents[id])
        effect = nif.NiTextureEffect(name="Environment", flags=4, source=textures.source(texture))
        number = model.editor.add(effect)
        holder.children, holder.effects = [number, *holder.children], [*holder.effects, number]
