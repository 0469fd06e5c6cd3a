"""Small compiled Gothic files of our own making."""

import struct

import numpy as np
from oldbones.core import write
from oldbones.core.gothic.codecs import man, materials, mdh, mdl, mdm, mesh, mmb, mrm, skin, tex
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


MADE = {
    mrm: static_mesh,
    mdh: hierarchy,
    mdm: model_mesh,
    mdl: model,
    man: animation,
    mmb: morph_mesh,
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
