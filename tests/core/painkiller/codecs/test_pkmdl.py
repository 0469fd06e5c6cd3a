import copy
import struct

import numpy as np
import pytest
from oldbones.core.errors import FormatError
from oldbones.core.painkiller.codecs import pkmdl
from support import painkiller_samples as samples
from support.corpus import corpus_files, expected
from support.mutations import assert_refused_or_lossless, mutations

DATA = pkmdl.serialise(samples.model())


@pytest.mark.parametrize("path", corpus_files(".pkmdl"))
def test_corpus_models_come_back_as_the_same_bytes_with_the_expected_counts(path):
    data = path.read_bytes()
    document = pkmdl.parse(data)
    assert pkmdl.serialise(copy.deepcopy(document)) == data
    for key in ("bones", "meshes", "triangles"):
        assert pkmdl.summarise(document)[key] == expected(path)[key]
    for mesh in document.models[0].meshes:
        totals = np.bincount(mesh.influences.vertices(), mesh.influences.weights)
        assert totals == pytest.approx(np.ones(len(mesh.vertices)), abs=1e-3)


def test_a_model_made_from_nothing_has_the_documented_layout():
    weights = struct.pack("<IIHfIHfHfI", 4, 1, 0, 1, 2, 0, 0.5, 1, 0.5, 0)
    assert DATA.endswith(weights + struct.pack("<IHfHfHf", 3, 0, 0.25, 1, 0.25, 2, 0.5))
    (item,) = pkmdl.parse(DATA).objects
    assert item.entry.offset + item.entry.size == len(DATA)
    assert item.model == samples.model().models[0]
    assert pkmdl.parents(item.model.bones) == [-1, 0, 0]


def test_bytes_between_and_after_objects_survive_an_edit():
    document = samples.model()
    document.padding = b"first"
    document.objects[0].trailing, document.objects[0].rank = b"last", 1
    document.objects.append(pkmdl.Object(trailing=b"between", size_excess=7))
    document = pkmdl.parse(pkmdl.serialise(document))
    document.models[1].path = "a longer path"
    data = pkmdl.serialise(document)
    late, early = (item.entry for item in pkmdl.parse(data).objects)
    assert data[: early.offset].endswith(b"first")
    assert data[early.offset : early.offset + early.size].endswith(b"between")
    assert early.offset + early.size == late.offset
    assert data[late.offset + late.size :] == b"last"


@pytest.mark.parametrize(
    ("stored", "name"), [(b"bodyX", "bodyX"), (b"\0junk", ""), (b"b\0\xff\0\0", "b")]
)
def test_a_name_that_ends_oddly_reads_cleanly_and_is_kept(stored, name):
    data = DATA.replace(b"body\0", stored)
    document = copy.deepcopy(pkmdl.parse(data))
    assert document.models[0].meshes[0].name == name
    assert pkmdl.serialise(document) == data


def test_a_bone_index_out_of_range_is_named():
    with pytest.raises(FormatError, match=r'"body": bone index out of range: vertex 3 .* bone 9'):
        pkmdl.parse(DATA[:-6] + b"\x09\0" + DATA[-4:])


def test_a_broken_hierarchy_is_named():
    data = bytearray(DATA)
    data[data.index(b"root\0") + 5 + 64] = 5
    with pytest.raises(FormatError, match=r'"root": the hierarchy is broken: 5 children .* 2 of'):
        pkmdl.parse(bytes(data))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("vertices", np.zeros(65537, pkmdl.VERTEX), "65,537 vertices"),
        ("indices", [0, 1, 4], "uses vertex 4"),
        ("influences", pkmdl.Influences(counts=[2], bones=[0], weights=[1]), "2 influences"),
        ("normal_map", "a\0b", "NUL"),
    ],
)
def test_what_the_format_cannot_hold_is_refused_on_writing(name, value, cause):
    document = samples.model()
    setattr(document.models[0].meshes[0], name, value)
    with pytest.raises(FormatError, match=f'mesh "body".*{cause}'):
        pkmdl.serialise(document)


def test_a_model_cut_off_anywhere_is_refused():
    for length in range(len(DATA)):
        with pytest.raises(FormatError):
            pkmdl.parse(DATA[:length])


def test_damaged_models_are_refused_or_kept():
    damaged = mutations(DATA, seed=1, count=400)
    assert {assert_refused_or_lossless(pkmdl, data) for data in damaged} == {True, False}
