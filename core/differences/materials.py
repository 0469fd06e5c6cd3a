"""What differs between two materials."""

from collections.abc import Mapping

from ..scene import Material
from ..scene.properties import Property
from .change import Change, Changes, quoted, value_change
from .properties import property_changes

_SETTINGS = ("colour", "emission", "opacity", "alpha_mode", "alpha_threshold", "two_sided")


def look(material: Material) -> str:
    """Equal for materials that differ in no more than their names."""
    settings = [getattr(material, name) for name in _SETTINGS]
    return repr((settings, material.textures, material.properties))


def material_changes(
    place: str, old: Material, new: Material, declared: Mapping[str, Property]
) -> Changes:
    yield from value_change(place, "renamed", old.name, new.name)
    for name in _SETTINGS:
        yield from value_change(
            place, name.replace("_", " "), getattr(old, name), getattr(new, name)
        )
    for role in old.textures | new.textures:
        what = f"{role} texture"
        if role not in new.textures:
            yield Change(place, f"{what} {quoted(old.textures[role].name)} removed")
        elif role not in old.textures:
            yield Change(place, f"{what} {quoted(new.textures[role].name)} added")
        else:
            before, after = old.textures[role], new.textures[role]
            yield from value_change(place, what, before.name, after.name)
            yield from value_change(place, f"{what}'s UV set", before.uv_set + 1, after.uv_set + 1)
            yield from value_change(place, f"{what}'s tiling", before.tiling, after.tiling)
            yield from value_change(place, f"{what}'s repeat", before.repeats, after.repeats)
    yield from property_changes(place, old.properties, new.properties, declared)
