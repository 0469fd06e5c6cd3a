"""Data from another .blend. Blender lets Python change it, and then drops the change on saving."""

import bpy
from bpy.types import ID, Object

from ...core.errors import FormatError


def is_local(datablock: ID) -> bool:
    """A library override keeps its pose and its action, but none of our properties."""
    return datablock.is_editable and not datablock.override_library


def require_local(*datablocks: ID | None) -> None:
    for each in filter(None, datablocks):
        if not is_local(each):
            raise FormatError(f'"{each.name}" is linked from another .blend. Make it local first')


def link_new(obj: Object, beside: Object | None = None) -> None:
    """Into the first collection that takes it and shows it: that of `beside`, or the active one."""
    context, root = bpy.context, bpy.context.scene.collection
    is_shown = beside is not None and beside in context.view_layer.objects.values()
    wanted = [*(beside.users_collection if beside and is_shown else ()), context.collection]
    usable = set(filter(is_local, (root, *root.children_recursive)))
    next((each for each in wanted if each in usable), root).objects.link(obj)
