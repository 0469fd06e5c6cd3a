import pytest
from oldbones.core.parkan.codecs import nres, wear
from support.findings import assert_found, check, faults
from support.parkan_samples import TABLE, archive, install, material


def test_the_blank_line_before_lightmaps_is_needed(tmp_path):
    assert faults(wear.parse(TABLE), tmp_path / "a.wea") == []
    table = wear.parse(TABLE.replace(b"\r\n\r\n", b"\r\n"))
    assert_found(check(table, tmp_path / "a.wea"), "error", "no blank line")


def test_names_that_the_libraries_lack_are_found(tmp_path):
    missing, lightmap = check(wear.parse(TABLE), install(tmp_path))
    assert_found([missing], "warning", 'shows "DEFAULT" instead', "MISSING")
    assert_found([lightmap], "warning", "not in LightMap.lib", "GONE.0")


def test_an_archive_may_have_70_tables_and_no_broken_one(tmp_path):
    entries = [(f"t{number}.wea", b"WEAR", TABLE) for number in range(71)]
    assert faults(nres.parse(archive(*entries[:70])), tmp_path / "a.rlb") == []
    found = check(nres.parse(archive(*entries, ("bad", b"WEAR", b"0\n"))), tmp_path / "a.rlb")
    assert_found(found, "warning", "71 tables")
    assert_found(found, "error", "0 materials are declared", "bad")


def test_a_directory_that_is_out_of_order_is_found(tmp_path):
    document = nres.parse(archive(("a", b"TEXT", b""), ("b", b"TEXT", b"")))
    document.sort_index.reverse()
    assert_found(check(document, tmp_path / "a.rlb"), "warning", "sort index")


@pytest.mark.parametrize("fold", [str.lower, str.upper])
def test_an_index_may_be_sorted_in_either_letter_case(fold, tmp_path):
    data = archive(("a_b", b"TEXT", b""), ("AB", b"TEXT", b""), fold=fold)
    assert faults(nres.parse(data), tmp_path / "a.rlb") == []


def test_a_material_may_have_19_animations(tmp_path):
    def library(animations):
        data = b"\0\0" + bytes([animations, 0]) + bytes(10 + 6 * animations)
        return nres.parse(archive(("FIRE", b"MAT0", data), ("WALL", b"MAT0", material("w"))))

    assert faults(library(19), tmp_path / "a.lib") == []
    assert_found(check(library(20), tmp_path / "a.lib"), "error", "20 animations", "FIRE")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"Wall\r\n", b"Wall\r\n\r\n", "blank line besides"),
        (b"LIGHTMAPS", b"\r\nLIGHTMAPS", "blank line besides"),
        (b"LIGHTMAPS", b"LIGHTMAPS\r\n", "blank line besides"),
        (b"LIGHTMAPS", b"Lightmaps", "capitals"),
    ],
)
def test_a_layout_that_a_strict_reader_refuses_is_found(old, new, words, tmp_path):
    assert_found(check(wear.parse(TABLE.replace(old, new)), tmp_path / "a.wea"), "warning", words)
