"""How a game declares itself. A declaration is light: its modules load on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Format:
    """One kind of file. Module names are relative to the game's package."""

    extensions: tuple[str, ...]
    label: str
    codec: str
    adapter: str | None = None
    """None for a file with nothing to show in Blender."""


@dataclass(frozen=True)
class Game:
    key: str
    """The name of the game's folder under `core/`."""
    label: str
    formats: tuple[Format, ...]
    scale: float = 1.0
    """Blender units per file unit."""
    refused: Mapping[str, str] = field(default_factory=dict)
    """What the game's other files are, by extension, so that a refusal can name them."""
