"""A whole ASC file: its timing, materials, nodes and skins."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .material import Material, MaterialList
from .node import NODE_KEYS, Node
from .skin import Skin
from .tree import SKINS, Entry, read_tree
from .view import Value, View

HEADER = "3DSMAX_ASCIIEXPORT"

_NEW_FILE = f"""*{HEADER}\t110
*COMMENT "Oldbones"
*SCENE {{
*SCENE_FILENAME ""
*SCENE_FIRSTFRAME 0
*SCENE_LASTFRAME 100
*SCENE_FRAMESPEED 25
*SCENE_TICKSPERFRAME 192
*SCENE_BACKGROUND_STATIC 0\t0\t0
*SCENE_AMBIENT_STATIC 0.2\t0.2\t0.2
}}"""


class Timing(View):
    """The *SCENE block."""

    ORDER = (
        *("SCENE_FILENAME", "SCENE_FIRSTFRAME", "SCENE_LASTFRAME"),
        *("SCENE_FRAMESPEED", "SCENE_TICKSPERFRAME"),
    )

    source_name = Value("SCENE_FILENAME", "")
    first_frame = Value("SCENE_FIRSTFRAME", 0)
    last_frame = Value("SCENE_LASTFRAME", 0)
    fps = Value("SCENE_FRAMESPEED", 25.0)
    ticks_per_frame = Value("SCENE_TICKSPERFRAME", 192.0)


class _Root(View):
    ORDER = (HEADER, "COMMENT", "SCENE", "MATERIAL_LIST", *NODE_KEYS, SKINS)

    exporter = Value("COMMENT", "")


def _new_root() -> Entry:
    root = read_tree(_NEW_FILE)
    for entry in root.walk():
        entry.lead = entry.closing = entry.line = None
    return root


@dataclass(eq=False)
class Document:
    """`root` holds everything; the rest reads and edits it. Names match in any letter case."""

    root: Entry = field(default_factory=_new_root)
    line_end: str = "\r\n"
    indent: str = "\t"
    bom: bool = False

    @property
    def exporter(self) -> str:
        return _Root(self.root).exporter

    @property
    def timing(self) -> Timing:
        """In a file without *SCENE, the defaults; call `ensure_timing` to change them."""
        return Timing(self.root.find("SCENE") or Entry("SCENE"))

    def ensure_timing(self) -> Timing:
        return Timing(_Root(self.root).ensure_block("SCENE"))

    @property
    def materials(self) -> tuple[Material, ...]:
        block = self.root.find("MATERIAL_LIST")
        return MaterialList(block).materials if block else ()

    def add_material(self, name: str, bitmap: str = "") -> Material:
        return self._material_list().add_material(name, bitmap)

    def remove_material(self, material: Material) -> None:
        """Nodes that used it have none afterwards, and the others keep theirs."""
        removed = self.materials.index(material)
        self._material_list().remove_material(material)
        for node in self.nodes:
            if (index := node.material_index) is not None and index >= removed:
                node.material_index = index - 1 if index > removed else None

    def _material_list(self) -> MaterialList:
        return MaterialList(_Root(self.root).ensure_block("MATERIAL_LIST"))

    @property
    def nodes(self) -> tuple[Node, ...]:
        """All nodes in the file's order, also those inside a *GROUP."""
        return tuple(map(Node, _node_entries(self.root)))

    def node(self, name: str) -> Node | None:
        return next((node for node in self.nodes if node.name.upper() == name.upper()), None)

    def parent_indices(self) -> list[int | None]:
        """For each node, its parent's place in `nodes`; None if the file does not hold one.

        Of nodes with the same name, the nearest one before the child is its parent.
        """
        nodes = self.nodes
        names = [node.name.upper() for node in nodes]
        places = {name: index for index, name in reversed(list(enumerate(names)))}
        parents = []
        for index, node in enumerate(nodes):
            parents.append(places.get(parent.upper()) if (parent := node.parent) else None)
            places[names[index]] = index
        return parents

    def add_node(
        self, name: str, parent: str | None = None, matrix: ArrayLike | None = None
    ) -> Node:
        """A helper after the last node. Giving it a mesh makes it a *GEOMOBJECT."""
        node = Node(Entry("HELPEROBJECT", children=[]))
        node.name = name
        node.parent = parent
        node.matrix = np.identity(4) if matrix is None else matrix
        children = self.root.children or []
        end = len(children)
        while end and children[end - 1].key == SKINS:
            end -= 1
        self.root.children = [*children[:end], node.entry, *children[end:]]
        return node

    def remove_nodes(self, *unwanted: Node) -> None:
        """Their skins go with them, and their children go to the nearest ancestor that stays."""
        nodes, parents, gone = self.nodes, self.parent_indices(), set(unwanted)
        for node, at in zip(nodes, parents, strict=True):
            while node not in gone and at is not None and nodes[at] in gone:
                node.parent, at = nodes[at].parent, parents[at]
        for node in unwanted:
            if skin := self.skin_of(node):
                self._remove_skin(skin)
        _remove_entries(self.root, {node.entry for node in gone})

    def rename_nodes(self, names: Mapping[Node, str]) -> None:
        """Children, skins and weights follow. All at once, since two may swap their names."""
        if not names:
            return
        nodes = self.nodes
        staying = {node.name.upper() for node in nodes if node not in names}
        follows = {node.name.upper(): name for node, name in names.items() if name != node.name}
        follows = {old: name for old, name in follows.items() if old not in staying}
        for node, parent in zip(nodes, self.parent_indices(), strict=True):
            if parent is not None and nodes[parent] in names:
                node.parent = names[nodes[parent]]
        for skin, name in [(self.skin_of(node), name) for node, name in names.items()]:
            if skin:
                skin.mesh_name = name
        for skin in self.skins:
            skin.bones = [follows.get(bone.upper(), bone) for bone in skin.bones]
        for node, name in names.items():
            node.rename(name)

    @property
    def skins(self) -> tuple[Skin, ...]:
        return tuple(skin for block in self.root.find_all(SKINS) for skin in block.skins or ())

    def skin_of(self, node: Node) -> Skin | None:
        if not node.mesh:
            return None
        name = node.name.upper()
        return next((skin for skin in self.skins if skin.mesh_name.upper() == name), None)

    def set_skin(self, node: Node, skin: Skin | None) -> None:
        """Add, replace or remove a mesh's weights. Lines that say the same stay as they are."""
        old = self.skin_of(node)
        if mesh := node.mesh:
            mesh.skinned = skin is not None
        if skin is None:
            if old:
                self._remove_skin(old)
        elif old:
            old.vertex_count, old.bones, old.weights = skin.vertex_count, skin.bones, skin.weights
            old.vertex_indices, old.bone_indices = skin.vertex_indices, skin.bone_indices
        else:
            skin.mesh_name = node.name
            _Root(self.root).insert(Entry(SKINS, children=[], skins=[skin]))

    def _remove_skin(self, skin: Skin) -> None:
        for block in self.root.find_all(SKINS):
            if block.skins == [skin] and self.root.children:
                self.root.children.remove(block)
            elif block.skins and skin in block.skins:
                block.skins.remove(skin)


def _node_entries(block: Entry) -> list[Entry]:
    entries = []
    for child in block.find_all("GROUP", *NODE_KEYS):
        entries += _node_entries(child) if child.key == "GROUP" else [child]
    return entries


def _remove_entries(block: Entry, entries: set[Entry]) -> None:
    if block.children:
        block.children = [child for child in block.children if child not in entries]
    for group in block.find_all("GROUP"):
        _remove_entries(group, entries)
