"""PKMDL and ANI documents of our own making."""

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
