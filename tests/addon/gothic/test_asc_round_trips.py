import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from support import gothic_text_samples as samples
from support.blender import (
    assert_poses,
    assert_same_shape,
    clear,
    exported,
    meshes,
    save_and_reopen,
    seen_vertices,
)
from support.corpus import corpus_file, corpus_files, expected
from support.mutations import mutations

pytestmark = pytest.mark.usefixtures("blender")


def opened(folder, data, **options):
    (folder / "model.asc").write_bytes(data)
    return import_file(folder / "model.asc", **options)


@pytest.mark.parametrize("path", corpus_files(".asc", ".mds", ".mms"))
def test_an_unedited_file_comes_back_as_the_same_bytes(path, tmp_path):
    import_file(path, scale=1)
    assert_poses(expected(path))
    assert not any(obj.data.validate() for obj in meshes())
    export_file(tmp_path / path.name)
    assert samples.contents(tmp_path) == {path.name: path.read_bytes()}


@pytest.mark.parametrize("saved_as", samples.SAVED_AS)
@pytest.mark.parametrize("data", [samples.SKINNED_ASC, samples.MAX_ASE], ids=["skinned", "max"])
def test_files_as_users_save_them_come_back_the_same(data, saved_as, tmp_path):
    data = samples.SAVED_AS[saved_as](data)
    opened(tmp_path, data)
    assert len(meshes()) == 1
    assert exported(tmp_path / "out.asc") == data


def test_export_needs_nothing_but_the_blend(tmp_path):
    opened(tmp_path, samples.SKINNED_ASC)
    (tmp_path / "model.asc").unlink()
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "out.asc") == samples.SKINNED_ASC


def test_what_is_not_shown_is_named(tmp_path):
    keys = opened(tmp_path, samples.MAX_ASE).report.warnings
    assert any("Camera with 3ds Max's own keys" in each for each in keys)
    bones = opened(tmp_path, samples.SKINNED_ASC).report.warnings
    assert any("weighted to Bip01 Spine, which the file lacks" in each for each in bones)


def test_a_wrong_count_is_refused_with_its_line(tmp_path):
    data = samples.SKINNED_ASC.replace(b"NUMVERTEX 4", b"NUMVERTEX 5")
    line = samples.line_with(data, b"NUMVERTEX 5")
    with pytest.raises(FormatError, match=f"line {line}.*declares 5, but 4 are listed"):
        opened(tmp_path, data)


def test_frames_keep_their_numbers_and_angles_turn_clockwise(tmp_path):
    samples.beetle(tmp_path)
    import_file(tmp_path / "anims" / "WALK.ASC", scale=1)
    bpy.context.scene.frame_set(10)
    foot = bpy.context.object.pose.bones["ZS_FOOT"].head
    assert foot[:] == pytest.approx((40 + 30 * np.cos(0.5), 10 + 30 * np.sin(0.5), 50), abs=1e-3)


def test_an_armour_is_its_compiled_form_half_turned():
    import_file(corpus_file("Armor_Worker.asc"))
    source = seen_vertices()
    clear()
    import_file(corpus_file("ARMOR_WORKER.MDM"))
    assert_same_shape(source * (-1, -1, 1), seen_vertices())


def test_a_compiled_model_is_turned_back_for_the_compiler(tmp_path):
    import_file(corpus_file("ARMOR_WORKER.MDM"))
    export_file(tmp_path / "armour.asc")
    (mesh,) = (node.mesh for node in read(tmp_path / "armour.asc").nodes if node.mesh)
    assert_same_shape(
        read(corpus_file("Armor_Worker.asc")).node("zm_Worker").mesh.vertices, mesh.vertices
    )


def test_a_compiled_node_and_its_mesh_become_one_node(tmp_path):
    import_file(corpus_file("SCROLLMOB_KLOSTER.MDL"))
    seen = seen_vertices()
    export_file(tmp_path / "desk.asc")
    book, slot = read(tmp_path / "desk.asc").nodes
    assert (book.name, slot.name, slot.parent) == ("ZM_BOOK1", "ZS_POS0", "ZM_BOOK1")
    assert_same_shape(seen * (-100, -100, 100), book.mesh.vertices)


def test_damaged_files_are_refused_or_come_back_the_same(tmp_path):
    samples.flag(tmp_path)
    wave = (tmp_path / "Flag_Wave.asc").read_bytes()
    accepted = 0
    for seed, sample in enumerate((samples.SKINNED_ASC, samples.MAX_ASE, wave)):
        for data in mutations(sample, seed, 40, text=True):
            try:
                opened(tmp_path, data)
            except FormatError:
                continue
            accepted += 1
            assert exported(tmp_path / "out.asc") == data
            clear()
    assert accepted > 10
