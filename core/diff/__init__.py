"""What differs between two files, in a modder's words."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Difference:
    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


def differences(
    a: bytes,
    b: bytes,
    path_a: Path,
    path_b: Path,
    companions: Mapping[str, tuple[Path, bytes]] | None = None,
) -> list[Difference]:
    """Empty only if the bytes are the same."""
    return [] if a == b else [Difference("", "the bytes differ")]
