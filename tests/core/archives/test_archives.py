"""Reading and writing each kind of archive."""

import os
import random
import shutil
import struct
import subprocess
import tracemalloc
import zipfile

import pytest
from oldbones.core import FormatError
from oldbones.core.archives import bsa, files_of, open_archive
from oldbones.core.files.disk import read_bytes
from oldbones.core.files.lookup import Lookup
from oldbones.core.text import code_page
from support.archives import packed, patched, zipped_vdf
from support.corpus import CORPUS, EXPECTED, corpus_file, needs_corpus
from support.mutations import mutations

COUNT = int(os.environ.get("OLDBONES_MUTANTS", "200"))
FILES = {
    "meshes/r/Rat.nif": b"rat" * 900,
    "meshes/bow.nif": random.Random(1).randbytes(5000),
    "empty.txt": b"",
    "textures/fur.dds": b"DDS ",
}
FLAT = {name.rpartition("/")[2]: data for name, data in FILES.items()}


def contents(path):
    return {name.lower(): read_bytes(path / name) for name in open_archive(path).names}


def lowered(files):
    return {name.lower(): data for name, data in files.items()}


@needs_corpus
@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("archives/")])
def test_the_files_of_other_writers_archives_are_all_there(name):
    path, facts = CORPUS / name, EXPECTED[name]
    assert len(open_archive(path).names) == facts["files"]
    for entry, size in facts.get("sizes", {}).items():
        assert len(read_bytes(path / entry)) == size


def test_a_zipped_vdf_inflates_to_its_text():
    text = read_bytes(corpus_file("basic_zipped.vdf") / "licenses/gpl/gpl-3.0.md")
    assert b"GNU GENERAL PUBLIC LICENSE" in text[:100] and text.isascii()


@pytest.mark.parametrize("name", ["a.bsa", "a.vdf", "a.MOD", "a.pkm", "a.pak"])
def test_a_path_leads_into_an_archive_in_any_case_and_with_either_slash(name, tmp_path):
    path = packed(tmp_path / name, FILES)
    assert contents(path) == lowered(FILES)
    assert read_bytes(path / "MESHES\\R/rat.NIF", 4) == b"ratr"
    assert set(Lookup().listing(path / "Meshes")) == {"bow.nif", "r"}
    with pytest.raises(FormatError, match="has no such file"):
        read_bytes(path / "meshes/cat.nif")


def test_an_img_gives_its_files_with_their_padding_through_either_of_the_pair(tmp_path):
    packed(tmp_path / "a.img", FILES)
    (tmp_path / "a.dir").rename(tmp_path / "A.DIR")
    padded = {name: data + bytes(-len(data) % 2048) for name, data in lowered(FLAT).items()}
    assert contents(tmp_path / "a.img") == contents(tmp_path / "A.DIR") == padded


def test_an_nres_library_is_a_folder_and_a_file(tmp_path):
    path = packed(tmp_path / "units.rlb", FLAT)
    assert contents(path) == lowered(FLAT) and read_bytes(path, 4) == b"NRes"


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.mkdir("meshes")
        for method, (name, data) in zip((8, 0, 8, 8), FILES.items(), strict=True):
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return path


def test_a_pak_that_is_a_zip_is_read(tmp_path):
    assert contents(zipped(tmp_path / "demo.pak")) == lowered(FILES)


@pytest.mark.parametrize("span", [(5, 4, 4), (4, 4, 5)])
def test_a_plain_pak_is_read_with_its_offset_first_or_last(span, tmp_path):
    name = bytes(letter ^ 2 * (at + 3) + 3 for at, letter in enumerate(b"a.x"))
    index = struct.pack("<2I3s3I", 1, 3, name, *span)
    (tmp_path / "a.pak").write_bytes(struct.pack("<BI", 0, 9) + b"data" + index)
    assert contents(tmp_path / "a.pak") == {"a.x": b"data"}


def test_names_are_in_the_chosen_code_page(tmp_path):
    with code_page.using("cp1251"):
        path = packed(tmp_path / "a.bsa", {"меч.nif": b"sword"})
        assert open_archive(path).names == ["меч.nif"]
    assert open_archive(path).names == ["ìå÷.nif"]


def test_a_changed_archive_is_read_again(tmp_path):
    for files in (FILES, {"other.nif": b"new"}):
        assert contents(packed(tmp_path / "a.bsa", files)) == lowered(files)


def test_a_bsa_has_the_games_hashes_in_their_order(tmp_path):
    assert bsa.name_hash(b"meshes\\r\\xkwama worker.nif") == (0x6D446E35, 0x2C3F5A1E)
    path = packed(tmp_path / "a.bsa", FILES)
    start = 12 + struct.unpack_from("<I", path.read_bytes(), 4)[0]
    hashes = list(struct.iter_unpack("<2I", path.read_bytes()[start : start + 32]))
    names = [name.replace("/", "\\").encode() for name in open_archive(path).names]
    assert hashes == sorted(hashes) == list(map(bsa.name_hash, names))


@pytest.mark.openmw
@pytest.mark.skipif(not shutil.which("bsatool"), reason="bsatool is not installed")
def test_bsatool_extracts_our_bsa(tmp_path):
    command = ["bsatool", "extractall", packed(tmp_path / "a.bsa", FILES), tmp_path / "out"]
    subprocess.run(command, check=True, timeout=60, capture_output=True)
    assert {name: (tmp_path / "out" / name).read_bytes() for name in lowered(FILES)} == lowered(
        FILES
    )


def test_zenkit_reads_our_vdf(tmp_path):
    vfs = pytest.importorskip("zenkit").Vfs()
    vfs.mount_disk(str(packed(tmp_path / "a.vdf", FILES)))
    for name, data in FILES.items():
        assert not data or vfs.resolve(name).data == data


def test_rwfury_reads_our_img(tmp_path):
    image = pytest.importorskip("rwfury").Img.from_file(str(packed(tmp_path / "a.img", FILES)))
    for name, data in FLAT.items():
        assert image.read(name) == data + bytes(-len(data) % 2048)


@pytest.mark.parametrize("name", [b"..\\..\\xx", b"a\\.. \\xx", b"c:\\a\\xxx", b"\\etc\\xxx"])
def test_a_name_that_leads_out_of_the_folder_is_refused(name, tmp_path):
    path = patched(packed(tmp_path / "a.bsa", {"abcdefgh": b"!"}), b"abcdefgh", name)
    with pytest.raises(FormatError, match="leads out of the archive"):
        open_archive(path)


def test_folders_in_a_cycle_are_refused(tmp_path):
    path = packed(tmp_path / "a.vdf", {"a/b.txt": b"!"})
    patched(path, b"A".ljust(64) + b"\1", b"A".ljust(64) + b"\0")
    with pytest.raises(FormatError, match="cycle"):
        open_archive(path)


def peak_memory(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_an_entry_that_inflates_past_its_size_is_given_up_at_once(tmp_path):
    bomb = bytes(20 << 20)
    pak = packed(tmp_path / "a.pkm", {"a.txt": bomb})
    patched(pak, struct.pack("<2I", 5, len(bomb)), struct.pack("<2I", 5, 100))

    def refuse():
        for path in (pak, tmp_path / "a.vdf"):
            with pytest.raises(FormatError, match="inflates past its stated size of 100 bytes"):
                read_bytes(path / "a.txt")

    zipped_vdf(tmp_path / "a.vdf", bomb, stated=100)
    assert peak_memory(refuse) < 1 << 20


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.bsa", b"BSA\0" + bytes(32), "Oblivion"),
        ("a.bsa", struct.pack("<3I", 0x100, 1 << 31, 1 << 27), "the limit is"),
        ("a.img", b"VER2" + bytes(32), "San Andreas"),
        ("a.img", bytes(2048), "a.dir, is missing"),
        ("a.lib", b"NL" + bytes(32), "RsLi"),
        ("a.vdf", bytes(300), "does not start like a VDF"),
        ("a.pak", b"", "cut off"),
    ],
)
def test_what_is_no_archive_of_these_games_is_refused_by_its_name(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(FormatError, match=cause):
        read_bytes(tmp_path / name / "a.nif")


SMALL = {name: data[:40] for name, data in FILES.items()}
DAMAGED = {
    "a.bsa": lambda path: packed(path, SMALL),
    "a.img": lambda path: packed(path, SMALL),
    "a.vdf": lambda path: packed(path, SMALL, date=0),
    "zipped.vdf": lambda path: zipped_vdf(path, b"text" * 40),
    "a.pkm": lambda path: packed(path, SMALL),
    "zipped.pak": zipped,
    "a.rlb": lambda path: packed(path, {name: data[:40] for name, data in FLAT.items()}),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_archive_is_refused_or_gives_files_of_their_stated_sizes(name, tmp_path):
    path = DAMAGED[name](tmp_path / name)
    index, outcomes = files_of(path)[-1], set()
    for number, data in enumerate(mutations(index.read_bytes(), seed=16, count=COUNT)):
        index.write_bytes(data)
        os.utime(index, (number, number))
        try:
            archive = open_archive(path)
            for row, entry in enumerate(archive.names):
                assert sum(map(len, archive.chunks(row))) == archive.sizes[row]
                assert not {"", ".", ".."} & set(entry.split("/")) and ":" not in entry
                assert Lookup().first_file([path], [entry])
            outcomes.add("read")
        except FormatError as error:
            assert error.path and error.cause
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
