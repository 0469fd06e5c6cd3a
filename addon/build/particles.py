"""Objects that play a particle system. Their mesh is made from its settings, and never exported."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object

from ...core.formats import EMITTER_SECTIONS
from ...core.scene import Floats
from ...core.scene.arrays import finite
from ...core.scene.flights import Flights, flights_of
from ...core.scene.transforms import IDENTITY, affine
from ..blender.transaction import Transaction
from ..blender.versions import modifier_input, set_modifier_input
from ..stored.declared import declared, read_values
from ..stored.source import Source
from .particle_nodes import (
    COLOUR,
    EMITTER,
    IS_PARTICLE,
    MATERIAL,
    OPACITY,
    TREE_NAME,
    particle_tree,
    wire_particles,
)
from .sprites import allow_transparent_layers, set_attribute

_PLACE = "oldbones emitter"
"""On the object: where its emitter was at import, relative to it and in the file's units."""
_PLAYERS = "Oldbones Particles"
"""Starts the name of the node group, also of one that an earlier version made."""
_TRANSPARENT_LAYERS = 256


def new_particle_object(name: str, material: Material | None, transaction: Transaction) -> Object:
    """The material has had `wire_particles`. Give it its settings, then call `show_particles`."""
    obj = transaction.made(bpy.data.objects.new(name, transaction.made(bpy.data.meshes.new(name))))
    tree = bpy.data.node_groups.get(TREE_NAME) or transaction.made(particle_tree())
    obj.modifiers.new("Particles", "NODES").node_group = tree
    if material:
        obj.data.materials.append(material)
        set_modifier_input(_player(obj), MATERIAL, material)
    obj.visible_shadow = obj.visible_diffuse = obj.visible_glossy = False
    allow_transparent_layers(_TRANSPARENT_LAYERS, transaction)
    return obj


def _player(obj: Object) -> Any:
    players = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in players if each.node_group.name.startswith(_PLAYERS)), None)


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
    if player and not player.node_group.name.startswith(TREE_NAME):
        emitter = modifier_input(player, EMITTER)
        player.node_group = particle_tree()
        set_modifier_input(player, EMITTER, emitter)
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    with np.errstate(all="ignore"):
        place = affine(finite(place[:3, :3] / np.linalg.norm(place[:3, :3], axis=0)), place[:3, 3])
        flights = flights_of(section.look(values), place)
        has_emitter = player and modifier_input(player, EMITTER)
        _fill(obj.data, flights, place if has_emitter else IDENTITY, scale)
    follow_material(obj)


def _fill(data: bpy.types.Mesh, flights: Flights, emitter: Floats, scale: float) -> None:
    """A vertex lies at its drift. The rest of its place turns with the emitter."""
    begins, ends = flights.times[:, :-1], flights.times[:, 1:]
    drift, turn = flights.drift[:, :-1], emitter[:3, :3] * scale
    velocity = np.diff(flights.places, axis=1) / (ends - begins)[..., None]
    growth = np.diff(flights.widths) / (ends - begins)
    # The nodes multiply by the time itself, so these are what the step would be at time 0.
    start = flights.places[:, :-1] - drift - emitter[:3, 3] - velocity * begins[..., None]
    width = flights.widths[:, :-1] - growth * begins
    colours = np.tile(flights.colours, (len(begins), 1))
    data.clear_geometry()
    data.vertices.add(begins.size)
    for name, values in {
        "position": drift * scale,
        "start": start @ turn,
        "velocity": velocity @ turn,
        COLOUR: colours[:, :3],
    }.items():
        set_attribute(data, name, "FLOAT_VECTOR", values)
    for name, values in {
        "begins": begins,
        "ends": ends,
        "again": begins + flights.period,
        "width": width * scale,
        "growth": growth * scale,
        OPACITY: colours[:, 3],
        IS_PARTICLE: np.ones(begins.size),
    }.items():
        set_attribute(data, name, "FLOAT", values)
    data.update()
