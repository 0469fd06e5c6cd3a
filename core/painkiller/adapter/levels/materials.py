"""A run's textures as a material, and back."""

from dataclasses import replace

from ....changes import Changes
from ....report import Report
from ....scene import AlphaMode, Material, Texture
from ...codecs import dat, mpk
from ...codecs.world_mesh import uv_sets_of
from ...textures import NO_TEXTURE, is_texture, material_name, name_for

Stored = mpk.Mesh | dat.Mesh

ROLES = ("base", "dark", "blend", "mask")
"""Those of a run's layers."""
TWO_SIDED_WORD = "2sided"
_ALPHA_WORDS: dict[str, AlphaMode] = {
    "trans": "BLEND",
    "atest": "CLIP",
    "glass": "BLEND",
    "decal": "BLEND",
}


def runs_of(mesh: Stored) -> list[mpk.Run]:
    """A DAT's runs are an MPK's with fewer textures."""
    if isinstance(mesh, mpk.Mesh):
        return mesh.runs
    return [
        mpk.Run(
            first_index=run.first_index,
            triangle_count=run.triangle_count,
            colour=mpk.Layer(texture=run.texture),
            light_map=mpk.Layer(texture=mesh.light_map),
        )
        for run in mesh.runs
    ]


def alpha_by_name(name: str) -> AlphaMode:
    return next((mode for word, mode in _ALPHA_WORDS.items() if word in name.lower()), "OPAQUE")


def alpha_word(mode: AlphaMode) -> str:
    return {"OPAQUE": "", "CLIP": "atest"}.get(mode, "trans")


def is_blended(material: Material) -> bool:
    return material.textures.keys() >= {"blend", "mask"}


class FileMaterials:
    """A material for each different look among a file's runs."""

    def __init__(self) -> None:
        self.materials: dict[int, Material] = {}
        self.runs: dict[int, mpk.Run] = {}
        """For each material, a run that has it."""
        self._ids: dict[object, int] = {}

    def ids_of(self, mesh: Stored) -> list[int]:
        """Each run's material. The game lights a whole mesh with its first run's light map."""
        runs, has_two_sets = runs_of(mesh), len(uv_sets_of(mesh)) == 2
        look = alpha_by_name(mesh.name), TWO_SIDED_WORD in mesh.name.lower()
        ids = []
        for run in (replace(each, light_map=runs[0].light_map) for each in runs):
            textures = _textures(run, has_two_sets)
            layers = ((layer.texture, layer.offset, layer.tiling) for layer in run.layers)
            id = self._ids.setdefault((*layers, *textures, *look), len(self._ids) + 1)
            if id not in self.runs:
                name = material_name(run.colour.texture)
                self.runs[id] = run
                self.materials[id] = Material(
                    id, name, alpha_mode=look[0], two_sided=look[1], textures=textures
                )
            ids.append(id)
        return ids


def _textures(run: mpk.Run, has_two_sets: bool) -> dict[str, Texture]:
    textures = {"base": Texture(run.colour.texture)}
    if has_two_sets:
        textures["dark"] = Texture(run.light_map.texture, uv_set=1)
    # As in PK_tools, offset and tiling count only where two textures are blended.
    if has_two_sets and is_texture(run.blend.texture) and is_texture(run.mask.texture):
        textures["base"] = Texture(run.colour.texture, mapping=_mapping(run.colour))
        textures["blend"] = Texture(run.blend.texture, mapping=_mapping(run.blend))
        textures["mask"] = Texture(run.mask.texture, uv_set=1)
    return {role: texture for role, texture in textures.items() if is_texture(texture.name)}


def _mapping(layer: mpk.Layer) -> tuple[float, ...] | None:
    (u, v), (across, up) = layer.offset, layer.tiling
    is_sane = all(abs(value) < 1e6 for value in (u, v, across, up))
    if not is_sane or (u, v, across, up) == (0, 0, 1, 1):
        return None
    return across, 0.0, -u * across, 0.0, up, 1 - up * (1 - v)


def _mapped(layer: mpk.Layer, mapping: tuple[float, ...] | None) -> mpk.Layer:
    across, _, right, _, up, down = mapping or (1, 0, 0, 0, 1, 0)
    offset = -right / across + 0.0 if across else 0.0, 1 - (1 - down) / up if up else 0.0
    return replace(layer, offset=offset, tiling=(across, up))


def edited_run(id: int, changes: Changes, known: FileMaterials, report: Report) -> mpk.Run:
    """A material's textures. What Blender does not show of them stays as the file had it."""
    material = changes.after.materials.get(id)
    if material is None:
        return mpk.Run()
    old = changes.was(material) or Material(0, "")
    layers = []
    for role, layer in zip(ROLES, known.runs.get(old.id, mpk.Run()).layers, strict=True):
        texture, was = material.textures.get(role), old.textures.get(role)
        if texture is None:
            layers.append(mpk.Layer(texture=NO_TEXTURE * (role == "base")) if was else layer)
            continue
        layer = replace(layer, texture=texture.name or name_for(texture, report))
        mapping = texture.mapping if is_blended(material) else None
        is_same = mapping == (was and was.mapping) and is_blended(material) == is_blended(old)
        layers.append(layer if is_same or role in ("dark", "mask") else _mapped(layer, mapping))
    return mpk.Run(colour=layers[0], light_map=layers[1], blend=layers[2], mask=layers[3])
