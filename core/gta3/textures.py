"""Finds a model's TXD, and the textures in it.

A texture's name may say its dictionary, as "docks.txd/brick" does. Otherwise the model's is meant.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..context import Context, FoundImage, by_extension
from ..errors import FormatError, about_part
from ..text import code_page
from . import installation
from .codecs import txd
from .codecs.txd_pixels import image_file

MAX_NEIGHBOURS = 200
"""How many of the TXD files beside a model are searched."""
COMPANION = "txd"
PARSE = by_extension(txd=txd.parse)

_DEFINITION = re.compile(rb"^[ \t]*\d+[, \t]+([^,\s]+)[, \t]+([^,\s]+)", re.MULTILINE)
"""The id, the model and the TXD, with which an IDE's rows of every kind of model start."""


class Found(NamedTuple):
    path: Path
    texture: txd.Texture


def split_name(name: str) -> tuple[str, str]:
    """The TXD's file name, if it says one, and the texture's own name."""
    file_name, slash, own = name.partition("/")
    return (file_name, own) if slash and file_name.lower().endswith(".txd") else ("", name)


def find_file(file_name: str, context: Context) -> Path | None:
    """A DFF or TXD: beside the context's file, or else in the mods and the game."""
    key = find_file, context.path.parts[:-1], file_name.lower()
    return context.lookup.once(key, lambda: next(installation.copies(context, file_name), None))


def textures_in(path: Path, context: Context) -> dict[str, txd.Texture]:
    """By lower-case name. Each file is read once, and one that cannot be read has none."""

    def read() -> dict[str, txd.Texture]:
        try:
            return context.read(path, PARSE).by_name()
        except FormatError as error:
            context.lookup.problems.append(f"Skipped {error}")
            return {}

    return context.lookup.once((textures_in, path), read)


def locate(name: str, context: Context) -> Found | None:
    file_name, own = split_name(name)
    paths = filter(None, [find_file(file_name, context)]) if file_name else _searched(context)
    for path in paths:
        if texture := textures_in(path, context).get(code_page.lower(own)):
            return Found(path, texture)
    return None


def find(name: str, context: Context) -> FoundImage | None:
    if (found := locate(name, context)) is None:
        return None
    with about_part(f'texture "{found.texture.name}"', found.path):
        return FoundImage(found.path, image_file(found.texture.raster))


def dictionary_of(names: Iterable[str], context: Context) -> Path | None:
    """The TXD of the model that uses these textures. A DFF does not say which that is."""
    wanted = set(map(code_page.lower, names))

    def held(path: Path) -> int:
        return len(wanted & textures_in(path, context).keys())

    if own := next((path for path in _named(context) if held(path) or not wanted), None):
        return own
    best = max(_others(context), key=held, default=None) if wanted else None
    return best if best and held(best) else None


def _searched(context: Context) -> Iterator[Path]:
    if context.path.suffix.lower() == ".txd":
        yield context.path
        return
    if COMPANION in context.companions:
        yield context.companions[COMPANION][0]
    yield from context.lookup.once((_searched, context.path), lambda: list(_named(context)))
    yield from context.lookup.once((_others, context.path), lambda: _others(context))


def _named(context: Context) -> Iterator[Path]:
    """A mod's own TXD of the model's name, the one that an IDE gives it, and the game's."""
    model, lookup = context.path.stem, context.lookup
    if not lookup.is_file(folder := context.path.parent):
        yield from filter(None, [lookup.first_file([folder], [f"{model}.txd"])])
    defined = lookup.once((_named, folder), lambda: _definitions(context)).get(model.lower())
    names = filter(None, (defined, model))
    yield from filter(None, (find_file(f"{name}.txd", context) for name in names))


def _others(context: Context) -> list[Path]:
    """An IMG holds thousands, whose textures' names repeat, so those are not searched."""
    folder, lookup = context.path.parent, context.lookup
    beside = [] if lookup.is_file(folder) else lookup.ending_with(folder, ".txd")
    return [*beside[:MAX_NEIGHBOURS], *filter(None, [find_file("generic.txd", context)])]


def _definitions(context: Context) -> dict[str, str]:
    """Each model's TXD. Parsing all the game's IDE files for that would take seconds."""
    folder, lookup = context.path.parent, context.lookup
    listed = [path for _, path in installation.dat_lines(context, "IDE") if path]
    beside = lookup.ending_with(folder.parent if lookup.is_file(folder) else folder, ".ide")
    rows = (row for path in (*listed, *beside) for row in _DEFINITION.findall(lookup.read(path)))
    return {code_page.decode(model).lower(): code_page.decode(name) for model, name in rows}
