"""The typed values that a game adds to nodes, materials and animations."""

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
    extensions: tuple[str, ...] = ()
    """Of an option or an animation: the formats that it matters for. All if empty."""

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
