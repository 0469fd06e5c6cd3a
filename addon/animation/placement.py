"""How a captured or built node stands in Blender, which its curves need to know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from bpy.types import Object
from bpy.utils import escape_identifier

from ...core.scene import Floats
from ...core.scene.spaces import Space, spaces
from ...core.scene.transforms import IDENTITY


@dataclass(eq=False)
class Placement:
    """The node's local matrix is `before @ basis @ after`, with all three in file units."""

    object: Object
    bone: str = ""
    before: Floats = field(default_factory=lambda: IDENTITY)
    after: Floats = field(default_factory=lambda: IDENTITY)
    outer: Floats | None = None
    """The part of `before` that stands for an absent parent, or an instance's offset."""

    @cached_property
    def posed(self) -> Any:
        """The object or pose bone, which has the location, rotation and scale."""
        return self.object.pose.bones[self.bone] if self.bone else self.object

    @property
    def stored(self) -> Any:
        return (self.object.data.bones[self.bone] if self.bone else self.object).oldbones

    @cached_property
    def prefix(self) -> str:
        return bone_prefix(self.bone) if self.bone else ""


def bone_prefix(name: str) -> str:
    return f'pose.bones["{escape_identifier(name)}"].'


def morph_path(name: str) -> str:
    return f'key_blocks["{escape_identifier(name)}"].value'


def spaces_of(placements: Sequence[Placement], scale: float) -> list[Space]:
    plain = [each.before is IDENTITY and each.after is IDENTITY for each in placements]
    others = [each for each, is_plain in zip(placements, plain, strict=True) if not is_plain]
    before, after = np.array([o.before for o in others]), np.array([o.after for o in others])
    made = iter(spaces(before, after, scale) if others else ())
    return [_plain_space(scale) if is_plain else next(made) for is_plain in plain]


@cache
def _plain_space(scale: float) -> Space:
    return spaces(IDENTITY[None], IDENTITY[None], scale)[0]


def frames_a_second(scene: Any) -> float:
    return scene.render.fps / scene.render.fps_base
