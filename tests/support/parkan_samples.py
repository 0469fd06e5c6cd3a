"""Parkan files of our own making, packed from the layouts without the codecs."""

import struct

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


def material(*textures, metadata=bytes(10)):
    """A MAT0 with a phase for each texture, and one animation that runs through them."""
    phases = [struct.pack("<17Bb16s", *range(17), -1, name.encode()) for name in textures]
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
