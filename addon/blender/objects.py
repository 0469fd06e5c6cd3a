"""Finding objects."""

import bpy
from bpy.types import Collection, Object

SHAPED_TYPES = {"MESH", "CURVE", "SURFACE", "FONT"}


def armature_of(obj: Object) -> Object | None:
    for modifier in obj.modifiers:
        if modifier.type == "ARMATURE" and modifier.object and modifier.use_vertex_groups:
            return modifier.object
    return obj.parent if obj.parent and obj.parent_type == "ARMATURE" else None


def selected_objects() -> list[Object]:
    """An object that a script has just removed is still listed, as None."""
    return list(filter(None, bpy.context.view_layer.objects.selected))


def objects_in(collection: Collection) -> list[Object]:
    """Blender's own `all_objects` costs the square of their number."""
    inner = (collection, *collection.children_recursive)
    return list(dict.fromkeys(obj for each in inner for obj in each.objects))
