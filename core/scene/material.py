"""Materials and their textures."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from .images import Pixels
from .properties import Section

AlphaMode = Literal["OPAQUE", "BLEND", "CLIP", "ADD"]

DRAWING_SETTINGS = ("alpha_mode", "two_sided", "wireframe")

DECALS = ("decal", "decal 2", "decal 3", "decal 4")
"""The roles of textures that lie over the others where their alpha says."""


@dataclass(frozen=True)
class Texture:
    name: str
    """As the file spells it. Empty for an image that the user chose."""
    path: str = ""
    """Where the image lies, or its name in Blender if it has no file. Set by capture."""
    uv_set: int = 0
    tiling: float = 1.0
    repeats: bool = True
    repainted: bool = False
    """Whether the user changed the pixels that import loaded. Set by capture."""
    mapping: tuple[float, ...] | None = None
    """(a, b, c, d, e, f): it is read at a u + b v + c and d u + e v + f, with v downwards."""
    frames: tuple["Texture", ...] = ()
    """Those that play in turn in its place."""
    frame_rate: float = 0.0
    uv_map: str = field(default="", compare=False)
    """The name of its UV map in Blender; empty for the one that renders. Set by capture."""
    image: str = field(default="", compare=False)
    """The full name of its image in Blender. Set by capture."""
    pixels: Callable[[], Pixels] | None = field(default=None, compare=False)
    """On export, for an image that the model may lack, if the game has no `texture_target`."""


@dataclass(frozen=True)
class TextureSlot:
    """What a format can say about the texture of one role. The rest goes into the UVs."""

    uv_set: int | None = 0
    """None where the file chooses."""
    mapping: Literal["none", "tiling", "scale and offset"] = "none"
    plays_frames: bool = False

    def holds(self, texture: Texture) -> bool:
        if self.mapping == "tiling":
            return texture.mapping is None
        turns = texture.mapping and max(abs(texture.mapping[1]), abs(texture.mapping[3])) > 1e-7
        return texture.tiling == 1 and not (texture.mapping if self.mapping == "none" else turns)


@dataclass(frozen=True)
class DepthSection(Section):
    """Two switches of a material: whether it tests the Z buffer, and whether it writes to it."""


@dataclass(eq=False)
class Material:
    id: int
    name: str
    colour: tuple[float, ...] = (1.0, 1.0, 1.0)
    """Multiplies the base texture. Linear, as `emission` is."""
    emission: tuple[float, ...] = (0.0, 0.0, 0.0)
    opacity: float = 1.0
    alpha_mode: AlphaMode = "OPAQUE"
    alpha_threshold: float = 0.5
    two_sided: bool = False
    vertex_colours: bool = False
    """Whether the mesh's colours tint it. For display alone."""
    textures: dict[str, Texture] = field(default_factory=dict)
    """By role. Blender shows base; blend, where mask is white; dark, which multiplies; detail;
    the decals; glow; environment; gloss; and normal or bump. It holds any other role."""
    properties: dict[str, Any] = field(default_factory=dict)
    origin: int = 0
    label: str = ""
    alpha_test: bool = False
    """Whether a material that blends or adds is also cut out at the threshold."""
    wireframe: bool = False
    unsupported: tuple[str, ...] = ()
    """What its shader does that no Material can say. Set by capture."""
