"""Small whole NIF models with the oddities that mods have."""

import numpy as np
from oldbones.core.morrowind.codecs import nif

from .morrowind_samples import CORNERS, FACES, sample_block


def shape(document, name, data=None, **fields):
    data = document.add(sample_block("NiTriShapeData")) if data is None else data
    return document.add(nif.NiTriShape(name=name, data=data, **fields))


def node(document, name, children, cls=nif.NiNode, **fields):
    return document.add(cls(name=name, children=list(children), **fields))


def rooted(document, *children, **fields):
    document.roots = [node(document, "Root", children, **fields)]
    document.keep([*document.roots, *range(len(document.blocks))])
    return document


def keys(cls, times, values, key_type=nif.KeyType.LINEAR):
    rows = np.zeros(len(times), cls.dtype(key_type))
    rows["time"], rows["value"] = times, values
    return cls(key_type=key_type, keys=rows)


def shared_parts():
    """A node under two parents, whose shape shares its data and inherits its material."""
    document = nif.Document()
    data = document.add(sample_block("NiTriShapeData"))
    twice = node(document, "Twice", [shape(document, "Inner", data)])
    left = node(document, "Left", [twice, nif.NO_LINK], translation=(-5, 0, 0))
    right = node(document, "Right", [twice], translation=(5, 0, 0))
    other = shape(document, "Other", data, translation=(0, 5, 0))
    paint = document.add(nif.NiMaterialProperty(name="Paint", diffuse_color=(1, 0, 0)))
    return rooted(document, left, right, other, properties=[paint])


def levels_and_switch():
    document = nif.Document()
    levels = np.float32([[0, 100], [100, 500], [500, 900]])
    near_to_far = [shape(document, name) for name in ("Near", "Middle", "Far")]
    lod = node(document, "LOD", near_to_far, nif.NiLODNode, lod_levels=levels)
    states = [shape(document, name) for name in ("Off", "Dim", "On")]
    return rooted(document, lod, node(document, "Lamp", states, nif.NiSwitchNode, active_index=2))


def strips():
    document = nif.Document()
    data = document.add(nif.NiTriStripsData(vertices=CORNERS, strips=[np.uint16([0, 1, 2, 3])]))
    return rooted(document, document.add(nif.NiTriStrips(name="Strip", data=data)))


def morphing(vertices=4, relative=1):
    document = nif.Document()
    target = keys(nif.Morph, [0, 1], [0, 1])
    target.vertices = CORNERS[:vertices] + 1
    morphs = [nif.Morph(vertices=CORNERS[:vertices] * 2), target]
    data = document.add(nif.NiMorphData(morphs=morphs, relative=relative))
    controller = document.add(nif.NiGeomMorpherController(data=data, stop_time=1, flags=12))
    document.blocks[controller].target = shape(document, "Tri", controller=controller)
    return rooted(document, document.blocks[controller].target)


def body_part():
    """Its root is one of its two bones, and nothing else of the skeleton is there."""
    document = nif.Document()
    root = node(document, "Bip01 Pelvis", [1, 3], translation=(0, 0, 70))
    thigh = node(document, "Bip01 L Thigh", [], translation=(3, 0, -4))
    data = document.add(nif.NiTriShapeData(vertices=CORNERS, triangles=FACES))
    groin = document.blocks[shape(document, "Tri Groin 0", data)]
    weights = [[(0, 1), (1, 1), (2, 0.5)], [(2, 0.5), (3, 1)]]
    bones = [nif.SkinBone(weights=np.array(each, nif.VERTEX_WEIGHT)) for each in weights]
    bones[1].translation = (-3, 1, 4)
    skin = document.add(nif.NiSkinData(bones=bones))
    groin.skin = document.add(nif.NiSkinInstance(data=skin, root=root, bones=[root, thigh]))
    document.roots = [root]
    return document


def keyed(**curves):
    document = nif.Document()
    data = document.add(nif.NiKeyframeData(**curves))
    controller = document.add(nif.NiKeyframeController(data=data, stop_time=2, flags=12))
    mover = node(document, "Mover", [shape(document, "Tri")], controller=controller)
    document.blocks[controller].target = mover
    return rooted(document, mover)


def with_group(document, name):
    lines = [nif.TextKey(time=0, text=f"{name}: Start"), nif.TextKey(time=2, text=f"{name}: Stop")]
    document.blocks[0].extra_data = document.add(nif.NiTextKeyExtraData(keys=lines))
    return document


def self_playing(loop, frequency=1.0, phase=0.0):
    """Its controller's own time runs from 0 to 2, in which it eases 8 units along x."""
    slide = keys(nif.NiPosData, [0, 2], [(0, 0, 0), (8, 0, 0)], nif.KeyType.QUADRATIC)
    document = keyed(translations=slide)
    (controller,) = (each for each in document.blocks if isinstance(each, nif.NiTimeController))
    controller.flags, controller.frequency, controller.phase = 8 | loop << 1, frequency, phase
    document.blocks[0] = nif.NiBSAnimationNode(**vars(document.blocks[0]) | {"flags": 106})
    return document
