"""How the nodes of a model, compiled or from a source, stand to the hierarchy of a MAN."""

from dataclasses import dataclass, replace
from functools import cached_property

from ....scene import Animation, Floats, Scene
from ....scene.posing import world_matrices
from ....scene.transforms import IDENTITY, inverse
from ...codecs.mdh import NO_PARENT
from ..compiled.axes import HALF_TURN, is_turned
from ..compiled.node_order import HUMANS, NodeOrder, compiled_orders


@dataclass(eq=False)
class Rig:
    """Matrices are [frames, 4, 4] in the Scene's axes; samples are by index in the hierarchy."""

    model: Scene
    order: NodeOrder
    ids: list[int]
    """For each node of the hierarchy, the model's; 0 for a slot that it lacks."""

    @cached_property
    def _turn(self) -> Floats:
        return IDENTITY if is_turned(self.model) else HALF_TURN

    def _in_own_space(self, model: Scene) -> Scene:
        """An animation goes along with its armature, wherever the user has put that."""
        nodes = {
            id: replace(node, parent=0, matrix=IDENTITY) if node.kind == "armature" else node
            for id, node in model.nodes.items()
        }
        return Scene(nodes=nodes)

    def _above(self, index: int, world: dict[int, Floats]) -> Floats:
        parent = self.order.parents[index]
        return self._turn if parent == NO_PARENT else world[self.ids[parent]]

    def local_matrices(self, samples: dict[int, Floats]) -> dict[int, Floats]:
        """By the model's ids. It goes through the model's space, since parents can differ."""
        model = self._in_own_space(self.model)
        rest = model.world_matrices()
        world: dict[int, Floats] = {0: IDENTITY}
        for index, id in enumerate(self.ids):
            if id:
                still = inverse(self._above(index, rest)) @ rest[id]
                world[id] = self._above(index, world) @ samples.get(index, still)
        for node in model.nodes.values():
            if node.id not in world:
                world[node.id] = world[node.parent] @ node.matrix
        moved = (self.ids[index] for index in samples if self.ids[index])
        return {id: inverse(world[model.nodes[id].parent]) @ world[id] for id in moved}

    def samples(self, edited: Scene, animation: Animation, times: Floats) -> dict[int, Floats]:
        tracks = {at: curve for at, curve in animation.tracks.items() if at.node in self.ids}
        world = world_matrices(self._in_own_space(edited), replace(animation, tracks=tracks), times)
        present = ((index, id) for index, id in enumerate(self.ids) if id)
        return {index: inverse(self._above(index, world)) @ world[id] for index, id in present}


def rig_for(checksum: int, model: Scene) -> Rig | None:
    nodes = sorted(model.nodes.values(), key=lambda node: (node.id < 0, abs(node.id)))
    bones = [node for node in nodes if node.kind == "bone" and node.id > 0]
    places = {bone.id: index for index, bone in enumerate(bones)}
    parents = [places.get(bone.parent, NO_PARENT) for bone in bones]
    ways = []
    if all(parent < index for index, parent in enumerate(parents)):
        ways.append((NodeOrder([bone.name for bone in bones], parents), list(places)))
    listed = (
        (each.id, each.parent, "" if each.kind == "armature" else each.name) for each in nodes
    )
    ways += compiled_orders(listed, 0)
    for order, ids in ways:
        if ids and order.has_checksum(checksum):
            return Rig(model, order, ids)
    if not HUMANS.has_checksum(checksum):
        return None
    widest, keys = ways[-1]
    by_name = dict(zip(widest.names, keys, strict=True))
    ids = [by_name.get(name, 0) for name in HUMANS.names]
    has_bones = all(name in by_name or name.startswith("ZS_") for name in HUMANS.names)
    return Rig(model, HUMANS, ids) if has_bones else None
