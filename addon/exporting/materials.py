"""Brings the materials of an export into the shape that its format can hold."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.changes import Changes
from ...core.context import Context
from ...core.formats import FileType
from ...core.report import Report
from ...core.scene import Material, Mesh
from ...core.scene.arrays import rows_differ
from ...core.scene.material import TextureSlot
from ...core.scene.uvs import Sources, fitted, made_sets, uv_motions, whole_mapping
from ..capture.material import images_by_role, mappings_at_this_frame
from ..capture.shader import ShaderReader
from ..stored.images import still_of
from .textures import TextureWriter

_BASE_ONLY = {"base": TextureSlot()}
_LABELS = {"alpha_mode": "Alpha setting", "two_sided": "Two-Sided setting"}
_SLACK = 1e-4


def fit_materials(changes: Changes, kind: FileType, context: Context) -> None:
    """Changes `changes.after` in place, and adds the images that must be written to the outputs."""
    before, after, report = changes.before, changes.after, context.report
    slots = kind.role.texture_slots
    if slots is not None and not slots:
        for material in after.materials.values():
            _report_lacking(material, changes.was(material), kind.role.lacks, report)
        return
    writer = TextureWriter(kind.game, context)
    meshes = dict.fromkeys(node.mesh for node in after.nodes.values() if node.mesh)
    old_motions, motions = uv_motions(before), uv_motions(after)
    new_sets: dict[int, Sources] = {}
    for id in dict.fromkeys(id for mesh in meshes for id in mesh.materials if id):
        material = after.materials[id]
        if material is before.materials.get(id) and motions.get(id) == old_motions.get(id):
            continue
        old = changes.was(material) or Material(0, "")
        material = _clamped(material, old, report)
        material = material if kind.role.moves_materials else _standing_still(material)
        material, new_sets[id] = _fitted(material, old, slots, motions.get(id, {}), report)
        _report_lacking(material, changes.was(material), kind.role.lacks, report)
        if "alpha_mode" in kind.role.lacks and old.alpha_mode != material.alpha_mode == "OPAQUE":
            material = _without_alpha(material, writer)
        for role in material.textures.keys() & (slots or _BASE_ONLY).keys():
            material.textures[role] = writer.brought_along(material.textures[role], material.label)
        after.materials[id] = material
    done: dict[Mesh, Mesh] = {}
    for id, node in after.nodes.items():
        if (mesh := node.mesh) and (new_sets or mesh.colours is not None):
            if mesh not in done:
                was = changes.was(node)
                done[mesh] = _with_clamped_colours(
                    mesh, was.mesh if was else None, node.label, report
                )
                done[mesh] = _with_sets(done[mesh], new_sets, slots or _BASE_ONLY)
            if done[mesh] is not mesh:
                after.nodes[id] = replace(node, mesh=done[mesh])


def _fitted(
    material: Material,
    old: Material,
    slots: Mapping[str, TextureSlot] | None,
    motions: Mapping[str, bytes],
    report: Report,
) -> tuple[Material, Sources]:
    textures, sources, misplaced = fitted(material, slots or _BASE_ONLY, motions)
    causes = [*material.unsupported, *(f"{role} texture on other UVs" for role in misplaced)]
    for role, texture in list(textures.items()) if slots else ():
        if slots and role not in slots and role not in old.textures:
            causes.append(f"{role} texture")
            del textures[role]
        elif slots and role in slots and texture.frames and not slots[role].plays_frames:
            report.warn(f'"{material.label}": this format has no flip books', material.label)
            textures[role] = replace(texture, frames=())
    if causes:
        report.warn(
            f'The game cannot draw the material "{material.label}" as Blender does '
            f"({', '.join(causes)}). Use Bake for Game in its Oldbones panel",
            material.label,
        )
    return replace(material, textures=textures), sources


def _report_lacking(
    material: Material, old: Material | None, lacks: tuple[str, ...], report: Report
) -> None:
    if old is None or old is material:
        return
    lost = [name for name in lacks if getattr(material, name) != getattr(old, name)]
    # Alpha that comes with an image or an opacity goes into those.
    has_alpha = material.textures != old.textures or material.opacity != old.opacity
    if "alpha_mode" in lost and material.alpha_mode in ("OPAQUE", *("BLEND", "CLIP") * has_alpha):
        lost.remove("alpha_mode")
    if lost:
        names = ", ".join(_LABELS.get(name, name) for name in lost)
        report.warn(
            f'This format cannot hold the new {names} of "{material.label}"', material.label
        )


def _without_alpha(material: Material, writer: TextureWriter) -> Material:
    source = bpy.data.materials.get(material.label)
    shown = images_by_role(ShaderReader(source)).get("base") if source else None
    if shown is None or "base" not in material.textures:
        return material
    base = writer.opaque_copy(material.textures["base"], still_of(shown.node.image))
    return replace(material, textures=material.textures | {"base": base})


def _standing_still(material: Material) -> Material:
    source = bpy.data.materials.get(material.label)
    if not (source and source.node_tree and source.node_tree.animation_data):
        return material
    shown = {
        role: replace(material.textures[role], tiling=1.0, mapping=mapping)
        for role, mapping in mappings_at_this_frame(source).items()
        if role in material.textures and mapping != whole_mapping(material.textures[role])
    }
    return replace(material, textures=material.textures | shown)


def _clamped(material: Material, old: Material, report: Report) -> Material:
    """What a file already held is kept, whatever it is."""
    values: dict[str, Any] = {}
    for name in ("colour", "emission", "opacity"):
        value = getattr(material, name)
        if value == getattr(old, name):
            continue
        held = np.clip(np.nan_to_num(value), 0, 1)
        if not np.allclose(held, value, 0, _SLACK):
            report.warn(f'The {name} of "{material.label}" is clamped to 0 to 1', material.label)
        values[name] = tuple(held.tolist()) if held.ndim else float(held)
    return replace(material, **values)


def _with_clamped_colours(mesh: Mesh, old: Mesh | None, label: str, report: Report) -> Mesh:
    colours, known = mesh.colours, old.colours if old else None
    if colours is None or colours is known:
        return mesh
    held = np.clip(np.nan_to_num(colours), 0, 1)
    if known is not None and known.shape == colours.shape:
        held = np.where(colours == known, known, held)
    if rows_differ(held, colours, _SLACK).any():
        report.warn(f'The vertex colours of "{label}" are clamped to 0 to 1', label)
    return replace(mesh, colours=held)


def _with_sets(
    mesh: Mesh, by_material: Mapping[int, Sources], slots: Mapping[str, TextureSlot]
) -> Mesh:
    uvs = made_sets(mesh, by_material)
    if uvs is mesh.uvs:
        return mesh
    fixed = [slot.uv_set for slot in slots.values() if slot.uv_set is not None]
    sources = (each for id in mesh.materials for each in by_material.get(id, {}).values())
    # A map that has been copied to where the format wants it is not left out.
    if fixed and any(each.uv_set > max(fixed) for each in sources):
        uvs = uvs[: max(fixed) + 1]
    return replace(mesh, uvs=uvs)
