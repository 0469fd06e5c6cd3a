"""What the modules of a format offer. `D` is the format's Document."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, TypeVar

from ..changes import Changes
from ..context import Context
from ..report import Finding
from ..scene import Scene

D = TypeVar("D")
D_contra = TypeVar("D_contra", contravariant=True)


class Codec(Protocol[D]):
    """Between bytes and a Document, losing nothing. It raises only FormatError."""

    @property
    def Document(self) -> type[D]: ...

    def parse(self, data: bytes, /) -> D: ...

    def serialise(self, document: D, /) -> bytes: ...

    def summarise(self, document: D, /) -> dict[str, object]:
        """The facts that `oldbones info` prints."""


class Adapter(Protocol[D]):
    """Between a Document and a Scene."""

    def to_scene(self, document: D, context: Context, /) -> Scene:
        """The same Scene, with the same positive ids, every time and in every release."""

    def apply(self, changes: Changes, document: D | None, context: Context, /) -> D:
        """For a new file, or one from another format, there is no Document and nothing before."""


class AnimationAdapter(Adapter[D], Protocol[D]):
    """Its Scene has only animations, which move the nodes of `context.model`."""

    def fit(self, document: D, model: Scene, /) -> float:
        """The share of the animation, from 0 to 1, that the model's nodes can play."""

    def model_file(self, document: D, context: Context, /) -> Path | None: ...


class Checks(Protocol[D_contra]):
    def check(self, document: D_contra, context: Context, /) -> Iterable[Finding]:
        """Each thing that the game would reject or get wrong."""
