import json

import pytest
from oldbones import core
from oldbones.core.context import Context
from oldbones.core.errors import FormatError
from oldbones.core.files.lookup import Lookup
from oldbones.core.parkan.codecs import mat0, texm, wear
from oldbones.core.parkan.describing import describe_archive, describe_table
from oldbones.core.parkan.library import Library
from support import parkan_samples as samples
from support.loaded_images import pixels_in_blender
from support.mutations import mutations


@pytest.mark.parametrize(
    ("materials", "name", "found_by"),
    [
        (["FIRST", "DEFAULT", "WALL"], "WALL", "name"),
        (["FIRST", "default"], "default", "default"),
        (["FIRST", "ANOTHER"], "FIRST", "first"),
    ],
)
def test_a_material_is_found_by_name_else_default_else_first(materials, name, found_by, tmp_path):
    resolved = Library.near(Context(samples.install(tmp_path, materials))).material("Wall")
    assert (resolved.name, resolved.found_by) == (name, found_by)


def test_a_material_leads_to_its_image(tmp_path):
    library = Library.near(Context(samples.install(tmp_path)))
    (texture,) = library.material("Wall").material.textures
    assert (pixels_in_blender(library.textures.image_file(texture)) == (255, 0, 0, 255)).all()
    assert library.lightmaps.image_file(texture) is None


def test_the_closest_library_wins(tmp_path):
    path = samples.install(tmp_path)
    closer = samples.archive(("CLOSE", b"MAT0", samples.material()))
    path.with_name("material.lib").write_bytes(closer)
    assert Library.near(Context(path)).material("Wall").name == "CLOSE"


def test_a_run_over_folders_reads_each_library_once_and_takes_the_closest(tmp_path):
    path, lookup = samples.install(tmp_path), Lookup()
    path.with_name("material.lib").write_bytes(
        samples.archive(("CLOSE", b"MAT0", samples.material()))
    )
    inner, outer = (Library.near(Context(at, lookup=lookup)) for at in (path, tmp_path / "a.wea"))
    assert inner.textures is outer.textures
    assert (inner.material("Wall").name, outer.material("Wall").name) == ("CLOSE", "WALL")


def test_a_table_that_a_mod_manager_has_linked_in_takes_the_libraries_above_the_link(tmp_path):
    (tmp_path / "game").mkdir()
    link = samples.install(tmp_path / "game")
    staged = link.rename(tmp_path / link.name)
    try:
        link.symlink_to(staged)
    except OSError:
        pytest.skip("this account cannot make links")
    assert Library.near(Context(link)).material("Wall").name == "WALL"


def test_info_gives_each_rows_handle_and_what_it_resolves_to(tmp_path):
    path = samples.install(tmp_path)
    facts = json.loads(json.dumps(describe_table(core.read(path), Context(path))))
    assert [list(row.values()) for row in facts["rows"]] == [
        [0, "Wall", "WALL", "name", ["WALL.0"], []],
        [1, "MISSING", "DEFAULT", "default", ["DEFAULT.0"], ["DEFAULT.0"]],
    ]
    assert [row["slot"] for row in facts["lightmap_rows"]] == [1, -1]


def test_info_on_an_archive_gives_its_tables_even_past_a_bad_one(tmp_path):
    path = samples.install(tmp_path).with_name("static.rlb")
    path.write_bytes(samples.archive(("a.wea", b"WEAR", b"0"), ("b.wea", b"WEAR", samples.TABLE)))
    bad, good = describe_archive(core.read(path), Context(path))["tables"]
    assert "0 materials" in bad["error"]
    assert [row["handle"] for row in good["rows"]] == [0x10000, 0x10001]


def test_without_libraries_nothing_resolves(tmp_path):
    facts = describe_table(wear.parse(samples.TABLE), Context(tmp_path / "alone.wea"))
    assert set(facts["libraries"].values()) == {None}
    assert [row["material"] for row in facts["rows"]] == [None, None]


def test_a_damaged_material_is_named_with_its_library(tmp_path):
    path = samples.install(tmp_path)
    (tmp_path / "MATERIAL.LIB").write_bytes(samples.archive(("WALL", b"MAT0", b"\1\0\0\0")))
    with pytest.raises(FormatError, match=r'MATERIAL\.LIB, byte 4, entry "WALL"'):
        Library.near(Context(path)).material("Wall")


@pytest.mark.parametrize(("version", "size"), [(1, 0), (2, 2), (3, 6), (4, 10), (6, 10)])
def test_a_material_of_each_version_is_read(version, size):
    material = mat0.read(samples.material("A.0", "", "B.0", metadata=bytes(size)), version, flags=8)
    assert material.textures == ["A.0", "B.0"]
    assert material.phases[0].diffuse == (4, 5, 6, 7)
    assert material.animations[0].keys["time"].tolist() == [0, 200, 400]
    assert material.blend_mode == "add"


@pytest.mark.parametrize(
    ("format", "pixel", "colour"),
    [
        (0, b"\1", (6, 5, 4, 255)),
        (565, b"\xe0\x07", (0, 255, 0, 255)),
        (556, b"\x3f\x00", (0, 0, 255, 255)),
        (4444, b"\x34\x12", (0x22, 0x33, 0x44, 0x11)),
        (88, b"\1\2", (2, 2, 2, 1)),
        (888, b"\1\2\3\4", (3, 2, 1, 255)),
        (8888, b"\1\2\3\4", (3, 2, 1, 4)),
    ],
)
def test_a_texture_of_each_format_reaches_blender(format, pixel, colour):
    palette = b"" if format else bytes(range(256)) * 4
    texture = texm.read(samples.texture(format, pixel, palette, pages=[(0, 1, 0, 2)]))
    assert (pixels_in_blender(texm.to_image_file(texture)) == colour).all()
    assert texture.pages["height"].tolist() == [2]


@pytest.mark.parametrize(
    ("read", "good"),
    [
        (lambda data: mat0.read(data, 6).textures, samples.material("A.0", "B.0")),
        (lambda data: texm.to_image_file(texm.read(data)), samples.texture(pages=[(0, 1, 0, 1)])),
    ],
    ids=["MAT0", "Texm"],
)
def test_damage_is_refused_or_read(read, good):
    refused = 0
    for data in mutations(good, 1, 500):
        try:
            read(data)
        except FormatError:
            refused += 1
    assert 0 < refused < 500
