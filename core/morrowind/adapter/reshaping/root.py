"""The root. The game shows one, puts it where it likes, and reads the model's settings from it."""

from ....scene import Animation, Curve, Node
from ....scene.transforms import IDENTITY, inverse
from ...codecs import nif
from ...keywords import PLAYS_BY_ITSELF, ROOT_THAT_STAYS, is_for_the_root, turns_collision_off
from ...properties import FLAGS, NOTE, NOTES, TYPE, WAITS
from ..animation.controllers import timeline_of
from ..blocks.tree import is_close
from ..nodes.settings import node_class, notes_of
from .draft import Draft, ancestors

_HOSTS = (nif.NiNode, nif.NiBSAnimationNode)
"""Roots that do nothing to what is put under them."""
_PLAYING_FLAGS = 42


def gather_roots(draft: Draft, name: str, *, must_host: bool) -> Node:
    """Returns the root. `name` is for a new one, and `must_host` asks for a plain one."""
    roots = [node for node in draft.nodes.values() if not node.parent]
    new = [node for node in roots if not _stays_root(draft, node)]
    if roots and not new and not must_host:
        return roots[0]
    added = set(new)
    hosts = [node for node in roots if node not in added or len(roots) == 1]
    root = next((each for each in hosts if _can_host(draft, each, is_new=each in added)), None)
    if root is None:
        root, new = draft.add(name), roots
    host = root
    if new and not is_close(root.matrix, IDENTITY):
        host = draft.add("Added", parent=root.id, matrix=inverse(root.matrix))
    for node in new:
        if node is not root:
            draft.update(node.id, parent=host.id)
    return root


def _stays_root(draft: Draft, node: Node) -> bool:
    """One that the user moves needs another above it, or the game would not move it."""
    was = draft.own(node.id)
    if was is None or was.parent:
        return False
    old = timeline_of(draft.changes.before)
    was_keyed = old is not None and any(target.node == node.id for target in old.tracks)
    is_moved = not is_close(node.matrix, was.matrix) or (draft.is_keyed(node.id) and not was_keyed)
    return not is_moved or node.name.lower() == ROOT_THAT_STAYS


def _can_host(draft: Draft, node: Node, *, is_new: bool) -> bool:
    plain = node.kind in ("empty", "armature") and node_class(node) in _HOSTS
    is_moved = is_new and (not is_close(node.matrix, IDENTITY) or node.id in draft.foreign)
    return plain and not draft.is_keyed(node.id) and not is_moved


def raise_strings(draft: Draft, root: int) -> None:
    """Move those that count only on the root there, if they are new or stood on the old root."""
    raised = []
    for node in list(draft.nodes.values()):
        if node.id == root or not (notes := notes_of(node)):
            continue
        was = draft.changes.was(node)
        stays = notes_of(was) if was else []
        if was and not was.parent:
            # A candle that is put on a table must not take away the table's collision.
            stays = [*filter(turns_collision_off, stays)] if was.id in draft.foreign else []
        if moving := [text for text in notes if is_for_the_root(text) and text not in stays]:
            _set_notes(draft, node.id, [text for text in notes if text not in moving])
            raised += moving
    own = notes_of(draft.nodes[root])
    if missing := [text for text in dict.fromkeys(raised) if text not in own]:
        _set_notes(draft, root, own + missing)


def _set_notes(draft: Draft, id: int, notes: list[str]) -> None:
    draft.set_properties(id, {NOTES.key: [{NOTE.key: text} for text in notes]})


def player_of(nodes: dict[int, Node], id: int) -> Node | None:
    """The node that makes this one's controllers play by themselves. The nearest decides."""
    for node in reversed([*ancestors(nodes, id), nodes[id]] if id in nodes else []):
        if issubclass(node_class(node) or object, nif.NiBSAnimationNode):
            return node if FLAGS.of(node.properties) & PLAYS_BY_ITSELF else None
    return None


def keep_parts_playing(draft: Draft) -> None:
    """A part from another file may have left behind the node that made it play."""
    for node in list(draft.nodes.values()):
        was = draft.changes.was(node)
        if not was or was.id not in draft.foreign or node.parent == was.parent:
            continue
        old, now = player_of(draft.before, was.id), player_of(draft.nodes, node.id)
        if old and not (now and TYPE.of(now.properties) == TYPE.of(old.properties)):
            values = {each.key: each.of(old.properties) for each in (TYPE, FLAGS)}
            draft.update(
                node.id, parent=draft.add(old.name, parent=node.parent, properties=values).id
            )


def unprompted_tracks(draft: Draft) -> list[tuple[int, Curve]]:
    """The new tracks, each with its node, of a model that has no text keys to start them by."""
    timeline, old = draft.timeline, timeline_of(draft.changes.before)
    if not timeline or timeline.markers or WAITS.of(timeline.properties):
        return []
    old = old or Animation(0, "")
    own = [target.node for target in old.tracks if target.node not in draft.foreign]
    # Keys that wait for the game already, as a bow's do, make the new ones wait too.
    if draft.moved_by_kf is not None or (
        own and not any(player_of(draft.before, id) for id in own)
    ):
        return []
    new = [
        (at.node, curve)
        for at, curve in draft.tracks.items()
        if at._replace(node=draft.nodes[at.node].origin or at.node) not in old.tracks
    ]
    for at, curve in timeline.material_tracks.items():
        origin = draft.changes.after.materials[at.material].origin
        if at._replace(material=origin or at.material) not in old.material_tracks:
            users = (n for n in draft.nodes.values() if n.mesh and at.material in n.mesh.materials)
            new += [(node.id, curve) for node in users]
    return new


def play_by_itself(draft: Draft, root: Node) -> None:
    flags = FLAGS.of(root.properties) | _PLAYING_FLAGS
    draft.set_properties(root.id, {TYPE.key: "NiBSAnimationNode", FLAGS.key: flags})
