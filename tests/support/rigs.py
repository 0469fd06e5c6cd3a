"""Characters that a user might rig from nothing."""

import bpy
from mathutils import Vector

from .blender import activate, editing


def tentacle():
    """Three bones in a skinned cylinder with n-gon caps, and a control bone beside them."""
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(rig)
    with editing(rig) as bones:
        parent = None
        for index, name in enumerate(("base", "middle", "tip")):
            bone = bones.new(name)
            bone.head, bone.tail = (
                (0, 0.1 * (index % 2), index),
                (0, 0.1 * (1 - index % 2), index + 1),
            )
            bone.parent, bone.roll = parent, 0.3 * index
            parent = bone
        goal = bones.new("goal")
        goal.head, goal.tail, goal.use_deform = (0, 0.1, 3), (0, 0.1, 3.5), False
    bpy.ops.mesh.primitive_cylinder_add(vertices=6, radius=0.3, depth=3)
    body = bpy.context.object
    body.name = "Body"
    with editing(body):
        bpy.ops.mesh.subdivide(number_cuts=2)
    groups = [body.vertex_groups.new(name=name) for name in ("base", "middle", "tip")]
    for vertex in body.data.vertices:
        vertex.co += Vector((0, 0, 1.5))
        for index, group in enumerate(groups):
            if (weight := 1.2 - abs(vertex.co.z - index - 0.5)) > 0:
                group.add([vertex.index], weight, "REPLACE")
    body.parent = rig
    body.modifiers.new("Armature", "ARMATURE").object = rig
    activate(rig)
    return rig, body


def key(owner, path, values):
    """Insert keys, given as {frame: value}."""
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def sway(rig):
    middle, base = rig.pose.bones["middle"], rig.pose.bones["base"]
    middle.rotation_mode = "XYZ"
    key(middle, "rotation_euler", {0: (0, 0, 0), 12: (0.9, 0.2, 0), 24: (-0.4, 0, 0.7)})
    key(base, "location", {0: (0, 0, 0), 24: (1, 0.5, 0)})


def reach_with_ik(rig):
    constraint = rig.pose.bones["tip"].constraints.new("IK")
    constraint.target, constraint.subtarget, constraint.chain_count = rig, "goal", 3
    key(rig.pose.bones["goal"], "location", {0: (0, -0.2, 0), 12: (1, -1, 0.5), 24: (-1, -1, 0)})
