"""Small compiled Gothic files of our own making."""

import struct

import numpy as np
from oldbones.core import write
from oldbones.core.gothic.codecs import (
    man,
    materials,
    mdh,
    mdl,
    mdm,
    mesh,
    mmb,
    mrm,
    msh,
    skin,
    tex,
    three_ds,
    zen,
)
from oldbones.core.gothic.codecs.fields import OrientedBox, Source

CORNERS = [(0, 0, 0), (100, 0, 0), (0, 100, 0), (0, 0, 100)]
FACES = [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]
NODES = ["BIP01", "BIP01 ARM"]


def chunk(key, content=b""):
    return struct.pack("<HI", key, len(content)) + content


def tetrahedron(game=2):
    wedges = np.zeros(4, mesh.WEDGE)
    wedges["vertex"] = range(4)
    wedges["uv"] = [(0, 0), (1, 0), (0, 1), (1, 1)]
    material = materials.Material(name="ROCK", texture="ROCK.TGA", detail_texture="GRAIN.TGA")
    made = mesh.Mesh(
        positions=np.array(CORNERS, np.float32),
        submeshes=[mesh.SubMesh(material=material, triangles=np.array(FACES), wedges=wedges)],
    )
    if game == 1:
        made.version, material.version = mesh.GOTHIC_1_MESH, materials.GOTHIC_1_MATERIAL
    made.refit()
    return made


def static_mesh(game=2):
    return mrm.Document(mesh=tetrahedron(game))


def hierarchy():
    raised = np.eye(4)
    raised[1, 3] = 60
    nodes = [mdh.Node(name=NODES[0]), mdh.Node(name=NODES[1], parent=0, matrix=raised)]
    return mdh.Document(nodes=nodes, checksum=mdh.checksum_of(NODES))


def model_mesh():
    """A skin whose top vertex is shared between both nodes, and an attachment."""
    weights = [(vertex, 1, CORNERS[vertex], 0) for vertex in (0, 1, 3)]
    weights += [(2, 0.25, (0, 100, 0), 0), (2, 0.75, (0, 40, 0), 1)]
    body = skin.Skin(
        mesh=tetrahedron(),
        weights=np.array(weights, skin.WEIGHT),
        nodes=np.arange(2),
        node_bounds=[OrientedBox(), OrientedBox(children=[OrientedBox()])],
    )
    return mdm.Document(
        attached_to=[NODES[1]],
        attachments=[static_mesh()],
        skins=[body],
        checksum=mdh.checksum_of(NODES),
    )


def model():
    return mdl.Document(hierarchy(), model_mesh())


def animation():
    """The arm rises by 10 a frame, and turns about Y."""
    made = man.Document(
        name="S_WAVE",
        nodes=np.array([1]),
        samples=np.zeros((3, 1), man.SAMPLE),
        checksum=mdh.checksum_of(NODES),
    )
    turns = [[(0, np.sin(half), 0, np.cos(half))] for half in (0, 0.3, 0.6)]
    made.samples["rotation"] = man.pack_rotations(turns)
    man.set_positions(made, [[(0, height, 0)] for height in (60, 70, 80)])
    return made


def morph_mesh():
    offsets = np.array([[(0, 0, 0)], [(0, 25, 0)]], np.float32)
    return mmb.Document(
        name="SPIKE",
        mesh=tetrahedron(),
        rest_positions=np.array(CORNERS, np.float32),
        sources=[Source(path="SPIKE.ASC")],
        animations=[mmb.Animation(name="S_GROW", vertices=np.array([2]), samples=offsets)],
    )


def texture(format="B8G8R8A8", unit=b"\x10\x20\x30\x40", palette=b""):
    """4 by 4 pixels of one repeated pixel, or of one DXT block."""
    data = unit if format.startswith("DXT") else unit * 16
    return tex.Document(format=format, width=4, height=4, mipmaps=[data], palette=palette)


def polygon_mesh(game=2):
    """A floor of four corners, and a portal that stands on its edge."""
    version = msh.GOTHIC_1_MSH if game == 1 else msh.GOTHIC_2_MSH
    polygons, features = np.zeros(2, msh.POLYGON[version]), np.zeros(4, msh.FEATURE)
    polygons["material"], polygons["corners"], polygons["light_map"] = (0, 1), (4, 3), -1
    features["uv"], features["normal"] = [(0, 1), (1, 1), (1, 0), (0, 0)], (0, 1, 0)
    corners = [(0, 0), (1, 1), (2, 2), (3, 3), (0, 0), (1, 1), (4, 2)]
    kind = materials.GOTHIC_1_MATERIAL if game == 1 else materials.GOTHIC_2_MATERIAL
    points = [(0, 0, 0), (200, 0, 0), (200, 0, 100), (0, 0, 100), (0, 300, 0)]
    return msh.Document(
        version=version,
        materials=[
            materials.Material(version=kind, name="S:HUT_FLOOR", texture="ROCK.TGA"),
            materials.Material(version=kind, name="P:HUT_"),
        ],
        positions=np.array(points, np.float32),
        features=features,
        polygons=polygons,
        corners=np.array(corners, msh.NARROW_CORNER if game == 1 else msh.CORNER),
    )


def world():
    """Of Gothic 1. Its tree has the floor in a leaf, and the other polygon only in a branch."""
    branch = bytes(24) + struct.pack("<IIB", 0, 1, 1 | 4) + bytes(17)
    nodes = struct.pack("<II", 2, 1) + branch + bytes(24) + struct.pack("<II", 1, 1)
    return zen.World(
        opening=b"ZenGin Archive\nver 1\nzCArchiverGeneric\nASCII\nsaveGame 0\nEND\n"
        b"objects 1\nEND\n\n[% oCWorld:zCWorld 64513 0]\n\t[MeshAndBsp % 0 0]\n",
        version=0x02090000,
        mesh=polygon_mesh(1),
        bsp_tree=chunk(0xC010, struct.pack("<3I", 2, 1, 0)) + chunk(0xC040, nodes),
        rest=b"\t[]\n[]\n",
    )


def chunk_3ds(key, *parts):
    content = b"".join(parts)
    return struct.pack("<HI", key, len(content) + 6) + content


def rock_3ds():
    """Put together byte by byte: two objects, with key frames and chunks that are only kept."""

    def rows(key, dtype, values, *children):
        table = np.array(values, dtype)
        return chunk_3ds(key, struct.pack("<H", len(table)), table.tobytes(), *children)

    def stone(name, shift):
        mesh = chunk_3ds(
            0x4100,
            rows(0x4110, "<f4", np.add(CORNERS, shift)),
            rows(0x4140, "<f4", [(0.1, 0.2), (1, 0), (0, 1), (1, 1)]),
            rows(
                0x4120,
                "<u2",
                [(*face[::-1], 3) for face in FACES],
                chunk_3ds(0x4130, b"Rock\0", struct.pack("<4H", 3, 0, 1, 2)),
                chunk_3ds(0x4130, b"Moss\0", struct.pack("<2H", 1, 3)),
            ),
            chunk_3ds(0x4150, struct.pack("<4I", 1, 3, 2, 0)),
        )
        return chunk_3ds(0x4000, name, mesh, chunk_3ds(0x4010))

    texture = chunk_3ds(0xA200, chunk_3ds(0xA300, b"Rock.tga\0"), chunk_3ds(0xA351, bytes(2)))
    green = chunk_3ds(0xA020, chunk_3ds(0x0011, bytes([0, 128, 0])))
    editor = [
        chunk_3ds(0xAFFF, chunk_3ds(0xA000, b"Rock\0"), texture),
        chunk_3ds(0xAFFF, chunk_3ds(0xA000, b"Moss\0"), green, chunk_3ds(0xA100, b"\3\0")),
        stone(b"Big\0", (0, 0, 0)),
        stone(b"Other\0", (200, 0, 0)),
    ]
    names = (b"Big\0", b"Other\0")
    nodes = [chunk_3ds(0xB002, chunk_3ds(0xB010, name, b"\0\0\0\0\xff\xff")) for name in names]
    return three_ds.parse(chunk_3ds(0x4D4D, chunk_3ds(0x3D3D, *editor), chunk_3ds(0xB000, *nodes)))


MADE = {
    mrm: static_mesh,
    mdh: hierarchy,
    mdm: model_mesh,
    mdl: model,
    man: animation,
    mmb: morph_mesh,
    msh: polygon_mesh,
    tex: texture,
}


def saved(codec, document, folder):
    """The path, as text, of the document written into a folder."""
    path = folder / f"made.{codec.__name__.rpartition('.')[2]}"
    path.write_bytes(codec.serialise(document))
    return str(path)


def xyz(vectors):
    """The zenkit package's vectors as an array."""
    return np.array([(vector.x, vector.y, vector.z) for vector in vectors])


def written(folder, files):
    """Write Documents by their relative paths. Returns the path of the first."""
    paths = [folder / name for name in files]
    for path, document in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        write(document, path)
    return paths[0]


def plain_texture(red, green, blue):
    return texture(unit=bytes([blue, green, red, 255]))


def mesh_with_texture(name, **fields):
    made = static_mesh()
    made.mesh.submeshes[0].material = materials.Material(name="SKIN", texture=name, **fields)
    return made
