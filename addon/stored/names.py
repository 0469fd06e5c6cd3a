"""Names on their way into Blender and back. Its suffixes and shortenings never reach a file."""

import re
from typing import Any

_SUFFIX = re.compile(r"\.\d{3,}$")
_LONGEST = 63
"""Bytes that every supported Blender holds, so that a .blend means the same in all of them."""


def storable(text: str) -> str:
    """Blender's strings are UTF-8 and end at a NUL."""
    return text.replace("\0", " ").encode("utf-8", "replace").decode()


def shown_name(name: str, fallback: str) -> str:
    return storable(name).encode()[:_LONGEST].decode("utf-8", "ignore") or fallback


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def remember(part: Any, name: str, id: int, source: Any) -> Any:
    """Mark an object, bone, material or action as the file's part of this id and name.

    Returns our group of its properties.
    """
    stored = part.oldbones
    stored.id = id
    stored.file_name = storable(name)
    stored.given_name = part.name
    if source is not None:
        stored.source = source
    return stored


def file_name(part: Any) -> str:
    """The name that the file gave to a datablock, unless the user has renamed it."""
    name, stored = part.name, part.oldbones
    given = stored.given_name
    if name == given:
        return stored.file_name
    stem = without_suffix(name)
    # To make room for a suffix, Blender cuts a long name further.
    cut = len(name.encode()) >= _LONGEST - 3 and stem != name and given.startswith(stem)
    return stored.file_name if given and (cut or stem == without_suffix(given)) else stem


def bone_name(bone: Any) -> str:
    """Tracks find bones by name, so a suffix that the user's own bone has is part of its name."""
    stored = bone.oldbones
    return stored.file_name if bone.name == stored.given_name else bone.name
