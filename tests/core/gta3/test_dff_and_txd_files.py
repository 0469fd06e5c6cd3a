import struct
from dataclasses import replace

import numpy as np
import pytest
from oldbones import core
from oldbones.core.checking import check_file
from oldbones.core.context import Context
from oldbones.core.diff import differences
from oldbones.core.errors import ConflictError
from oldbones.core.gta3 import textures
from oldbones.core.gta3.adapter.dff import to_scene
from oldbones.core.gta3.codecs import dff, txd
from oldbones.core.gta3.codecs.txd_pixels import image_file, new_texture, repainted
from oldbones.core.gta3.merging.txd import merge
from oldbones.core.text import code_page
from support import dff_samples as samples
from support.corpus import corpus_files, expected
from support.dff_samples import III, OLD, QUARTERS, VICE_CITY, Packer, floats, words
from support.findings import assert_found
from support.loaded_images import pixels_in_blender


@pytest.mark.parametrize("path", corpus_files(".dff", ".txd"))
def test_a_real_file_has_its_counts_and_comes_back_the_same(path):
    codec, data = dff if path.suffix == ".dff" else txd, path.read_bytes()
    document = codec.parse(data)
    assert codec.serialise(document) == data
    facts = codec.summarise(document)
    assert expected(path) and {key: facts[key] for key in expected(path)} == expected(path)


@pytest.mark.parametrize("path", corpus_files(".dff"))
def test_another_reader_finds_the_same_faces(path):
    rwfury = pytest.importorskip("rwfury")
    theirs = rwfury.Dff.from_file(str(path))
    scene = to_scene(core.read(path), Context(path))
    meshes = {
        node.mesh.positions.tobytes(): node.mesh for node in scene.nodes.values() if node.mesh
    }
    for geometry in theirs.geometries:
        mesh = meshes[floats(geometry.vertices)]
        drawn = [index for split in geometry.bin_mesh.splits for index in split.indices]
        assert mesh.triangles.ravel().tolist() == drawn


@pytest.mark.parametrize("stamp", [OLD, III, VICE_CITY])
def test_each_version_shows_the_same_van(stamp, tmp_path):
    data = samples.van(stamp)
    document = dff.parse(data)
    assert dff.serialise(document) == data
    scene = to_scene(document, Context(tmp_path / "van.dff"))
    nodes = {node.name: node for node in scene.nodes.values()}
    assert [name for name, node in nodes.items() if node.hidden] == ["door_hi_dam"]
    assert nodes["wheel_l"].mesh is nodes["wheel_r"].mesh
    assert nodes["door_hi_ok"].mesh.triangles.tolist() == [[0, 1, 2], [2, 1, 3]]
    body = nodes["chassis_hi"].mesh
    assert [scene.materials[body.materials[at]].name for at in body.slots()] == [
        "Colour 3CFF00",
        "Logo",
    ]
    assert scene.materials[nodes["wheel_l"].mesh.materials[0]].colour == (1, 1, 1)


@pytest.mark.parametrize(
    ("codec", "data", "cause"),
    [
        (dff, samples.van_textures(), "not a DFF"),
        (txd, samples.van(), "not a TXD"),
        (dff, samples.van()[:900], "cut off"),
        (dff, samples.van().replace(b"\xfa\0\2\0", b"\xfa\0\2\1"), "for a console"),
        (dff, samples.van().replace(words(0, 1, 2, 3, 3), words(0, 1, 2, 3, 9)), "vertex 9"),
        (dff, Packer().clump([(b"a", 0, (0, 0, 0))], [], []), "parent of frame 0"),
        (dff, Packer().clump([(b"a", -1, (0, 0, 0))], [], [(0, 0)]), "atomic 0"),
        (txd, samples.van_textures().replace(b"\x08\0\0\0\2\x11", b"PS2\0\2\x11"), "console"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_says_where_and_why(codec, data, cause):
    with pytest.raises(core.FormatError, match=cause) as refusal:
        codec.parse(data)
    assert refusal.value.offset is not None


def test_what_exporters_leave_in_a_txd_is_kept():
    pack = Packer()
    first, second = (pack.texture(name, 0x500, bytes(64)) for name in (b"a", b"b"))
    signed = pack.chunk(3, b"Made with some program")
    data = pack.chunk(0x16, pack.chunk(1, words(2)), first, pack.chunk(3), second, signed)
    assert [each.name for each in txd.parse(data).textures] == ["a", "b"]
    assert txd.serialise(txd.parse(data)) == data


def test_names_are_in_the_chosen_code_page():
    data = Packer().clump([("дом".encode("cp1251"), -1, (0, 0, 0))], [], [])
    with code_page.using("cp1251"):
        assert dff.parse(data).clump.frame_list.names() == ["дом"]
        assert dff.serialise(dff.parse(data)) == data


def _quarters(*values):
    return np.array(values).reshape(2, 2).repeat(2, 0).repeat(2, 1)


_SIXTEEN = bytes([*samples.RED, *samples.GREEN, *samples.BLUE, *samples.CLEAR]).ljust(64, b"\0")


@pytest.mark.parametrize(
    "texture",
    [
        (0x100, _quarters(0xFC00, 0x83E0, 0x801F, 0x7FFF).astype("<u2").tobytes(), 16),
        (0x300, _quarters(0xFF00, 0xF0F0, 0xF00F, 0x0FFF).astype("<u2").tobytes(), 16),
        (0x500, QUARTERS[..., [2, 1, 0, 3]].tobytes()),
        (0x2500, _quarters(0, 1, 2, 3).astype("u1").tobytes(), 8, 1, 0, _SIXTEEN * 16),
        (0x4500, _quarters(0, 1, 2, 3).astype("u1").tobytes(), 4, 1, 0, _SIXTEEN),
        (0x4500, bytes([0, 0x11] * 2 + [0x22, 0x33] * 2), 4, 1, 0, _SIXTEEN),
    ],
    ids=["1555", "4444", "8888", "PAL8", "PAL4", "packed PAL4"],
)
def test_each_pixel_format_shows_its_picture(texture):
    (parsed,) = txd.parse(Packer().dictionary(Packer().texture(b"a", *texture))).textures
    assert np.array_equal(pixels_in_blender(image_file(parsed.raster)), QUARTERS)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("platform", [8, 9])
def test_a_new_texture_has_its_picture_and_mipmaps(platform, compressed):
    pixels, document = QUARTERS.repeat(2, 0).repeat(2, 1), txd.parse(samples.van_textures())
    document.textures[0].raster.platform = platform
    data = txd.serialise(document.holding([new_texture("new", pixels, document, compressed)]))
    raster = txd.parse(data).textures[0].raster
    assert (raster.format, len(raster.levels)) == ("DXT3" if compressed else "8888", 4)
    assert raster.has_alpha and np.array_equal(pixels_in_blender(image_file(raster)), pixels)
    if platform == 9 or not compressed:  # rwfury does not know Direct3D 8's DXT.
        (theirs,) = pytest.importorskip("rwfury").Txd.from_bytes(data).textures
        assert theirs.to_rgba()[0][0] == pixels.tobytes()


def test_merging_keeps_the_textures_that_others_changed():
    base = txd.parse(samples.van_textures())
    logo, tyre, spare = base.textures
    flipped = QUARTERS[::-1]
    ours = base.holding([repainted(logo, flipped), tyre])
    added = new_texture("theirs", QUARTERS, base, True)
    theirs = base.holding([logo, repainted(tyre, flipped), spare, added])
    assert merge(base, ours, theirs, False).textures == [
        ours.textures[0],
        theirs.textures[1],
        added,
    ]
    with pytest.raises(ConflictError, match="logo"):
        merge(base, ours, base.holding([repainted(logo, QUARTERS), tyre, spare]), False)


def _game(folder, **files):
    """An installation whose IMG holds the files, and whose IDE gives the van the TXD "cars"."""
    (folder / "data").mkdir(parents=True)
    (folder / "models").mkdir()
    (folder / "data/gta3.dat").write_text("IDE DATA\\CARS.IDE\n")
    (folder / "data/cars.ide").write_text("cars\n90,\tVAN,  cars, car\nend\n")
    rows = (struct.pack("<2I24s", 4 * at, 4, name.encode()) for at, name in enumerate(files))
    (folder / "models/gta3.dir").write_bytes(b"".join(rows))
    (folder / "models/gta3.img").write_bytes(
        b"".join(each.ljust(8192, b"\0") for each in files.values())
    )
    return folder / "models/gta3.img"


def test_a_model_finds_the_txd_that_the_games_ide_gives_it(tmp_path):
    image = _game(
        tmp_path / "game", **{"van.dff": samples.van(), "CARS.TXD": samples.van_textures()}
    )
    assert textures.find("LOGO", Context(image / "van.dff")).path == image / "CARS.TXD"
    elsewhere = Context(tmp_path / "mod/van.dff", data_folders=[tmp_path / "game"])
    assert textures.find("Logo", elsewhere).path == image / "CARS.TXD"
    assert textures.find("cars.txd/tyre", replace(elsewhere, path=tmp_path / "a.ipl"))
    assert textures.find("other.txd/tyre", elsewhere) is None


def test_the_txd_of_the_models_name_comes_before_the_others(tmp_path):
    path = samples.write_van(tmp_path)
    (tmp_path / "a.txd").write_bytes(samples.van_textures())
    assert textures.find("logo", Context(path)).path.name == "van.txd"
    assert textures.find("logo", Context(tmp_path / "lorry.dff")).path.name == "a.txd"


@pytest.mark.parametrize(
    ("name", "old", "new", "severity", "words_"),
    [
        ("van.dff", b"tyre", b"lost", "warning", '"lost" was not found'),
        ("van.dff", floats([1, 1, 0.5]), floats([1, 1, np.nan]), "error", "not a number"),
        ("van.dff", words(5, 0, 0, 1), words(5, 4, 0, 1), "error", "uses material 4"),
        (
            "van.dff",
            words(0x10, len(samples.van()) - 32, III),
            words(0x10, len(samples.van()) - 32, 0x1803FFFF),
            "warning",
            "3.6.0.3",
        ),
        ("figure.dff", floats([0.75, 0.25]), floats([0.75, 0.75]), "warning", "add up"),
        ("figure.dff", words(0x100, 41, 0), words(0x100, 42, 0), "error", "no frame"),
        ("figure.dff", bytes([2, 1, 0, 0, 2]), bytes([2, 8, 0, 0, 2]), "error", "bone 8"),
        ("van.txd", b"tyre", b"LOGO", "warning", "two textures"),
        ("van.txd", b"\4\0\4\0\x20", b"\4\0\x08\0\x20", "error", "need 128 bytes"),
        ("van.txd", b"\4\0\4\0\x20", b"\4\0\3\0\x20", "warning", "power of two"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_check_finds_a_fault(name, old, new, severity, words_, tmp_path):
    path = samples.write_van(tmp_path).with_name(name)
    (tmp_path / "figure.dff").write_bytes(samples.figure())
    assert check_file(Context(path)) == []
    path.write_bytes(path.read_bytes().replace(old, new))
    assert_found(check_file(Context(path)), severity, words_)


def test_diff_names_the_part_and_the_texture(tmp_path):
    def told(name, old, new):
        return [str(each) for each in differences(old, new, tmp_path / name, tmp_path / name)]

    (moved,) = told(
        "a.dff", samples.van(), samples.van().replace(floats([-2, 2, 0]), floats([-3, 2, 0]))
    )
    assert "wheel_l" in moved
    old = samples.van_textures()
    (painted,) = told("a.txd", old, old.replace(b"\x1f\0\0\0", b"\x0f\0\0\0"))
    assert '"tyre"' in painted
    version, *rest = told("a.txd", old, old.replace(words(III), words(VICE_CITY)))
    assert not any("stamp" in line for line in rest)
    assert version == "version: from 3.3.0.2 to 3.4.0.3"
