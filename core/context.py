"""What an adapter is told besides its Document, and how it reaches other files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .changes import Changes
from .errors import FormatError, about_file
from .files.lookup import Lookup
from .report import Report
from .scene import Scene

Parse = Callable[[bytes, Path], Any]


def by_extension(**parsers: Callable[[bytes], Any]) -> Parse:
    """How to parse the other files that one needs, such as `by_extension(ide=ide.parse)`."""

    def parse(data: bytes, path: Path) -> Any:
        with about_file(path):
            if (parser := parsers.get(path.suffix[1:].lower())) is None:
                raise FormatError(f"this is no {' or '.join(parsers).upper()} file")
            return parser(data)

    return parse


@dataclass(frozen=True)
class FoundImage:
    """A texture on disk."""

    path: Path
    data: bytes | None = None
    """An image file that Blender can load, where the one at `path` is not."""


@dataclass(eq=False)
class Donor:
    """Another file of the same format, from which parts were taken into a model."""

    document: Any
    ids: dict[int, int]
    """By the ids of its own Scene: those under which its parts stand in the model's Changes."""


@dataclass(eq=False)
class Edit:
    """A Document and what the user did to it. A new one has no Document and no path."""

    changes: Changes
    document: Any = None
    path: Path | None = None
    companions: dict[str, tuple[Path, bytes]] = field(default_factory=dict)
    data: bytes | None = None
    """The file as it was imported."""
    record: Any = None
    """Where Blender keeps that."""
    donors: list[Donor] = field(default_factory=list)
    """Only for a format whose role has `takes_parts`."""
    saved: frozenset[str] = frozenset()
    """The digests of its files as earlier saves have left them."""


@dataclass(eq=False)
class Context:
    path: Path
    """The file that is read or written."""
    report: Report = field(default_factory=Report)
    options: Mapping[str, Any] = field(default_factory=dict)
    """The values of the options that the game declares, and on import `animations`."""
    data_folders: Sequence[Path] = ()
    """The game's folders from the preferences."""
    lookup: Lookup = field(default_factory=Lookup)
    model: Scene | None = None
    """For an animation file: the nodes that it is to move."""
    companions: dict[str, tuple[Path, bytes]] = field(default_factory=dict)
    replaying: bool = False
    """True when a stored file is read again for export, where the disk must not count."""
    source: Edit | None = None
    """On export: the same game's file that the objects came from, also of another format."""
    animations: Callable[[], list[Edit]] = list
    """On export: one Edit for each animation that is not part of that file."""
    outputs: dict[Path, Any] = field(default_factory=dict)
    """On export: the model's further files, as Documents or bytes. Saving decides their fate."""
    additions: dict[Path, Any] = field(default_factory=dict)
    """On export: what is added to another's table at a path, if that is less than the Document."""
    originals: dict[Path, str] = field(default_factory=dict)
    """On export: the digests of outputs that were read from there, but not stored."""

    def read(self, path: Path, parse: Parse) -> Any:
        return parse(self.lookup.read(path), path)

    def companion(self, key: str, find: Callable[[], Path | None], parse: Parse) -> Any:
        """The Document of a file that this one needs, or None. It is stored with the import."""
        if key not in self.companions and not self.replaying and (path := find()):
            self.companions[key] = path, self.lookup.read(path)
        if key not in self.companions:
            return None
        path, data = self.companions[key]
        return parse(data, path)
