"""Every difference between the Blender versions that Oldbones runs on."""

from typing import Any

import bpy
from bpy.types import ID, Action, FCurve, Material

_SLOTTED_ACTIONS = bpy.app.version >= (4, 4)
_ALWAYS_NODES = bpy.app.version >= (5, 0)
RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
"""An option of a property. Without it, later Blenders warn of a path that starts with //."""


class CurveMaker:
    """Adds F-curves for one datablock to an action."""

    def __init__(self, action: Action, holder: ID) -> None:
        self.owner: Any = action
        if _SLOTTED_ACTIONS and action.layers:
            self.owner = action.layers[0].strips[0].channelbag(_slot(action, holder), ensure=True)
        elif _SLOTTED_ACTIONS:
            # Blender picks the slot by this name when the user switches actions.
            slot = action.slots.new(holder.id_type, holder.name)
            strip = action.layers.new("Layer").strips.new(type="KEYFRAME")
            self.owner = strip.channelbag(slot, ensure=True)
        else:
            action.id_root = holder.id_type
        self.groups: dict[str, Any] = dict(self.owner.groups.items())

    def remove(self, curve: FCurve) -> None:
        self.owner.fcurves.remove(curve)
        # A group goes with its last curve.
        self.groups = dict(self.owner.groups.items())

    def new(self, path: str, index: int, group: str) -> FCurve:
        curve = self.owner.fcurves.new(path, index=index)
        if group:
            if group not in self.groups:
                self.groups[group] = self.owner.groups.new(group)
            curve.group = self.groups[group]
        return curve


def _slot(action: Action, holder: ID) -> Any:
    animation = holder.animation_data
    if animation and animation.action == action and animation.action_slot:
        return animation.action_slot
    strips = (
        (strip for track in animation.nla_tracks for strip in track.strips) if animation else ()
    )
    if len(action.slots) > 1 and (
        used := next((each.action_slot for each in strips if each.action == action), None)
    ):
        return used
    slots = [
        slot for slot in action.slots if slot.target_id_type in (holder.id_type, "UNSPECIFIED")
    ]
    last = animation.last_slot_identifier if animation else ""
    return max(
        slots, key=lambda s: (s.identifier == last, s.name_display == holder.name), default=None
    )


def fcurves(action: Action, holder: ID) -> list[FCurve]:
    """The curves that the action has for this datablock."""
    if not _SLOTTED_ACTIONS:
        return list(action.fcurves)
    slot = _slot(action, holder)
    strips = [strip for layer in action.layers for strip in layer.strips] if slot else []
    return [curve for strip in strips if (bag := strip.channelbag(slot)) for curve in bag.fcurves]


def played_action(user: Any) -> Action | None:
    """That of animation data or of an NLA strip. Without a slot it does nothing."""
    action = user.action if user else None
    lacks_slot = _SLOTTED_ACTIONS and action and action.slots and not user.action_slot
    return None if lacks_slot else action


def is_made_for(action: Action, holder: ID) -> bool | None:
    """Whether the action has a slot for this datablock. None if it only is of the right kind."""
    if not _SLOTTED_ACTIONS:
        return None if action.id_root == holder.id_type else False
    last = holder.animation_data and holder.animation_data.last_slot_identifier
    return any(
        slot.target_id_type == holder.id_type
        and (slot.name_display == holder.name or slot.identifier == last)
        for slot in action.slots
    )


def assign_action(holder: ID, action: Action | None) -> None:
    animation = holder.animation_data or holder.animation_data_create()
    animation.action = action
    if _SLOTTED_ACTIONS and action:
        animation.action_slot = _slot(action, holder)


def shader_nodes(material: Material) -> Any:
    """The material's node tree, if it is in use."""
    return material.node_tree if _ALWAYS_NODES or material.use_nodes else None


def new_node_material(name: str) -> Material:
    material = bpy.data.materials.new(name)
    if not _ALWAYS_NODES:
        material.use_nodes = True
    return material


def modifier_input(modifier: Any, name: str) -> Any:
    """The value of one of a Geometry Nodes modifier's inputs."""
    key = modifier.node_group.interface.items_tree[name].identifier
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, key).value
    return modifier.get(key)


def set_modifier_input(modifier: Any, name: str, value: Any) -> None:
    key = modifier.node_group.interface.items_tree[name].identifier
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, key).value = value
    else:
        modifier[key] = value


def unregistered_group(holder: Any, name: str) -> Any:
    """What an add-on that may be absent has stored under this name, as a mapping. Or None."""
    has_own_store = hasattr(holder, "bl_system_properties_get")
    stores = [holder.bl_system_properties_get() if has_own_store else None, holder]
    groups = (store.get(name) for store in stores if store is not None)
    return next((group for group in groups if hasattr(group, "to_dict")), None)


def render_stills(image_settings: Any) -> None:
    """Later Blenders offer no image format until they are told that it is not a video."""
    if hasattr(image_settings, "media_type"):
        image_settings.media_type = "IMAGE"
