"""ls, extract and pack, and the other commands on paths into archives."""

import json
import os
import tracemalloc

import pytest
from oldbones.cli import main
from oldbones.core.files.disk import read_bytes
from support.archives import loose, packed, patched, zipped_vdf
from support.command import EXAMPLES, files_under

pytestmark = pytest.mark.windows

FILES = {"meshes/r/rat.nif": b"rat", "meshes/r/xrat.nif": b"xrat", "textures/rat.dds": b"fur"}


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main([*map(str, words)]) == status
        said = capsys.readouterr()
        return said.err if status else said.out

    return run


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("", 3),
        ("*.NIF", 2),
        ("meshes\\r\\*", 2),
        ("rat.nif", 1),
        ("meshes", 2),
        ("at.", 3),
        ("z", 0),
    ],
)
def test_ls_prints_the_names_that_match(pattern, count, run, tmp_path):
    names = run("ls", packed(tmp_path / "a.bsa", FILES), pattern).splitlines()
    assert len(names) == count and set(names) <= set(FILES)


def test_ls_of_a_game_gives_each_file_once_with_the_source_that_wins(run, tmp_path):
    archive = packed(tmp_path / "Data Files/Morrowind.bsa", FILES)
    loose(archive.parent, {"Textures/Rat.dds": b"new fur"})
    listed = json.loads(run("ls", tmp_path, "--json"))
    assert [(each["name"], each["size"], each["source"]) for each in listed] == [
        ("meshes/r/rat.nif", 3, str(archive)),
        ("meshes/r/xrat.nif", 4, str(archive)),
        ("Textures/Rat.dds", 7, str(archive.parent)),
    ]
    assert "neither an archive nor" in run("ls", archive.parent / "Textures", status=1)


@pytest.mark.parametrize("name", ["a.bsa", "a.vdf", "a.mod", "a.pkm"])
def test_what_is_packed_is_extracted_the_same(name, run, tmp_path):
    mod = loose(tmp_path / "mod", FILES | {".git/HEAD": b"", "meshes/r/rat.nif.bak": b""})
    for _ in range(2):
        run("pack", mod, "-o", mod / name, "--overwrite")
    run("extract", mod / name, "-o", out := tmp_path / "out")
    assert {each.lower(): (out / each).read_bytes() for each in files_under(out)} == FILES


def test_nothing_is_replaced_without_overwrite(run, tmp_path):
    archive, out = (
        packed(tmp_path / "a.bsa", FILES),
        loose(tmp_path / "out", {"Textures/RAT.dds": b"!"}),
    )
    assert "--overwrite" in run("extract", archive, "-o", out, status=1)
    assert files_under(out) == ["Textures/RAT.dds"]
    run("extract", archive, "-o", out, "*.dds", "--overwrite")
    assert (
        files_under(out) == ["Textures/RAT.dds"] and read_bytes(out / "Textures/RAT.dds") == b"fur"
    )
    run("extract", archive, "-o", out)
    loose(tmp_path, {"b.dir": b"old"})
    for target in (archive, tmp_path / "b.img"):
        assert "--overwrite" in run("pack", out, "-o", target, status=1)
    assert not (tmp_path / "b.img").exists()


def test_what_an_archive_cannot_hold_is_refused_and_leaves_no_file(run, tmp_path):
    for files, cause in [
        ({"a" * 20 + ".dff": b""}, "at most 23"),
        ({"a/x.dff": b"", "b/X.dff": b""}, "no folders"),
    ]:
        mod = loose(tmp_path / str(len(files)), files)
        assert cause in run("pack", mod, "-o", tmp_path / "out/a.img", status=1)
    assert not files_under(tmp_path / "out")


def test_a_bad_archive_writes_nothing(run, tmp_path):
    out = tmp_path / "deep/out"
    archive = patched(packed(tmp_path / "a.bsa", FILES), b"textures", b"..\\..\\xx")
    assert "leads out" in run("extract", archive, "-o", out, status=1)
    bomb = zipped_vdf(tmp_path / "a.vdf", bytes(9999), stated=10)
    assert "inflates past" in run("extract", bomb, "-o", out, status=1)
    assert files_under(tmp_path) == ["a.bsa", "a.vdf"]


@pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege")
def test_a_link_in_the_folder_leads_nowhere(run, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "meshes").symlink_to(tmp_path)
    assert "leads out" in run("extract", packed(tmp_path / "a.bsa", FILES), "-o", out, status=1)


@pytest.mark.parametrize("name", ["a.bsa", "a.pkm"])
def test_a_large_file_is_never_held_whole(name, run, tmp_path):
    mod = loose(tmp_path / "mod", {"large.bin": bytes(24 << 20)})
    tracemalloc.start()
    try:
        run("pack", mod, "-o", tmp_path / name)
        run("extract", tmp_path / name, "-o", tmp_path / "out")
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()
    assert (tmp_path / "out/large.bin").stat().st_size == 24 << 20


def test_info_and_diff_take_a_path_into_an_archive(run, tmp_path):
    bow = EXAMPLES / "bow.nif"
    archive = packed(tmp_path / "a.bsa", {"meshes/bow.nif": bow.read_bytes()})
    assert "NIF model" in run("info", archive / "Meshes/Bow.nif")
    assert "files: 1" in run("info", archive)
    assert run("diff", bow, archive / "meshes/bow.nif") == ""


@pytest.mark.parametrize("is_packed", [False, True])
def test_check_reports_what_neither_the_mod_nor_the_game_has(is_packed, run, tmp_path):
    bow = (EXAMPLES / "bow.nif").read_bytes()
    names = {name: bow.replace(b"wood.", f"{name}.".encode()) for name in ("mine", "game", "none")}
    files = {f"meshes/{name}.nif": data for name, data in names.items()}
    files["textures/mine.dds"] = b""
    mod = (
        packed(tmp_path / "mod/a.bsa", files).parent
        if is_packed
        else loose(tmp_path / "mod", files)
    )
    packed(tmp_path / "game/Data Files/Morrowind.bsa", {"textures/game.dds": b""})
    (line,) = run("check", mod, "--data", tmp_path / "game").splitlines()
    assert "none.nif" in line and "none.tga" in line and "was not found" in line


def test_names_that_morrowind_would_mix_up_are_packed_with_a_warning(capsys, tmp_path):
    # In the first half of a name, letters four places apart can be swapped unnoticed.
    mod = loose(tmp_path / "mod", {"a___b_long.nif": b"1", "b___a_long.nif": b"2"})
    assert main(["pack", str(mod), "-o", str(tmp_path / "a.bsa")]) == 0
    assert 'cannot tell "' in capsys.readouterr().err
    assert read_bytes(tmp_path / "a.bsa/b___a_long.nif") == b"2"
