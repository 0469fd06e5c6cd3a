"""Puts the painted, new and borrowed textures of an export into a TXD."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PureWindowsPath

from ....context import Context
from ....files.saving import digest
from ....scene import Material, Scene, Texture
from ....scene.images import Pixels
from ....text import code_page
from ... import textures
from ...codecs import txd
from ...codecs.renderware import Extension
from ...codecs.txd_pixels import new_texture, repainted
from ...dff_properties import COMPRESS

_LONGEST = txd.NAME_BYTES - 1
_IMAGE_ENDING = re.compile(
    r"\.(png|tga|dds|bmp|jpe?g|tiff?|exr|webp|tex)(\.\d{3})?$", re.IGNORECASE
)


def used_materials(scene: Scene) -> list[Material]:
    ids = (id for node in scene.nodes.values() if node.mesh for id in node.mesh.materials)
    return [scene.materials[id] for id in dict.fromkeys(ids) if id]


def has_new_pixels(texture: Texture) -> bool:
    return texture.pixels is not None and (texture.repainted or not texture.name)


def own_name(texture: Texture) -> str:
    """What a DFF calls it. That of an image, or of another game's texture, is its file's."""
    name = textures.split_name(texture.name)[1] or texture.path
    if not texture.name or _IMAGE_ENDING.search(name):
        name = _IMAGE_ENDING.sub("", PureWindowsPath(name).name) or "texture"
        name = re.sub(r"[^ -~]", "_", name)[:_LONGEST]
    return name


class DictionaryWriter:
    """Collects the changes to one TXD."""

    def __init__(self, document: txd.Document, context: Context) -> None:
        self.document = document
        self.context = context
        self.held = document.by_name()
        self.changed: dict[str, txd.Texture] = {}

    def add(self, materials: Iterable[Material], reserved: Iterable[str] = ()) -> dict[int, str]:
        """Gives each material's texture name. A new image takes none that is `reserved`."""
        users: dict[tuple[str, str], list[Material]] = {}
        for material in materials:
            if base := material.textures.get("base"):
                image = "" if base.name else base.image or base.path
                users.setdefault((base.name, image), []).append(material)
        taken, names = set(map(code_page.lower, reserved)), dict[int, str]()
        given: dict[str, str] = {}
        # Those that have names come first, and keep them.
        for (spelled, _), sharing in sorted(users.items(), key=lambda each: not each[0][0]):
            bases = [each.textures["base"] for each in sharing]
            base = next(filter(has_new_pixels, bases), bases[0])
            name = own_name(base)
            source = code_page.lower(spelled)
            is_rival = given.setdefault(code_page.lower(name), source) != source
            if is_rival or not spelled:
                name = next(each for each in _numbered(name) if code_page.lower(each) not in taken)
            taken.add(code_page.lower(name))
            self.put(name, base, any(each.alpha_mode != "OPAQUE" for each in sharing))
            names |= {each.id: name for each in sharing}
        return names

    def put(self, name: str, texture: Texture, shows_alpha: bool) -> None:
        key = code_page.lower(name)
        old = self.held.get(key)
        if not has_new_pixels(texture):
            if old is None and (found := self._elsewhere(texture)):
                self.changed[key] = self._adopted(found, name)
                return
            if old or texture.pixels is None:
                return
        elif texture.name and (source := old or self._elsewhere(texture)):
            shows_alpha |= source.raster.has_alpha
        pixels = pixels_for(texture, shows_alpha)
        compressed = COMPRESS.of(self.context.options)
        self.changed[key] = (
            repainted(old, pixels) if old else new_texture(name, pixels, self.document, compressed)
        )

    def _elsewhere(self, texture: Texture) -> txd.Texture | None:
        """In the TXD that its name says, or in that of the model that the objects came from."""
        context, source = self.context, self.context.source
        if source and source.path:
            there = replace(context, path=source.path, companions=source.companions)
            if found := textures.locate(texture.name, there):
                return found.texture
        is_placed = textures.split_name(texture.name)[0]
        found = textures.locate(texture.name, context) if is_placed else None
        return found.texture if found else None

    def _adopted(self, found: txd.Texture, name: str) -> txd.Texture:
        """With its pixels as they are, unless they are for a later game than this TXD is."""
        others, stamp = self.document.textures, self.document.dictionary.stamp
        platform = others[0].raster.platform if others else txd.DIRECT3D_8
        raster = replace(found.raster, name=name, stamp=stamp)
        if raster.platform > platform:
            number = int(raster.format[3]) if raster.format.startswith("DXT") else 0
            raster = replace(
                raster,
                platform=platform,
                alpha_or_format=int(raster.has_alpha),
                compression_or_flags=number,
            )
        return txd.Texture(stamp=stamp, raster=raster, extension=Extension(stamp=stamp))

    def result(self) -> txd.Document:
        replaced = {
            id(self.held[key]): new for key, new in self.changed.items() if key in self.held
        }
        kept = [replaced.get(id(each), each) for each in self.document.textures]
        added = [new for key, new in self.changed.items() if key not in self.held]
        return self.document.holding(kept + added)


def pixels_for(texture: Texture, shows_alpha: bool) -> Pixels:
    """The game sees through any alpha, so none is written where Blender shows none."""
    assert texture.pixels
    pixels = texture.pixels()
    if not shows_alpha:
        pixels = pixels.copy()
        pixels[..., 3] = 255
    return pixels


def _numbered(name: str) -> Iterator[str]:
    endings = chain([""], (f"_{number}" for number in count(2)))
    return (name[: _LONGEST - len(ending)] + ending for ending in endings)


def write_shared(materials: Iterable[Material], path: Path, context: Context) -> dict[int, str]:
    """For models that share the TXD at `path`: adds what it lacks, and gives the textures' names.

    It may be called again for the same file. One that is only in the game is copied whole.
    """
    document = context.outputs.get(path)
    if document is None and (found := textures.find_file(path.name, context)):
        data = context.lookup.read(found)
        document = textures.PARSE(data, found)
        if found == path:
            context.originals[path] = digest(data)
    writer = DictionaryWriter(document or txd.Document(), context)
    names = writer.add(materials)
    if writer.changed:
        context.outputs[path] = writer.result()
    return names
