"""The game collides with one RootCollisionNode, and only directly under the root."""

from dataclasses import replace

from ....scene import Floats, Node, Target
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.transforms import IDENTITY, inverse
from ...keywords import TYPES_BY_NAME, turns_collision_off
from ...properties import TYPE
from ..blocks.tree import is_close
from ..nodes.settings import notes_of
from .draft import Draft, ancestors

_COLLISION = "RootCollisionNode"


def type_by_name(draft: Draft) -> None:
    for node in list(draft.nodes.values()):
        if (kind := TYPES_BY_NAME.get(node.name.lower())) and node.kind in ("empty", "mesh"):
            was = draft.changes.was(node)
            if TYPE.of(node.properties) == TYPE.default and (not was or was.name != node.name):
                draft.set_properties(node.id, {TYPE.key: kind})


def _collides(node: Node | None) -> bool:
    return node is not None and TYPE.of(node.properties) == _COLLISION


def gather_collision(draft: Draft) -> None:
    """A file's own oddities stay, until its collision nodes are added to or moved in the tree."""
    found = [node for node in draft.nodes.values() if node.parent and _collides(node)]
    if all(_stands_as_it_did(draft, node) for node in found):
        return
    root = ancestors(draft.nodes, found[0].id)[0]
    if len(found) == 1 and (found[0].parent == root.id or "RCN" in notes_of(root)):
        host = found[0]
    else:
        host = _host(draft, root, found)
    if all(node.id in draft.foreign for node in found):
        _keep_solid(draft, root, host)
    for node in found:
        if node.id != host.id:
            draft.set_properties(node.id, {TYPE.key: TYPE.default})
            if all(each.id != host.id for each in ancestors(draft.nodes, node.id)):
                _rehang(draft, node.id, host.id, inverse(host.matrix))


def _stands_as_it_did(draft: Draft, node: Node) -> bool:
    return _collides(draft.own(node.id)) and [
        each.id for each in ancestors(draft.nodes, node.id)
    ] == [each.id for each in ancestors(draft.before, node.id)]


def _host(draft: Draft, root: Node, found: list[Node]) -> Node:
    for node in sorted(found, key=lambda each: draft.own(each.id) is None):
        line = [*ancestors(draft.nodes, node.id)[1:], node]
        if not any(draft.is_keyed(each.id) for each in line):
            if node.parent != root.id:
                _rehang(draft, node.id, root.id, IDENTITY)
            return draft.nodes[node.id]
    return draft.add(_COLLISION, parent=root.id, properties={TYPE.key: _COLLISION})


def _keep_solid(draft: Draft, root: Node, host: Node) -> None:
    """A model that collided by what it draws must not stop because a part brings collision."""
    if any(map(turns_collision_off, notes_of(root))) or any(
        _collides(draft.own(id)) for id in draft.before
    ):
        return
    for node in list(draft.nodes.values()):
        was = draft.own(node.id)
        is_shape = node.mesh and node.kind != "particles" and not node.mesh.skin
        if was and is_shape and not (was.wire or was.hidden):
            name = draft.unused(f"{node.name} Collision")
            twin = replace(node, id=draft.new_id(), origin=node.id, name=name)
            draft.nodes[twin.id] = twin
            _copy_keys(draft, node, twin)
            _rehang(draft, twin.id, host.id, inverse(host.matrix))


def _rehang(draft: Draft, id: int, parent: int, offset: Floats) -> None:
    """It stays where it is, and goes on moving with copies of the keyed nodes that carried it."""
    for node in [*ancestors(draft.nodes, id)[1:], draft.nodes[id]]:
        local = node.matrix if node.pose is None else node.pose
        is_keyed = draft.is_keyed(node.id) or node.name in draft.followers
        if is_keyed and not is_close(offset, IDENTITY):
            parent = draft.add("Offset", parent=parent, matrix=offset).id
        offset = local if is_keyed else offset @ local
        if node.id == id:
            draft.update(id, parent=parent, matrix=offset)
        elif is_keyed:
            follower = draft.add(f"{node.name} Collision", parent=parent, matrix=local)
            _copy_keys(draft, node, follower)
            parent, offset = follower.id, IDENTITY


def _copy_keys(draft: Draft, source: Node, to: Node) -> None:
    for channel in TRANSFORM_CHANNELS:
        if curve := draft.tracks.get(Target(source.id, channel)):
            draft.tracks[Target(to.id, channel)] = curve
    if source.id in (draft.moved_by_kf or ()):
        draft.followers[to.name] = source.name
