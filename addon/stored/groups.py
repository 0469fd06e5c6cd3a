"""The `oldbones` property of each kind of datablock."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from ...core.formats import DEPTH_SWITCHES, EMITTER_SECTIONS
from ...core.scene.slots import SlotTable
from ...core.scene.sprites import SpriteTable
from .declared import annotations, declared, row_key
from .materials import drawing_settings, flip_book_settings, frame_settings

Refresh = Callable[[Any], None]
"""Shows a datablock anew after one of its values was changed."""

_registered: list[type] = []
_extended: list[type] = []


def _identity() -> dict[str, Any]:
    return {"id": IntProperty(), "file_name": StringProperty(), "given_name": StringProperty()}


def _source() -> dict[str, Any]:
    return {"source": PointerProperty(type=bpy.types.Text)}


def _rest() -> dict[str, Any]:
    meaning = {"description": "Where it stands when no animation moves it", "options": set()}
    return {
        "rest_location": FloatVectorProperty(name="Location", subtype="TRANSLATION", **meaning),
        "rest_rotation": FloatVectorProperty(
            name="Rotation", subtype="QUATERNION", size=4, default=(1, 0, 0, 0), **meaning
        ),
        "rest_scale": FloatVectorProperty(
            name="Scale", subtype="XYZ", default=(1, 1, 1), **meaning
        ),
    }


def _hidden() -> dict[str, Any]:
    meaning = "Key this to hide it, and all that hangs on it, for part of an animation"
    return {"hidden": BoolProperty(name="Hidden in Game", description=meaning)}


def _listed_actions(rows: list[type]) -> dict[str, Any]:
    listed = {"action": PointerProperty(type=bpy.types.Action), "on_shape_keys": BoolProperty()}
    rows.append(_group("ListedAction", listed))
    return {"actions": CollectionProperty(type=rows[-1])}


def _object(rows: list[type], refresh_preview: Refresh) -> dict[str, Any]:
    return {
        **_listed_actions(rows),
        "is_box": BoolProperty(),
        "shows_sprites": BoolProperty(),
        "shows_particles": BoolProperty(),
        # The file that named the mesh's slots, which need not be the file of its shape.
        "slots_source": PointerProperty(type=bpy.types.Text),
        **_identity(),
        **_source(),
        **_rest(),
        **_hidden(),
        **_declared_for_objects(rows, refresh_preview),
    }


def _live(definition: Any, refresh: Refresh) -> Any:
    return definition.function(
        **definition.keywords, update=lambda group, _: refresh(group.id_data)
    )


def _declared_for_objects(rows: list[type], refresh_preview: Refresh) -> dict[str, Any]:
    live = partial(_live, refresh=refresh_preview)
    properties = annotations(declared("node").values(), rows)
    of_particles = {each.key for _, section in EMITTER_SECTIONS for each in section.properties}
    for key, table in declared("node").items():
        columns = properties[key].keywords["type"].__annotations__ if table.columns else {}
        if isinstance(table, SlotTable):
            columns["material"] = PointerProperty(type=bpy.types.Material)
        elif key in of_particles and not table.columns:
            properties[key] = live(properties[key])
        elif key in of_particles or isinstance(table, SpriteTable):
            columns |= {column.key: live(columns[column.key]) for column in table.columns}
            # Blender tells nobody of added, removed or moved rows, but they change the active one.
            properties[row_key(table)] = live(properties[row_key(table)])
    return properties


def _bone(rows: list[type]) -> dict[str, Any]:
    return {
        # The bone's axes in those of the file's node, row by row.
        "axes": FloatVectorProperty(size=9, default=(1, 0, 0, 0, 1, 0, 0, 0, 1)),
        **_identity(),
        **_rest(),
        **annotations(declared("node").values(), rows),
    }


def _material(
    rows: list[type], wire_alpha: Refresh, show_depth: Refresh, show_frames: Refresh
) -> dict[str, Any]:
    own = annotations(declared("material").values(), rows)
    for key in (each.key for pair in DEPTH_SWITCHES.values() for each in pair):
        own[key] = _live(own[key], show_depth)
    rows.append(frame := _group("Frame", frame_settings(show_frames)))
    return {
        **drawing_settings(wire_alpha),
        **flip_book_settings(frame, show_frames),
        **_identity(),
        **_source(),
        **_listed_actions(rows),
        **own,
    }


def _action(rows: list[type]) -> dict[str, Any]:
    rows.append(_group("Marker", _marker()))
    return {
        "markers": CollectionProperty(type=rows[-1]),
        "rate": FloatProperty(
            name="Frames a Second",
            description="How fast the game plays this action. 0 follows the scene",
            min=0,
            options=set(),
        ),
        "timeline": BoolProperty(),
        # Of the actions that make up one animation, this one has its name and markers.
        "leads": BoolProperty(),
        "follows_constraints": BoolProperty(
            name="Follow Constraints",
            description="Export what IK, constraints and drivers make of this animation, although "
            "its keys are as imported",
            options=set(),
        ),
        # The bones that its keys were made for. See `animation/rest_pose.py`.
        "rest_pose": StringProperty(),
        **_identity(),
        **_source(),
        **annotations(declared("animation").values(), rows),
    }


def _marker() -> dict[str, Any]:
    return {
        "id": IntProperty(),
        "time": FloatProperty(),
        "rate": FloatProperty(),
        "text": StringProperty(),
        # The exact time and full text count while the marker still has this frame and name.
        "given_frame": IntProperty(),
        "given_name": StringProperty(),
    }


def _group(name: str, properties: dict[str, Any]) -> type:
    return type(f"OLDBONES_{name}", (PropertyGroup,), {"__annotations__": properties})


def register(
    refresh_preview: Refresh, wire_alpha: Refresh, show_depth: Refresh, show_frames: Refresh
) -> None:
    rows: list[type] = []
    owners = {
        bpy.types.Object: _object(rows, refresh_preview),
        bpy.types.Bone: _bone(rows),
        bpy.types.PoseBone: _hidden(),
        bpy.types.Material: _material(rows, wire_alpha, show_depth, show_frames),
        bpy.types.Action: _action(rows),
        bpy.types.Image: _identity(),
        # A bare collection is that of a file with nothing to show.
        bpy.types.Collection: {**_source(), "is_bare": BoolProperty()},
    }
    for index, row in enumerate(rows):
        # Objects and bones each have their own class for one table.
        row.__name__ += f"_{index}"
        bpy.utils.register_class(row)
        _registered.append(row)
    for owner, properties in owners.items():
        group = _group(owner.__name__, properties)
        bpy.utils.register_class(group)
        _registered.append(group)
        owner.oldbones = PointerProperty(type=group)
        _extended.append(owner)


def unregister() -> None:
    while _extended:
        delattr(_extended.pop(), "oldbones")
    while _registered:
        bpy.utils.unregister_class(group := _registered.pop())
        # Blender 4.2 leaks the class, and through its callbacks the bpy module crashes at exit.
        group.__annotations__.clear()
