"""A NiTexturingProperty, with its flip books, as a Material's textures and back."""

import copy
from dataclasses import replace
from typing import Any

from ....scene import Material, Texture
from ....scene.material import DECALS, TextureSlot
from ...codecs import nif
from ...textures import game_name
from ..blocks.editor import Editor
from ..blocks.tree import chained

ROLES = ("base", "dark", "detail", "gloss", "glow", "bump", *DECALS)
"""By texture slot."""
TEXTURE_SLOTS = dict.fromkeys((*ROLES, "environment"), TextureSlot(uv_set=None, plays_frames=True))
_WRAP, _CLAMP = 3, 0


def file_name(document: nif.Document, link: int) -> str:
    """Empty for an image that is inside the NIF."""
    source = document.get(link, nif.NiSourceTexture)
    return (source.file_name or "") if source else ""


def read_textures(document: nif.Document, block: Any) -> dict[str, Texture]:
    textures = {}
    for slot, (role, own) in enumerate(zip(ROLES, block.maps, strict=False)):
        if own and (name := file_name(document, own.source)):
            texture = Texture(name, uv_set=own.uv_set, repeats=own.clamp_mode != _CLAMP)
            textures[role] = _with_frames(texture, document, _flip_book(document, block, slot)[1])
    return textures


def _flip_book(document: nif.Document, block: Any, slot: int) -> tuple[int, Any]:
    found = chained(document, block.controller, nif.NiFlipController)
    return next((each for each in found if each[1].slot == slot), (nif.NO_LINK, None))


def _with_frames(texture: Texture, document: nif.Document, controller: Any) -> Texture:
    if controller is None or not controller.seconds_per_frame > 1e-6:
        return texture
    frames = tuple(Texture(file_name(document, link)) for link in controller.sources)
    if not all(frame.name for frame in frames):
        return texture
    return replace(texture, frames=frames, frame_rate=1 / controller.seconds_per_frame)


class TextureWriter:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._sources: dict[str, int] = {}

    def write(self, number: int, material: Material, old: Material) -> None:
        """`number` is that of a NiTexturingProperty which the material has to itself."""
        block: Any = self.editor.document.blocks[number]
        for slot, role in enumerate(ROLES):
            texture, was = material.textures.get(role), old.textures.get(role)
            if texture != was:
                block.maps += [None] * (slot + 1 - len(block.maps))
                blank = nif.BumpMap() if slot == nif.TextureSlot.BUMP else nif.TextureMap()
                block.maps[slot] = texture and self._map(block.maps[slot] or blank, texture, was)
                self._write_frames(number, slot, texture or Texture(""), was or Texture(""))

    def source(self, texture: Texture, succeeds: int = nif.NO_LINK) -> int:
        """The number of a NiSourceTexture that names it."""
        name = self.editor.text(game_name(texture, self.editor.context))
        if name not in self._sources:
            old = self.editor.document.get(succeeds, nif.NiSourceTexture)
            source = copy.copy(old) if old else nif.NiSourceTexture(use_mipmaps=1)
            source.file_name = name
            self._sources[name] = self.editor.add(source, succeeds)
        return self._sources[name]

    def _map(self, slot: nif.TextureMap, texture: Texture, was: Texture | None) -> nif.TextureMap:
        slot.uv_set = texture.uv_set
        if was is None or texture.repeats != was.repeats:
            slot.clamp_mode = _WRAP if texture.repeats else _CLAMP
        if was is None or texture.name != was.name:
            slot.source = self.source(texture, slot.source)
        return slot

    def _write_frames(self, number: int, slot: int, texture: Texture, was: Texture) -> None:
        document = self.editor.document
        block = document.blocks[number]
        at, controller = _flip_book(document, block, slot)
        if not texture.frames:
            if controller and (was.frames or texture.name != was.name):
                self.editor.replace(block, "controller", at, None)
            return
        if controller is None:
            controller = nif.NiFlipController(slot=slot, target=number)
            self.editor.append(block, "controller", controller)
        known = {file_name(document, link): link for link in controller.sources}
        if texture.frames != was.frames:
            controller.sources = [
                known[each.name] if each.name in known else self.source(each)
                for each in texture.frames
            ]
        if texture.frame_rate != was.frame_rate or len(texture.frames) != len(was.frames):
            controller.seconds_per_frame = 1 / texture.frame_rate
            controller.stop_time = controller.start_time + len(texture.frames) / texture.frame_rate
