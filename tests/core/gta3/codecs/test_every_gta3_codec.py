import copy

import pytest
from oldbones import core
from oldbones.core.gta3.codecs import a3d, col, ide, ipl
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
    damaged = mutations(data, seed=3, count=400, text=extension != ".col")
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
    with pytest.raises(core.FormatError, match="DFF model of GTA III"):
        core.read("player.dff")
