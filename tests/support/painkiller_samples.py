"""Files of our own making. Levels are packed from their layouts, without the codecs."""

import struct

import numpy as np
from oldbones.core.painkiller.codecs import ani, pkmdl


def model():
    """A square on three bones, whose vertices have 1, 2, 0 and 3 influences."""
    vertices = np.zeros(4, pkmdl.VERTEX)
    vertices["position"] = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
    vertices["normal"] = [0, 0, 1]
    vertices["uv"] = vertices["position"][:, :2]
    influences = pkmdl.Influences(
        counts=np.uint32([1, 2, 0, 3]),
        bones=np.uint16([0, 0, 1, 0, 1, 2]),
        weights=np.float32([1, 0.5, 0.5, 0.25, 0.25, 0.5]),
    )
    mesh = pkmdl.Mesh(
        name="body",
        runs=[pkmdl.Run(texture="skin", triangle_count=2)],
        indices=np.uint16([0, 1, 2, 2, 1, 3]),
        vertices=vertices,
        influences=influences,
    )
    bones = [pkmdl.Bone(name="root", child_count=2), pkmdl.Bone(name="arm"), pkmdl.Bone(name="leg")]
    return pkmdl.Document(objects=[pkmdl.Object(model=pkmdl.Model(bones=bones, meshes=[mesh]))])


def animation():
    keys = np.zeros(2, ani.KEY)
    keys["time"] = [0, 0.5]
    keys["matrix"] = np.eye(4)
    keys["matrix"][1, 3, :3] = [1, 2, 3]
    tracks = [ani.Track(name="root", keys=keys), ani.Track(name="arm", keys=keys[:1].copy())]
    return ani.Document(duration=1.0, tracks=tracks)


SQUARE = [[0, 0, 0], [2, 0, 0], [2, 0, 2], [0, 0, 2]]
SQUARE_FACES = [0, 1, 2, 0, 2, 3]
"""Clockwise seen from above."""
TERRAIN = (("grass", 0.25, 0.5, 4, 2), ("light",), ("mud", 0, 0, 8, 8), ("mask",))


def _u32(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _text(name):
    return _u32(len(name) + 1) + name.encode() + b"\0"


def _floats(values):
    return np.array(values, "<f4").tobytes()


def _rows(values, dtype="<f4"):
    return _u32(len(values)) + np.array(values, dtype).tobytes()


def _vertices(uv_sets, is_variant=False):
    """The square's, and then its array of normals."""
    up = [0, 1, 0]
    if uv_sets == 1:
        return _rows([[x, y, z, *up, x / 2, z / 2] for x, y, z in SQUARE]) + _u32(0)
    uvs = [[x / 2, z / 2, x / 4, z / 4] for x, _, z in SQUARE]
    if is_variant:
        rows = [[*at, *uv, 1, 0, 0, 0, 0, 1, *up] for at, uv in zip(SQUARE, uvs, strict=True)]
        return _rows(rows) + _u32(0)
    return _rows([[*at, 7, *uv] for at, uv in zip(SQUARE, uvs, strict=True)]) + _rows([up] * 4)


def level_mesh(name, *runs, uv_sets=1, is_variant=False):
    """A square. A run is its first index, its triangles and up to four layers."""
    data = _u32(0xDEADBABE if is_variant else 0xDEAFBABE) + _text(name) + _floats(np.eye(4))
    data += _u32(uv_sets) + _vertices(uv_sets, is_variant) + _floats([0, 0, 0, 2, 0, 2])
    data += _rows(SQUARE_FACES, "<u2") + _u32(99) * is_variant + _u32(len(runs))
    for first, count, *layers in runs:
        data += struct.pack("<2H", first, count)
        for texture, *mapping in [*layers, *[("",)] * 4][:4]:
            data += _text(texture) + _floats(mapping or [0, 0, 1, 1])
    return data


def level(*meshes):
    """An MPK with two stray bytes after each mesh, and its table in reverse."""
    meshes = meshes or (
        level_mesh("ground", (0, 2, *TERRAIN), uv_sets=2),
        level_mesh("wall", (0, 1, ("stone",), ("lit",)), (3, 1, ("brick",)), uv_sets=2),
        level_mesh("variant", (0, 2, ("stone", 0, 0, 3, 3)), uv_sets=2, is_variant=True),
        level_mesh("portal_door"),
    )
    data, offsets = b"", []
    for mesh in reversed(meshes):
        offsets.insert(0, len(data))
        data += mesh + b"??"
    return data + _u32(*offsets, len(offsets), 0xDEADBEEF)


def dat_mesh(name, flags=0x400, indices=SQUARE_FACES, strip=(), tangents=()):
    data = _text(name) + _u32(flags) + _floats([0, 0, 0, 2, 0, 2]) + _floats(np.eye(4)) + _u32(0)
    data += _text("" if flags & 0x400 else "light") + _text("notex")
    data += _u32(1) + _text("stone") + _u32(0, 2) + _rows(indices, "<u2") + _rows(strip, "<u2")
    return data + _vertices(1 if flags & 0x400 else 2) + _rows(tangents)


def directory(names, *objects):
    """A DAT of (class index, name index, bytes) objects."""
    head = _u32(len(names)) + b"".join(map(_text, names)) + _u32(len(objects))
    offset = len(head) + 20 * len(objects)
    for kind, name, data in objects:
        head += _u32(0, kind, name, len(data), offset)
        offset += len(data)
    return head + b"".join(data for _, _, data in objects)


def map_dat():
    box, door = _floats([0, 0, 0, 2, 3, 2]), [[0, 0, 0], [0, 3, 0], [2, 3, 0], [2, 0, 0]]
    return directory(
        ["cellar.dat", "WorldMesh", "Zone", "Portal", "AntiPortal", "Lamp"],
        (1, 0, dat_mesh("floor", 0x1000, tangents=[[1, 0, 0, 0, 0, 0, 1, 0]] * 4)),
        (1, 0, dat_mesh("fence", 0x440, indices=(), strip=[0, 1, 3, 2])),
        (2, 0, _text("room") + box),
        (3, 0, _text("door") + box + _rows(door)),
        (4, 0, _text("pillar") + _rows(SQUARE) + _rows(SQUARE_FACES, "<u2")),
        (5, 0, b"unknown"),
    )


def item_dat():
    names = ["urn.dat", "body", "WorldMesh", "lid"]
    return directory(names, (2, 1, dat_mesh("body")), (2, 3, dat_mesh("lid")))
