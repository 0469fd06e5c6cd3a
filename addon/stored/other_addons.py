"""Reading what another add-on has left in a .blend."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import bpy
from bpy.types import Armature, Object

from ...core.game.declaration import Game
from ...core.scene import Animation, Floats, Material, Scene


class AddonReader(Protocol):
    """It leaves alone what its add-on did not make, and changes nothing in Blender."""

    game: Game

    def scale(self, objects: Sequence[Object]) -> float:
        """Blender units per file unit, or 0 if the objects do not tell."""

    def exports(self, obj: Object) -> bool:
        """Whether the add-on would, although the object is not rendered."""

    def bone_axes(self, armature: Armature) -> Mapping[str, Floats]:
        """By name, how a bone's axes stand to those of the file's node."""

    def reads(self, material: bpy.types.Material) -> bool: ...

    def material(self, source: bpy.types.Material, id: int) -> Material: ...

    def adapt(self, scene: Scene, objects: Mapping[int, Object]) -> None:
        """Give the captured nodes of these objects what they meant to the add-on."""

    def moves(self, objects: Sequence[Object]) -> bool:
        """Whether they have keys that only `complete` finds."""

    def complete(self, animation: Animation, scene: Scene) -> None:
        """Add what else belongs to the animation that is playing."""


READERS: list[AddonReader] = []
