"""How far what the engine showed lies from Blender's evaluated meshes."""

import bpy
import numpy as np
from support.blender import go_to, meshes


def distance(points, seconds=0.0, objects=None, scale=0.01):
    """That of the worst point, as a share of the objects' size. By default, of all that render."""
    from mathutils.bvhtree import BVHTree

    go_to(seconds)
    graph = bpy.context.evaluated_depsgraph_get()
    vertices, faces = [], []
    for obj in objects or [each for each in meshes() if not each.hide_render]:
        shown = obj.evaluated_get(graph)
        faces += [
            [len(vertices) + at for at in face.vertices] for face in shown.data.loop_triangles
        ]
        vertices += [shown.matrix_world @ vertex.co / scale for vertex in shown.data.vertices]
    tree = BVHTree.FromPolygons(vertices, faces)
    return max(tree.find_nearest(point)[3] for point in points) / np.ptp(vertices, axis=0).max()
