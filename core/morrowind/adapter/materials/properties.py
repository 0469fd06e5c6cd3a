"""The properties that apply to a shape as one Material, and back."""

from dataclasses import replace
from typing import Any

from ....scene import AlphaMode, Material, Texture
from ....scene.colours import linear_colour, srgb_colour
from ...codecs import nif
from ...material_properties import AMBIENT, DEPTH_TEST, DEPTH_WRITE, GLOSSINESS, SPECULAR
from ...textures import stem_of
from ..animation.controllers import timeline_of
from ..blocks.tree import SHOWN_PROPERTIES, Look, look_of
from ..nodes.hierarchy import Hierarchy
from ..reshaping.draft import Draft
from . import environment
from .keys import MaterialKeyWriter
from .textures import ROLES, TextureWriter, read_textures

_BLENDS, _TARGET_FACTOR, _TESTS, _TEST_FUNCTION, _GREATER = 0x1, 0x1E0, 0x200, 0x1C00, 0x1000
_ALPHA_FLAGS: dict[AlphaMode, int] = {"OPAQUE": 0xEC, "BLEND": 0xED, "ADD": 0x0D, "CLIP": 0x12EC}
_BOTH_SIDES = 3
_LIGHTING = {
    AMBIENT.key: "ambient_color",
    SPECULAR.key: "specular_color",
    GLOSSINESS.key: "glossiness",
}
_DEPTH_BITS = {1: DEPTH_TEST, 2: DEPTH_WRITE}


def read_material(
    document: nif.Document, look: Look, id: int, effect: int, *, coloured: bool
) -> Material:
    """`effect` is the number of its environment map, if it has one."""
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
            material.alpha_test = bool(alpha.flags & _BLENDS and alpha.flags & _TEST_FUNCTION)
    if stencil := blocks.get(nif.NiStencilProperty):
        material.two_sided = stencil.draw_mode == _BOTH_SIDES
    if wireframe := blocks.get(nif.NiWireframeProperty):
        material.wireframe = bool(wireframe.flags & 1)
    if depth := blocks.get(nif.NiZBufferProperty):
        material.properties |= {on.key: bool(depth.flags & bit) for bit, on in _DEPTH_BITS.items()}
    if colouring := blocks.get(nif.NiVertexColorProperty):
        material.vertex_colours &= colouring.vertex_mode != 0
    if texturing := blocks.get(nif.NiTexturingProperty):
        material.textures = read_textures(document, texturing)
    if effect != nif.NO_LINK:
        material.textures[environment.ROLE] = Texture(environment.name_of(document, effect))
    if not material.name and "base" in material.textures:
        material.name = stem_of(material.textures["base"].name)
    return material


def _alpha_mode(flags: int) -> AlphaMode:
    if flags & _BLENDS:
        return "BLEND" if flags & _TARGET_FACTOR else "ADD"
    return "CLIP" if flags & _TESTS else "OPAQUE"


def _depth_flags(material: Material) -> int:
    return sum(bit for bit, setting in _DEPTH_BITS.items() if setting.of(material.properties))


def _neutral(cls: type[Any]) -> Any:
    """A property that undoes one of its class from a node above."""
    return cls(flags=sum(_DEPTH_BITS)) if cls is nif.NiZBufferProperty else cls()


def mark_rekeyed(draft: Draft, keys: MaterialKeyWriter) -> None:
    """A material whose keys changed counts as edited, so that its shapes are written."""
    after = draft.changes.after
    rekeyed = keys.edited() & after.materials.keys()
    after.materials = after.materials | {id: replace(after.materials[id]) for id in rekeyed}


def with_new_flip_books(draft: Draft) -> list[int]:
    """The shapes that have one, unless the model waits for the game to start its keys."""

    def flips(material: Material | None) -> bool:
        return material is not None and any(each.frames for each in material.textures.values())

    changes, old = draft.changes, timeline_of(draft.changes.before)
    new = {
        id
        for id, material in changes.after.materials.items()
        if flips(material) and not flips(changes.was(material))
    }
    if not new or draft.markers or draft.moved_by_kf is not None or (old and old.tracks):
        return []
    return [id for id, node in draft.nodes.items() if node.mesh and new & {*node.mesh.materials}]


class MaterialWriter:
    """Makes the properties of each Material once, for all the shapes that use it."""

    def __init__(self, model: Hierarchy, keys: MaterialKeyWriter) -> None:
        self.model = model
        self.editor = model.editor
        self.keys = keys
        self._textures = TextureWriter(model.editor)
        self._looks: dict[int, Look] = {0: {}}

    def dress(self, id: int, inherited: Look) -> None:
        """Give the shape what it needs, on top of what it inherits, to show its material."""
        model, node = self.model, self.model.nodes[id]
        was, shape = model.was(node), model.block(id)
        old, new = (next(iter(of.mesh.materials), 0) if of and of.mesh else 0 for of in (was, node))
        before, after = model.changes.before.materials, model.changes.after.materials
        if new not in self._looks:
            self._looks[new] = self._look(after[new])
        self.keys.write_uvs(model.numbers[id], before.get(old), after.get(new))
        wanted, own = self._looks[new], look_of(self.editor.document, shape, {})
        for cls in SHOWN_PROPERTIES:
            number = wanted.get(cls)
            if number == own.get(cls, inherited.get(cls)):
                continue
            if number is None and cls in inherited:
                number = self.editor.add(_neutral(cls))
            links = [] if number is None else [number]
            if cls in own:
                at = shape.properties.index(own[cls])
                shape.properties[at : at + 1] = links
            else:
                shape.properties += links

    def finish(self) -> None:
        """For after the nodes have been linked."""
        environment.write_environment_maps(self.model, self._textures)

    def _look(self, material: Material) -> Look:
        was = self.model.changes.was(material)
        look = dict(self.model.tree[was.id].look) if was else {}
        old = was or Material(0, "")
        self._write_lighting(look, material, old)
        if any(material.textures.get(role) != old.textures.get(role) for role in ROLES):
            block = self._edited(look, nif.NiTexturingProperty)
            self._textures.write(look[nif.NiTexturingProperty], material, old)
            if not any(block.maps) and block.controller == nif.NO_LINK:
                del look[nif.NiTexturingProperty]
        self._write_alpha(look, material, old)
        if material.two_sided != old.two_sided:
            stencil = self._edited(look, nif.NiStencilProperty)
            stencil.draw_mode = _BOTH_SIDES if material.two_sided else 0
            if not material.two_sided and not stencil.enabled:
                del look[nif.NiStencilProperty]
        if material.wireframe != old.wireframe:
            self._edited(look, nif.NiWireframeProperty).flags |= 1
            if not material.wireframe:
                del look[nif.NiWireframeProperty]
        if _depth_flags(material) != _depth_flags(old):
            depth = self._edited(look, nif.NiZBufferProperty)
            depth.flags = depth.flags & ~sum(_DEPTH_BITS) | _depth_flags(material)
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
            colours = {"diffuse_color": of.colour, "emissive_color": of.emission}
            return own | colours | {"alpha": of.opacity, "name": of.name}

        before, after = values(old), values(material)
        if after == before and old.id and not self.keys.changes_lighting(old, material):
            return
        block, default = self._edited(look, nif.NiMaterialProperty), nif.NiMaterialProperty()
        for name in before.keys() | after.keys():
            value = after.get(name, getattr(default, name))
            if value == before.get(name):
                continue
            if name in ("diffuse_color", "emissive_color"):
                value = _in_file(value, getattr(block, name))
            setattr(block, name, self.editor.text(value) if name == "name" else value)
        if not old.id:
            block.flags = 1
            # Without this a coloured material is white wherever it lies in shadow.
            block.ambient_color = after.get("ambient_color", block.diffuse_color)
        self.keys.write_lighting(look[nif.NiMaterialProperty], old, material)

    def _write_alpha(self, look: Look, material: Material, old: Material) -> None:
        mode = material.alpha_mode
        faded, fades = self.keys.curves(old, material, "opacity")
        if mode == "OPAQUE" and fades and not faded:
            mode = "BLEND"  # The game ignores alpha otherwise.
        tests = mode == "CLIP" or (material.alpha_test and mode != "OPAQUE")
        tested = old.alpha_mode == "CLIP" or old.alpha_test
        recut = tests and material.alpha_threshold != old.alpha_threshold
        if (mode, tests) == (old.alpha_mode, tested) and not recut:
            return
        if mode == "OPAQUE":
            del look[nif.NiAlphaProperty]
            return
        alpha = self._edited(look, nif.NiAlphaProperty)
        if mode != old.alpha_mode:
            alpha.flags = _ALPHA_FLAGS[mode]
        if mode != old.alpha_mode or tests != tested:
            alpha.flags = alpha.flags & ~(_TESTS | _TEST_FUNCTION) | (_TESTS | _GREATER) * tests
        if tests:
            alpha.threshold = min(max(round(material.alpha_threshold * 255), 0), 255)


def _in_file(colour: tuple[float, ...], own: tuple[float, ...]) -> tuple[float, ...]:
    """A channel that was not edited keeps its number."""
    pairs = zip(srgb_colour(colour), own, strict=True)
    return tuple(old if abs(new - old) < 1e-6 else new for new, old in pairs)
