"""How a game declares itself. A declaration is light: its modules load on first use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..scene.properties import Property, Section

ALL_ACTIONS = "all_actions"
"""The key of the export option, if a game declares it, that also writes unedited animations."""


@dataclass(frozen=True)
class Format:
    """One kind of file. Its code stands in the game's `formats.py`, under its first extension."""

    extensions: tuple[str, ...]
    label: str
    recognises: Callable[[bytes], bool] | None = None
    """Where games share the extension: whether a file that starts with these bytes is this."""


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
    sections: tuple[Section, ...] = ()
    import_options: tuple[Property, ...] = ()
    export_options: tuple[Property, ...] = ()
    has_lights: bool = False
    """Whether its models hold lights."""
    unrendered_names: tuple[str, ...] = ()
    """In lower case. Objects so named, and those on them, are exported though hidden in renders."""
