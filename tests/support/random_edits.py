"""Real Blender operations, chosen at random. Each takes a `random.Random` and may do nothing."""

import bpy
from mathutils import Vector
from oldbones.addon.blender.versions import fcurves
from oldbones.addon.ui.active_model import overview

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


def _morph(random):
    """A mesh and one of its shape keys, or None."""
    obj = _mesh(random)
    blocks = obj.data.shape_keys.key_blocks[1:] if obj.data.shape_keys else []
    return obj, random.choice(blocks) if blocks else None


def _component(random):
    """Selected with its shapes."""
    activate(_mesh(random))
    bpy.ops.oldbones.gta3_select_components()
    return bpy.context.object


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
        if _is_skinned(first):
            # Blender leaves vertices without weights behind, which no game can.
            bare = [vertex.index for vertex in first.data.vertices if not vertex.groups]
            first.vertex_groups[0].add(bare, 1, "REPLACE")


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
    random.choice(bpy.context.scene.objects).location.x += 5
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
    obj, block = _morph(random)
    if block:
        obj.shape_key_remove(block)


def rename_shape_key(random):
    if block := _morph(random)[1]:
        block.name = f"shape{random.randrange(1000)}"


def reshape_key(random):
    if block := _morph(random)[1]:
        random.choice(block.data).co += _offset(random)


def add_morph_key(random):
    if block := _morph(random)[1]:
        key(block, "value", {random.randrange(25): random.random()})


def remove_morph_key(random):
    _remove_key(_mesh(random).data.shape_keys, random)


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


def rename_bone(random):
    if rig := _armature():
        random.choice(rig.data.bones).name = f"Bip01 named {random.randrange(1000)}"


def reparent_bone(random):
    if rig := _armature():
        with editing(rig) as bones:
            child, parent = random.choice(bones), random.choice(bones)
            if child.parent and child != parent and child not in parent.parent_recursive:
                child.parent = parent


def paint_weight(random):
    obj = _mesh(random)
    if _is_skinned(obj):
        vertex = random.randrange(len(obj.data.vertices))
        random.choice(obj.vertex_groups).add([vertex], random.uniform(0.2, 1), "REPLACE")


def add_key(random):
    if rig := _armature():
        key(random.choice(rig.pose.bones), "location", {random.randrange(25): _offset(random)})


def _remove_key(datablock, random):
    if datablock and datablock.animation_data and datablock.animation_data.action:
        curves = fcurves(datablock.animation_data.action, datablock)
        if curves := [curve for curve in curves if len(curve.keyframe_points) > 1]:
            points = random.choice(curves).keyframe_points
            points.remove(random.choice(points))


def remove_key(random):
    _remove_key(_armature(), random)


def switch_animation(random):
    activate(_mesh(random))
    if names := sorted(overview().animations):
        bpy.context.scene.oldbones_animation = bpy.data.actions.find(random.choice(names))


def add_box(random):
    _component(random)
    bpy.ops.oldbones.add_gta3_box()
    bpy.context.object.location = _offset(random) * 5


def rename_component(random):
    _component(random).name = f"house{random.randrange(10**6)}"


def duplicate_component(random):
    _component(random)
    bpy.ops.object.duplicate()
    # All components of one name share their collision, so later edits need another name.
    bpy.context.object.name = f"copy{random.randrange(10**6)}"


def delete_component(random):
    _component(random)
    if any(not obj.select_get() and not obj.oldbones.is_box for obj in meshes()):
        bpy.ops.object.delete()


def move_component(random):
    component = _component(random)
    component.location += _offset(random) * 20
    component.rotation_euler.z += 1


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


SAME_FACES = [move_vertices, move_object, rename, apply_transforms, undo]
MESHES = [*SAME_FACES, subdivide, merge, separate, join, duplicate, delete, reparent]
MORPHS = [add_shape_key, remove_shape_key, rename_shape_key, reshape_key]
MORPH_KEYS = [add_morph_key, remove_morph_key]
BONES = [add_bone, remove_bone, move_bone, rename_bone, reparent_bone, paint_weight]
KEYS = [add_key, remove_key, switch_animation]
COMPONENTS = [add_box, rename_component, duplicate_component, delete_component]
