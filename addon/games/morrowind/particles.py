"""Adding a particle system that burns as it is, to be tuned from there."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Operator

from ....core.context import Context
from ....core.morrowind import GAME
from ....core.morrowind import particle_properties as settings
from ....core.morrowind.material_properties import DEPTH_WRITE
from ....core.scene import Material, Texture
from ...blender.linked import link_new
from ...blender.transaction import Transaction
from ...build.images import Images
from ...build.material import MaterialBuilder
from ...build.particles import new_particle_object, show_particles
from ...stored.declared import declared, write_values
from ...ui.operators.base import InObjectMode
from ...ui.selection import select_only

_SIDE = 64
_FLAME = {
    settings.RATE.key: 30.0,
    settings.LIFE.key: 0.6,
    settings.LIFE_VARIATION.key: 0.1,
    settings.SPEED.key: 5.0,
    settings.SPEED_VARIATION.key: 1.0,
    settings.TILT_VARIATION.key: 6.0,
    settings.HEADING_VARIATION.key: 180.0,
    settings.SIZE.key: 1.4,
    settings.GROW.key: 0.1,
    settings.SHRINK.key: 0.6,
    settings.COLOURS.key: [
        {settings.AGE.key: age, settings.KEY_COLOUR.key: colour, settings.OPACITY.key: opacity}
        for age, colour, opacity in (
            (0.0, (0.2, 0.2, 1.0), 0.2),
            (0.3, (1.0, 0.5, 0.1), 0.5),
            (1.0, (1.0, 0.0, 0.0), 0.3),
        )
    ],
    settings.GRAVITY.key: [{settings.STRENGTH.key: 5.0, settings.DIRECTION.key: (0.0, 0.0, 1.0)}],
}


class _Spot(Images):
    """Gives a soft white spot, which export saves as a texture of the model."""

    def get(self, name: str, *, is_colour: bool = True) -> Image:
        axis = np.linspace(-1, 1, _SIDE)
        pixels = np.ones((_SIDE, _SIDE, 4), np.float32)
        pixels[..., 3] = np.clip(1 - np.hypot(axis[:, None], axis), 0, 1) ** 1.5
        image = self.transaction.made(bpy.data.images.new(name, _SIDE, _SIDE, alpha=True))
        image.pixels.foreach_set(pixels.ravel())
        image.pack()
        return image


class AddFlame(InObjectMode, Operator):
    """Add a Morrowind particle system that is set up as a candle's flame"""

    bl_idname = "oldbones.add_flame"
    bl_label = "Morrowind Flame"

    def execute(self, context: Any) -> set[str]:
        glow = Material(
            0,
            "Flame",
            emission=(1.0, 0.15, 0.01),
            alpha_mode="ADD",
            textures={"base": Texture("Flame")},
            properties={DEPTH_WRITE.key: False},
        )
        with Transaction() as transaction:
            images = _Spot(GAME, Context(Path()), transaction)
            material = MaterialBuilder(images).build(glow, for_particles=True)
            obj = new_particle_object("Flame", material, transaction)
            obj.location = context.scene.cursor.location
            link_new(obj)
            write_values(obj.oldbones, _FLAME, declared("node"))
            show_particles(obj)
        select_only(obj)
        return {"FINISHED"}


def _add_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(AddFlame.bl_idname, icon="PARTICLES")


CLASSES = (AddFlame,)
MENUS = (("VIEW3D_MT_add", _add_entry),)
