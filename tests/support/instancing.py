"""Blender's ways to repeat an object, and the triangles that a render would show."""

import bpy
import numpy as np

from .blender import go_to


def cube(name="Cube", location=(0, 0, 0), size=1.0):
    bpy.ops.mesh.primitive_cube_add(size=size, location=location)
    bpy.context.object.name = name
    return bpy.context.object


def collect(name, *objects):
    """Move the objects to a collection that is in no scene."""
    collection = bpy.data.collections.new(name)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance(collection, location):
    empty = bpy.data.objects.new(f"A {collection.name}", None)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    empty.location = location
    bpy.context.scene.collection.objects.link(empty)
    return empty


def scatter(obj, source=None):
    """Geometry Nodes that put an object, a collection or a cone on each vertex."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = "NodeGroupInput", "GeometryNodeInstanceOnPoints", "NodeGroupOutput"
    start, points, end = map(tree.nodes.new, kinds)
    if source is None:
        shape = tree.nodes.new("GeometryNodeMeshCone").outputs[0]
    elif isinstance(source, bpy.types.Object):
        info = tree.nodes.new("GeometryNodeObjectInfo")
        info.inputs[0].default_value, info.inputs["As Instance"].default_value = source, True
        shape = info.outputs["Geometry"]
    else:
        info = tree.nodes.new("GeometryNodeCollectionInfo")
        info.inputs[0].default_value, shape = source, info.outputs[0]
    points.inputs["Rotation"].default_value = (0.3, 0, 0.5)
    tree.links.new(start.outputs[0], points.inputs["Points"])
    tree.links.new(shape, points.inputs["Instance"])
    tree.links.new(points.outputs[0], end.inputs[0])
    obj.modifiers.new("Scatter", "NODES").node_group = tree


def rendered_vertices(seconds=0.0, but=()):
    """In world space, with those of instances, and without objects that are not rendered."""
    go_to(seconds)
    clouds = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        obj, original = each.object, each.object.original
        if obj.type == "MESH" and (
            each.is_instance or not (original.hide_render or original in but)
        ):
            points = np.array([vertex.co for vertex in obj.data.vertices]).reshape(-1, 3)
            world = np.array(each.matrix_world)
            clouds.append(points @ world[:3, :3].T + world[:3, 3])
    return np.concatenate(clouds)
