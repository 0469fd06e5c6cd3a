"""The materials of compiled meshes."""

from dataclasses import replace

import numpy as np

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import AlphaMode, Material, Scene, Texture
from ....text import code_page
from ...codecs import materials
from ...codecs.mesh import GOTHIC_1_MESH, Mesh
from ...compiled_properties import MATERIAL_FIELDS
from ...texture_names import game_name

_GAMMA = 2.2
_FUNCTIONS: dict[AlphaMode, int] = {"OPAQUE": 1, "CLIP": 1, "BLEND": 2, "ADD": 3}
_MODES: dict[int, AlphaMode] = {2: "BLEND", 3: "ADD"}


class MaterialList:
    """Gives a Scene each of a file's materials once, however many meshes repeat it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._ids: dict[tuple[str, bool], int] = {}

    def slots(self, mesh: Mesh) -> list[int]:
        # Gothic 1 has no switch for it: it cuts out wherever a texture has alpha.
        cuts = bool(mesh.alpha_test) or mesh.version == GOTHIC_1_MESH
        return [self._id(submesh.material, cuts=cuts) for submesh in mesh.submeshes]

    def _id(self, stored: materials.Material, *, cuts: bool) -> int:
        id = self._ids.setdefault((repr(replace(stored, object_index=0)), cuts), len(self._ids) + 1)
        if id not in self.scene.materials:
            self.scene.materials[id] = read_material(id, stored, cuts=cuts)
        return id


def read_material(id: int, stored: materials.Material, *, cuts: bool) -> Material:
    blue, green, red, alpha = (value / 255 for value in stored.colour)
    material = Material(id, stored.name)
    material.alpha_mode = "CLIP" if cuts and stored.texture else "OPAQUE"
    if stored.alpha_function in _MODES:
        material.alpha_mode, material.opacity = _MODES[stored.alpha_function], alpha
    if stored.texture:
        material.textures["base"] = Texture(stored.texture)
    else:
        # Beside a texture, the colour is only its average and tints nothing.
        material.colour = (red**_GAMMA, green**_GAMMA, blue**_GAMMA)
    if stored.detail_texture:
        material.textures["detail"] = Texture(stored.detail_texture, tiling=stored.detail_scale)
    for name, declared in MATERIAL_FIELDS.items():
        material.properties[declared.key] = type(declared.default)(getattr(stored, name))
    return material


def apply_materials(
    mesh: Mesh, old: list[int], new: list[int], edit: Changes, report: Report
) -> None:
    """`old` and `new` have the id of each submesh's material."""
    for submesh, old_id, new_id in zip(mesh.submeshes, old, new, strict=True):
        before, after = edit.before.materials[old_id], edit.after.materials.get(new_id)
        if after is None:
            cause = f'the faces of "{before.name}" have no material now'
            raise FormatError(f"{cause}, but a compiled mesh needs one. Give them one")
        if after is not before:
            _apply(submesh.material, before, after, report)
            if after.alpha_mode != before.alpha_mode:
                _apply_cut(mesh, before, after, report)


def _apply(stored: materials.Material, old: Material, new: Material, report: Report) -> None:
    values = {
        name: declared.of(new.properties)
        for name, declared in MATERIAL_FIELDS.items()
        if declared.of(new.properties) is not declared.of(old.properties)
    }
    if new.name != old.name:
        values |= {"name": code_page.upper(new.name), "listed_as": None}
    for role, name in (("base", "texture"), ("detail", "detail_texture")):
        texture = new.textures.get(role)
        if texture != old.textures.get(role):
            values[name] = (texture.name or game_name(texture.path)) if texture else ""
            if texture and role == "detail":
                values["detail_scale"] = texture.tiling
    if new.alpha_mode != old.alpha_mode:
        values["alpha_function"] = _FUNCTIONS[new.alpha_mode]
    values["colour"] = _colour(stored.colour, old, new)
    for name, value in values.items():
        if stored.version != materials.GOTHIC_1_MATERIAL or name not in materials.GOTHIC_2_FIELDS:
            setattr(stored, name, value)
        elif value != getattr(stored, name):
            lacks = name.replace("_", " ")
            report.warn(f'"{new.name}": a material of Gothic 1 has no {lacks}', new.name)
    _report_losses(old, new, report)


def _colour(stored: tuple[int, ...], old: Material, new: Material) -> tuple[int, ...]:
    colour = np.array(stored) / 255
    if new.colour != old.colour and "base" not in new.textures:
        colour[:3] = np.clip(new.colour[::-1], 0, 1) ** (1 / _GAMMA)
    if new.opacity != old.opacity:
        colour[3] = np.clip(new.opacity, 0, 1)
    return tuple(np.rint(colour * 255).astype(int).tolist())


def _apply_cut(mesh: Mesh, old: Material, new: Material, report: Report) -> None:
    if "CLIP" not in (old.alpha_mode, new.alpha_mode) or mesh.version == GOTHIC_1_MESH:
        return
    if new.alpha_mode == "CLIP" or len(mesh.submeshes) == 1:
        mesh.alpha_test = int(new.alpha_mode == "CLIP")
    if len(mesh.submeshes) > 1:
        report.warn(f'"{new.name}": Cut Out holds for all the materials of a compiled mesh or none')


def _report_losses(old: Material, new: Material, report: Report) -> None:
    lost = [f"{role} texture" for role in new.textures if role not in ("base", "detail")]
    if "base" in new.textures and new.colour not in (old.colour, (1, 1, 1)):
        lost.append("tint of its texture")
    if any(new.emission):
        lost.append("emission")
    if new.two_sided:
        lost.append("back faces")
    if lost:
        report.warn(f'"{new.name}": a compiled material has no {", ".join(lost)}', new.name)
