import struct

import pytest
from oldbones.core.errors import FormatError
from oldbones.core.parkan.codecs import nres
from support.mutations import assert_refused_or_lossless, mutations
from support.parkan_samples import TABLE, archive

ENTRIES = [("c.wea", b"WEAR", TABLE), ("A", b"\1\0\0\0", b"abc"), ("b", b"MESH", b"")]
ARCHIVE = archive(*ENTRIES)
DIRECTORY = len(ARCHIVE) - 3 * 64


def patched(offset, layout, *values):
    data = bytearray(ARCHIVE)
    struct.pack_into(layout, data, offset, *values)
    return bytes(data)


def test_entries_are_read_in_order_and_found_in_any_letter_case():
    document = nres.parse(ARCHIVE)
    assert [(entry.name, entry.type, entry.data) for entry in document.entries] == ENTRIES
    assert document.find("C.WEA").data == TABLE
    assert document.find("d") is None
    assert nres.summarise(document)["types"] == {"WEAR": 1, "00000001": 1, "MESH": 1}


def test_an_archive_is_made_from_nothing():
    document = nres.Document([nres.Entry(*entry, (8, 6, 1)) for entry in ENTRIES])
    assert nres.serialise(document) == ARCHIVE


def test_replacing_adding_and_renaming_keep_the_offsets_and_the_sort_index_right():
    document = nres.parse(ARCHIVE)
    document.put("C.WEA", nres.WEAR, b"1\n0 A")
    document.put("Bb", nres.MAT0, b"new").attributes = (8, 6, 1)
    document.entries[1].name = "z"
    edited = [("c.wea", b"WEAR", b"1\n0 A"), ("z", *ENTRIES[1][1:]), ENTRIES[2]]
    assert nres.serialise(document) == archive(*edited, ("Bb", b"MAT0", b"new"))


@pytest.mark.parametrize(
    "data",
    [
        patched(DIRECTORY + 12, "<I", 5),
        patched(DIRECTORY + 60, "<I", 77),
        patched(DIRECTORY + 40, "4s", b"junk"),
        ARCHIVE[:DIRECTORY] + ARCHIVE[DIRECTORY + 64 :] + ARCHIVE[DIRECTORY : DIRECTORY + 64],
    ],
    ids=["unindexed bytes", "odd sort index", "bytes after a name", "other order"],
)
def test_an_untidy_archive_comes_back(data):
    assert assert_refused_or_lossless(nres, data)


def test_unindexed_bytes_survive_an_edit_and_what_follows_stays_aligned():
    document = nres.parse(patched(DIRECTORY + 12, "<I", 5))
    document.entries[0].data = b"xx"
    data = nres.serialise(document)
    assert b"xx" + TABLE[5:] in data
    assert data.index(b"abc") % 8 == 0


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"NL\0\1" + bytes(40), "RsLi"),
        (ARCHIVE[:-1], "cut off"),
        (patched(8, "<i", -1), "-1 entries declared"),
        (patched(8, "<i", 2_000_000_000), "2,000,000,000 entries declared"),
        (patched(DIRECTORY + 64 + 56, "<I", 20), 'entry "A": its 3 bytes at 20 overlap'),
        (patched(DIRECTORY + 20, "36s", b"x" * 36), "its name has no end"),
    ],
)
def test_a_bad_archive_is_refused(data, message):
    with pytest.raises(FormatError, match=message):
        nres.parse(data)


def test_a_name_too_long_is_not_written():
    with pytest.raises(FormatError, match="at most 35 letters"):
        nres.serialise(nres.Document([nres.Entry("x" * 36, nres.WEAR)]))


def test_damage_is_refused_or_kept():
    accepted = {assert_refused_or_lossless(nres, data) for data in mutations(ARCHIVE, 1, 1000)}
    assert accepted == {True, False}


@pytest.mark.parametrize(
    ("names", "fold"), [([], str.lower), (["a_", "ab"], str.lower), (["a_", "ab"], str.upper)]
)
def test_an_underscore_is_sorted_as_the_archive_has_it_or_else_before_letters(names, fold):
    old, added = ([(name, b"TEXT", b"") for name in each] for each in (names, ["BC", "b_"]))
    document = nres.parse(archive(*old, fold=fold))
    document.entries += [nres.Entry(*entry, (8, 6, 1)) for entry in added]
    assert nres.serialise(document) == archive(*old, *added, fold=fold)
