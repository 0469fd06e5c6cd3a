"""What differs between two materials."""

from collections.abc import Mapping

from ..scene import Material
from ..scene.colours import srgb_colour
from ..scene.properties import Property
from .change import Change, Changes, quoted, value_change
from .properties import property_changes

_COLOURS = ("colour", "emission")
_SETTINGS = (
    *_COLOURS,
    *("opacity", "alpha_mode", "alpha_threshold", "alpha_test", "two_sided", "wireframe"),
)


def look(material: Material) -> str:
    """Equal for materials that differ in no more than their names."""
    settings = [getattr(material, name) for name in _SETTINGS]
    return repr((settings, material.textures, material.properties))


def material_changes(
    place: str, old: Material, new: Material, declared: Mapping[str, Property]
) -> Changes:
    yield from value_change(place, "renamed", old.name, new.name)
    for name in _SETTINGS:
        values = getattr(old, name), getattr(new, name)
        as_in_files = map(srgb_colour, values) if name in _COLOURS else values
        yield from value_change(place, name.replace("_", " "), *as_in_files)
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
            yield from value_change(place, f"{what}'s mapping", before.mapping, after.mapping)
            frames = ([frame.name for frame in each.frames] for each in (before, after))
            yield from value_change(place, f"{what}'s frames", next(frames), next(frames))
            rates = before.frame_rate, after.frame_rate
            yield from value_change(place, f"{what}'s frames a second", *rates)
    yield from property_changes(place, old.properties, new.properties, declared)
