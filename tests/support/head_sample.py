"""A Morrowind head of our own making that talks and blinks."""

import numpy as np
from oldbones.core.morrowind.codecs import nif

from .morrowind_samples import CORNERS, FACES

ROOT, TEXT_KEYS, SHAPE, CONTROLLER, MORPHS, MESH, MATERIAL = range(7)
TIMES = {"Talk: Start": 0.0, "Talk: Stop": 1.33, "Blink: Start": 1.4, "Blink: Stop": 2.0}


def _morph(vertex, *keys):
    offsets = np.zeros_like(CORNERS)
    offsets[vertex] = (0, 0, -0.25)
    return nif.Morph(vertices=offsets, keys=np.array(list(keys), nif.Morph.dtype(1)))


def head():
    morphs = [
        nif.Morph(vertices=CORNERS.copy()),
        _morph(0, (0, 0), (1.33, 1), (1.4, 0)),
        _morph(3, (0, 0), (1.4, 0), (1.67, 1), (2, 0)),
    ]
    blocks = [
        nif.NiNode(name="Root", extra_data=TEXT_KEYS, children=[SHAPE]),
        nif.NiTextKeyExtraData(keys=[nif.TextKey(time=t, text=text) for text, t in TIMES.items()]),
        nif.NiTriShape(name="Head", controller=CONTROLLER, data=MESH, properties=[MATERIAL]),
        nif.NiGeomMorpherController(flags=12, stop_time=2.0, target=SHAPE, data=MORPHS),
        nif.NiMorphData(morphs=morphs),
        nif.NiTriShapeData(vertices=CORNERS.copy(), triangles=FACES.copy(), radius=3.0),
        nif.NiMaterialProperty(name="Skin"),
    ]
    return nif.Document(blocks=blocks, roots=[ROOT])
