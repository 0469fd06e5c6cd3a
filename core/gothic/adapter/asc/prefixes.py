"""The game ignores a node unless its name starts with BIP01, ZM_ or ZS_."""

from dataclasses import replace

from ....changes import Changes
from ....context import Context
from ....scene import Animation, Node
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.transforms import IDENTITY
from ....scene.tree import parents_first
from ....text import listed
from ...codecs.asc import BONE_PREFIX

MESH_PREFIX, SLOT_PREFIX = "ZM_", "ZS_"
PREFIXES = (BONE_PREFIX, MESH_PREFIX, SLOT_PREFIX)

_SOURCE_FILES = (".asc", ".mds", ".mms")


def with_prefixes(changes: Changes, context: Context) -> Changes:
    """New nodes get theirs. Those from a source file stay, so that its hierarchy does."""
    scene, source = changes.after, context.source
    from_source = source and source.path and source.path.suffix.lower() in _SOURCE_FILES
    known = source.changes.before.nodes if source and from_source else {}
    new = [
        node for node in scene.nodes.values() if node.id not in known and node.kind != "armature"
    ]
    bare = [node for node in new if not node.name.upper().startswith(PREFIXES)]
    if not bare:
        return changes
    parents = {node.parent for node in scene.nodes.values()}
    tracks = (target for each in scene.animations.values() for target in each.tracks)
    keyed = {target.node for target in tracks if target.channel in TRANSFORM_CHANNELS}
    nodes, carriers = dict(scene.nodes), dict[int, int]()
    lowest = min(0, *nodes)
    for node in bare:
        named = nodes[node.id] = replace(node, name=_prefix(node, node.id in parents) + node.name)
        if node.mesh and not node.mesh.skin and node.id in keyed:
            # The game plays no keys of a mesh, so a bone of its name carries it.
            id = carriers[node.id] = lowest - 1 - len(carriers)
            nodes[id] = Node(id, f"{BONE_PREFIX} {node.name}", "empty", node.parent, node.matrix)
            nodes[node.id] = replace(named, parent=id, matrix=IDENTITY, pose=None)
    names = listed(nodes[node.id].name for node in bare)
    context.report.note(f"The game ignores a node without a prefix, so these have one: {names}")
    animations = {id: _carried(each, carriers) for id, each in scene.animations.items()}
    after = replace(scene, nodes=parents_first(nodes.values()), animations=animations)
    return Changes(changes.before, after)


def _prefix(node: Node, is_parent: bool) -> str:
    if node.mesh:
        return MESH_PREFIX
    return f"{BONE_PREFIX} " if node.kind == "bone" or is_parent else SLOT_PREFIX


def _carried(animation: Animation, carriers: dict[int, int]) -> Animation:
    if not any(target.node in carriers for target in animation.tracks):
        return animation
    tracks = {}
    for target, curve in animation.tracks.items():
        moves = target.node in carriers and target.channel in TRANSFORM_CHANNELS
        tracks[target._replace(node=carriers[target.node]) if moves else target] = curve
    return replace(animation, tracks=tracks)
