"""A Scene's nodes, meshes and skins written into an ASC."""

import numpy as np

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Mesh, Node
from ....scene.transforms import IDENTITY, compose, decompose, inverse
from ....text import TakenNames
from ...codecs import asc
from ..names import unique
from .materials import MaterialWriter
from .meshes import LENGTH_NOISE, lines_up, with_edits, write_mesh_edits, write_new_mesh
from .model import own_nodes
from .prefixes import PREFIXES
from .skins import blank_skin, written_skin

_MATRIX_NOISE = np.array([1e-4, 1e-4, 1e-4, 4 * LENGTH_NOISE])


class ModelWriter:
    """`turn` is applied to the whole model. Armatures are not written: the file has world space."""

    def __init__(
        self, document: asc.Document, changes: Changes, report: Report, turn: Floats = IDENTITY
    ) -> None:
        self.document = document
        self.before, self.after = changes.before, changes.after
        self.report = report
        self.turn = turn
        self.old_worlds = self.before.world_matrices()
        self.worlds = {id: turn @ world for id, world in self.after.world_matrices().items()}
        self.materials = MaterialWriter(document, changes, report)
        self.own = own_nodes(document)
        """The file's node for each of the Scene's that has its own."""
        self.unscaling: dict[int, Floats] = {}
        """For a new node, from its space in the Scene to the one that is written."""
        self.hosts = self._hosts()
        """For a mesh that is written as part of its bone, that bone."""
        self.rebuilt: set[int] = set()
        """Meshes whose vertices no longer line up with the file's."""

    def write(self) -> None:
        self.materials.write_edits()
        self._remove_nodes()
        self._write_nodes()
        for node in self.after.nodes.values():
            if node.mesh is not None:
                self._write_mesh(node, node.mesh)

    def holder_of(self, node: Node) -> asc.Node:
        return self.own[self.hosts.get(node.id, node.id)]

    def _hosts(self) -> dict[int, int]:
        bones = {node.id: node for node in self.after.nodes.values() if node.kind == "bone"}
        hosts: dict[int, int] = {}
        for node in self.after.nodes.values():
            if node.mesh is None or node.id in self.own:
                continue
            if node.id in self.before.nodes:
                if node.id - 1 in bones and (node.mesh.skin or node.parent == node.id - 1):
                    hosts[node.id - 1] = node.id
            elif (bone := bones.get(node.parent)) and bone.name.upper() == node.name.upper():
                hosts.setdefault(bone.id, node.id)
        return {mesh: bone for bone, mesh in hosts.items()}

    def _remove_nodes(self) -> None:
        gone = []
        for id, old in self.before.nodes.items():
            new = self.after.nodes.get(id)
            holder = self.own.get(id) or self.own.get(id - 1)
            keeps_mesh = new and new.mesh and (id in self.own or id in self.hosts)
            if id in self.own and new is None:
                gone.append(self.own.pop(id))
            elif holder and old.mesh and not keeps_mesh:
                self.document.set_skin(holder, None)
                holder.discard("MESH", "MESH_SOFTSKIN", "MESH_ANIMATION", "MATERIAL_REF")
        if gone:
            self.document.remove_nodes(*gone)

    def _write_nodes(self) -> None:
        nodes = [node for node in self.after.nodes.values() if node.kind != "armature"]
        nodes = [node for node in nodes if node.id not in self.hosts]
        kept = {id for id in self.own if self.after.nodes[id].name == self.before.nodes[id].name}
        taken = TakenNames(self.own[id].name for id in kept)
        names = {n.id: unique(n.name, taken, self.report) for n in nodes if n.id not in kept}
        self.document.rename_nodes({self.own[id]: names[id] for id in names if id in self.own})
        reparented = False
        for node in nodes:
            if node.id not in self.own:
                self._add(node, names[node.id])
                continue
            own = self.own[node.id]
            if node.parent != self.before.nodes[node.id].parent:
                own.parent, reparented = self._parent_name(node), True
            old, new = self.old_worlds[node.id], self.worlds[node.id]
            if (np.abs(new - old) > _MATRIX_NOISE).any():
                own.matrix = with_edits(own.matrix, old, new, _MATRIX_NOISE)
        if reparented:
            self._put_parents_first(nodes)
        # The others have been given a prefix, or have their name from a source file.
        renamed = (name for id, name in names.items() if id in self.before.nodes)
        if odd := [name for name in renamed if not name.upper().startswith(PREFIXES)]:
            self.report.note(
                f"The game knows bones by Bip01, meshes by ZM_ and slots by ZS_ at the start of "
                f"their names. Rename {', '.join(odd[:5])}{' and more' * (len(odd) > 5)}"
            )

    def _add(self, node: Node, name: str) -> None:
        # The game scales nothing, and an armature from another program is often scaled.
        world = self.worlds[node.id]
        shift, rotation, _ = decompose(world)
        rigid = compose(shift, rotation, np.ones(3))
        self.unscaling[node.id] = inverse(world) @ rigid
        self.own[node.id] = self.document.add_node(name, self._parent_name(node), rigid)
        if node.kind == "sphere":
            self.report.warn(f'The sphere "{name}" is written as a point: an ASC has no spheres')

    def _parent_name(self, node: Node) -> str | None:
        parent = node.parent
        while parent and self.hosts.get(parent, parent) not in self.own:
            parent = self.after.nodes[parent].parent
        return self.holder_of(self.after.nodes[parent]).name if parent else None

    def _put_parents_first(self, nodes: list[Node]) -> None:
        entries = self.document.root.children or []
        places = {entry: index for index, entry in enumerate(entries)}
        ordered = [entry for node in nodes if (entry := self.own[node.id].entry) in places]
        for index, entry in zip(sorted(places[each] for each in ordered), ordered, strict=True):
            entries[index] = entry

    def _write_mesh(self, node: Node, mesh: Mesh) -> None:
        own, world = self.holder_of(node), self.worlds[node.id]
        original = self.before.nodes.get(node.origin or node.id)
        had_colours = original and original.mesh and original.mesh.colours is not None
        if mesh.colours is not None and not had_colours:
            self.report.warn(
                f'The vertex colours of "{node.name}" are written, but the game compiles a model '
                "without them. Use Bake for Game to have them in its texture",
                node.name,
            )
        was = self.before.nodes.get(node.id)
        old = was.mesh if was and node.id not in self.unscaling else None
        if old is None or mesh.materials != old.materials:
            own.material_index = self.materials.index_of(mesh.materials)
        in_place = old is not None and lines_up(mesh, old, world, self.old_worlds[node.id])
        # A node that has only frames needs a mesh at rest to hold anything but their vertices.
        if old and in_place and (own.mesh or (mesh.uvs is old.uvs and mesh.skin is old.skin)):
            write_mesh_edits(own, mesh, old, world, self.old_worlds[node.id], self.report)
            self._write_skin(own, mesh, old)
            return
        if own.mesh_frames and not (old and old.morphs):
            raise FormatError(
                f'the file has frames of vertex animation for "{own.name}", which would no longer '
                "fit its faces. Open the ASC by itself to edit the mesh together with its frames"
            )
        own.discard("MESH_ANIMATION")
        write_new_mesh(own, mesh, world, self.report)
        self._write_skin(own, mesh, None)
        self.rebuilt.add(node.id)

    def _write_skin(self, own: asc.Node, mesh: Mesh, old: Mesh | None) -> None:
        skin = mesh.skin
        if old and skin is old.skin:
            return
        if skin is None or not skin.bones.any():
            self.document.set_skin(own, None)
            return
        first = int(skin.bones[skin.bones != 0][0])
        while self.after.nodes[self.after.nodes[first].parent].kind == "bone":
            first = self.after.nodes[first].parent
        names = {id: self.own[id].name for id in (first, *self.own)}
        kept = self.document.skin_of(own)
        if kept and old and old.skin:
            vertices = np.flatnonzero(skin.repainted_since(old.skin))
        else:
            kept, vertices = blank_skin(own.name), np.arange(len(mesh.positions))
        self.document.set_skin(own, written_skin(skin, vertices, kept, names, self.report))
