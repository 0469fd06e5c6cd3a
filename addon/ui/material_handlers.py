"""Keeps images and materials in step with what happens to them in Blender."""

from typing import Any

import bpy

from ..build.flipbook import stop_if_retextured
from ..stored.colours import convert_old_colours
from ..stored.history import history_of, key_of
from ..stored.images import file_of, restamp


def _opened(*_: Any) -> None:
    convert_old_colours()
    for image in bpy.data.images:
        restamp(image)


def _appended(*_: Any) -> None:
    convert_old_colours()


def _reloaded(image: bpy.types.Image) -> None:
    if restamp(image):
        # What it now shows is newer than what an export last wrote there.
        history_of(None).pop(key_of(file_of(image)), None)


def _updated(_: Any, graph: Any) -> None:
    if graph.id_type_updated("MATERIAL") or graph.id_type_updated("IMAGE"):
        for datablock in (update.id.original for update in graph.updates):
            if isinstance(datablock, bpy.types.Material):
                stop_if_retextured(datablock)
            elif isinstance(datablock, bpy.types.Image) and not datablock.has_data:
                _reloaded(datablock)


HANDLERS = [("load_post", _opened), ("depsgraph_update_post", _updated)]
if hasattr(bpy.app.handlers, "blend_import_post"):
    HANDLERS.append(("blend_import_post", _appended))
