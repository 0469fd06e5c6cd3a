"""ZEN archives in their ASCII form: presets such as the lens flares, and trees of objects."""

from collections import Counter

from ...flare_properties import CORONA, FLARE, GLOW
from .archive import Document, Field, Object
from .flares import (
    Effect,
    Flare,
    check_effects,
    effect_list,
    effects,
    set_effects,
)
from .reading import read_archive
from .writing import write_archive

__all__ = [
    "CORONA",
    "FLARE",
    "GLOW",
    "Document",
    "Effect",
    "Field",
    "Flare",
    "Object",
    "effect_list",
    "effects",
    "parse",
    "serialise",
    "set_effects",
    "summarise",
]


def parse(data: bytes) -> Document:
    document = read_archive(data)
    if not document.instances and not effect_list(document):
        document.numbered = True
    check_effects(document)
    return document


def serialise(document: Document) -> bytes:
    for effect in effects(document):
        effect.declared_flares = len(effect.flares)
    check_effects(document)
    return write_archive(document)


def summarise(document: Document) -> dict[str, object]:
    classes = Counter(instance.class_name for instance in document.instances)
    return {
        "objects": classes.total(),
        "classes": dict(classes),
        "effects": {effect.name: len(effect.flares) for effect in effects(document)},
    }
