"""The properties that apply to a shape as one Material, and back."""

import copy
from typing import Any

from ...changes import Changes
from ...scene import AlphaMode, Material, Texture
from ...scene.colours import linear_colour, srgb_colour
from ...scene.material import TextureSlot
from ..codecs import nif
from ..properties import AMBIENT, GLOSSINESS, SPECULAR
from ..textures import game_name, stem_of
from .editor import Editor
from .tree import SHOWN_PROPERTIES, Look, Tree, look_of

ROLES = (
    "base",
    "dark",
    "detail",
    "gloss",
    "glow",
    "bump",
    "decal",
    "decal 2",
    "decal 3",
    "decal 4",
)
"""By texture slot."""
TEXTURE_SLOTS = dict.fromkeys(ROLES, TextureSlot(uv_set=None))
_BLENDS, _TARGET_FACTOR, _TESTS = 0x1, 0x1E0, 0x200
_ALPHA_FLAGS: dict[AlphaMode, int] = {"OPAQUE": 0xEC, "BLEND": 0xED, "ADD": 0x0D, "CLIP": 0x12EC}
_BOTH_SIDES = 3
_WRAP, _CLAMP = 3, 0
_LIGHTING = {
    AMBIENT.key: "ambient_color",
    SPECULAR.key: "specular_color",
    GLOSSINESS.key: "glossiness",
}


def read_material(document: nif.Document, look: Look, id: int, *, coloured: bool) -> Material:
    blocks: dict[type, Any] = {cls: document.blocks[number] for cls, number in look.items()}
    material = Material(id, "", vertex_colours=coloured)
    if lighting := blocks.get(nif.NiMaterialProperty):
        material.name, material.opacity = lighting.name, lighting.alpha
        material.colour = linear_colour(lighting.diffuse_color)
        material.emission = linear_colour(lighting.emissive_color)
        material.properties = {key: getattr(lighting, name) for key, name in _LIGHTING.items()}
    if alpha := blocks.get(nif.NiAlphaProperty):
        material.alpha_mode = _alpha_mode(alpha.flags)
        if alpha.flags & _TESTS:
            material.alpha_threshold = alpha.threshold / 255
    if stencil := blocks.get(nif.NiStencilProperty):
        material.two_sided = stencil.draw_mode == _BOTH_SIDES
    if colouring := blocks.get(nif.NiVertexColorProperty):
        material.vertex_colours &= colouring.vertex_mode != 0
    if texturing := blocks.get(nif.NiTexturingProperty):
        for role, slot in zip(ROLES, texturing.maps, strict=False):
            source = slot and document.get(slot.source, nif.NiSourceTexture)
            if source and source.file_name:
                material.textures[role] = Texture(
                    source.file_name, uv_set=slot.uv_set, repeats=slot.clamp_mode != _CLAMP
                )
    if not material.name and "base" in material.textures:
        material.name = stem_of(material.textures["base"].name)
    return material


def _alpha_mode(flags: int) -> AlphaMode:
    if flags & _BLENDS:
        return "BLEND" if flags & _TARGET_FACTOR else "ADD"
    return "CLIP" if flags & _TESTS else "OPAQUE"


class MaterialWriter:
    """Makes the properties of each Material once, for all the shapes that use it."""

    def __init__(self, editor: Editor, changes: Changes, tree: Tree) -> None:
        self.editor = editor
        self.changes = changes
        self.tree = tree
        self._looks: dict[int, Look] = {0: {}}
        self._sources: dict[str, int] = {}

    def dress(self, shape: nif.NiAVObject, material: int, inherited: Look) -> None:
        """Give the shape what it needs, on top of what it inherits, to show the material."""
        if material not in self._looks:
            self._looks[material] = self._look(self.changes.after.materials[material])
        wanted = self._looks[material]
        own = look_of(self.editor.document, shape, {})
        for cls in SHOWN_PROPERTIES:
            number = wanted.get(cls)
            if number == own.get(cls, inherited.get(cls)):
                continue
            if number is None and cls in inherited:
                number = self.editor.add(cls())
            new = [] if number is None else [number]
            if cls in own:
                at = shape.properties.index(own[cls])
                shape.properties[at : at + 1] = new
            else:
                shape.properties += new

    def _look(self, material: Material) -> Look:
        was = self.changes.was(material)
        look = dict(self.tree[was.id].look) if was else {}
        old = was or Material(0, "")
        self._write_lighting(look, material, old)
        if material.textures != old.textures:
            self._write_textures(look, material, old)
        recut = material.alpha_threshold != old.alpha_threshold and material.alpha_mode != "OPAQUE"
        if material.alpha_mode != old.alpha_mode or recut:
            self._write_alpha(look, material, old)
        if material.two_sided != old.two_sided:
            stencil = self._edited(look, nif.NiStencilProperty)
            stencil.draw_mode = _BOTH_SIDES if material.two_sided else 0
            if not material.two_sided and not stencil.enabled:
                del look[nif.NiStencilProperty]
        return look

    def _edited(self, look: Look, cls: type[nif.NiProperty]) -> Any:
        """A property of the material's own, in place of the one that it may share."""
        old = look.get(cls)
        look[cls] = self.editor.add(cls()) if old is None else self.editor.private_copy(old)[old]
        return self.editor.document.blocks[look[cls]]

    def _write_lighting(self, look: Look, material: Material, old: Material) -> None:
        def values(of: Material) -> dict[str, Any]:
            own = {
                name: of.properties[key] for key, name in _LIGHTING.items() if key in of.properties
            }
            colours = {
                "diffuse_color": srgb_colour(of.colour),
                "emissive_color": srgb_colour(of.emission),
            }
            return own | colours | {"alpha": of.opacity, "name": of.name}

        before, after = values(old), values(material)
        if after == before and old.id:
            return
        block, default = self._edited(look, nif.NiMaterialProperty), nif.NiMaterialProperty()
        for name in before.keys() | after.keys():
            value = after.get(name, getattr(default, name))
            if value != before.get(name):
                setattr(block, name, self.editor.text(value) if name == "name" else value)
        if not old.id:
            block.flags = 1
            # Without this a coloured material is white wherever it lies in shadow.
            block.ambient_color = after.get("ambient_color", after["diffuse_color"])

    def _write_alpha(self, look: Look, material: Material, old: Material) -> None:
        if material.alpha_mode == "OPAQUE":
            del look[nif.NiAlphaProperty]
            return
        alpha = self._edited(look, nif.NiAlphaProperty)
        if material.alpha_mode != old.alpha_mode:
            alpha.flags = _ALPHA_FLAGS[material.alpha_mode]
        if alpha.flags & _TESTS:
            alpha.threshold = min(max(round(material.alpha_threshold * 255), 0), 255)

    def _write_textures(self, look: Look, material: Material, old: Material) -> None:
        block = self._edited(look, nif.NiTexturingProperty)
        for role in material.textures.keys() - ROLES:
            self.editor.report.warn(
                f'The {role} texture of "{material.label}" is left out: the game has no such slot',
                material.name,
            )
        for slot, role in enumerate(ROLES):
            texture, was = material.textures.get(role), old.textures.get(role)
            if texture != was:
                block.maps += [None] * (slot + 1 - len(block.maps))
                blank = nif.BumpMap() if slot == nif.TextureSlot.BUMP else nif.TextureMap()
                block.maps[slot] = texture and self._map(block.maps[slot] or blank, texture, was)
        if not any(block.maps) and block.controller == nif.NO_LINK:
            del look[nif.NiTexturingProperty]

    def _map(self, slot: nif.TextureMap, texture: Texture, was: Texture | None) -> nif.TextureMap:
        slot.uv_set = texture.uv_set
        if was is None or texture.repeats != was.repeats:
            slot.clamp_mode = _WRAP if texture.repeats else _CLAMP
        if was is None or texture.name != was.name:
            name = self.editor.text(game_name(texture, self.editor.context))
            if name not in self._sources:
                old = self.editor.document.get(slot.source, nif.NiSourceTexture)
                source = copy.copy(old) if old else nif.NiSourceTexture(use_mipmaps=1)
                source.file_name = name
                self._sources[name] = self.editor.add(source, slot.source)
            slot.source = self._sources[name]
        if texture.tiling != 1:
            self.editor.report.warn(
                f'The tiling of "{texture.name or texture.path}" is left out. Scale the UVs instead'
            )
        return slot
