"""Archives and installations of our own making."""

import struct
import zlib
from functools import partial

from oldbones.core.archives import WRITERS, files_of
from oldbones.core.archives.archive import Member
from oldbones.core.parkan.codecs import nres


def packed(path, files, date=None):
    """An archive of `files`, which are bytes by name. `date` is for a VDF's header."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() not in WRITERS:
        entries = [nres.Entry(name, b"DATA", data) for name, data in files.items()]
        path.write_bytes(nres.serialise(nres.Document(entries)))
        return path
    members = [Member(name, len(data), partial(list, [data])) for name, data in files.items()]
    streams = [each.open("wb") for each in files_of(path)]
    WRITERS[path.suffix.lower()](members, *streams)
    if date is not None:
        streams[0].seek(280)
        streams[0].write(struct.pack("<I", date))
    for stream in streams:
        stream.close()
    return path


def loose(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def zipped_vdf(path, data, stated=None):
    """One file, A.TXT, as the Union patch packs it."""
    size, stream = len(data) if stated is None else stated, zlib.compress(data)
    header = b"\x1a" * 256 + b"PSVDSC_V2.00\n\r\n\r" + struct.pack("<6I", 1, 1, 0, size, 296, 0xA0)
    entry = b"A.TXT".ljust(64) + struct.pack("<4I", 376, size, 0x40000000, 0)
    blocks = struct.pack("<6I", size, size, 1, size, len(stream), size)
    path.write_bytes(header + entry + blocks + stream)
    return path


def patched(path, old, new):
    data = path.read_bytes()
    assert data.count(old) == 1
    path.write_bytes(data.replace(old, new))
    return path
