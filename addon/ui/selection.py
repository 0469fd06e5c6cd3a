"""Selecting objects, and the object, bone or material that a finding names."""

from collections.abc import Callable, Iterator
from typing import Any

import bpy
from bpy.types import Object

from ..animation.switching import model_of
from ..blender.objects import selected_objects
from ..stored.names import bone_name, file_name


def select_only(*objects: Object) -> None:
    """The first becomes the active one."""
    for obj in selected_objects():
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def _matches(objects: list[Object], subject: str) -> Iterator[tuple[Object, str | int | None]]:
    """Each object with the bone's name or the slot's number that matches, or with None for itself.

    A bone itself would be freed when Edit Mode is left.
    """

    def is_named(part: Any, in_file: Callable[[Any], str] = file_name) -> bool:
        return subject.lower() in (part.name.lower(), in_file(part).lower())

    yield from ((obj, None) for obj in objects if obj.name == subject)
    yield from ((obj, None) for obj in objects if is_named(obj))
    for obj in objects:
        for bone in obj.data.bones if obj.type == "ARMATURE" else ():
            if is_named(bone, bone_name):
                yield obj, bone.name
    for obj in objects:
        for index, slot in enumerate(obj.material_slots):
            if slot.material and is_named(slot.material):
                yield obj, index


def select_subject(subject: str) -> None:
    """Two models may use one name, so the one that an export would take is searched first."""
    layer = bpy.context.view_layer
    layer.update()
    shown = set(layer.objects)
    model = [obj for obj in model_of(layer.objects.active) if obj in shown]
    match = next(_matches(model, subject), None) or next(_matches(list(shown), subject), None)
    if match is None:
        return
    obj, part = match
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    obj.hide_set(False)
    select_only(obj)
    if isinstance(part, int):
        obj.active_material_index = part
    elif part is not None and obj.visible_get() and obj.is_editable:
        bpy.ops.object.mode_set(mode="POSE")
        bpy.ops.pose.select_all(action="DESELECT")
        bpy.ops.object.select_pattern(pattern=_literal(part), case_sensitive=True)
        obj.data.bones.active = obj.data.bones.get(part)


def _literal(name: str) -> str:
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in name)
