"""NIF documents of our own making."""

import io
import time

import numpy as np
from oldbones.core.morrowind.codecs import nif

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 2]], np.float32)
FACES = np.array([[0, 1, 2], [2, 1, 3]], np.uint16)


def curve(cls, key_type=nif.KeyType.LINEAR, **fields):
    """Two keys, in which every number differs."""
    dtype = cls.dtype(key_type)
    keys = np.arange(2 * dtype.itemsize // 4, dtype=np.float32).view(dtype)
    return cls(key_type=key_type, keys=keys, **fields)


def _geometry():
    return {
        "vertices": CORNERS.copy(),
        "normals": np.tile(np.float32([0, 0, 1]), (4, 1)),
        "colors": np.ones((4, 4), np.float32),
        "uv_sets": np.stack([CORNERS[:, :2], CORNERS[:, 1:]]),
    }


def _partitions():
    shared = {"bones": [0], "vertex_map": [0, 1, 2, 3], "weights": np.full((4, 4), 0.25)}
    return [
        nif.Partition(**shared, triangles=FACES, bone_indices=np.zeros((4, 4), np.uint8)),
        nif.Partition(**shared, strips=[[0, 1, 2, 3]]),
    ]


def _contents():
    """Values for the variable parts of each class, which its subclasses inherit."""
    euler = [curve(nif.NiFloatData, key_type) for key_type in (1, 2, 3)]
    box = nif.BoundingVolume(shape=1, box=nif.BoxBound(extents=(1, 2, 3)))
    weights = np.array([(0, 1.0), (3, 0.5)], nif.VERTEX_WEIGHT)
    maps = [nif.TextureMap(uv_set=1), None, None, None, None, nif.BumpMap(luma_scale=2), None]
    tracks = [nif.SequenceTrack(node_name="Bip01")]
    return {
        nif.NiObjectNET: {"name": "Sample"},
        nif.NiAVObject: {"translation": (1, 2, 3), "bounding_volume": box},
        nif.NiGeometryData: _geometry(),
        nif.NiTriShapeData: {"triangles": FACES.copy(), "shared_normals": [np.uint16([0, 1])]},
        nif.NiTriStripsData: {"strips": [np.uint16([0, 1, 2, 3]), np.uint16([0, 1, 3])]},
        nif.NiLinesData: {"connected": np.uint8([1, 1, 0, 0])},
        nif.NiParticlesData: {"sizes": np.ones(4, np.float32)},
        nif.NiRotatingParticlesData: {"rotations": np.eye(4, dtype=np.float32)},
        nif.NiParticleSystemController: {"particles": np.ones(2, nif.PARTICLE)},
        nif.NiScreenPolygon: {"vertices": CORNERS, "uvs": CORNERS[:, :2]},
        nif.NiLODNode: {"lod_levels": np.float32([[0, 500], [500, 9000]])},
        nif.NiSkinData: {"bones": [nif.SkinBone(weights=weights)]},
        nif.NiSkinPartition: {"partitions": _partitions()},
        nif.NiKeyframeData: {
            "rotations": nif.NiRotData(key_type=nif.KeyType.EULER, euler=euler),
            "translations": curve(nif.NiPosData, nif.KeyType.QUADRATIC),
            "scales": curve(nif.NiFloatData, nif.KeyType.TCB),
        },
        nif.NiUVData: {"v_offset": curve(nif.NiFloatData)},
        nif.NiVisData: {"keys": np.array([(0, 1), (2, 0)], nif.VISIBILITY_KEY)},
        nif.NiMorphData: {
            "morphs": [nif.Morph(vertices=CORNERS), curve(nif.Morph, 2, vertices=CORNERS / 2)]
        },
        nif.NiKeyframeManager: {"sequences": [nif.ManagedSequence(file_name="a", tracks=tracks)]},
        nif.NiSequence: {"tracks": tracks},
        nif.NiStringExtraData: {"text": "NCO"},
        nif.NiTextKeyExtraData: {"keys": [nif.TextKey(time=1.5, text="Idle: Start\r\nIdle: Stop")]},
        nif.NiVertWeightsExtraData: {"weights": np.float32([0.5, 1])},
        nif.NiTexturingProperty: {"maps": maps},
        nif.ImageSource: {"file_name": "tx_sample.dds"},
        nif.NiPalette: {"colors": np.ones((256, 4), np.uint8)},
        nif.NiPixelData: {"mipmaps": np.array([(1, 1, 0)], nif.MIPMAP), "pixels": [1, 2, 3]},
        nif.NiImage: {"file_name": "tx_sample.tga"},
        nif.NiRawImageData: {"width": 2, "height": 1, "pixels": b"abcdef"},
        nif.NiBoneLODController: {"levels": [nif.NodeGroup(nodes=[-1])]},
        nif.NiTriShapeSkinController: {
            "weight_counts": [2],
            "bones": [-1],
            "weights": np.ones(2, nif.OLD_WEIGHT),
        },
    }


def sample_block(name):
    cls = nif.BLOCK_TYPES[name]
    if issubclass(cls, nif.Keys):
        return curve(cls, nif.KeyType.LINEAR if cls is nif.NiColorData else nif.KeyType.TCB)
    fields = {}
    for parent, values in _contents().items():
        if issubclass(cls, parent):
            fields |= values
    return cls(**fields)


def every_block():
    return nif.Document(blocks=[sample_block(name) for name in nif.BLOCK_TYPES], roots=[0])


def skinned_shape():
    """0 root, 1 bone, 2 shape, 3 its data, 4 and 5 its skin, 6 and 7 its texture, 8 a light."""
    blocks = [
        nif.NiNode(name="Root", children=[1, 2, 8], effects=[8]),
        nif.NiNode(name="Bone"),
        nif.NiTriShape(name="Tri", data=3, skin=4, properties=[6]),
        sample_block("NiTriShapeData"),
        nif.NiSkinInstance(data=5, root=0, bones=[1]),
        sample_block("NiSkinData"),
        nif.NiTexturingProperty(maps=[nif.TextureMap(source=7), *[None] * 6]),
        sample_block("NiSourceTexture"),
        nif.NiPointLight(affected_nodes=[0, nif.Address(0x0A3F1200)]),
    ]
    return nif.Document(blocks=blocks, roots=[0])


def pyffi_format():
    time.clock = time.perf_counter  # pyffi predates the removal of time.clock
    from pyffi.formats.nif import NifFormat

    return NifFormat


def read_with_pyffi(data):
    document = pyffi_format().Data()
    document.read(io.BytesIO(data))
    return document
