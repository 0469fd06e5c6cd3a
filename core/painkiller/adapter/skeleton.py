"""Which nodes are the game's bones. A model and its animations must agree on that."""

from collections.abc import Collection

from ...report import Report
from ...scene import Scene
from ...scene.flatten import Joint, joints
from ...text import TakenNames


def game_joints(scene: Scene, report: Report, keep: Collection[int] = ()) -> list[Joint]:
    """Without an armature, each object is a bone. With one, mere control bones are left out."""
    nodes = list(scene.nodes.values())
    bones = [node for node in nodes if node.kind == "bone"]
    needed = {bone.id for bone in bones if bone.deforms or bone.id > 0 or bone.id in keep}
    needed |= {node.id for node in nodes if node.kind in ("mesh", "box")}
    for node in reversed(nodes):
        if node.id in needed:
            needed.add(node.parent)
    if controls := [bone.name for bone in bones if bone.id not in needed]:
        report.note(f"Left out control bones, which move nothing: {', '.join(controls)}")
    return joints(scene, needed & {node.id for node in bones or nodes})


def joint_names(skeleton: list[Joint], report: Report) -> list[str]:
    """Tracks find bones by name, so a new bone must have one, and must not share it."""
    taken = TakenNames(["", *(joint.node.name for joint in skeleton if joint.node.id > 0)])
    names = []
    for node in (joint.node for joint in skeleton):
        names.append(name := taken.take(node.name) if node.id < 0 else node.name)
        if name != node.name:
            report.warn(f'A second bone called "{node.name}" is written as "{name}"', node.name)
    return names
