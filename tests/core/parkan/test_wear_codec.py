import copy

import pytest
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.parkan.codecs import wear
from support.corpus import corpus_files, expected
from support.mutations import assert_refused_or_lossless, mutations
from support.parkan_samples import TABLE


@pytest.mark.parametrize("path", corpus_files(".wea"))
def test_a_corpus_table_holds_what_is_expected_and_comes_back(path):
    document = copy.deepcopy(core.read(path))
    assert expected(path).items() <= wear.summarise(document).items()
    assert wear.serialise(document) == path.read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        TABLE.replace(b"\r\n", b"\n"),
        TABLE.replace(b"\r\n", b"\r"),
        TABLE.replace(b"\r\n", b" \t\r\n\r\n  "),
        TABLE.replace(b" ", b"\t\t"),
        TABLE.replace(b"4 ", b"+004 "),
        TABLE.replace(b"LIGHTMAPS", b"Lightmaps"),
        b"\xef\xbb\xbf" + TABLE,
        TABLE.rstrip(),
        TABLE + b"\x1a",
    ],
)
def test_a_table_as_people_type_it_reads_alike_and_comes_back(data):
    assert wear.summarise(wear.parse(data)) == wear.summarise(wear.parse(TABLE))
    assert assert_refused_or_lossless(wear, data)


def test_a_new_table_has_the_blank_line():
    materials = [wear.Row("Wall", 4), wear.Row("MISSING", 4)]
    lightmaps = [wear.Row("hall.0"), wear.Row("GONE.0", 1)]
    assert wear.serialise(wear.Document(materials, lightmaps)) == TABLE


def test_a_missing_blank_line_is_noticed_and_kept():
    data = TABLE.replace(b"\r\n\r\n", b"\r\n")
    assert wear.parse(data).lacks_blank_line
    assert not wear.parse(TABLE).lacks_blank_line
    assert assert_refused_or_lossless(wear, data)


def test_an_edit_changes_its_own_line_and_the_count():
    document = wear.parse(b" 2\n07\tA  old\n1  \xc0\xa0")
    document.materials[0].name = "B"
    document.materials.append(wear.Row("C", 9))
    assert wear.serialise(document) == b" 3\n07\tB  old\n1  \xc0\xa0\n9 C"
    assert wear.summarise(document)["ignored_after_name"] == {"B": "old"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "line 1: the table is empty"),
        (b"0\n", "line 1: 0 materials are declared"),
        (b"-1\n0 A\n", "line 1: -1 materials are declared"),
        (b"2\n0 A\n", "line 1: 2 materials are declared, but 1 follow"),
        (b"1\n0 A\n1 B\n", "but 2 follow"),
        (b"1\n0 A\n\nLIGHTMAPS\n2\n0 B\n", "line 5: 2 lightmaps are declared, but 1 follow"),
        (b"1\n0 A\n\nLIGHTMAPS\n", "line 4: no count follows"),
        (b"1\nA\n", "line 2: expected an id, a space and a material's name"),
        (b"0 A\n", "line 1: expected the number of materials alone"),
        ("1\n0 A\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(data, message):
    with pytest.raises(FormatError, match=message):
        wear.parse(data)


@pytest.mark.parametrize("names", [[], [""], ["TWO WORDS"], ["A\n1 B"], ["\N{SNOWMAN}"]])
def test_what_would_break_a_table_is_not_written(names):
    with pytest.raises(FormatError):
        wear.serialise(wear.Document([wear.Row(name) for name in names]))


@pytest.mark.parametrize("text", [True, False])
def test_damage_is_refused_or_kept(text):
    accepted = {assert_refused_or_lossless(wear, data) for data in mutations(TABLE, 1, 200, text)}
    assert accepted == {True, False}


@pytest.mark.parametrize("data", [b"1\xa0\n0 A\n", b"1\n0\xc2\xa0A\n"])
def test_a_no_break_space_is_named(data):
    with pytest.raises(FormatError, match="no-break space"):
        wear.parse(data)


def test_too_many_lines_are_refused_before_any_is_read():
    with pytest.raises(FormatError, match=r"more than .* lines"):
        wear.parse(b"x\n" * (wear.MAX_LINES + 1))
