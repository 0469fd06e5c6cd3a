"""The largest Scene that goes into Blender, whose own cost grows faster than these counts."""

from ..errors import FormatError
from .tree import Scene

MAX_NODES = 200_000
MAX_BONES = 10_000
MAX_MATERIALS = 10_000
MAX_MORPHS = 5_000
MAX_SLOTS = 32_767
MAX_ANIMATIONS = 10_000


def refuse_if_too_large(scene: Scene) -> None:
    nodes = scene.nodes.values()
    meshes = {node.mesh for node in nodes if node.mesh}
    counts = (
        ("objects and bones", len(nodes), MAX_NODES),
        ("bones", sum(node.kind == "bone" for node in nodes), MAX_BONES),
        ("materials", len(scene.materials), MAX_MATERIALS),
        ("morphs on a mesh", max((len(each.morphs) for each in meshes), default=0), MAX_MORPHS),
        ("slots on a mesh", max((len(each.materials) for each in meshes), default=0), MAX_SLOTS),
        ("animations", len(scene.animations), MAX_ANIMATIONS),
    )
    for what, count, limit in counts:
        if count > limit:
            raise FormatError(f"it has {count:,} {what}; the limit is {limit:,}")
