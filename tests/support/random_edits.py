"""Real Blender operations, chosen at random. Each takes a `random.Random` and may do nothing."""

import bpy
from mathutils import Vector

from .blender import activate, clear, editing, meshes, save_and_reopen
from .rigs import key


def _offset(random):
    return Vector([random.uniform(-0.4, 0.4) for _ in range(3)])


def _mesh(random):
    obj = random.choice([obj for obj in meshes() if not obj.oldbones.is_box])
    activate(obj)
    # Blender refuses most operations on data that has other users.
    bpy.ops.object.make_single_user(obdata=True)
    return obj


def _armature():
    return next((obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE"), None)


def _is_skinned(obj):
    return any(modifier.type == "ARMATURE" for modifier in obj.modifiers)


def _select_faces(mesh, random):
    bpy.ops.mesh.select_all(action="DESELECT")
    random.choice(mesh.faces).select_set(True)


def move_vertices(random):
    with editing(_mesh(random)) as mesh:
        _select_faces(mesh, random)
        bpy.ops.transform.translate(value=_offset(random))


def move_object(random):
    obj = _mesh(random)
    obj.location += _offset(random)
    obj.rotation_euler.z += 1
    obj.scale *= 1.2


def subdivide(random):
    with editing(_mesh(random)) as mesh:
        _select_faces(mesh, random)
        bpy.ops.mesh.subdivide()


def merge(random):
    with editing(_mesh(random)) as mesh:
        if len(mesh.faces) > 30:
            _select_faces(mesh, random)
            bpy.ops.mesh.merge(type="CENTER")
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.mesh.delete_loose()


def separate(random):
    with editing(_mesh(random)) as mesh:
        if len(mesh.faces) > 4:
            _select_faces(mesh, random)
            bpy.ops.mesh.separate()


def join(random):
    first, second = _mesh(random), _mesh(random)
    if first != second:
        activate(first, second)
        bpy.ops.object.join()


def duplicate(random):
    _mesh(random)
    bpy.ops.object.duplicate(linked=random.random() < 0.5)
    bpy.context.object.location += _offset(random)


def delete(random):
    if sum(not obj.oldbones.is_box for obj in meshes()) > 1:
        _mesh(random)
        bpy.ops.object.delete()


def rename(random):
    _mesh(random).name = f"part{random.randrange(1000)}"


def reparent(random):
    child, parent = _mesh(random), _mesh(random)
    is_loop = parent == child or parent in child.children_recursive
    if not is_loop and not _is_skinned(child):
        activate(parent, child)
        bpy.ops.object.parent_set(keep_transform=True)


def apply_transforms(random):
    _mesh(random)
    bpy.ops.object.transform_apply()


def undo(random):
    bpy.ops.ed.undo_push()
    _mesh(random).location.x += 5
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()


def add_shape_key(random):
    obj = _mesh(random)
    if not obj.data.shape_keys:
        obj.shape_key_add(name="Basis")
    block = obj.shape_key_add(from_mix=False)
    random.choice(block.data).co += _offset(random)
    key(block, "value", {0: 0, 12: 1, 24: 0.3})


def remove_shape_key(random):
    obj = _mesh(random)
    if obj.data.shape_keys and (blocks := obj.data.shape_keys.key_blocks[1:]):
        obj.shape_key_remove(random.choice(blocks))


def add_bone(random):
    if rig := _armature():
        with editing(rig) as bones:
            parent = random.choice(bones)
            bone = bones.new(f"Bip01 extra {random.randrange(1000)}")
            bone.head, bone.tail, bone.parent = parent.tail, parent.tail + _offset(random), parent
            name = bone.name
        if _is_skinned(obj := _mesh(random)):
            obj.vertex_groups.new(name=name).add([0, 1], 0.7, "REPLACE")


def remove_bone(random):
    if (rig := _armature()) and len(rig.data.bones) > 2:
        with editing(rig) as bones:
            bone = random.choice([each for each in bones if each.parent])
            name, heir = bone.name, bone.parent.name
            bones.remove(bone)
        for obj in filter(_is_skinned, meshes()):
            if group := obj.vertex_groups.get(name):
                held = [
                    v.index for v in obj.data.vertices if group.index in (g.group for g in v.groups)
                ]
                groups = obj.vertex_groups
                (groups.get(heir) or groups.new(name=heir)).add(held, 0.5, "ADD")


def move_bone(random):
    if rig := _armature():
        with editing(rig) as bones:
            random.choice(bones).head += _offset(random) / 4


def add_key(random):
    if rig := _armature():
        key(random.choice(rig.pose.bones), "location", {random.randrange(25): _offset(random)})


def remove_key(random):
    if (rig := _armature()) and rig.animation_data and rig.animation_data.action:
        from oldbones.addon.versions import fcurves

        curve = random.choice(fcurves(rig.animation_data.action, rig))
        if len(curve.keyframe_points) > 1:
            curve.keyframe_points.remove(random.choice(curve.keyframe_points))


def reopen(folder):
    return lambda random: save_and_reopen(folder)


def append_elsewhere(folder):
    def append(random):
        path = str(folder / f"library{random.random()}.blend")
        names = bpy.context.scene.objects.keys()
        rate = bpy.context.scene.render.fps
        bpy.ops.wm.save_as_mainfile(filepath=path)
        clear()
        bpy.context.scene.render.fps = rate
        with bpy.data.libraries.load(path) as (_, wanted):
            wanted.objects = names
        for obj in wanted.objects:
            bpy.context.scene.collection.objects.link(obj)

    return append


SHAPES = [move_vertices, move_object, subdivide, merge, separate, join, duplicate, delete]
TREE = [rename, reparent, apply_transforms, undo]
MORPHS = [add_shape_key, remove_shape_key]
BONES = [add_bone, remove_bone, move_bone, add_key, remove_key]
