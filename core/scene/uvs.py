"""Gives each texture the UVs with which Blender draws it, in the set where its format looks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .material import Material, Texture, TextureSlot
from .mesh import Mesh
from .tree import Scene

FLIP_V = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])
"""Between Blender's UVs and the games', either way."""


class Source(NamedTuple):
    """What a UV set is made of."""

    uv_set: int
    mapping: tuple[float, ...] | None = None
    motion: bytes = b""
    """Stands for the keys that move it. A game moves a whole set, not one texture."""


Sources = dict[int, Source]
"""By the set that is to be made."""


def upside_down(uvs: Floats) -> Floats:
    """Between a Scene's UVs and those whose v runs upwards."""
    with np.errstate(invalid="ignore"):
        return uvs * (1, -1) + (0, 1)


def matrix_of(mapping: tuple[float, ...] | None) -> Floats:
    return np.eye(3) if mapping is None else np.array([*mapping, 0, 0, 1]).reshape(3, 3)


def mapping_of(matrix: Floats) -> tuple[float, ...] | None:
    return None if np.abs(matrix - np.eye(3)).max() < 1e-7 else tuple(matrix[:2].ravel().tolist())


def whole_mapping(texture: Texture) -> tuple[float, ...] | None:
    """With the tiling, which Blender applies about its own origin."""
    if texture.tiling == 1:
        return texture.mapping
    tiled = FLIP_V @ np.diag([texture.tiling, texture.tiling, 1]) @ FLIP_V
    return mapping_of(tiled @ matrix_of(texture.mapping))


def bind_uv_maps(scene: Scene) -> None:
    """Turn the names of UV maps in a capture into numbers, in place.

    A material takes them from the first mesh that has it. Other meshes are brought into line.
    """
    bound: set[tuple[int, str]] = set()
    for mesh in dict.fromkeys(node.mesh for node in scene.nodes.values() if node.mesh):
        by_material: dict[int, Sources] = {}
        for id in filter(None, mesh.materials):
            textures = scene.materials[id].textures
            for role, texture in textures.items():
                if texture.uv_map in mesh.uv_maps:
                    shown = mesh.uv_maps.index(texture.uv_map)
                elif texture.uv_map and texture.uv_set:
                    continue  # A file's texture names a set that this mesh lacks.
                else:
                    shown = mesh.render_uv_set
                if shown != texture.uv_set and (id, role) in bound:
                    by_material.setdefault(id, {}).setdefault(texture.uv_set, Source(shown))
                elif shown != texture.uv_set:
                    textures[role] = replace(texture, uv_set=shown)
                bound.add((id, role))
        mesh.uvs = made_sets(mesh, by_material)


def made_sets(mesh: Mesh, by_material: Mapping[int, Sources]) -> list[Floats]:
    """The mesh's UV sets, with those of each material's faces made anew."""
    uvs = mesh.uvs
    for slot, id in enumerate(mesh.materials if mesh.uvs else ()):
        for target, source in by_material.get(id, {}).items():
            values = mesh.uvs[source.uv_set if source.uv_set < len(mesh.uvs) else 0]
            if source.mapping:
                matrix = matrix_of(source.mapping)
                values = (values @ matrix[:2, :2].T + matrix[:2, 2]).astype(np.float32)
            uvs = uvs + mesh.uvs[:1] * (target + 1 - len(uvs))
            corners = np.repeat(mesh.slots() == slot, 3)
            uvs[target] = np.where(corners[:, None], values, uvs[target])
    return uvs


def uv_motions(scene: Scene) -> dict[int, dict[str, bytes]]:
    """By material and role: something that is equal for textures whose keys are."""
    motions: dict[int, dict[str, bytes]] = {}
    for animation in scene.animations.values():
        for (id, channel, role), curve in sorted(animation.material_tracks.items()):
            if role:
                keys = np.column_stack([curve.times, curve.values]).astype(np.float32)
                own = motions.setdefault(id, {})
                own[role] = own.get(role, b"") + channel.encode() + keys.tobytes()
    return motions


def fitted(
    material: Material, slots: Mapping[str, TextureSlot], motions: Mapping[str, bytes]
) -> tuple[dict[str, Texture], Sources, list[str]]:
    """Its textures as the slots can hold them, and the UV sets that must be made for that.

    Last come the roles that cannot be shown right, since they share a set with another.
    """
    textures, misplaced = dict(material.textures), []
    sets: Sources = {}
    for role, slot in slots.items():
        if (texture := textures.get(role)) is None or role == "environment":
            continue
        source = Source(texture.uv_set, None, motions.get(role, b""))
        if not slot.holds(texture):
            source = source._replace(mapping=whole_mapping(texture))
            texture = replace(texture, tiling=1.0, mapping=None)
        if (target := slot.uv_set) is None:
            choices = (*sets, texture.uv_set, *range(len(textures)))
            target = next(each for each in choices if sets.get(each, source) == source)
        if sets.setdefault(target, source) != source:
            misplaced.append(role)
        textures[role] = texture if target == texture.uv_set else replace(texture, uv_set=target)
    return textures, {at: each for at, each in sets.items() if each[:2] != (at, None)}, misplaced
