"""Keeps a particle preview in step with its object's material slot."""

from typing import Any

import bpy
from bpy.types import Object

from ..build.particles import follow_material


def _follow_materials(_: Any, graph: Any) -> None:
    for update in graph.updates if bpy.data.node_groups else ():
        if update.is_updated_geometry and isinstance(update.id, Object):
            obj = update.id.original
            if obj.oldbones.shows_particles and obj.is_editable:
                follow_material(obj)


HANDLERS = (("depsgraph_update_post", _follow_materials),)
