"""Edits to a material."""

from dataclasses import replace
from operator import attrgetter

from ..scene import Material, Scene, Texture
from .values import kept_dict, merged, merged_properties, updated

_VALUES = (
    "name",
    "colour",
    "emission",
    "opacity",
    "alpha_mode",
    "alpha_threshold",
    "alpha_test",
    "two_sided",
    "wireframe",
    "unsupported",
)
_ALL_VALUES = attrgetter("id", "origin", "textures", "properties", *_VALUES)
_TEXTURE_VALUES = ("uv_set", "tiling", "repeats", "mapping", "frame_rate")


def merged_material(own: Material, old: Material, new: Material) -> Material:
    if _ALL_VALUES(new) == _ALL_VALUES(old):  # Most materials are not edited.
        own.label = new.label
        return own
    if own.alpha_mode == new.alpha_mode:
        # Import may have taken it from a texture, which export does not read again.
        own.alpha_mode = old.alpha_mode
    textures = {role: each for role, each in own.textures.items() if role not in old.textures}
    for role, texture in new.textures.items():
        known = role in own.textures and role in old.textures
        textures[role] = (
            _merged_texture(own.textures[role], old.textures[role], texture) if known else texture
        )
    result = updated(
        own,
        id=new.id,
        origin=new.origin,
        textures=kept_dict(own.textures, textures),
        properties=merged_properties(own.properties, old.properties, new.properties),
        **{name: merged(*(getattr(each, name) for each in (own, old, new))) for name in _VALUES},
    )
    result.label = new.label
    return result


def with_split_materials(result: Scene, original: Scene, baseline: Scene, current: Scene) -> None:
    """Where an earlier release showed several materials as one, each gets its edits."""
    unshown = original.materials.keys() - baseline.materials.keys()
    for id, node in original.nodes.items() if unshown else ():
        old = baseline.nodes.get(id)
        if not (node.mesh and old and old.mesh):
            continue
        for own, shown in zip(node.mesh.materials, old.mesh.materials, strict=False):
            if own in unshown and shown in current.materials:
                edited = replace(current.materials[shown], id=own)
                result.materials[own] = merged_material(
                    original.materials[own], baseline.materials[shown], edited
                )


def _merged_texture(own: Texture, old: Texture, new: Texture) -> Texture:
    values = {
        name: merged(*(getattr(each, name) for each in (own, old, new))) for name in _TEXTURE_VALUES
    }
    if new.name != old.name:
        return replace(new, **values)
    frames = own.frames
    if new.frames or old.frames:
        known = dict(zip((each.name for each in old.frames), own.frames, strict=False))
        frames = tuple(
            each if each.repainted else known.get(each.name, each) for each in new.frames
        )
    return updated(
        own,
        frames=own.frames if frames == own.frames else frames,
        repainted=new.repainted,
        image=new.image if new.repainted else own.image,
        **values,
    )
