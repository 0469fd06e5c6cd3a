"""What the command and its Blender workers tell each other, one line of JSON at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..core.errors import FormatError

WORKER_FLAG = "--worker"
REPLY_MARK = b"oldbones reply: "
"""Sets a worker's replies apart from what Blender prints while it starts."""

INTERCHANGE = (".glb", ".gltf", ".fbx", ".obj", ".blend")
PICTURE = ".png"


@dataclass
class Task:
    action: str
    """A module of `cli.blender` whose `perform(task, report)` returns its Outcome."""
    source: str
    target: str
    settings: dict[str, Any]
    """The command's flags."""
    folder: str = ""
    """Where the worker leaves its files. Only the command writes to their real places."""
    is_named: bool = False
    """Whether the user named the target itself, rather than its folder."""


@dataclass
class Outcome:
    files: dict[str, str] = field(default_factory=dict)
    """By where each belongs, where it is now."""
    replaceable: list[str] = field(default_factory=list)
    """Those among them that are the model's own, or that hold what they replace."""
    messages: list[str] = field(default_factory=list)
    error: str = ""
    skip_reason: str = ""
    """Set beside `error` when the file is sound, but has no use here."""


@contextmanager
def drafting() -> Iterator[None]:
    """For writing in the temporary folder, which may be on another disk than the output."""
    try:
        yield
    except OSError as error:
        raise FormatError(
            f"cannot write in the temporary folder: {error.strerror}. "
            "Free some space, or name another folder in TMPDIR"
        ) from error
