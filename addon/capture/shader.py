"""What a material's shader draws, followed back from its active output."""

from dataclasses import dataclass, field

from bpy.types import Material

from ...core.scene.material import DECALS
from ..blender.shader import PARTICLE_SWITCH, role_of
from ..blender.versions import shader_nodes
from ..blender.wires import Plug, Wires, source_of, surface_output
from .shader_colours import WHITE, Alpha, ColourReader, Paint, number, scaled

_BLACK = (0.0, 0.0, 0.0)
_MATT = ("BSDF_DIFFUSE", "BSDF_TOON", "BSDF_TRANSLUCENT")
_ROLES_BY_USE = {"multiply": ("base", "dark"), "decal": DECALS}
_MOST_SHADERS = 100


@dataclass(eq=False)
class Surface:
    paint: Paint = field(default_factory=Paint)
    emission: tuple[float, ...] = _BLACK
    alpha: Alpha = field(default_factory=Alpha)
    adds: bool = False
    images: dict[str, Plug] = field(default_factory=dict)
    """By role."""


class ShaderReader(ColourReader):
    def __init__(self, material: Material) -> None:
        super().__init__()
        self._shaders = 0
        tree = shader_nodes(material)
        self.wires = Wires(tree) if tree else None
        output = surface_output(tree) if tree else None
        plug = source_of(output, self.wires) if self.wires and output else None
        if plug and plug.socket.is_output:
            self.surface = self._surface(plug)
        else:
            shown = material.diffuse_color[:]
            self.surface = Surface(Paint(shown[:3]), alpha=Alpha(shown[3]))
        cutter, base = self.surface.alpha.image, self.surface.images.get("base")
        if cutter and not (base and base.node.image == cutter.node.image):
            self.note("alpha from a second image")

    def _surface(self, plug: Plug) -> Surface:
        kind = plug.kind
        self._shaders += 1
        if not plug.socket.is_output or self._shaders > _MOST_SHADERS:
            return Surface(Paint(_BLACK))
        if kind == "BSDF_PRINCIPLED":
            return self._principled(plug)
        if kind == "BSDF_TRANSPARENT":
            return Surface(alpha=Alpha(0.0))
        if kind == "MIX_SHADER":
            return self._mixed_shaders(plug)
        if kind == "ADD_SHADER":
            return self._added_shaders(plug)
        if kind in ("EMISSION", "BACKGROUND"):
            return self._unlit(plug.input(0), self._strength(plug.input(1)))
        if plug.socket.type != "SHADER":
            return self._unlit(plug, 1.0)
        if kind not in _MATT:
            self.note(plug)
        colour = next((each for each in plug.node.inputs if each.type == "RGBA"), None)
        surface = self._painted(source_of(colour, plug.wires)) if colour else Surface()
        if "Normal" in plug.node.inputs:
            self._add_relief(surface, plug.input("Normal"))
        return surface

    def _painted(self, plug: Plug) -> Surface:
        surface = Surface(self.paint(plug))
        # An image that was imported for a role keeps it, if that fits the way it is mixed in.
        for use, image in sorted(
            surface.paint.layers, key=lambda each: not role_of(each.image.node)
        ):
            roles = _ROLES_BY_USE.get(use, (use,))
            own = [role_of(image.node)] if role_of(image.node) in roles else []
            if role := next((each for each in (*own, *roles) if each not in surface.images), None):
                surface.images[role] = image
            else:
                self.note("many layers")
        return surface

    def _unlit(self, colour: Plug, strength: float) -> Surface:
        surface = self._painted(colour)
        surface.emission = scaled(surface.paint.colour, [strength] * 3)
        return surface

    def _strength(self, plug: Plug) -> float:
        if (strength := number(plug)) is None:
            self.note(plug)
        return 1.0 if strength is None else strength

    def _principled(self, shader: Plug) -> Surface:
        surface = self._painted(shader.input("Base Color"))
        surface.alpha = self.alpha(shader.input("Alpha"))
        strength = self._strength(shader.input("Emission Strength"))
        self._add_light(surface, glow := shader.input("Emission Color"), strength)
        if glow.kind == "TEX_IMAGE" and role_of(glow.node) == "glow":
            # Version 0.2 kept the colour behind the link.
            behind = shader.node.inputs["Emission Color"].default_value[:3]
            surface.emission = _BLACK if behind == WHITE else scaled(behind, [strength] * 3)
        self._add_relief(surface, shader.input("Normal"))
        if (gloss := shader.input("Specular IOR Level")).kind == "TEX_IMAGE" and gloss.node.image:
            surface.images["gloss"] = gloss
        for name in ("Metallic", "Roughness"):
            if shader.input(name).kind:
                self.note(f"{name} map")
        if number(shader.input("Transmission Weight")) != 0:
            self.note("Transmission")
        return surface

    def _add_light(self, surface: Surface, colour: Plug, strength: float) -> None:
        base = surface.images.get("base")
        for term in self.terms(colour) if strength else ():
            light = scaled(term.colour, [strength] * 3)
            images = [layer.image for layer in term.layers]
            # In these games a material's own light falls on its texture rather than covering it.
            if not images or (base in images and (term.tint or strength < 1 or len(images) > 1)):
                surface.emission = tuple(map(sum, zip(surface.emission, light, strict=True)))
            elif role_of(images[0].node) == "environment":
                surface.images |= dict(zip(("environment", "gloss"), images, strict=False))
            elif any(light):
                if min(light) < 1 or len(images) > 1 or "glow" in surface.images:
                    self.note("tinted or layered glow")
                surface.images.setdefault("glow", images[0])

    def _add_relief(self, surface: Surface, plug: Plug) -> None:
        while plug.kind:
            role = "bump" if plug.kind == "BUMP" else "normal"
            if plug.kind in ("BUMP", "NORMAL_MAP"):
                layers = self.paint(plug.input("Height" if role == "bump" else "Color")).layers
            else:
                layers = self.paint(plug).layers
            if layers:
                surface.images.setdefault(role, layers[0].image)
            if role == "normal":
                return
            plug = plug.input("Normal")

    def _mixed_shaders(self, plug: Plug) -> Surface:
        factor, first, second = plug.inputs()
        if plug.node.name == PARTICLE_SWITCH:
            return self._surface(first)
        # LIGHT_PATH: glTF's importer keeps an unlit material from lighting others in this way.
        share = 1.0 if factor.kind == "LIGHT_PATH" else number(factor)
        if share is not None and not 0 < share < 1:
            return self._surface(second if share >= 1 else first)
        if first.kind == "BSDF_TRANSPARENT":
            surface = self._surface(second)
            surface.alpha = surface.alpha.times(self.alpha(factor))
            return surface
        if second.kind == "BSDF_TRANSPARENT" and share is not None:
            surface = self._surface(first)
            surface.alpha = surface.alpha.times(Alpha(1 - share))
            return surface
        self.note(plug)
        choices = (second, first) if (share or 0) > 0.5 else (first, second)
        return max(map(self._surface, choices), key=lambda each: bool(each.images))

    def _added_shaders(self, plug: Plug) -> Surface:
        order = {"EMISSION": 1, "BSDF_TRANSPARENT": 2, "": 3}
        main, added = sorted(plug.inputs(), key=lambda each: order.get(each.kind, 0))
        surface = self._surface(main)
        if added.kind == "BSDF_TRANSPARENT":
            surface.adds = True
        elif added.kind == "EMISSION":
            self._add_light(surface, added.input(0), self._strength(added.input(1)))
        elif added.kind:
            self.note(plug)
        return surface
