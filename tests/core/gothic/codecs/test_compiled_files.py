"""What holds for every compiled format."""

import copy

import pytest
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.formats import file_type
from oldbones.core.gothic.codecs import chunks, man, mdh, mdm, mrm
from support import gothic_compiled_samples as samples
from support.corpus import corpus_files, expected
from support.mutations import assert_refused_or_lossless, mutations

CORPUS = corpus_files(".mrm", ".mdh", ".mdm", ".mdl", ".man", ".mmb", ".tex")
each_codec = pytest.mark.parametrize("codec", samples.MADE, ids=lambda codec: codec.__name__[-3:])


def made(codec):
    return codec.serialise(samples.MADE[codec]())


@pytest.mark.parametrize("path", CORPUS)
def test_a_real_file_comes_back_as_the_same_bytes(path):
    document = copy.deepcopy(core.read(path))
    assert file_type(path).role.codec.serialise(document) == path.read_bytes()


@pytest.mark.parametrize("path", CORPUS)
def test_a_real_file_holds_what_is_expected(path):
    facts = {
        key: value for key, value in expected(path).items() if key not in ("poses", "tolerance")
    }
    summary = file_type(path).role.codec.summarise(core.read(path))
    assert facts
    if facts.get("textures") == []:
        # Most entries give "" for a material without a texture; some list only those that exist.
        facts["textures"] = [""] * len(summary["materials"])
    assert {key: summary[key] for key in facts} == facts


@each_codec
def test_a_file_made_from_nothing_reads_back(codec):
    assert assert_refused_or_lossless(codec, made(codec))
    assert assert_refused_or_lossless(codec, codec.serialise(codec.Document()))


@each_codec
def test_bytes_after_the_end_are_kept(codec):
    assert assert_refused_or_lossless(codec, made(codec) + b"\0\7")


@each_codec
def test_a_file_cut_off_anywhere_is_refused(codec):
    data = made(codec)
    for length in range(len(data)):
        with pytest.raises(FormatError):
            codec.parse(data[:length])


@each_codec
def test_damage_is_refused_or_kept(codec):
    accepted = [assert_refused_or_lossless(codec, data) for data in mutations(made(codec), 1, 150)]
    assert set(accepted) == {True, False}


def test_a_cut_off_chunk_is_named():
    with pytest.raises(FormatError, match=r"byte 0: the mesh chunk \(0xB100\) declares .* cut off"):
        mrm.parse(made(mrm)[:100])


def test_another_format_under_the_wrong_extension_is_refused():
    with pytest.raises(FormatError, match=r"of the static mesh is missing.*another format"):
        mrm.parse(made(mdh))


def test_unknown_chunks_and_longer_chunks_survive_an_edit():
    unknown, end = samples.chunk(0xD1AB, b"note"), samples.chunk(0xD120, b"more")
    document = mdh.parse(unknown + made(mdh)[:-6] + end)
    document.nodes.append(mdh.Node(name="ZS_NEW", parent=0))
    data = mdh.serialise(document)
    assert data.startswith(unknown)
    assert data.endswith(end)
    assert mdh.parse(data).nodes[-1].name == "ZS_NEW"


def test_chunks_in_another_order_read_alike():
    data = made(man)
    start = data.index(b"\x90\xa0")
    moved = data[start:] + data[:start]
    assert man.parse(moved) == man.parse(data)
    assert man.serialise(man.parse(moved)) == moved


def test_a_repeated_chunk_is_refused():
    with pytest.raises(FormatError, match="a second opening chunk"):
        man.parse(samples.chunk(0xA000) + made(man))


def test_endless_chunks_are_refused():
    with pytest.raises(FormatError, match=f"more than {chunks.MAX_CHUNKS:,} chunks"):
        mdm.parse(bytes(1 << 20))
