"""New names and parents of nodes, written into every ASC of a script that has those nodes."""

from functools import cached_property

from ....changes import Changes
from ....scene import Node
from ...codecs import asc, mds
from ..asc.model import own_nodes
from ..names import writable
from ..script.sources import Sources

_RELINKED = "Renamed and reparented nodes"


class Relinking:
    def __init__(self, changes: Changes, script: mds.Document, sources: Sources) -> None:
        self.before, self.after = changes.before, changes.after
        self.script, self.sources, self.report = script, sources, sources.context.report

    def changed(self) -> list[int]:
        """Nodes with a new name or parent, which every file that has them must agree on."""
        return [
            id
            for id, node in self.after.nodes.items()
            if (old := self.before.nodes.get(id))
            and node.kind != "armature"
            and (node.name, node.parent) != (old.name, old.parent)
        ]

    def taken_back(self, relinked: list[int]) -> list[int]:
        """Nodes that have their first name and parent again, after another was saved."""
        return [
            id
            for id, (name, parent) in self._saved_links.items()
            if id in self.before.nodes and id in self.after.nodes and id not in relinked
            if name != self.after.nodes[id].name or parent != self._stored_links[id][1]
        ]

    @cached_property
    def _saved_links(self) -> dict[int, tuple[str, int]]:
        """As the last save left them, if it changed the model's file."""
        return _links(self.sources.saved_model() if self.sources.has_saved_model() else None)

    @cached_property
    def _stored_links(self) -> dict[int, tuple[str, int]]:
        return _links(self.sources.get(self.sources.model()))

    def write_sources(self, relinked: list[int]) -> None:
        model = self.sources.model().upper()
        for source in self.sources.context.companions:
            document = self.sources.get(source) if source != model else None
            nodes = self._namesakes(document, relinked) if document else []
            if document and nodes and self.sources.may_write(source, _RELINKED):
                self._relink(document, nodes)
                self.sources.write(source)
        self.write_meshes(relinked)

    def write_meshes(self, relinked: list[int]) -> None:
        """Those that the script names, and that import did not open."""
        for mesh in filter(None, (self.script.skeleton, *self.script.meshes)):
            if self.sources.get(mesh.source) or not self.sources.may_write(mesh.source, _RELINKED):
                continue
            if document := self.sources.unopened(mesh.source):
                nodes = self._namesakes(document, relinked)
                self._relink(document, nodes + self._renamed_earlier(document, relinked))
            else:
                self.report.warn(f"{mesh.source} was not found, and needs the same bones too")

    def _namesakes(self, document: asc.Document, ids: list[int]) -> list[tuple[Node, asc.Node]]:
        found = ((id, document.node(self.before.nodes[id].name)) for id in ids)
        return [(self.after.nodes[id], own) for id, own in found if own]

    def _renamed_earlier(
        self, document: asc.Document, ids: list[int]
    ) -> list[tuple[Node, asc.Node]]:
        """A file that import did not store has the names of the last save, as the model's has."""
        stored, saved = self.sources.get(self.sources.model()), self.sources.saved_model()
        if not stored or not saved or len(stored.nodes) != len(saved.nodes):
            return []
        names = {id: node.name for id, node in own_nodes(saved).items()}
        ids = [id for id in ids if id in names and not document.node(self.before.nodes[id].name)]
        return [(self.after.nodes[id], own) for id in ids if (own := document.node(names[id]))]

    def _relink(self, document: asc.Document, nodes: list[tuple[Node, asc.Node]]) -> None:
        document.rename_nodes({own: writable(node.name, self.report) for node, own in nodes})
        for node, own in nodes:
            parent = self.after.nodes.get(node.parent)
            saved = self._saved_links.get(node.id)
            was_moved = saved and saved[1] != self._stored_links[node.id][1]
            if was_moved or node.parent != self.before.nodes[node.id].parent:
                above = document.node(parent.name) if parent else None
                own.parent = above.name if above and above != own else None


def _links(document: asc.Document | None) -> dict[int, tuple[str, int]]:
    """By id: each node's name, and the id of its parent."""
    nodes = own_nodes(document) if document else {}
    ids = {own.name.upper(): id for id, own in nodes.items()}
    return {id: (own.name, ids.get((own.parent or "").upper(), 0)) for id, own in nodes.items()}
