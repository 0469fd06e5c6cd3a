import copy

import pytest
from oldbones import core
from oldbones.core import FormatError
from oldbones.core.gta3.codecs import a3d, col, ide, ipl
from oldbones.core.gta3.codecs.a3d.syntax import MAX_STATEMENTS
from oldbones.core.gta3.codecs.sections import MAX_LINES
from support.corpus import corpus_files, expected
from support.gta3_samples import A3D, COL, IDE, IPL
from support.mutations import assert_refused_or_lossless, mutations

CODECS = {".a3d": a3d, ".ide": ide, ".ipl": ipl, ".col": col}


@pytest.mark.parametrize("path", corpus_files(*CODECS))
def test_corpus_files_have_the_expected_counts_and_come_back_the_same(path, tmp_path):
    document = core.read(path)
    counts = {k: v for k, v in expected(path).items() if k not in ("poses", "tolerance")}
    assert counts
    assert counts.items() <= CODECS[path.suffix].summarise(document).items()
    core.write(copy.deepcopy(document), tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("extension", "data"), [*zip(CODECS, (A3D, IDE, IPL, COL), strict=True)], ids=list(CODECS)
)
def test_a_damaged_file_is_refused_or_comes_back_the_same(extension, data):
    damaged = mutations(data, seed=3, count=200, text=extension != ".col")
    accepted = {assert_refused_or_lossless(CODECS[extension], each) for each in damaged}
    assert accepted == {True, False}


@pytest.mark.parametrize("codec", [a3d, ide, ipl])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("objs\nend\n".encode("utf-16"), "UTF-16"),
        (COL, "binary"),
        (b"Dear reader\n", "there is no"),
    ],
)
def test_what_is_not_the_games_text_is_named(codec, data, cause):
    with pytest.raises(core.FormatError, match=cause):
        codec.parse(data)


def test_the_games_other_files_are_named():
    with pytest.raises(core.FormatError, match="IFP animation package of GTA III"):
        core.read("ped.ifp")


@pytest.mark.parametrize("space", [b"\xa0", b"\xc2\xa0"])
@pytest.mark.parametrize(
    ("codec", "data", "typed"),
    [
        (a3d, A3D, b"Radius 0.5"),
        (a3d, A3D, b" Scale"),
        (a3d, A3D, b", -2"),
        (a3d, A3D, b"4, 2.5"),
        (a3d, A3D, b"TXD docks"),
        (ide, IDE, b", crane"),
        (ipl, IPL, b", 10.50"),
    ],
    ids=["key", "indent", "number", "vertex", "attribute", "definition", "placement"],
)
def test_a_no_break_space_is_named_with_its_line(codec, data, typed, space):
    line = data[: data.index(typed)].count(b"\n") + 1
    with pytest.raises(FormatError, match=f"line {line}: .*no-break space"):
        codec.parse(data.replace(typed, typed.replace(b" ", space)))


@pytest.mark.parametrize(
    ("codec", "piece", "count"),
    [
        (a3d, b"}\n", MAX_STATEMENTS),
        (a3d, b"{}", MAX_STATEMENTS),
        (ipl, b"1, 2\n", MAX_LINES),
        (col, b"COLL", col.MAX_MODELS),
    ],
)
def test_a_file_past_a_limit_is_refused_before_its_first_fault_is_read(codec, piece, count):
    with pytest.raises(FormatError, match="more than"):
        codec.parse(piece * (count + 1))
