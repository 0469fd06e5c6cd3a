"""Symmetrize copies all that a bone stores over its twin's, so each keeps the other's too."""

from typing import Any

from bpy.types import Armature, Bone

_TWIN = "oldbones twin"
_NAMES = ("id", "file_name", "given_name")
_NUMBERS = ("axes", "rest_location", "rest_rotation", "rest_scale")


def _identity(bone: Bone) -> dict[str, Any]:
    stored = bone.oldbones
    numbers = {key: getattr(stored, key)[:] for key in _NUMBERS if stored.is_property_set(key)}
    return {key: getattr(stored, key) for key in _NAMES} | numbers


def pair_up(left: Bone, right: Bone) -> None:
    left[_TWIN], right[_TWIN] = _identity(right), _identity(left)


def restore_twins(armature: Armature) -> None:
    """Give each bone that Symmetrize has overwritten its own identity again."""
    for bone in armature.bones:
        own, stored = bone.get(_TWIN), bone.oldbones
        if own is None or own["given_name"] != bone.name:
            continue
        source = armature.bones.get(stored.given_name)
        if source is None or source.oldbones.id != stored.id:
            continue  # The two have only swapped their names.
        for key in (*_NAMES, *_NUMBERS):
            if key in own:
                setattr(stored, key, own[key][:] if key in _NUMBERS else own[key])
            else:
                stored.property_unset(key)
        pair_up(source, bone)
