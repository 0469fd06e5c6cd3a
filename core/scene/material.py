"""Materials and their textures."""

from dataclasses import dataclass, field
from typing import Any, Literal

AlphaMode = Literal["OPAQUE", "BLEND", "CLIP", "ADD"]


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


@dataclass(eq=False)
class Material:
    id: int
    name: str
    colour: tuple[float, ...] = (1.0, 1.0, 1.0)
    """Multiplies the base texture."""
    emission: tuple[float, ...] = (0.0, 0.0, 0.0)
    opacity: float = 1.0
    alpha_mode: AlphaMode = "OPAQUE"
    alpha_threshold: float = 0.5
    two_sided: bool = False
    vertex_colours: bool = False
    """Whether the mesh's colours tint it. For display alone."""
    textures: dict[str, Texture] = field(default_factory=dict)
    """By role. Blender shows base, dark, detail, glow and normal, and holds any other role."""
    properties: dict[str, Any] = field(default_factory=dict)
    origin: int = 0
    label: str = ""
