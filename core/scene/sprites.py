"""Tables whose rows are seen as pictures that face the camera and add their light to the view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .properties import Property


@dataclass(frozen=True)
class Sprite:
    """How one row looks. Its node is the light that causes it. Lengths are in the file's units."""

    texture: str
    size: float
    """A width in the scene, or on the lens a share of the picture's longer side."""
    opacity: float = 1.0
    on_lens: bool = False
    """Drawn over the scene while the light is in sight, rather than standing in it."""
    towards_centre: float = 0.0
    """On the lens: 0 at the light, 1 at the centre of the picture, 2 opposite the light."""
    tinted: bool = False
    """Whether it takes the light's colour."""
    fade: tuple[float, float] = (-1.0, 0.0)
    """The distances from the camera at which it is gone, and at which it is at its brightest."""
    far_fade: float = 0.0
    """The length over which it fades out before the camera's far clipping plane, if it does."""


@dataclass(frozen=True, kw_only=True)
class SpriteTable(Property):
    """A table of a node of the kind `sprites`."""

    look: Callable[[Mapping[str, Any]], Sprite]
