"""An edited Scene into a NIF. Only the nodes that an edit touches are visited."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from ...changes import Changes
from ...changes.timeline import edited_timeline
from ...context import Context
from ...scene import Animation, Floats, Node, Scene
from ...scene.transforms import IDENTITY, inverse
from ..codecs import nif
from ..properties import LOD_RANGE
from .children import ordered_links, write_switch
from .controllers import TrackWriter
from .editor import Editor
from .materials import MaterialWriter
from .morphs import HEAD_GROUPS
from .nodes import write_properties
from .restructuring import Conformer
from .shapes import ShapeWriter, Surroundings
from .skeleton import ARMATURE_ID
from .text_keys import ModelTextKeys, group_span
from .tree import (
    Look,
    is_close,
    local_matrices,
    look_of,
    matrix_of,
    read_tree,
    set_matrix,
    world_matrices,
)

_ROOT_THAT_STAYS = "bip01"
"""The one name under which a root keeps its own transform in the game."""


def old_timeline(scene: Scene) -> Animation | None:
    return next((each for each in scene.animations.values() if each.timeline), None)


def write_model(changes: Changes, document: nif.Document, context: Context) -> None:
    before, after = changes.before, changes.after
    timeline = edited_timeline(changes, context.report)
    edited = (
        after.nodes != before.nodes
        or after.materials != before.materials
        or timeline is not old_timeline(before)
    )
    if edited or not document.blocks:
        conformer = Conformer(changes, timeline, context.report)
        changes, tracks = conformer.conform(context.path.stem)
        _Writer(changes, timeline and replace(timeline, tracks=tracks), document, context).write()


def _is_skinned(node: Node) -> bool:
    return bool(node.mesh and node.mesh.skin)


class _Writer:
    def __init__(
        self, changes: Changes, timeline: Animation | None, document: nif.Document, context: Context
    ) -> None:
        self.changes = changes
        old = old_timeline(changes.before)
        self.old_markers = old.markers if old else []
        self.markers = timeline.markers if timeline else []
        self.document = document
        self.editor = Editor(document, context)
        self.tree = read_tree(document)
        self.old_worlds = world_matrices(self.tree, local_matrices(self.tree))
        self.old_worlds[ARMATURE_ID] = IDENTITY
        self.tracks = TrackWriter(self.editor, old, timeline)
        self.nodes = dict(changes.after.nodes)
        if self._armature_is_only_for_show():
            del self.nodes[ARMATURE_ID]
        self.parents = {id: self._file_parent(node) for id, node in self.nodes.items()}
        self.children: dict[int, list[int]] = defaultdict(list)
        for id, parent in self.parents.items():
            self.children[parent].append(id)
        self.order = self._depth_first()
        self.numbers: dict[int, int] = {}
        self.worlds = {0: IDENTITY}

    def write(self) -> None:
        text_keys = ModelTextKeys(self.editor, [place.block for place in self.tree.values()])
        text_keys.edit(self.old_markers, self.markers)
        touched = self._touched()
        self._assign_blocks(touched)
        around = Surroundings(
            self.editor,
            self.changes,
            self.tree,
            self.tracks,
            self.numbers,
            self.parents,
            self.old_worlds,
            self.worlds,
            {},
        )
        for id in self.order:
            if id in touched:
                self._write_node(self.nodes[id], around)
            self.worlds[id] = self.worlds[self.parents[id]] @ matrix_of(self._block(id))
        self._write_shapes(touched, around)
        for id in reversed(self._depth_first(step=1)):
            if id in touched:
                self._write_children(id)
                self._share_again(id)
        self._write_children(0)
        self._put_morphs_first()
        text_keys.rehouse([self._block(id) for id in self.order])
        self._drop_removed_effects()
        self.editor.finish()

    def _block(self, id: int) -> Any:
        return self.document.blocks[self.numbers[id]]

    def _was(self, node: Node) -> Node | None:
        return self.changes.was(node) if (node.origin or node.id) in self.tree else None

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
        was = self._was(node)
        if was and was.parent == node.parent:
            own = self.tree[was.id].parent
            if own in self.nodes or (not own and ARMATURE_ID not in self.nodes):
                return own
        return node.parent

    def _depth_first(self, step: int = -1) -> list[int]:
        """With a `step` of 1, the last child comes first."""
        order, waiting = [], self.children[0][::step]
        while waiting:
            order.append(waiting.pop())
            waiting += self.children[order[-1]][::step]
        return order

    def _touched(self) -> dict[int, None]:
        """The nodes whose blocks may change, and so must not be shared."""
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
            seeds |= {id for id, node in self.nodes.items() if _is_skinned(node)}
        return self._with_ancestors_and_twins(seeds | rehung)

    def _is_rearranged(self) -> bool:
        """Whether any node came, went or moved, which can change how every skin is bound."""
        before, after = self.changes.before.nodes, self.changes.after.nodes
        return before.keys() != after.keys() or any(
            node.matrix is not (was := before[id]).matrix
            or node.pose is not was.pose
            or node.parent != was.parent
            or _is_skinned(node) != _is_skinned(was)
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

    def _assign_blocks(self, touched: dict[int, None]) -> None:
        taken: set[int] = set()
        for place in self.tree.values():
            if place.id in self.nodes and not (place.id in touched and place.number in taken):
                self.numbers[place.id] = place.number
                taken.add(place.number)
        generations: dict[int, dict[int, int]] = defaultdict(dict)
        copied: Counter[int] = Counter()
        for id in touched:
            node = self.nodes[id]
            if id in self.numbers:
                continue
            if was := self._was(node):
                number = self.tree[was.id].number
                copies = self.editor.private_copy(number)
                copied[number] += 1
                generations[copied[number]] |= copies
                self.numbers[id] = copies[number]
                self.editor.remove(self._block(id), "extra_data", nif.NiTextKeyExtraData)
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
            nif.rewrite_links(self.document.blocks[number], target)

    def _write_node(self, node: Node, around: Surroundings) -> None:
        was, number = self._was(node), self.numbers[node.id]
        if was and was.mesh and not node.mesh:
            block = self.editor.convert(number, nif.NiNode)
            self.editor.remove(block, "controller", nif.NiGeomMorpherController)
        if not was or node.name != was.name:
            self._block(node.id).name = self.editor.text(node.name)
        if (matrix := self._local_matrix(node, was, around)) is not None:
            set_matrix(self._block(node.id), matrix)
            is_root = was and not self.parents[node.id] and not self.tree[was.id].parent
            if is_root and node.name.lower() != _ROOT_THAT_STAYS:
                self.editor.report.warn(
                    f'"{node.label}" is the root, whose place and rotation the game sets itself. '
                    "Move its children instead",
                    node.name,
                )
        write_properties(self.editor, number, node, was.properties if was else {})
        self.tracks.write_node(number, was.id if was else 0, node.id, node.label or node.name)

    def _local_matrix(self, node: Node, was: Node | None, around: Surroundings) -> Floats | None:
        """None if the block's own still holds."""
        new = node.matrix if node.pose is None else node.pose
        if was is None:
            return new
        parent = self.parents[node.id]
        old = was.matrix if was.pose is None else was.pose
        if _is_skinned(was) and not _is_skinned(node):
            return inverse(self.worlds[parent]) @ around.new_rest[node.id]
        if parent == self.tree[was.id].parent and is_close(new, old, 1e-9):
            return None
        if not _is_skinned(was):
            return new
        move = around.new_rest[node.id] @ inverse(around.old_rest[was.id])
        return inverse(self.worlds[parent]) @ move @ self.old_worlds[was.id]

    def _write_shapes(self, touched: dict[int, None], around: Surroundings) -> None:
        materials = MaterialWriter(self.editor, self.changes, self.tree)
        looks: dict[int, Look] = {0: {}}
        for id in touched:
            node, inherited = self.nodes[id], looks[self.parents[id]]
            if node.mesh:
                materials.dress(self._block(id), next(iter(node.mesh.materials), 0), inherited)
                ShapeWriter(around, node, node.mesh).write()
            looks[id] = look_of(self.document, self._block(id), inherited)

    def _write_children(self, id: int) -> None:
        block = self._block(id) if id else None
        if id and not isinstance(block, nif.NiNode):
            return
        was = self._was(self.nodes[id]) if id else None
        slots: dict[int, int] = {}
        for child in self.children[id]:
            place = self._old_place(child)
            if place and place.parent == (was.id if was else 0) and (was or not id):
                slots.setdefault(place.slot, self.numbers[child])
        by_number = {self.numbers[child]: self.nodes[child] for child in self.children[id]}
        old = block.children if block else self.document.roots
        links, indices = ordered_links(self.document, old, slots, list(by_number))
        unchanged = links == old
        old[:] = links
        if isinstance(block, nif.NiSwitchNode) and not (unchanged and self._switches_alike(id)):
            entries = list(zip(indices, map(by_number.get, links), strict=True))
            write_switch(self.editor, block, self.nodes[id], was.properties if was else {}, entries)

    def _share_again(self, id: int) -> None:
        """A node under two parents stays one block while it is the same in both places."""
        first = self.tree[id].number + 1 if id in self.tree else id
        if first != id and first in self.numbers and self._block(id) == self._block(first):
            self.numbers[id] = self.numbers[first]

    def _old_place(self, id: int) -> Any:
        """Its place in the file, or that of the shape which it was made to hold."""
        node = self.nodes[id]
        held = (self.tree.get(child) for child in self.children[id] if not node.origin)
        stood_here = (each for each in held if each and each.parent == node.parent)
        return self.tree.get(node.origin or id) or next(stood_here, None)

    def _switches_alike(self, id: int) -> bool:
        before = self.changes.before.nodes
        return (
            id in before
            and self.nodes[id].properties == before[id].properties
            and all(
                child in before
                and LOD_RANGE.of(self.nodes[child].properties)
                == LOD_RANGE.of(before[child].properties)
                for child in self.children[id]
            )
        )

    def _put_morphs_first(self) -> None:
        """The game makes a head's first shape talk and blink, and loops the morphs of any other."""
        if not any(group_span(self.markers, group) for group in HEAD_GROUPS):
            return
        morphed = [id for id in self.order if (mesh := self.nodes[id].mesh) and mesh.morphs]
        if any(
            (was := self.changes.before.nodes.get(id)) and was.mesh and was.mesh.morphs
            for id in morphed
        ):
            return
        id = morphed[0] if morphed else 0
        while parent := self.parents.get(id, 0):
            if not isinstance(block := self._block(parent), nif.NiSwitchNode):
                block.children.sort(key=self.numbers[id].__ne__)
            id = parent

    def _drop_removed_effects(self) -> None:
        """A light is linked from the nodes that it lights as well as from its parent."""
        gone = {place.number for place in self.tree.values()} - set(self.numbers.values())
        for id in self.order if gone else ():
            if isinstance(block := self._block(id), nif.NiNode):
                block.effects = [link for link in block.effects if link not in gone]
