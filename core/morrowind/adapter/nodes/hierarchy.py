"""The edited nodes as they are to hang in the file, and the block of each."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

from ....changes import Changes
from ....scene import Floats, Node
from ....scene.transforms import IDENTITY
from ...codecs import nif
from ..animation.controllers import TrackWriter
from ..blocks.editor import Editor
from ..blocks.tree import Tree, local_matrices, world_matrices
from .skeleton import ARMATURE_ID


def is_skinned(node: Node) -> bool:
    return bool(node.mesh and node.mesh.skin)


class Hierarchy:
    """What the steps of one export have in common. Nodes go by their ids, and 0 is the file."""

    def __init__(self, editor: Editor, tree: Tree, changes: Changes, tracks: TrackWriter) -> None:
        self.editor = editor
        self.changes = changes
        self.tracks = tracks
        self.tree = tree
        """The file as it was."""
        self.old_worlds = world_matrices(self.tree, local_matrices(self.tree))
        self.old_worlds[ARMATURE_ID] = IDENTITY
        self.new_worlds = {0: IDENTITY}
        self.nodes = dict(changes.after.nodes)
        if self._armature_is_only_for_show():
            del self.nodes[ARMATURE_ID]
        self.parents = {id: self._file_parent(node) for id, node in self.nodes.items()}
        self.children: dict[int, list[int]] = defaultdict(list)
        for id, parent in self.parents.items():
            self.children[parent].append(id)
        self.order = self.depth_first()
        self.touched = self._touched()
        """The nodes whose blocks may change, and so must not be shared. Parents come first."""
        self.numbers: dict[int, int] = {}

    @cached_property
    def old_rest(self) -> dict[int, Floats]:
        return self.changes.before.world_matrices()

    @cached_property
    def new_rest(self) -> dict[int, Floats]:
        return self.changes.after.world_matrices()

    def block(self, id: int) -> Any:
        return self.editor.document.blocks[self.numbers[id]]

    def was(self, node: Node) -> Node | None:
        return self.changes.was(node) if (node.origin or node.id) in self.tree else None

    def ancestors(self, id: int) -> list[int]:
        found = []
        while id:
            found.append(id)
            id = self.parents.get(id, 0)
        return found

    def depth_first(self, step: int = -1) -> list[int]:
        """With a `step` of 1, the last child comes first."""
        order, waiting = [], self.children[0][::step]
        while waiting:
            order.append(waiting.pop())
            waiting += self.children[order[-1]][::step]
        return order

    def _armature_is_only_for_show(self) -> bool:
        before = self.changes.before.nodes
        if ARMATURE_ID not in before or self.nodes.get(ARMATURE_ID) is not before[ARMATURE_ID]:
            return False
        return not any(target.node == ARMATURE_ID for target in self.tracks.new) and all(
            node.id in self.tree
            and before[node.id].parent == ARMATURE_ID
            and (self.tree[node.id].parent or ARMATURE_ID) in self.nodes
            for node in self.nodes.values()
            if node.parent == ARMATURE_ID
        )

    def _file_parent(self, node: Node) -> int:
        """A skinned shape hangs on its armature in Blender, but stays where the file has it."""
        was = self.was(node)
        if was and was.parent == node.parent:
            own = self.tree[was.id].parent
            if own in self.nodes or (not own and ARMATURE_ID not in self.nodes):
                return own
        return node.parent

    def _touched(self) -> dict[int, None]:
        before, after = self.changes.before, self.changes.after
        old, new = self.tracks.old, self.tracks.new
        seeds = {
            target.node
            for target in old.keys() | new.keys()
            if old.get(target) is not new.get(target) or self.tracks.loop_changed
        }
        seeds |= {p.parent for id, p in self.tree.items() if self.parents.get(id) != p.parent}
        rehung: set[int] = set()
        for id in self.order:
            node = self.nodes[id]
            if (
                id not in self.tree
                or self.parents[id] != self.tree[id].parent
                or self.parents[id] in rehung
            ):
                rehung.add(id)
            slots = node.mesh.materials if node.mesh else ()
            restyled = any(after.materials.get(m) is not before.materials.get(m) for m in slots)
            if restyled or node is not before.nodes.get(id):
                seeds.add(id)
        if self._is_rearranged():
            seeds |= {id for id, node in self.nodes.items() if is_skinned(node)}
        return self._with_ancestors_and_twins(seeds | rehung)

    def _is_rearranged(self) -> bool:
        """Whether any node came, went or moved, which can change how every skin is bound."""
        before, after = self.changes.before.nodes, self.changes.after.nodes
        return before.keys() != after.keys() or any(
            node.matrix is not (was := before[id]).matrix
            or node.pose is not was.pose
            or node.parent != was.parent
            or is_skinned(node) != is_skinned(was)
            for id, node in after.items()
        )

    def _with_ancestors_and_twins(self, seeds: set[int]) -> dict[int, None]:
        twins = defaultdict(list)
        for place in self.tree.values():
            twins[place.number].append(place.id)
        found: set[int] = set()
        waiting = list(seeds)
        while waiting:
            if (id := waiting.pop()) not in found and id in self.nodes:
                found.add(id)
                waiting.append(self.parents[id])
                waiting += twins.pop(self.tree[id].number, ()) if id in self.tree else ()
        return dict.fromkeys(id for id in self.order if id in found)

    def assign_blocks(self) -> None:
        taken: set[int] = set()
        for place in self.tree.values():
            if place.id in self.nodes and not (place.id in self.touched and place.number in taken):
                self.numbers[place.id] = place.number
                taken.add(place.number)
        generations: dict[int, dict[int, int]] = defaultdict(dict)
        copied: Counter[int] = Counter()
        for id in self.touched:
            node = self.nodes[id]
            if id in self.numbers:
                continue
            if was := self.was(node):
                number = self.tree[was.id].number
                copies = self.editor.private_copy(number)
                copied[number] += 1
                generations[copied[number]] |= copies
                self.numbers[id] = copies[number]
                self.editor.remove(self.block(id), "extra_data", nif.NiTextKeyExtraData)
            else:
                blank = nif.NiTriShape(flags=2) if node.mesh else nif.NiNode(flags=2)
                self.numbers[id] = self.editor.add(blank)
        for generation in generations.values():
            self._point_within(generation)

    def _point_within(self, copies: dict[int, int]) -> None:
        """The nth copy of some particles comes from the nth copy of their emitter, if any."""

        def target(link: nif.Link) -> int:
            follows = not link.owning or link.field == "effects"
            return copies.get(link.target, link.target) if follows else link.target

        for number in copies.values():
            nif.rewrite_links(self.editor.document.blocks[number], target)
