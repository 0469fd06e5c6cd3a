"""Parkan files of our own making, packed from the layouts without the codecs."""

import struct

import numpy as np

TABLE = b"2\r\n4 Wall\r\n4 MISSING\r\n\r\nLIGHTMAPS\r\n2\r\n0 hall.0\r\n1 GONE.0\r\n"


def archive(*entries, fold=str.lower):
    """An NRes of (name, type, data) entries, each with flags 8 and version 6."""
    by_name = sorted(range(len(entries)), key=lambda row: fold(entries[row][0]))
    body = directory = b""
    for (name, kind, data), index in zip(entries, by_name, strict=True):
        row = (kind, 8, 6, len(data), 1, name.encode(), 16 + len(body), index)
        directory += struct.pack("<4s4I36s2I", *row)
        body += data + bytes(-len(data) % 8)
    size = 16 + len(body) + len(directory)
    return struct.pack("<4s3I", b"NRes", 0x100, len(entries), size) + body + directory


def material(*textures, metadata=bytes(10), colours=range(17), page=-1):
    """A MAT0 with a phase for each texture, and one animation that runs through them."""
    phases = [struct.pack("<17Bb16s", *colours, page, name.encode()) for name in textures]
    keys = [struct.pack("<3H", phase, 200 * phase, 0) for phase in range(len(textures))]
    animation = struct.pack("<IH", 1, len(keys)) + b"".join(keys)
    return struct.pack("<2H", len(phases), 1) + metadata + b"".join(phases) + animation


def texture(format=565, pixel=b"\x00\xf8", palette=b"", pages=()):
    """A Texm of 2 by 2 equal pixels, with a second mipmap of zeros."""
    data = struct.pack("<4s7I", b"Texm", 2, 2, 2, 0, 0, 0, format)
    data += palette + pixel * 4 + bytes(len(pixel))
    if pages:
        data += b"Page" + struct.pack("<I", len(pages))
    return data + b"".join(struct.pack("<4h", *page) for page in pages)


def install(folder, materials=("FIRST", "DEFAULT", "WALL")):
    """A game folder, with a table two levels down. Returns the table's path."""
    entries = [(name, b"MAT0", material(f"{name}.0")) for name in materials]
    (folder / "MATERIAL.LIB").write_bytes(archive(*entries))
    (folder / "textures.lib").write_bytes(archive(("wall.0", b"Texm", texture())))
    lightmaps = [(name, b"Texm", texture()) for name in ("YARD.0", "HALL.0")]
    (folder / "LightMap.lib").write_bytes(archive(*lightmaps))
    table = folder / "DATA" / "MAPS" / "hall.wea"
    table.parent.mkdir(parents=True)
    table.write_bytes(TABLE)
    return table


NONE = 0xFFFF
MODEL_TABLE = b"3\r\n0 WALL\r\n0 FIRST\r\n0 DEFAULT\r\n\r\nLIGHTMAPS\r\n1\r\n0 HALL.0\r\n"
QUARTER_TURN = (23170, 0, 0, -23170)
"""Counter-clockwise about Z, as the file stores it."""


def _streams(*streams):
    """An NRes of (type, count, second attribute, record size, data)."""
    body = directory = b""
    for index, (kind, count, second, size, data) in enumerate(streams):
        row = (kind, count, second, len(data), size, b"stream%02d" % index, 16 + len(body), index)
        directory += struct.pack("<5I36s2I", *row)
        body += data + bytes(-len(data) % 8)
    size = 16 + len(body) + len(directory)
    return struct.pack("<4s3I", b"NRes", 0x100, len(streams), size) + body + directory


def _node(parent, first_frame, last_key, slots):
    cells = [slots.get(divmod(place, 5), NONE) for place in range(15)]
    return struct.pack("<19H", 0, parent, first_frame, last_key, *cells)


def model(node_bytes=38):
    """An MSH of four unit squares: a hull, its far level, and a turret with its damaged stage.

    The turret stands 2 above the hull, and from frame 0 to 4 turns by a quarter and rises by 1.
    It uses row 1 with the light map. A socket sits 1 along its X.
    """
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    nodes = _node(NONE, NONE, 0, {(0, 0): 0, (0, 1): 1}) + _node(0, 0, 3, {(0, 0): 2, (1, 0): 3})
    nodes += _node(1, NONE, 4, {})
    corners = [(x, y, z) for z in (0, 2) for x, y, _ in square]
    slots = np.array(corners, "<f4").tobytes()
    slots += struct.pack("<11f", 0.5, 0.5, 1, 1.25, 0.5, 0.5, 0, 0.5, 0.5, 2, 0.75)
    batches = faces = b""
    for at in range(4):
        slots += struct.pack(
            "<4H12f3I", 2 * at, 2, at, 1, 0, 0, 0, 1, 1, 0, 0.5, 0.5, 0, 0.75, 1, 0, 7, 8, 9
        )
        flags, row, light = (0x2000, 1, 0) if at == 2 else (0, 0, 0xFF)
        batches += struct.pack("<2H2B2HIHI", flags, 0, row, light, NONE, 6, 6 * at, 4, 4 * at)
        faces += struct.pack("<4H3hH", 2, NONE, NONE, 1, 0, 0, 32767, 0xAB0F) * 2
    still = (32767, 0, 0, 0)
    keys = [(0, 0, 0, 0, 0, 0, 0, 0), (0, 0, 2, 0, *still), (0, 0, 2, 2, 30273, 0, 0, -12539)]
    keys += [(0, 0, 3, 4, *QUARTER_TURN), (1, 0, 0, 0, *still)]
    uvs = np.array([(1024 * x, 1024 * y) for x, y, _ in square * 4], "<u2")
    names = ("hull", "башня", "Base_gun")
    return _streams(
        (1, 3, 0, node_bytes, nodes),
        (2, 4, 0, 68, slots),
        (3, 16, 0, 12, np.array(square * 4, "<f4").tobytes()),
        (4, 16, 0, 4, bytes([0, 0, 127, 5]) * 16),
        (5, 16, 0, 4, uvs.tobytes()),
        (18, 16, 0, 4, (uvs // 2).tobytes()),
        (15, 16, 0, 8, np.arange(32, dtype="<u4").tobytes()),
        (13, 4, 0, 20, batches),
        (6, 24, 0, 2, struct.pack("<6H", 0, 1, 2, 0, 2, 3) * 4),
        (7, 8, 0, 16, faces),
        (8, 5, 0, 4, b"".join(struct.pack("<4f4h", *key) for key in keys)),
        (19, 5, 5, 2, struct.pack("<5H", 1, 1, 2, 2, 3)),
        (9, 3, 0, 32, b"".join(struct.pack("32s", name.encode("cp1251")) for name in names)),
        (10, 3, 0, 0, bytes(8) + struct.pack("<I4s", 3, b"gun")),
        (17, 0, 0, 0, b"unknown"),
    )


def units(folder):
    """Material libraries, and one with a model and its table. Returns that one's path."""
    install(folder)
    entries = ("walker.msh", b"MESH", model()), ("walker.wea", b"WEAR", MODEL_TABLE)
    (path := folder / "units.rlb").write_bytes(archive(*entries, ("other.ctl", b"CTLD", b"kept")))
    return path
