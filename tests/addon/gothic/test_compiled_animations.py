"""MAN and MMB files in Blender."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.versions import fcurves
from oldbones.core import FormatError, read, write
from oldbones.core.gothic.codecs import man, mdh
from support import gothic_compiled_samples as samples
from support.blender import (
    armature,
    clear,
    exported,
    go_to,
    inventory,
    meshes,
    reimported,
    seen_vertices,
)
from support.corpus import corpus_file, corpus_files

pytestmark = pytest.mark.usefixtures("blender")

SIT_DOWN = "HUMANS-T_SCROLLMOB_STAND_2_S0.MAN"
JOINTS = [f"BIP01 {name}" for name in ("HEAD", "L HAND", "R FINGER0", "L TOE0", "R CALF")]


def joints(seconds):
    go_to(seconds)
    bones = {bone.name.upper(): bone for bone in armature().pose.bones}
    return np.array([armature().matrix_world @ bones[name].head for name in JOINTS])


def curves(datablock, path_end):
    action = datablock.animation_data.action
    return [each for each in fcurves(action, datablock) if each.data_path.endswith(path_end)]


def open_wave(folder, animation=None):
    files = {"BUG-S_WAVE.MAN": animation or samples.animation(), "BUG.MDL": samples.model()}
    path = samples.written(folder, files)
    import_file(path, scale=1)
    return path


@pytest.mark.parametrize("model", ["ARMOR_WORKER.MDM", "Armor_Worker.asc"])
@pytest.mark.parametrize("path", corpus_files(".man"))
def test_a_real_man_comes_back_as_the_same_bytes(path, model, tmp_path):
    import_file(corpus_file(model))
    import_file(path)
    assert len(bpy.data.armatures) == 1
    assert exported(tmp_path / path.name) == path.read_bytes()


@pytest.mark.parametrize(
    ("model", "turn"), [(None, 1), ("Armor_Worker.asc", 1), ("ARMOR_WORKER.MDM", -1)]
)
def test_a_man_plays_like_the_frames_of_its_asc(model, turn):
    source = corpus_file("HUM_SCROLLWRITING_256.ASC")
    import_file(source, scale=1)
    first = bpy.data.actions[0].frame_range[0] + 1 - read(source).timing.first_frame
    frames = np.array([joints((first + frame) / 25) for frame in (0, 5, 11)])
    assert np.abs(frames[0] - frames[2]).max() > 10
    clear()
    if model:
        import_file(corpus_file(model), scale=1)
    import_file(corpus_file(SIT_DOWN), scale=1)
    played = np.array([joints(frame / 25) for frame in (0, 5, 11)])
    # A thigh stands nearly half a turn from the pelvis, where 16-bit rotations are coarsest.
    assert np.abs(played * (turn, turn, 1) - frames).max() < 0.5


@pytest.mark.parametrize("model", ["ARMOR_WORKER.MDM", "Armor_Worker.asc"])
def test_changing_one_key_changes_one_sample_and_zenkit_finds_it(model, tmp_path):
    zenkit = pytest.importorskip("zenkit")
    path, out = corpus_file(SIT_DOWN), tmp_path / SIT_DOWN
    import_file(corpus_file(model))
    import_file(path)
    head = next(bone.name for bone in armature().data.bones if bone.name.upper() == "BIP01 HEAD")
    curves(armature(), f'["{head}"].rotation_quaternion')[1].keyframe_points[4].co.y += 0.2
    export_file(out)
    assert np.argwhere(read(out).samples != read(path).samples).tolist() == [[4, 6]]
    old, new = (zenkit.ModelAnimation.load(str(each)).samples[4 * 34 + 6] for each in (path, out))
    assert max(abs(getattr(old.rotation, at) - getattr(new.rotation, at)) for at in "xyz") > 0.05


def test_a_longer_action_with_a_new_track_plays_the_same_after_export(tmp_path):
    path = open_wave(tmp_path)
    root = armature().pose.bones["BIP01"]
    for frame, place in ((0, 0), (6, -200)):
        root.location.x = place
        root.keyframe_insert("location", frame=frame)
    seen = [seen_vertices(frame / 25) for frame in range(7)]
    export_file(path)
    assert read(path).samples.shape == (7, 2)
    clear()
    import_file(path, scale=1)
    assert np.allclose([seen_vertices(frame / 25) for frame in range(7)], seen, atol=0.02)


def test_a_man_goes_on_the_model_of_a_script_turned_back(tmp_path):
    nodes = read(corpus_file("MBG_BODY.ASC")).nodes
    names = [node.name.upper() for node in nodes if node.name.startswith("Bip")]
    animation = samples.animation()
    animation.nodes, animation.checksum = np.array([0]), mdh.checksum_of(names)
    man.set_positions(animation, [[(10, 20, 30)]] * 3)
    path = samples.written(tmp_path, {"MEATBUG-S_WAVE.MAN": animation})
    import_file(corpus_file("MEATBUG.MDS"), scale=1, animations=False)
    import_file(path)
    go_to(0)
    assert np.allclose(armature().pose.bones["Bip01"].head, (-10, -30, 20), atol=0.01)
    assert exported(tmp_path / "OUT.MAN") == path.read_bytes()


def test_a_models_animations_open_with_it(tmp_path):
    files = {"BUG.MDL": samples.model(), "bug-s_wave.man": samples.animation()}
    import_file(samples.written(tmp_path, files), scale=1)
    go_to(2 / 25)
    assert armature().animation_data.action.name == "S_WAVE"
    assert armature().pose.bones["BIP01 ARM"].head.z == pytest.approx(80, abs=0.01)


def test_events_are_markers_that_can_be_moved(tmp_path):
    animation = samples.animation()
    animation.events = [man.Event(frame=1, tag="STEP")]
    path = open_wave(tmp_path, animation)
    (marker,) = armature().animation_data.action.pose_markers
    assert (marker.name, marker.frame) == ("STEP", 1)
    marker.frame = 2
    export_file(path)
    assert read(path).events == [man.Event(frame=2, tag="STEP")]


def test_a_man_of_another_hierarchy_is_refused_for_its_checksum(tmp_path):
    animation = samples.animation()
    animation.checksum = 0xBAD
    before = inventory()
    with pytest.raises(FormatError, match=r"checksum does not match.*0x00000bad"):
        open_wave(tmp_path, animation)
    assert inventory() == before


def test_every_frame_of_a_real_mmb_plays(tmp_path):
    document = read(corpus_file("morph0.mmb"))
    shoot = document.animations[1]
    document.animations = [shoot]
    write(document, tmp_path / "BOW.MMB")
    import_file(tmp_path / "BOW.MMB", scale=1, weld=False)
    for frame in (0, 2.5, 9):
        points = document.rest_positions.copy()
        points[shoot.vertices] += shoot.samples[[int(frame), round(frame + 0.1)]].mean(axis=0)
        assert np.allclose(seen_vertices(frame / 25), points[:, [0, 2, 1]], atol=1e-3)


def test_reshaping_one_frame_changes_that_frame_and_zenkit_finds_it(tmp_path):
    zenkit = pytest.importorskip("zenkit")
    path, out = corpus_file("morph0.mmb"), tmp_path / "BOW.MMB"
    import_file(path, scale=1, weld=False)
    meshes()[0].data.shape_keys.key_blocks["S_SHOOT 03"].data[26].co.z += 5
    export_file(out)
    wanted = read(path)
    sample = samples.xyz(zenkit.MorphMesh.load(str(out)).animations[1].samples)[3 * 3 + 1]
    assert sample[1] == pytest.approx(wanted.animations[1].samples[3, 1, 1] + 5, abs=1e-4)
    wanted.animations[1].samples = wanted.animations[1].samples.copy()
    wanted.animations[1].samples[3, 1, 1] = sample[1]
    write(wanted, tmp_path / "WANTED.MMB")
    assert out.read_bytes() == (tmp_path / "WANTED.MMB").read_bytes()


def test_a_morph_mesh_takes_a_new_rest_shape_more_moving_vertices_and_more_frames(tmp_path):
    path = samples.written(tmp_path, {"SPIKE.MMB": samples.morph_mesh()})
    import_file(path)
    obj = meshes()[0]
    keys = obj.data.shape_keys
    for points in (obj.data.vertices, *(key.data for key in keys.key_blocks)):
        points[1].co.x += 0.5
    keys.key_blocks["S_GROW 01"].data[3].co.y += 0.2
    (curve,) = curves(keys, '["S_GROW 01"].value')
    curve.keyframe_points[1].co.x = 4
    seen = [seen_vertices(frame / 25) for frame in range(5)]
    reimported(path)
    assert np.allclose([seen_vertices(frame / 25) for frame in range(5)], seen, atol=1e-5)
    document = read(path)
    assert document.animations[0].vertices.tolist() == [2, 3]
    assert document.rest_positions[1, 0] == document.mesh.positions[1, 0] == pytest.approx(150)
