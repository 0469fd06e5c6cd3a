"""Doing and seeing in Blender what a user would."""

from contextlib import contextmanager
from math import floor

import bmesh
import bpy
import numpy as np
from oldbones.addon import export_file, import_file


def clear():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def meshes():
    return [obj for obj in bpy.context.scene.objects if obj.type == "MESH"]


def armature():
    return next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE")


def activate(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


@contextmanager
def editing(obj):
    """Edit Mode. Yields the edit bones of an armature, or the BMesh of a mesh."""
    activate(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    if obj.type == "ARMATURE":
        yield obj.data.edit_bones
    else:
        mesh = bmesh.from_edit_mesh(obj.data)
        mesh.verts.ensure_lookup_table()
        mesh.faces.ensure_lookup_table()
        yield mesh
        bmesh.update_edit_mesh(obj.data)
    bpy.ops.object.mode_set(mode="OBJECT")


def subdivide(obj):
    with editing(obj):
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.mesh.subdivide()


def go_to(seconds):
    scene = bpy.context.scene
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(floor(frame), subframe=frame - floor(frame))


def seen_vertices(seconds=0.0, objects=None):
    """The evaluated vertices of the meshes in world space, hidden ones too."""
    go_to(seconds)
    graph = bpy.context.evaluated_depsgraph_get()
    clouds = [np.zeros((0, 3))]
    for obj in meshes() if objects is None else objects:
        evaluated = obj.evaluated_get(graph)
        points = np.empty(len(evaluated.data.vertices) * 3, np.float32)
        evaluated.data.vertices.foreach_get("co", points)
        world = np.array(evaluated.matrix_world)
        clouds.append(points.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
    return np.concatenate(clouds)


def farthest(points, cloud):
    """How far the worst of the points is from its nearest in the cloud."""
    from mathutils.kdtree import KDTree

    tree = KDTree(len(cloud))
    for index, point in enumerate(np.asarray(cloud).tolist()):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(point)[2] for point in np.asarray(points).tolist())


def assert_same_shape(a, b, tolerance=2e-3):
    """The two clouds agree, within a share of their size."""
    gap = max(farthest(a, b), farthest(b, a))
    assert gap <= tolerance * np.ptp(a, axis=0).max(), gap


def assert_poses(entry):
    """An entry of expected.json holds for what is in the scene."""
    for pose in entry.get("poses", ()):
        gap = farthest(pose["points"], seen_vertices(pose["time"]))
        assert gap <= entry["tolerance"], f"off by {gap} at {pose['time']} s"


def exported(path, **options):
    export_file(path, **options)
    return path.read_bytes()


def reimported(path, **options):
    """Export, then open the result in an empty Blender."""
    export_file(path, **options)
    clear()
    return import_file(path)


def save_and_reopen(folder):
    path = str(folder / "tomorrow.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    clear()
    bpy.ops.wm.open_mainfile(filepath=path)


def inventory():
    """What a failed import must leave unchanged."""
    kinds = "objects collections meshes materials images actions armatures texts scenes"
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds.split()}
