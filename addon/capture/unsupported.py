"""Ways in which Blender moves things that a Scene, and so any file, cannot hold."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import Any

import bpy
from bpy.types import Object

from ...core.errors import FormatError
from ...core.report import Report
from ..animation.material_values import keyed_paths, path_of, value_sockets
from ..blender.versions import fcurves, shader_nodes
from ..stored.other_addons import READERS
from .geometry import SIMULATIONS, changes_shape

_MOVING_MODIFIERS = {"WAVE", "BUILD", "EXPLODE", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
_STILL_SIMULATIONS = {"COLLISION", "DYNAMIC_PAINT"}
_TIME_NODES = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput"}
_KEEP_POSITIONS = {
    "TRIANGULATE",
    "EDGE_SPLIT",
    "WEIGHTED_NORMAL",
    "NORMAL_EDIT",
    "UV_PROJECT",
    "UV_WARP",
    "DATA_TRANSFER",
    "MASK",
}
_REFINE_SURFACE = {
    "SUBSURF",
    "MULTIRES",
    "BEVEL",
    "SOLIDIFY",
    "WELD",
    "DECIMATE",
    "SMOOTH",
    "CORRECTIVE_SMOOTH",
}


def refuse_lost_motion(objects: Iterable[Object], report: Report) -> None:
    """For an export with animation. The game may pose a skin by files of its own."""
    problems = [f'"{obj.name}": {problem}' for obj in objects for problem in _problems(obj, report)]
    if problems:
        raise FormatError(f"{'. '.join(problems)}. Or turn off Animations, to export it still")


def report_keyed_materials(
    objects: Iterable[Object], report: Report, *, moves_materials: bool
) -> None:
    keyed = [each for each in bpy.data.materials if _has_keys(each) or _moving_paths(each)]
    used = {slot.material for obj in objects for slot in obj.material_slots} if keyed else set()
    for material in filter(used.__contains__, keyed):
        if moves_materials and any(addon.reads(material) for addon in READERS):
            continue
        lost = _moving_paths(material)
        if lost and moves_materials:
            lost -= {path_of(socket) for _, _, socket in value_sockets(material)}
        if lost or _has_keys(material):
            problem = "its keys are not exported, as this format cannot move those values"
            report.warn(f'The material "{material.name}": {problem}', material.name)


def _moving_paths(material: Any) -> set[str]:
    tree = shader_nodes(material)
    return keyed_paths(tree) if tree else set()


def _has_keys(datablock: Any) -> bool:
    animation = getattr(datablock, "animation_data", None)
    return bool(animation and animation.action and fcurves(animation.action, datablock))


def _problems(obj: Object, report: Report) -> Iterator[str]:
    if obj.modifiers and not obj.oldbones.shows_particles:
        yield from _of_modifiers(obj)
        yield from _of_skinning(obj, report)
    if obj.type == "ARMATURE":
        bendy = [
            bone.name for bone in obj.data.bones if bone.bbone_segments > 1 and bone.use_deform
        ]
        if bendy:
            yield f"the games do not bend bones. Set Segments to 1 for {', '.join(bendy)}"
    elif (keys := getattr(obj.data, "shape_keys", None)) and not keys.use_relative:
        yield "the games have no Evaluation Time. Make its shape keys Relative"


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
        is_keyed = is_keyed or _has_keys(getattr(modifier, "object", None))
        if kind in SIMULATIONS and not _is_still_scattering(modifier):
            yield f"the games do not run the simulation {modifier.name}. Apply it or switch it off"
        elif (
            kind in _MOVING_MODIFIERS
            or is_keyed
            or _reads_time(getattr(modifier, "node_group", None))
        ):
            yield f"no file can hold the motion of {modifier.name}. Apply it, or key shape keys"


def _is_still_scattering(modifier: Any) -> bool:
    settings = modifier.particle_system.settings if modifier.type == "PARTICLE_SYSTEM" else None
    return (
        settings is not None
        and settings.type == "HAIR"
        and settings.render_type in ("OBJECT", "COLLECTION")
    )


def _reads_time(tree: Any) -> bool:
    return tree is not None and (
        _has_keys(tree)
        or any(
            (node.bl_idname in _TIME_NODES and any(each.is_linked for each in node.outputs))
            or _reads_time(getattr(node, "node_tree", None))
            for node in tree.nodes
        )
    )


def _of_skinning(obj: Object, report: Report) -> Iterator[str]:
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
        yield f"the games deform by weights alone. Do without {' and '.join(lost)}"
    if not (first.show_viewport or first.show_render):
        yield f"{first.name} is switched off. Switch it on, or remove it to leave the mesh still"
    carriers = _with_ancestors(first.object) - _with_ancestors(obj)
    moves = ("location", "rotation_", "scale", "delta_")
    if any(path.startswith(moves) for each in carriers for path in _keyed_paths(each)):
        yield f'in the game it moves along with "{first.object.name}". Parent it to that'
    later = filter(changes_shape, dropwhile(lambda each: each != first, obj.modifiers))
    for modifier in later:
        if modifier.type in _REFINE_SURFACE:
            how = "is applied before the armature, so it bends slightly otherwise than in Blender"
            report.warn(f'"{obj.name}": {modifier.name} {how}', obj.name)
        elif modifier.type not in _KEEP_POSITIONS and not _only_shades(modifier):
            yield f"the games pose last. Move {first.name} below {modifier.name}"


def _only_shades(modifier: Any) -> bool:
    group = getattr(modifier, "node_group", None)
    return bool(group and group.name.startswith("Smooth by Angle"))


def _with_ancestors(obj: Object | None) -> set[Object]:
    line = set()
    while obj is not None:
        line.add(obj)
        obj = obj.parent
    return line
