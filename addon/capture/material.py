"""Materials, whether imported or made by the user."""

import re
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Image
from mathutils import Euler, Matrix

from ...core.scene import AlphaMode, Floats, Material, Texture
from ...core.scene.uvs import FLIP_V, mapping_of
from ..animation.material_values import is_keyed
from ..animation.placement import frames_a_second
from ..blender.shader import FRAMES_PREFIX, PARTICLE_UVS, WIRED, role_of
from ..blender.wires import Plug
from ..stored.declared import declared, read_values
from ..stored.images import file_of, full_path, is_repainted, name_in_file, still_of
from ..stored.materials import is_two_sided
from ..stored.names import file_name, without_suffix
from ..stored.other_addons import READERS
from .shader import ShaderReader, Surface
from .shader_colours import triple

_ALWAYS_WIRED = ("base", "normal", "glow")
_NUMBERED_MAP = re.compile(r"UVMap\.([0-9]{3})")
_NUMBERED_FILE = re.compile(r"(.*?)([0-9]+)([^0-9]*)")
_U_V_AND_ONE = np.ix_([0, 1, 3], [0, 1, 3])


def capture_material(source: bpy.types.Material, id: int, origin: int) -> Material:
    for addon in READERS:
        if addon.reads(source):
            return addon.material(source, id)
    stored, reader = source.oldbones, ShaderReader(source)
    surface = reader.surface
    textures = {
        role: _texture(role, image, reader, is_imported=bool(stored.id))
        for role, image in images_by_role(reader).items()
    }
    if "base" in textures and (frames := _frames(stored, surface.images["base"].node)):
        textures["base"] = replace(textures["base"], frames=frames, frame_rate=stored.frame_rate)
    elif "base" in textures and (frames := _sequence(surface.images["base"].node)):
        rate = frames_a_second(bpy.context.scene)
        textures["base"] = replace(textures["base"], frames=frames, frame_rate=rate)
    material = Material(
        id=id,
        name=file_name(source),
        colour=surface.paint.colour,
        emission=surface.emission,
        opacity=surface.alpha.opacity,
        alpha_mode=stored.alpha_mode,
        alpha_threshold=stored.alpha_threshold,
        alpha_test=stored.alpha_test,
        two_sided=is_two_sided(source),
        wireframe=stored.wireframe,
        textures=textures,
        properties=read_values(stored, declared("material")),
        origin=origin,
        label=source.name,
        unsupported=tuple(reader.unsupported),
    )
    if stored.alpha_mode == "AUTO":
        material.alpha_mode = _shaded_alpha(surface)
        if surface.alpha.threshold is not None:
            material.alpha_threshold = surface.alpha.threshold
            material.alpha_test = material.alpha_mode != "CLIP"
    elif stored.alpha_mode != "ADD" and _shaded_alpha(surface) == "OPAQUE":
        # Import wired the image's alpha, so the user has cut that link.
        material.alpha_mode = "OPAQUE" if stored.id and "base" in textures else stored.alpha_mode
    return material


def images_by_role(reader: ShaderReader) -> dict[str, Plug]:
    """Those that the shader draws, and those that import had no way to show."""
    images = dict(reader.surface.images)
    drawn = [each.node for each in images.values()]
    for node in reader.wires.tree.nodes if reader.wires else ():
        if node.type == "TEX_IMAGE" and node not in drawn and reader.wires:
            role = role_of(node)
            if role and role not in _ALWAYS_WIRED and node.image and WIRED not in node:
                images.setdefault(role, Plug(node.outputs[0], reader.wires, node.type))
    return images


def _shaded_alpha(surface: Surface) -> AlphaMode:
    alpha = surface.alpha
    if surface.adds:
        return "ADD"
    if alpha.threshold is not None and not alpha.varies:
        return "CLIP"
    return "BLEND" if alpha.varies or alpha.opacity < 1 else "OPAQUE"


def texture_of(image: Image) -> Texture:
    return Texture(
        name_in_file(image),
        full_path(image) or without_suffix(image.name),
        repainted=is_repainted(image),
        image=image.name_full,
    )


def _frames(stored: Any, node: Any) -> tuple[Texture, ...]:
    """A flip book belongs to one image, so that choosing another puts an end to it."""
    if stored.frames_of != still_of(node.image):
        return ()
    return tuple(texture_of(frame.image) for frame in stored.frames if frame.image)


def _sequence(node: Any) -> tuple[Texture, ...]:
    """The files of an image sequence."""
    if node.image.source != "SEQUENCE":
        return ()
    user, path = node.image_user, file_of(node.image)
    if not (parts := _NUMBERED_FILE.fullmatch(path.stem)):
        return ()
    numbers = range(user.frame_offset + 1, user.frame_offset + user.frame_duration + 1)
    stems = (f"{parts[1]}{number:0{len(parts[2])}}{parts[3]}" for number in numbers)
    return tuple(Texture("", str(path.with_stem(stem))) for stem in stems)


def _texture(role: str, image: Plug, reader: ShaderReader, *, is_imported: bool) -> Texture:
    node = image.node
    texture = texture_of(still_of(node.image))
    if role == "environment":
        return texture
    if node.projection != "FLAT" or node.extension == "MIRROR":
        reader.note("projected or mirrored image")
    uv_map, matrix = _coordinates(image.input(0), reader)
    if not uv_map and matrix is None and node.extension == "REPEAT":
        return texture
    numbered = _NUMBERED_MAP.fullmatch(uv_map) if is_imported else None
    tiling, mapping = 1.0, None
    if matrix is not None:
        if role == "detail" and (matrix == np.diag([matrix[0, 0]] * 2 + [1])).all():
            tiling = float(matrix[0, 0])
        else:
            mapping = mapping_of(FLIP_V @ matrix @ FLIP_V)
    return replace(
        texture,
        uv_map=uv_map,
        uv_set=int(numbered[1]) if numbered else 0,
        tiling=tiling,
        mapping=mapping,
        repeats=node.extension == "REPEAT",
    )


def mappings_at_this_frame(source: bpy.types.Material) -> dict[str, tuple[float, ...] | None]:
    """By role, with what keys do to them: for a format that cannot play those."""
    reader, mappings = ShaderReader(source), {}
    for role, image in reader.surface.images.items():
        if (matrix := _coordinates(image.input(0), reader, with_keys=True)[1]) is not None:
            mappings[role] = mapping_of(FLIP_V @ matrix @ FLIP_V)
    return mappings


def _coordinates(
    plug: Plug, reader: ShaderReader, *, with_keys: bool = False
) -> tuple[str, Floats | None]:
    """The name of the UV map, and what is done to it on the way to the image."""
    matrix = None
    while kind := plug.kind:
        node = plug.node
        if kind in ("UVMAP", "ATTRIBUTE"):
            return node.uv_map if kind == "UVMAP" else node.attribute_name, matrix
        if kind == "TEX_COORD" and plug.socket.identifier == "UV":
            break
        if not node.name.startswith((FRAMES_PREFIX, PARTICLE_UVS)):
            if (step := _step(plug, with_keys=with_keys)) is None:
                reader.note(f"{plug.socket.name} coordinates" if kind == "TEX_COORD" else plug)
                break
            matrix = step if matrix is None else matrix @ step
        plug = plug.input(0)
    return "", matrix


def _step(plug: Plug, *, with_keys: bool) -> Floats | None:
    """What a node does to UVs, if that is to move, turn or scale them all alike."""
    node, inputs = plug.node, plug.inputs()[1:]
    if plug.kind not in ("MAPPING", "VECT_MATH") or any(each.kind for each in inputs):
        return None
    values = [triple(each) for each in inputs]
    if plug.kind == "MAPPING":
        location, rotation, scale = [(0, 0, 0), *values][-3:]
        if not with_keys and is_keyed(node):  # Its location and scale go out as curves.
            location, scale = (0, 0, 0), (1, 1, 1)
        matrix = Matrix.LocRotScale(location, Euler(rotation), scale)
        if node.vector_type == "TEXTURE":
            matrix.invert_safe()
    elif node.operation == "ADD":
        matrix = Matrix.Translation(values[0])
    elif node.operation in ("MULTIPLY", "SCALE"):
        matrix = Matrix.LocRotScale(None, None, values[0])
    else:
        return None
    return np.array(matrix, np.float64)[_U_V_AND_ONE]
