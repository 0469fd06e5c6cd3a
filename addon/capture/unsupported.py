"""Ways in which Blender moves or changes things that a Scene, and so any file, cannot hold."""

from collections.abc import Iterable, Iterator
from typing import Any

from bpy.types import Object

from ...core.report import Report
from ..animation.material_values import keyed_paths, path_of, value_sockets
from ..blender.objects import armature_of
from ..blender.versions import fcurves, shader_nodes
from .geometry import SIMULATIONS
from .transform import rides_on_shape

_MOVING_MODIFIERS = {"WAVE", "BUILD", "EXPLODE", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
_STILL_SIMULATIONS = {"COLLISION", "DYNAMIC_PAINT"}


def report_unsupported(objects: Iterable[Object], report: Report, *, moves_materials: bool) -> None:
    materials: dict[Any, None] = {}
    for obj in objects:
        for problem in _problems(obj):
            report.warn(f'"{obj.name}": {problem}', obj.name)
        materials |= dict.fromkeys(slot.material for slot in obj.material_slots)
    for material in filter(None, materials):
        tree = shader_nodes(material)
        lost = keyed_paths(tree) if tree else set()
        if lost and moves_materials:
            lost -= {path_of(socket) for _, _, socket in value_sockets(material)}
        if lost or _has_keys(material):
            problem = "its keys are not exported, only how it looks at this frame"
            report.warn(f'The material "{material.name}": {problem}', material.name)


def _has_keys(datablock: Any) -> bool:
    animation = getattr(datablock, "animation_data", None)
    return bool(animation and animation.action and fcurves(animation.action, datablock))


def _problems(obj: Object) -> Iterator[str]:
    if rides_on_shape(obj) and _changes_shape(obj.parent):
        yield "it stays put instead of following its parent's shape. Use Bake Action"
    if obj.modifiers:
        yield from _of_modifiers(obj)
        yield from _of_skinning(obj)
    if obj.type == "ARMATURE":
        if bendy := [bone.name for bone in obj.data.bones if bone.bbone_segments > 1]:
            yield f"the games do not bend bones, so these stay straight: {', '.join(bendy)}"
    elif keys := getattr(obj.data, "shape_keys", None):
        yield from _of_shape_keys(keys)


def _changes_shape(obj: Object) -> bool:
    keys = getattr(obj.data, "shape_keys", None)
    return bool(armature_of(obj)) or _has_keys(obj.data) or _has_keys(keys)


def _keyed_paths(obj: Object) -> list[str]:
    animation = obj.animation_data
    if not animation:
        return []
    curves = fcurves(animation.action, obj) if animation.action else []
    return [curve.data_path for curve in (*curves, *animation.drivers)]


def _of_modifiers(obj: Object) -> Iterator[str]:
    paths = tuple(path for path in _keyed_paths(obj) if path.startswith("modifiers["))
    for modifier in obj.modifiers:
        kind = modifier.type
        if kind == "ARMATURE" or kind in _STILL_SIMULATIONS or not modifier.show_viewport:
            continue
        is_keyed = any(path.startswith(modifier.path_from_id()) for path in paths)
        if kind in SIMULATIONS:
            yield f"the simulation {modifier.name} is left out"
        elif kind in _MOVING_MODIFIERS or is_keyed or _has_keys(getattr(modifier, "object", None)):
            yield f"{modifier.name} is applied at one frame, and its motion is left out"


def _of_skinning(obj: Object) -> Iterator[str]:
    skinning = [each for each in obj.modifiers if each.type == "ARMATURE" and each.object]
    if not skinning:
        return
    first = skinning[0]
    settings = {
        "Bone Envelopes": first.use_bone_envelopes,
        "Preserve Volume": first.use_deform_preserve_volume,
        "its Vertex Group": first.vertex_group,
        "further Armature modifiers": skinning[1:],
    }
    if lost := [name for name, is_used in settings.items() if is_used]:
        yield f"the games deform by weights alone, without {' or '.join(lost)}"
    if not (first.show_viewport or first.show_render):
        yield f"{first.name} is switched off, but exported. Remove it to leave the mesh still"
    carriers = _with_ancestors(first.object) - _with_ancestors(obj)
    moves = ("location", "rotation_", "scale", "delta_")
    if any(path.startswith(moves) for each in carriers for path in _keyed_paths(each)):
        yield f'in the game it moves along with "{first.object.name}". Parent it to see that'


def _with_ancestors(obj: Object | None) -> set[Object]:
    line = set()
    while obj is not None:
        line.add(obj)
        obj = obj.parent
    return line


def _of_shape_keys(keys: Any) -> Iterator[str]:
    if not keys.use_relative:
        yield "its shape keys are exported as relative ones, and Evaluation Time is left out"
    if muted := [key.name for key in keys.key_blocks[1:] if key.mute]:
        yield f"these shape keys are muted, but exported: {', '.join(muted)}"
