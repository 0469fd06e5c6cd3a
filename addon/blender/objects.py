"""Finding objects."""

import bpy
from bpy.types import BooleanModifier, Collection, Object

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


def cuts_of(obj: Object) -> list[tuple[Object, BooleanModifier]]:
    """The operands of its Boolean modifiers."""
    cuts = []
    for modifier in obj.modifiers:
        if modifier.type == "BOOLEAN" and modifier.operand_type == "OBJECT":
            cuts += [(modifier.object, modifier)] if modifier.object else []
        elif modifier.type == "BOOLEAN" and modifier.collection:
            cuts += [(each, modifier) for each in objects_in(modifier.collection) if each != obj]
    return cuts


def only_cuts(cutter: Object, modifier: BooleanModifier) -> bool:
    """A solid one is a part too, such as a pillar in its wall, if it has a look of its own."""
    if not is_drawn_solid(cutter):
        return True
    if not modifier.show_viewport:
        return False
    # After a union the mesh holds the operand already, and an intersection lies inside it.
    if modifier.operation != "DIFFERENCE" or modifier.material_mode == "TRANSFER":
        return True
    shared = {None, *(slot.material for slot in modifier.id_data.material_slots)}
    return all(slot.material in shared for slot in cutter.material_slots)


def is_drawn_solid(obj: Object) -> bool:
    outlined = obj.display_type in ("WIRE", "BOUNDS")
    return obj.visible_get() and not (outlined or obj.hide_render)


def is_stamp(obj: Object) -> bool:
    """Whether it is rendered only as the instances on its parent's vertices or faces."""
    return obj.parent is not None and obj.parent.instance_type in ("VERTS", "FACES")


def rides_on_shape(obj: Object) -> bool:
    """Whether it hangs on its parent's vertices or path, rather than on its origin."""
    parent = obj.parent
    return parent is not None and (
        obj.parent_type.startswith("VERTEX") or (parent.type == "CURVE" and parent.data.use_path)
    )
