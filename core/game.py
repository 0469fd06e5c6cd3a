"""How a game declares itself. A declaration is light: its modules load on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Property:
    """A typed value that the user edits. Its type is that of its default."""

    key: str
    """Stored in .blend files, so it never changes. On objects it starts with the game's key."""
    label: str
    default: Any
    """A bool, int, float or str, a tuple of floats, or [] for a table of `columns`."""
    description: str
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Labels for known values. Other values are kept."""
    limits: tuple[float, float] | None = None
    """For dragging only: a file's value outside them is kept."""
    subtype: Literal["NONE", "COLOR", "FILE_PATH"] = "NONE"
    columns: tuple["Property", ...] = ()
    """A table's value is a list of dicts. Each row may have a positive `id`."""
    shown_if: tuple[str, tuple[Any, ...]] | None = None
    """The key of another property, and the values of it for which this one matters."""

    def of(self, properties: Mapping[str, Any]) -> Any:
        return properties.get(self.key, self.default)


@dataclass(frozen=True)
class Section:
    """Properties that are shown together."""

    label: str
    owner: Literal["node", "material", "animation"]
    properties: tuple[Property, ...]
    kinds: tuple[str, ...] = ()
    """The kinds of node that have them; every kind if empty."""


@dataclass(frozen=True)
class Format:
    """One kind of file. Module names are relative to the game's `codecs` and `adapter`."""

    extensions: tuple[str, ...]
    label: str
    codec: str
    adapter: str | None = None
    """None for a file with nothing to show in Blender."""
    role: Literal["model", "animation", "slots", "image"] = "model"
    """An animation goes on a model, slots go on a mesh, and an image is a texture."""
    animated: bool = False
    """Whether a model holds animation itself."""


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
