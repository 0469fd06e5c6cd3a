"""Which node of one Scene is which of the other. Ids do not tell, since they shift."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable
from functools import cache

from ..scene import Node, Scene
from .change import printable
from .matching import match


def labels(scene: Scene) -> dict[int, str]:
    """By id: what to call each node. Those that share a name are numbered."""
    total = Counter(node.name for node in scene.nodes.values())
    seen = Counter[str]()
    found = {0: "the top"}
    for node in scene.nodes.values():
        seen[node.name] += 1
        number = f" #{seen[node.name]}" if total[node.name] > 1 else ""
        found[node.id] = (printable(node.name) or f"unnamed {node.kind}") + number
    return found


class _Pairing:
    def __init__(self, old: Scene, new: Scene) -> None:
        self.old_children, self.new_children = old.children(), new.children()
        self.shared_names = {node.name for node in old.nodes.values()} & {
            node.name for node in new.nodes.values()
        }
        self.pairs: dict[int, int] = {}
        self.taken: set[int] = set()
        # Many nodes can share one large mesh.
        self._shape = cache(lambda mesh: hash(mesh.positions.tobytes()))

    def pair(self, old: int, new: int) -> None:
        """These two, and as many of their descendants as agree."""
        waiting = [(old, new)]
        while waiting:
            old, new = waiting.pop()
            self.pairs[old] = new
            self.taken.add(new)
            before = [node for node in self.old_children[old] if node.id not in self.pairs]
            after = [node for node in self.new_children[new] if node.id not in self.taken]
            matching = match(
                before,
                after,
                lambda node: (node.name, self._content(node)),
                lambda node: (node.name, node.kind),
                self._if_renamed,
            )
            waiting += [(before[i].id, after[j].id) for i, j in matching.pairs]
            rest = [before[i] for i in matching.removed] + [after[j] for j in matching.added]
            is_swap = len(matching.removed) == len(matching.added) == 1
            if is_swap and all(node.mesh and node.name not in self.shared_names for node in rest):
                waiting.append((rest[0].id, rest[1].id))

    def _content(self, node: Node) -> Hashable:
        return node.kind, node.matrix.tobytes(), node.mesh and self._shape(node.mesh)

    def _if_renamed(self, node: Node) -> Hashable:
        """A renamed node is known by its mesh, or else by where it stands."""
        if node.name in self.shared_names:
            return None
        return (node.kind, node.mesh.triangles.tobytes()) if node.mesh else self._content(node)


def pair_nodes(old: Scene, new: Scene) -> dict[int, int]:
    """Old id to new id: from the top down, and then by name for nodes under another parent."""
    pairing = _Pairing(old, new)
    pairing.pair(0, 0)
    elsewhere: dict[Hashable, deque[int]] = defaultdict(deque)
    for node in new.nodes.values():
        elsewhere[node.name, node.kind].append(node.id)
    for node in old.nodes.values():
        candidates = elsewhere[node.name, node.kind]
        while candidates and node.id not in pairing.pairs:
            if (candidate := candidates.popleft()) not in pairing.taken:
                pairing.pair(node.id, candidate)
    return pairing.pairs
