"""Small DFF and TXD files, packed from the layout without the codecs."""

import struct

import numpy as np

III, VICE_CITY, OLD = 0x0C02FFFF, 0x1003FFFF, 0x310
RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 0)
WHITE = (255, 255, 255, 255)
QUARTERS = np.array([[RED, GREEN], [BLUE, CLEAR]], "u1").repeat(2, 0).repeat(2, 1)
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0.5)]
UVS = [(0, 1), (1, 1), (0, 0), (1, 0)]
PAINT = (60, 255, 0, 255)


def floats(values):
    return np.array(values, "<f4").tobytes()


def words(*values):
    return np.array(values, np.int64).astype("<u4").tobytes()


class Packer:
    def __init__(self, stamp=III):
        self.stamp = stamp

    def chunk(self, type, *parts):
        body = b"".join(parts)
        return words(type, len(body), self.stamp) + body

    def material(self, texture=b"", colour=WHITE):
        chunk = self.chunk
        data = chunk(1, words(0), bytes(colour), words(7, bool(texture)), floats([1, 0.5, 1]))
        names = chunk(2, texture + b"\0left"), chunk(2, bytes(4))
        image = chunk(6, chunk(1, b"\6\x11\1\0"), *names, chunk(3)) if texture else b""
        return chunk(7, data, image, chunk(3))

    def geometry(self, materials, *plugins, repeats=(), tinted=True):
        """Two triangles, in a strip for one material, and in a list each for more."""
        chunk, slots = self.chunk, [-1] * len(materials) + list(repeats)
        data = [
            struct.pack("<HBB3I", 0xBA | 0x40 * tinted, 2, 0, 2, 4, 1),
            floats([1, 1, 1]) * (self.stamp != VICE_CITY),
            bytes([*RED, *GREEN, *BLUE, *WHITE]),
            floats([UVS, np.multiply(UVS, 0.5)]),
            struct.pack("<8H", 1, 0, 0, 2, 1, 2, 0, 3),
            floats([0.5, 0.5, 0, 2]) + words(1, 1) + floats([CORNERS, [(0, 0, 1)] * 4]),
        ]
        faces = words(0, 2, 6, 3, 0, 0, 1, 2, 3, len(slots) - 1, 2, 1, 3)
        faces = faces if len(slots) > 1 else words(1, 1, 5, 5, 0, 0, 1, 2, 3, 3)
        material_list = chunk(8, chunk(1, words(len(slots), *slots)), *materials)
        extension = chunk(3, chunk(0x50E, faces), *plugins, chunk(0x105, words(0)))
        return chunk(0x0F, chunk(1, *data), material_list, extension)

    def clump(self, frames, geometries, atomics, lights=()):
        """A frame is its name, parent, position and further plug-ins."""
        chunk = self.chunk
        rows = [floats([*np.eye(3), at]) + words(parent, 3) for _, parent, at, *_ in frames]
        names = [chunk(3, *more, chunk(0x253F2FE, name)) for name, _, _, *more in frames]
        counts = words(len(atomics)) + words(len(lights), 0) * (self.stamp != OLD)
        return chunk(
            0x10,
            chunk(1, counts),
            chunk(0x0E, chunk(1, words(len(frames)), *rows), *names),
            chunk(0x1A, chunk(1, words(len(geometries))), *geometries),
            *(chunk(0x14, chunk(1, words(*each, 5, 0)), chunk(3)) for each in atomics),
            *(chunk(1, words(frame)) + chunk(0x12, chunk(1, bytes(24))) for frame in lights),
            chunk(3),
        )

    def texture(self, name, raster_format, data, depth=32, alpha=1, dxt=0, palette=b""):
        header = struct.pack("<IBBH32s32s", 8, 2, 0x11, 0, name + b"\0junk", b"")
        header += struct.pack("<2I2H4B", raster_format, alpha, 4, 4, depth, 1, 4, dxt)
        return self.chunk(
            0x15, self.chunk(1, header, palette, words(len(data)), data), self.chunk(3)
        )

    def dictionary(self, *textures):
        return self.chunk(0x16, self.chunk(1, words(len(textures))), *textures, self.chunk(3))


def van(stamp=III):
    """A body, a door with its damaged twin, two wheels of one geometry, and a light."""
    pack = Packer(stamp)
    paint, logo = pack.material(colour=PAINT), pack.material(b"Logo")
    frames = [
        (b"van", -1, (0, 0, 0)),
        (b"chassis_hi", 0, (0, 0, 1)),
        (b"door_dummy", 0, (2, 0, 0)),
        (b"door_hi_ok", 2, (0, 0, 0)),
        (b"door_hi_dam", 2, (0, 0, 2)),
        (b"wheel_l", 0, (-2, 2, 0)),
        (b"wheel_r", 0, (2, 2, 0)),
    ]
    geometries = [
        pack.geometry([paint, logo], repeats=[1]),
        pack.geometry([paint]),
        pack.geometry([paint]),
        pack.geometry([pack.material(b"tyre", (150, 150, 150, 255))], tinted=False),
    ]
    atomics = [(1, 0), (3, 1), (4, 2), (6, 3), (5, 3)]
    return pack.clump(frames, geometries, atomics, [6] * (stamp != OLD)) + bytes(20)


BONE_HEADS = {"Root": (0, 0, 0), "Spine": (0, 0.5, 0), "Head": (0, 1, 0), "Leg": (1, 0, 0)}


def figure(stamp=III):
    """Its frames stand otherwise than its skin is bound, and in another order than its table."""
    pack, is_late = Packer(stamp), stamp == VICE_CITY
    table = words(4, 0, 36, 0, 0, 0, 2, 1, 2, 5, 2, 1, 41, 3, 1)
    frames = [
        (b"figure", -1, (0, 0, 0)),
        (b"Root", 0, (0, 0, 3), pack.chunk(0x11E, words(0x100, 0), table)),
        (b"Leg", 1, (1, 0, 0), pack.chunk(0x11E, words(0x100, 41, 0))),
        (b"Spine", 1, (0, 0.5, 0), pack.chunk(0x11E, words(0x100, 2, 0))),
        (b"Head", 3, (0, 0.5, 0), pack.chunk(0x11E, words(0x100, 5, 0))),
    ]
    skin = [b"\4\4\2\0\0\1\2\3" if is_late else b"\4\0\0\0"]
    skin += [bytes([0, 9, 0, 0, 3, 0, 0, 0, 2, 1, 0, 0, 2, 0, 0, 0])]
    skin += [floats([(1, 0, 0, 0), (1, 0, 0, 0), (0.75, 0.25, 0, 0), (1, 0, 0, 0)])]
    for head in BONE_HEADS.values():
        matrix = np.column_stack([[*np.eye(3), np.negative(head)], [7, 7, 7, 7]])
        skin += [words(0xDEADDEAD) * (not is_late), floats(matrix)]
    skin = pack.chunk(0x116, *skin, bytes(12 * is_late))
    return pack.clump(frames, [pack.geometry([pack.material(b"logo")], skin)], [(0, 0)])


def van_textures():
    """The quarters with a palette and as plain pixels, and a blue DXT1."""
    pack = Packer()
    palette = bytes([*RED, *GREEN, *BLUE, *CLEAR]).ljust(1024, b"\0")
    indices = np.array([[0, 1], [2, 3]], "u1").repeat(2, 0).repeat(2, 1).tobytes()
    return pack.dictionary(
        pack.texture(b"logo", 0x2500, indices, depth=8, palette=palette),
        pack.texture(b"tyre", 0x200, b"\x1f\0\0\0" + bytes(4), depth=16, alpha=0, dxt=1),
        pack.texture(b"spare", 0x500, QUARTERS[..., [2, 1, 0, 3]].tobytes()),
    ) + bytes(8)


def write_van(folder):
    folder.mkdir(exist_ok=True)
    (folder / "van.txd").write_bytes(van_textures())
    (folder / "van.dff").write_bytes(van())
    return folder / "van.dff"
