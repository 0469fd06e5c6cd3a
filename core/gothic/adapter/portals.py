"""The materials whose faces steer the game's drawing, and are not drawn themselves."""

from ...scene import Material

_PREFIXES = ("P:", "PN:", "PI:")
_OCCLUDER = "GHOSTOCCLUDER"
_SHOWN_OPACITY = 0.15


def is_unseen(name: str) -> bool:
    return name.upper().startswith(_PREFIXES) or name.upper() == _OCCLUDER


def show_if_unseen(material: Material) -> None:
    """Faintly, so that they can be edited and do not wall up a doorway."""
    if is_unseen(material.name):
        material.alpha_mode, material.opacity = "BLEND", _SHOWN_OPACITY
