import numpy as np
import pytest
from oldbones.core import FormatError
from oldbones.core.gta3.codecs import ide, ipl
from support.gta3_samples import IDE, IPL, SAVED_AS, changed_lines


def test_every_form_of_definition_is_read():
    assert ide.parse(IDE).definitions == (
        ide.Definition(100, "pier", "docks", (120,), 4),
        ide.Definition(101, "crane", "docks", (50, 250), 128),
        ide.Definition(102, "crate", "generic", (40,), 0, counted=False),
        ide.Definition(103, "lamp", "docks", (80,), 12, hours=(20, 6)),
    )


def test_placements_are_read():
    assert ipl.parse(IPL).instances[0] == ipl.Instance(
        100, "pier", (10.5, -2, 3e-5), (1, 1, 1), (0, 0, -0.707107, 0.707107)
    )


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(("codec", "clean"), [(ide, IDE), (ipl, IPL)], ids=["ide", "ipl"])
def test_a_file_reads_alike_however_it_was_saved(codec, clean, saved_as):
    data = SAVED_AS[saved_as](clean)
    document = codec.parse(data)
    assert repr(document.records()).lower() == repr(codec.parse(clean).records()).lower()
    assert codec.summarise(document) == codec.summarise(codec.parse(clean))
    assert codec.serialise(document) == data


def test_moving_a_placement_changes_one_number():
    document = ipl.parse(IPL)
    document.instances[0].position = np.array([11.5, -2, 3e-5])
    assert ipl.serialise(document) == IPL.replace(b"10.50", b"11.50")


def test_of_two_equal_placements_only_the_chosen_one_is_removed():
    document = ipl.parse(IPL)
    document.remove(document.instances[2])
    assert [each.id for each in ipl.parse(ipl.serialise(document)).instances] == [100, 103]


def test_a_new_row_looks_like_its_neighbours():
    data = IPL.replace(b", ", b"\t").replace(b"\n", b"\r\n")
    document = ipl.parse(data)
    document.add(ipl.Instance(7, "bin", (1.25, 0, 0)))
    added = b"7 bin 1.25 0 0 1 1 1 0 0 0 1\r\n".replace(b" ", b"\t")
    assert changed_lines(data, ipl.serialise(document)) == ([], [added])


def test_a_definition_that_becomes_timed_moves_with_its_comment():
    document = ide.parse(IDE)
    document.definitions[1].hours = (21, 5)
    document.regroup()
    moved = b"20, 6\n101, crane, docks, 2, 50.0, 250, 128, 21, 5 # two levels\nend"
    assert moved in ide.serialise(document)
    assert ide.serialise(document).count(b"crane") == 1


def test_the_number_of_distances_follows_an_edit():
    document = ide.parse(IDE)
    document.definitions[1].distances = (50,)
    document.definitions[2].distances = (40, 90.5)
    assert changed_lines(IDE, ide.serialise(document))[1] == [
        b"101, crane, docks, 1, 50.0, 128 # two levels\n",
        b"102, crate, generic, 2, 40, 90.5, 0\n",
    ]


def test_a_file_is_built_from_nothing():
    document = ide.Document()
    document.add(ide.Definition(1, "hut"), ide.Definition(2, "glow", hours=(20, 6)))
    assert ide.serialise(document) == (
        b"objs\r\n1, hut, generic, 1, 300, 0\r\nend\r\n"
        b"tobj\r\n2, glow, generic, 1, 300, 0, 20, 6\r\nend\r\n"
    )


@pytest.mark.parametrize(
    ("codec", "data", "message"),
    [
        (ipl, IPL.replace(b"pier,", b"pier, 0,"), "line 3: .*Vice City"),
        (ipl, b"inst\n1, hut, 0, 1, 2, 3, 0, 0, 0, 1, -1\nend", "line 2: .*San Andreas"),
        (ipl, b"bnry\1\0\0\0", "binary IPL of San Andreas"),
        (ipl, IPL.replace(b"10.50", b"nan"), 'line 3: .*"nan"'),
        (ipl, IPL.replace(b", ", b";"), "line 3: .*semicolons"),
        (ipl, IPL.replace(b"end\n", b"", 1), 'line 2: .*"inst" has no "end"'),
        (ipl, IPL[:-4], 'line 8: .*"cull" has no "end"'),
        (ipl, IPL.replace(b"inst\n", b""), "line 2: .*no section"),
        (ide, IDE.replace(b"2, 50.0", b"3, 50.0"), "line 4: .*declares 3"),
        (ide, IDE.replace(b", 40, 0\n", b"\n", 1), "line 5: .*5 to 8 columns"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(codec, data, message):
    with pytest.raises(FormatError, match=message):
        codec.parse(data)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("model", name) for name in ("two words", "a,b", "a\nend", "#a", "", "Ж")),
        ("distances", ()),
        ("distances", (float("nan"),)),
        ("flags", 2**40),
        ("hours", (1, 2)),
    ],
)
def test_a_value_that_would_break_the_file_is_refused(key, value):
    document = ide.parse(IDE)
    setattr(document.definitions[0], key, value)
    with pytest.raises(FormatError, match="line 3"):
        ide.serialise(document)
