"""Objects that play a particle system. Their mesh is made from its settings, and never exported."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object

from ...core.formats import EMITTER_SECTIONS
from ...core.scene import Floats
from ...core.scene.particles import Emitter, colours_over_life, sample_particles
from ...core.scene.transforms import IDENTITY, decompose, to_matrix
from ..blender.transaction import Transaction
from ..blender.versions import modifier_input, set_modifier_input
from ..stored.declared import declared, read_values
from ..stored.source import Source
from .particle_nodes import (
    COLOUR_STEPS,
    EMITTER,
    MATERIAL,
    TREE_NAME,
    particle_tree,
    wire_particles,
)
from .sprites import allow_transparent_layers, set_attribute

_PLACE = "oldbones emitter"
"""On the object: where its emitter was at import, relative to it and in the file's units."""
_TRANSPARENT_LAYERS = 256


def new_particle_object(name: str, material: Material | None, transaction: Transaction) -> Object:
    """Give it its settings and then call `show_particles`."""
    obj = transaction.made(bpy.data.objects.new(name, transaction.made(bpy.data.meshes.new(name))))
    if material:
        obj.data.materials.append(material)
    if TREE_NAME not in bpy.data.node_groups:
        transaction.made(particle_tree())
    obj.modifiers.new("Particles", "NODES").node_group = particle_tree()
    obj.visible_shadow = obj.visible_diffuse = obj.visible_glossy = False
    allow_transparent_layers(_TRANSPARENT_LAYERS, transaction)
    return obj


def _player(obj: Object) -> Any:
    players = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in players if each.node_group.name.startswith(TREE_NAME)), None)


def show_particles(obj: Object, emitter: Object | None = None, place: Floats = IDENTITY) -> None:
    """They come from the `emitter` wherever it goes, or else from `place`."""
    obj.oldbones.shows_particles = True
    obj[_PLACE] = place.ravel().tolist()
    if emitter and emitter != obj:
        set_modifier_input(_player(obj), EMITTER, emitter)
    refresh_particles(obj)


def follow_material(obj: Object) -> None:
    """Draw the particles with the object's first material, if that is another one now."""
    material = obj.material_slots[0].material if obj.material_slots else None
    if (player := _player(obj)) and modifier_input(player, MATERIAL) != material:
        set_modifier_input(player, MATERIAL, material)
        obj.update_tag()
        if material and material.is_editable:
            wire_particles(material)


def refresh_particles(obj: Object) -> None:
    """Show the object's settings after an edit."""
    if not obj.oldbones.shows_particles or obj.mode == "EDIT" or obj.data.polygons:
        return
    values = read_values(obj.oldbones, declared("node"))
    game, section = max(
        EMITTER_SECTIONS, key=lambda each: sum(own.key in values for own in each[1].properties)
    )
    scale = Source(obj.oldbones.source).scale if obj.oldbones.source else game.scale
    place, player = np.reshape(obj.get(_PLACE, IDENTITY), (4, 4)), _player(obj)
    with np.errstate(all="ignore"):
        emitter = section.look(values)
        columns = sample_particles(emitter, place)
        has_emitter = bool(player and modifier_input(player, EMITTER))
        columns["has emitter"] = np.full(len(columns["life"]), float(has_emitter))
        if not has_emitter:
            turn = to_matrix(decompose(place).rotation).T
            columns["start"] = columns["start"] @ turn + place[:3, 3]
            columns["velocity"] = columns["velocity"] @ turn
        for name in ("start", "velocity", "pull"):
            columns[name] = columns[name] * scale
        if obj.data.users > 1:
            obj.data = obj.data.copy()
        _fill(obj.data, columns, emitter, scale)
    follow_material(obj)


def _fill(data: bpy.types.Mesh, columns: dict[str, Floats], emitter: Emitter, scale: float) -> None:
    count = max(len(columns["life"]), COLOUR_STEPS)
    colours = colours_over_life(emitter, COLOUR_STEPS)
    shared = {
        "width": emitter.width * scale,
        "grow": emitter.grow,
        "shrink": emitter.shrink,
        "emits from": emitter.emits[0],
        "emits until": emitter.emits[1],
        "cycle start": emitter.cycle[0],
        "cycle stop": emitter.cycle[1],
        "repeats": emitter.repeats,
    }
    columns = columns | {"colours": colours[:, :3], "opacities": colours[:, 3]}
    columns |= {name: np.full(count, value, np.float64) for name, value in shared.items()}
    data.clear_geometry()
    data.vertices.add(count)
    for name, values in columns.items():
        # Spare vertices have no lifetime, and so never show.
        padded = np.concatenate([values, np.zeros((count - len(values), *values.shape[1:]))])
        set_attribute(data, name, "FLOAT" if values.ndim == 1 else "FLOAT_VECTOR", padded)
    data.update()
