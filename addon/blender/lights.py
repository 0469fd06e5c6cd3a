"""Point lights. A game states how far one reaches, and Blender how strong it is."""

from collections.abc import Sequence
from math import sqrt

import bpy
from bpy.types import Light


def new_light(name: str, colour: Sequence[float], reach: float) -> Light:
    light = bpy.data.lights.new(name, "POINT")
    # Light falls off with the square of the distance.
    light.color, light.energy = colour, reach**2
    return light


def reach_of(light: Light) -> float:
    return sqrt(max(light.energy, 0))
