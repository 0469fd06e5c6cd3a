import struct

import pytest
from oldbones.core.errors import FormatError
from oldbones.core.painkiller.codecs import ani
from support import painkiller_samples as samples
from support.corpus import corpus_files, expected
from support.mutations import assert_refused_or_lossless, mutations

DATA = ani.serialise(samples.animation())


@pytest.mark.parametrize("path", corpus_files(".ani"))
def test_corpus_animations_come_back_as_the_same_bytes_with_the_expected_counts(path):
    data = path.read_bytes()
    document = ani.parse(data)
    assert ani.serialise(document) == data
    assert ani.summarise(document)["tracks"] == expected(path)["tracks"]


def test_an_animation_made_from_nothing_has_the_documented_layout():
    assert DATA.startswith(struct.pack("<4sfII4sI", b"skel", 1, 2, 4, b"root", 2))
    assert struct.unpack_from("<17f", DATA, 24 + 68)[13:16] == (1, 2, 3)
    assert ani.parse(DATA) == samples.animation()


def test_bytes_after_the_last_track_are_kept():
    assert ani.serialise(ani.parse(DATA + b"end")) == DATA + b"end"


def test_a_false_key_count_names_its_track():
    with pytest.raises(FormatError, match='byte 20, track "root": 4,294,967,295 keys declared'):
        ani.parse(DATA[:20] + b"\xff" * 4 + DATA[24:])


def test_another_kind_of_file_is_refused():
    with pytest.raises(FormatError, match="not a Painkiller animation"):
        ani.parse(b"RIFF")


def test_damaged_animations_are_refused_or_kept():
    damaged = mutations(DATA, seed=1, count=400)
    assert {assert_refused_or_lossless(ani, data) for data in damaged} == {True, False}
