import copy
import io
import struct

import numpy as np
import pytest
from oldbones.core.errors import FormatError
from oldbones.core.morrowind.codecs import nif
from support import morrowind_samples as samples
from support.corpus import corpus_files, expected
from support.mutations import assert_refused_or_lossless, mutations

# pyffi lays these out otherwise than the current nif.xml or the open readers of Morrowind's files.
PYFFI_DIFFERS = {
    *("NiProperty", "NiMultiTextureProperty", "NiLinesData", "NiSkinPartition", "NiParticleBomb"),
    *(
        f"Ni{kind}ExtraData"
        for kind in (
            "",
            "Binary",
            "Boolean",
            "Color",
            "Vector",
            "Strings",
            "Integer",
            "Integers",
            "Float",
            "Floats",
        )
    ),
}


def file_of(*blocks):
    return nif.serialise(nif.Document(blocks=list(blocks), roots=[0]))


def refusal(data):
    with pytest.raises(FormatError) as caught:
        nif.parse(bytes(data))
    return caught.value


@pytest.mark.parametrize("path", corpus_files(".nif", ".kf"))
def test_real_files_come_back_as_the_same_bytes_with_the_expected_counts(path):
    data = path.read_bytes()
    document = nif.parse(data)
    assert nif.serialise(copy.deepcopy(document)) == data
    summary = nif.summarise(document)
    assert summary["blocks"] == expected(path)["blocks"]
    assert summary["morph_targets"] == expected(path).get("morph_targets", [])


@pytest.mark.parametrize("name", nif.BLOCK_TYPES)
def test_every_block_type_can_be_made_from_nothing_and_read_back(name):
    for block in (nif.BLOCK_TYPES[name](), samples.sample_block(name)):
        data = file_of(block)
        document = nif.parse(data)
        assert type(document.blocks[0]).__name__ == name
        assert document.trailing == b""
        assert nif.serialise(document) == data


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pyffi_agrees_on_the_length_of_every_block_that_it_knows():
    pyffi = samples.pyffi_format()
    known = [name for name in nif.BLOCK_TYPES if hasattr(pyffi, name)]
    version = pyffi.Data(version=0x04000002)
    differing = set()
    for name in known:
        data = file_of(samples.sample_block(name))
        stream = io.BytesIO(data + bytes(4096))
        stream.seek(data.index(name.encode()) + len(name))
        version._link_stack = []
        try:
            getattr(pyffi, name)().read(stream, version)
        except (ValueError, struct.error):
            differing.add(name)
        if stream.tell() != len(data) - 8:
            differing.add(name)
    assert len(known) > 100
    assert differing == PYFFI_DIFFERS


def test_pyffi_finds_the_values_of_a_new_file():
    (root,) = samples.read_with_pyffi(nif.serialise(samples.skinned_shape())).roots
    shape = root.children[1]
    assert [vertex.as_list() for vertex in shape.data.vertices] == samples.CORNERS.tolist()
    assert shape.data.get_triangles() == [(0, 1, 2), (2, 1, 3)]
    assert shape.data.uv_sets[1][3].v == 2
    assert shape.skin_instance.bones[0].name == b"Bone"
    assert shape.skin_instance.data.bone_list[0].vertex_weights[1].weight == 0.5
    assert shape.properties[0].base_texture.source.file_name == b"tx_sample.dds"


def test_moving_one_vertex_changes_only_its_bytes():
    data = nif.serialise(samples.skinned_shape())
    document = nif.parse(data)
    document.blocks[3].vertices[1, 0] = 7.3
    changed = np.flatnonzero(np.frombuffer(nif.serialise(document), "u1") != list(data))
    assert changed.tolist() == [data.index(samples.CORNERS.tobytes()) + n for n in range(12, 16)]


def test_an_odd_true_and_trailing_bytes_are_kept():
    data = bytearray(file_of(samples.sample_block("NiTriShapeData")) + b"end")
    start = data.index(samples.CORNERS.tobytes())
    data[start - 4 : start] = data[start + 48 : start + 52] = b"\x10\x32\x54\x06"
    assert nif.serialise(nif.parse(bytes(data))) == data


def test_a_misstated_count_is_kept_until_the_faces_change():
    good = struct.pack("<HI", 2, 6)
    data = file_of(samples.sample_block("NiTriShapeData")).replace(good, struct.pack("<HI", 2, 99))
    document = copy.deepcopy(nif.parse(data))
    assert nif.serialise(document) == data
    document.blocks[0].triangles = samples.FACES[:1]
    assert nif.parse(nif.serialise(document)).blocks[0].corner_count == 3


def test_nested_bounding_volumes_are_kept():
    parts = [
        nif.BoundingVolume(shape=0, sphere=nif.SphereBound(radius=2)),
        nif.BoundingVolume(shape=2, capsule=nif.CapsuleBound(extent=3)),
        nif.BoundingVolume(shape=3, lozenge=nif.LozengeBound(radius=4)),
        nif.BoundingVolume(shape=5, half_space=(1, 0, 0, 5)),
    ]
    volume = nif.BoundingVolume(shape=4, union=parts)
    assert (
        nif.parse(file_of(nif.NiNode(bounding_volume=volume))).blocks[0].bounding_volume == volume
    )


def test_links_tell_what_a_block_owns_from_what_it_points_at():
    blocks = nif.parse(nif.serialise(samples.skinned_shape())).blocks
    assert nif.links(blocks[4]) == [("data", 5, True), ("root", 0, False), ("bones", 1, False)]
    assert nif.links(blocks[6]) == [("source", 7, True)]
    assert nif.links(blocks[8]) == [("affected_nodes", 0, False)]


def test_a_duplicated_shape_has_its_own_data_and_the_same_bones():
    document = samples.skinned_shape()
    copies = document.duplicate(document.owned([2]))
    assert list(copies) == [2, 3, 4, 5, 6, 7]
    skin = document.blocks[document.blocks[copies[2]].skin]
    assert (skin.data, skin.root, skin.bones) == (copies[5], 0, [1])
    assert document.blocks[copies[6]].maps[0].source == copies[7]


def test_deleting_a_shape_renumbers_what_is_left():
    document = samples.skinned_shape()
    document.blocks[0].children.remove(2)
    document.keep(reversed(document.owned(document.roots)))
    document = nif.parse(nif.serialise(document))
    light, bone, root = document.blocks
    assert (document.roots, root.children, bone.name) == ([2], [1, 0], "Bone")
    assert light.affected_nodes == [2, 0x0A3F1200]


@pytest.mark.parametrize("target", [9, -2, 2_000_000_000])
def test_a_link_out_of_range_is_refused_at_its_offset(target):
    data = bytearray(nif.serialise(samples.skinned_shape()))
    offset = data.index(b"NiSkinInstance") + len("NiSkinInstance") + 12
    struct.pack_into("<i", data, offset, target)
    assert str(refusal(data)) == (
        f'byte {offset}, block 4, NiSkinInstance: "bones" links to block {target:,}, '
        "but there are 9 blocks"
    )


def test_a_node_inside_itself_is_refused_but_one_with_two_parents_is_not():
    data = file_of(nif.NiNode(children=[1, 2]), nif.NiNode(), nif.NiNode(children=[1]))
    assert nif.parse(data).blocks[2].children == [1]
    looped = data[:-16] + struct.pack("<i", 0) + data[-12:]
    assert "cycle" in refusal(looped).cause


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Gamebryo File Format, Version 20.0.0.5\n\5\0\0\x14", "20.0.0.5, from Oblivion"),
        (b"Gamebryo File Format, Version 20.2.0.7\n\7\0\2\x14", "from Skyrim"),
        (b"DDS |", "not a NIF"),
        (b"", "not a NIF"),
        (file_of(nif.NiNode()).replace(b"NiNode", b"NiNope"), "unknown block type 'NiNope'"),
        (nif.serialise(nif.Document())[:44] + b"\xff" * 4, "blocks declared"),
    ],
)
def test_other_files_are_refused_by_name(data, cause):
    assert cause in refusal(data).cause


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (nif.NiTriShapeData(vertices=np.zeros((71204, 3))), "71,204, but the format holds 65,535"),
        (nif.NiTriShapeData(vertices=samples.CORNERS, normals=np.ones((3, 3))), "3 normals, but 4"),
        (nif.NiTriShapeData(vertices=samples.CORNERS, triangles=[[0, 1, 4]]), "uses vertex 4"),
        (nif.NiFloatData(key_type=2, keys=samples.curve(nif.NiFloatData).keys), "columns"),
        (nif.NiNode(children=[5]), "links to block 5"),
        (nif.NiNode(name="Ж"), "cp1252 cannot hold"),
    ],
)
def test_what_the_format_cannot_hold_is_refused_on_writing(block, cause):
    with pytest.raises(FormatError, match=f"block 0.*{cause}"):
        file_of(block)


@pytest.mark.parametrize("build", [samples.skinned_shape, samples.every_block])
def test_damaged_files_are_refused_or_kept(build):
    damaged = mutations(nif.serialise(build()), seed=1, count=200)
    assert {assert_refused_or_lossless(nif, data) for data in damaged} == {True, False}
