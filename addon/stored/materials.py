"""What a material holds besides its shader: how the game draws it, and a flip book's frames."""

from collections.abc import Callable
from typing import Any

from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, PointerProperty
from bpy.types import Image, Material

BAKED_FROM = "oldbones baked from"
"""On a material that Bake for Game made: the original."""
_SHOWS_BACK = "shows back"
_ALPHA_MODES = [
    ("AUTO", "As Shaded", "Follow the Alpha input of the shader", 0),
    ("OPAQUE", "Opaque", "Ignore alpha", 1),
    ("BLEND", "Blend", "See through it, like glass", 2),
    ("CLIP", "Cut Out", "Draw only where alpha passes the threshold, like leaves", 3),
    ("ADD", "Add", "Brighten what is behind it, like fire", 4),
]


def is_two_sided(material: Material) -> bool:
    """Blender starts every material without culling, so on a new one that is no choice."""
    stored = material.oldbones
    return not material.use_backface_culling and bool(stored.id or stored.get(_SHOWS_BACK))


def _set_two_sided(stored: Any, is_on: bool) -> None:
    stored[_SHOWS_BACK] = is_on
    stored.id_data.use_backface_culling = not is_on


def drawing_settings(wire_alpha: Callable[[Material], None]) -> dict[str, Any]:
    shown = {"update": lambda stored, _: wire_alpha(stored.id_data), "options": set()}
    return {
        "alpha_mode": EnumProperty(
            name="Alpha",
            description="How the game draws see-through parts",
            items=_ALPHA_MODES,
            **shown,
        ),
        "alpha_threshold": FloatProperty(
            name="Threshold",
            description="Parts with less alpha than this are cut out",
            default=0.5,
            min=0,
            max=1,
            **shown,
        ),
        "alpha_test": BoolProperty(
            name="Also Cut Out", description="Leave out what is below the threshold", **shown
        ),
        "wireframe": BoolProperty(name="Wireframe", description="Draw only the edges", **shown),
        "two_sided": BoolProperty(
            name="Two-Sided",
            description="Draw the backs of faces too",
            get=lambda stored: is_two_sided(stored.id_data),
            set=_set_two_sided,
            options=set(),
        ),
    }


def frame_settings(show_frames: Callable[[Material], None]) -> dict[str, Any]:
    update = lambda row, _: show_frames(row.id_data)  # noqa: E731
    return {"image": PointerProperty(type=Image, name="Frame", update=update)}


def flip_book_settings(frame: type, show_frames: Callable[[Material], None]) -> dict[str, Any]:
    return {
        "frames": CollectionProperty(type=frame),
        # The image of the base texture in whose place they play.
        "frames_of": PointerProperty(type=Image),
        "frame_rate": FloatProperty(
            name="Frames a Second",
            description="How fast the flip book plays",
            default=10,
            min=0.001,
            soft_max=60,
            update=lambda stored, _: show_frames(stored.id_data),
            options=set(),
        ),
    }
