"""The fields of a lens flare effect, and how each of its flares looks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..scene.properties import Property, Section
from ..scene.sprites import Sprite, SpriteTable

CORONA, GLOW, FLARE = range(3)

# No specification gives these three, so they are chosen to look right. Only the preview uses them.
SHARE_OF_PICTURE = 0.2
"""Of a corona or flare of size 1."""
GLOW_WIDTH = 100.0
"""Centimetres, at size 1."""
FADE_LENGTH = 300.0
"""Centimetres over which a corona or glow fades, at `rangeMin` and at the far clipping plane."""

# The keys are the names of the codec's `Flare` attributes.
TEXTURE = Property(
    "texture", "Texture", "", "The picture's name. It should be square, or it looks like an egg"
)
TYPE = Property(
    "type",
    "Type",
    FLARE,
    "A corona is drawn over the scene at a constant size. A glow stands in the scene and hides "
    "behind walls. A flare is a reflection in the lens",
    choices={CORONA: "Corona", GLOW: "Glow", FLARE: "Flare"},
)
SIZE = Property("size", "Size", 1.0, "How large it is drawn; about 1", limits=(0, 10))
ALPHA = Property("alpha", "Alpha", 255.0, "Its greatest opacity, from 0 to 255", limits=(0, 255))
RANGE_MIN = Property(
    "range_min",
    "Faded Out At",
    0.0,
    "The distance in centimetres at which it has faded out as the camera comes near (rangeMin). "
    "A glow with 0 fills the screen unseen and costs speed",
    limits=(-1000, 5000),
    shown_if=(TYPE.key, (CORONA, GLOW)),
)
POSITION_SCALE = Property(
    "position_scale",
    "Position",
    0.0,
    "0 is at the light, 1 at the centre of the screen, and 2 opposite the light (posScale)",
    limits=(-1, 3),
    shown_if=(TYPE.key, (FLARE,)),
)


def _look(row: Mapping[str, Any]) -> Sprite:
    kind = TYPE.of(row)
    size = SIZE.of(row) * (GLOW_WIDTH if kind == GLOW else SHARE_OF_PICTURE)
    sprite = Sprite(TEXTURE.of(row), size, ALPHA.of(row) / 255, on_lens=kind != GLOW)
    if kind not in (CORONA, GLOW):
        return replace(sprite, towards_centre=POSITION_SCALE.of(row))
    fade = RANGE_MIN.of(row), RANGE_MIN.of(row) + FADE_LENGTH
    return replace(sprite, tinted=True, fade=fade, far_fade=FADE_LENGTH)


FLARES = SpriteTable(
    "gothic_flares",
    "Flares",
    [],
    "The pictures that make up this effect",
    columns=(TEXTURE, TYPE, SIZE, ALPHA, RANGE_MIN, POSITION_SCALE),
    look=_look,
)

SECTIONS = (Section("Lens Flare", "node", (FLARES,), kinds=("sprites",)),)
