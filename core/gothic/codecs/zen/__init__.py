"""ZEN archives: ASCII presets such as the lens flares, trees of objects, and compiled worlds."""

from collections import Counter

from ...flare_properties import CORONA, FLARE, GLOW
from .. import msh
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
from .world import World, read_world, write_world
from .writing import write_archive


def parse(data: bytes) -> Document:
    if world := read_world(data):
        return world
    document = read_archive(data)
    if not document.instances and not effect_list(document):
        document.numbered = True
    check_effects(document)
    return document


def serialise(document: Document) -> bytes:
    if isinstance(document, World):
        return write_world(document)
    for effect in effects(document):
        effect.declared_flares = len(effect.flares)
    check_effects(document)
    return write_archive(document)


def summarise(document: Document) -> dict[str, object]:
    if isinstance(document, World):
        return msh.summarise(document.mesh)
    classes = Counter(instance.class_name for instance in document.instances)
    return {
        "objects": classes.total(),
        "classes": dict(classes),
        "effects": {effect.name: len(effect.flares) for effect in effects(document)},
    }
