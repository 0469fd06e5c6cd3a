"""Keeps images and materials in step with what happens to them in Blender."""

from typing import Any

import bpy

from ..build.flipbook import stop_if_retextured
from ..stored.colours import convert_old_colours
from ..stored.images import restamp


def _opened(*_: Any) -> None:
    convert_old_colours()
    for image in bpy.data.images:
        restamp(image)


def _appended(*_: Any) -> None:
    convert_old_colours()


def _updated(_: Any, graph: Any) -> None:
    if graph.id_type_updated("MATERIAL"):
        for update in graph.updates:
            if isinstance(material := update.id.original, bpy.types.Material):
                stop_if_retextured(material)


HANDLERS = [("load_post", _opened), ("depsgraph_update_post", _updated)]
if hasattr(bpy.app.handlers, "blend_import_post"):
    HANDLERS.append(("blend_import_post", _appended))
