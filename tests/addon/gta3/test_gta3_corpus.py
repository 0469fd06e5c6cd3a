"""Real maps, and the A3D files derived from them."""

import shutil

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from support.blender import (
    assert_poses,
    clear,
    exported,
    farthest,
    meshes,
    save_and_reopen,
    seen_vertices,
)
from support.corpus import corpus_file, corpus_files, expected
from support.gta3_blender import add_shape, compiled, duplicate, named, panel, saved
from support.gta3_samples import changed_lines

pytestmark = pytest.mark.usefixtures("blender")


@pytest.mark.parametrize("path", corpus_files(".a3d", ".ide", ".ipl", ".col"))
def test_a_file_shows_what_it_holds_and_comes_back_as_the_same_bytes(path, tmp_path):
    import_file(path, scale=1)
    entry, objects = expected(path), bpy.data.objects
    assert_poses(entry)
    assert not any(mesh.validate() for mesh in bpy.data.meshes)
    empties = [obj.empty_display_type for obj in objects if obj.type == "EMPTY"]
    rows = entry.get("rows", {})
    records = entry.get("components") or entry.get("models") or rows.get("inst") or rows.get("objs")
    assert empties.count("PLAIN_AXES") == (records or 0)
    if "boxes" in entry:
        assert empties.count("SPHERE") == entry["spheres"]
        assert sum(obj.oldbones.is_box for obj in objects) == entry["boxes"]
        shown = sum(len(obj.data.polygons) for obj in meshes() if not obj.oldbones.is_box)
        assert shown == entry["triangles"]
    assert exported(tmp_path / path.name) == path.read_bytes()


def triangles(model):
    """Each face as the nine numbers of its corners, in their order, and its surface."""
    corners = model.vertices[model.faces["indices"]].reshape(-1, 9)
    return np.column_stack([corners, model.faces["surface"], model.faces["piece"]])


def assert_same_collision(model, real):
    mine, theirs = triangles(model), triangles(real)
    by_surface = [each[np.argsort(each[:, 9], kind="stable")] for each in (mine, theirs)]
    np.testing.assert_allclose(*by_surface, atol=2e-3)
    for key in ("minimum", "maximum", "centre", "radius"):
        np.testing.assert_allclose(getattr(model, key), getattr(real, key), atol=2e-3)


def test_csite_compiles_to_the_map_that_it_was_derived_from(tmp_path):
    real_ide = corpus_file("csite.ide")
    import_file(corpus_file("csite.a3d"))
    placed, defined, solid = compiled(tmp_path / "site.ipl", ids_from=str(real_ide))
    for row, real in zip(placed, read(corpus_file("csite.ipl")).instances, strict=True):
        assert (row.id, row.model, row.scale) == (real.id, real.model, real.scale)
        assert row.position + row.quaternion == pytest.approx(
            real.position + real.quaternion, abs=1e-6
        )
    assert defined == {row.model: row for row in read(real_ide).definitions}
    real_models = read(corpus_file("ul_gtw_csite.col")).models
    assert solid.keys() == {model.name for model in real_models}
    for real in real_models:
        assert_same_collision(solid[real.name], real)
    models = pytest.importorskip("rwfury").Col.from_file(str(tmp_path / "site.col")).models
    assert (len(models), sum(len(model.faces) for model in models)) == (31, 7102)


def test_an_independent_reader_opens_the_compiled_collision(tmp_path):
    rwfury = pytest.importorskip("rwfury")
    import_file(corpus_file("commented.a3d"))
    export_file(tmp_path / "props.col")
    models = {each.name: each for each in rwfury.Col.from_file(str(tmp_path / "props.col")).models}
    assert sum(len(model.faces) for model in models.values()) == 352
    ball = models["ulp_golfball"]
    assert (len(ball.boxes), len(ball.spheres), ball.spheres[0].surface.material) == (1, 1, 12)


def test_a_map_goes_to_a3d_and_back(tmp_path):
    source = corpus_file("csite.ipl")
    import_file(source)
    export_file(tmp_path / "site.a3d")
    clear()
    import_file(tmp_path / "site.a3d")
    assert_poses(expected(corpus_file("csite.a3d")))
    placed, defined, solid = compiled(tmp_path / "site.ipl", ids_from=str(corpus_file("csite.ide")))
    real = read(source).instances
    assert [(row.id, row.position) for row in placed] == [(row.id, row.position) for row in real]
    assert defined == {row.model: row for row in read(corpus_file("csite.ide")).definitions}
    for model in read(corpus_file("ul_gtw_csite.col")).models:
        assert_same_collision(solid[model.name], model)


def test_the_ground_faces_up():
    import_file(corpus_file("ul_generic.col"))
    faces = named("gtw_road1Bh2_mesh").data.polygons
    assert min(face.normal.z for face in faces) > -0.1
    assert max(face.normal.z for face in faces) > 0.99


@pytest.mark.parametrize("name", ["csite.a3d", "csite.ipl"])
def test_repeats_share_their_mesh_and_moving_one_changes_one_line(name, tmp_path):
    source = corpus_file(name)
    import_file(source).objects[0].location.x += 2.5
    assert len(meshes()) > 170
    assert len(bpy.data.meshes) < 40
    old, new = source.read_bytes().splitlines(), exported(tmp_path / name).splitlines()
    ((before, after),) = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    assert after == before.replace(b"1193.2,", b"1195.7,")


def test_building_a_district(tmp_path):
    source = shutil.copy(corpus_file("csite.a3d"), tmp_path)
    import_file(source)
    walls, vent = named("gtw_cs_walls_l0"), named("gtw_cs_airvent_l0")
    walls.location.y += 40
    copy = duplicate(walls)
    copy.location.x -= 120
    copy.rotation_euler.z += 1
    box = add_shape(vent, "box", location=(0, 0, 50), scale=(2, 4, 6))
    panel(box).gta3_surface_choice = "7"
    lights = panel(walls, copy, vent)
    lights.gta3_timed, lights.gta3_time_on, lights.gta3_time_off = True, 20, 6
    (tmp_path / "csite.a3d").unlink()
    save_and_reopen(tmp_path)
    seen = seen_vertices()
    placed, defined, solid = compiled(tmp_path / "district.ipl", first_id=5000)
    assert len(placed) == 187
    assert sorted(row.id for row in defined.values()) == list(range(5000, 5031))
    assert all(row.id == defined[row.model].id for row in placed)
    timed = {name: row.hours for name, row in defined.items() if row.hours}
    assert timed == {"gtw_cs_walls": (20, 6), "gtw_cs_airvent": (20, 6)}
    (row,) = solid["gtw_cs_airvent"].boxes
    assert (*row["minimum"], *row["maximum"], row["surface"]) == (-1, -2, 47, 1, 2, 53, 7)
    assert solid["gtw_cs_airvent"].maximum[2] == 53
    clear()
    import_file(tmp_path / "district.ipl")
    assert max(farthest(seen, seen_vertices()), farthest(seen_vertices(), seen)) < 2e-3


def test_a_maps_edits_go_to_the_files_that_its_models_came_from(tmp_path):
    for name in ("csite.ipl", "csite.ide", "ul_gtw_csite.col"):
        shutil.copy(corpus_file(name), tmp_path)
    import_file(tmp_path / "csite.ipl")
    panel(named("gtw_cs_wood")).gta3_distance = 123.4
    named("gtw_cs_wood_mesh").data.vertices[0].co.z += 0.5
    assert saved(tmp_path / "csite.ipl", all_three=True) == read(corpus_file("csite.ipl"))
    assert len(list(tmp_path.iterdir())) == 3
    _, added = changed_lines(*(each.read_bytes() for each in pair_of("csite.ide", tmp_path)))
    assert [line.strip() for line in added] == [b"4044, gtw_cs_wood, gt_csite, 1, 123.4, 0"]
    old, new = (np.fromfile(each, np.uint8) for each in pair_of("ul_gtw_csite.col", tmp_path))
    assert np.ptp(np.flatnonzero(old != new)) < 4


def pair_of(name, folder):
    return corpus_file(name), folder / name
