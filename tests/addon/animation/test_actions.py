"""Which actions an export writes, and over which frames."""

import shutil

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.clips import find_clips
from oldbones.addon.blender.versions import assign_action
from oldbones.addon.stored.markers import read_markers
from support.blender import (
    activate,
    armature,
    assert_same_shape,
    clear,
    editing,
    exported,
    reimported,
    seen_vertices,
)
from support.command import EXAMPLES
from support.instancing import cube
from support.rigs import key, sway, tentacle

pytestmark = pytest.mark.usefixtures("blender")
formats = pytest.mark.parametrize("name", ["a.nif", "a.asc", "a.pkmdl"])
slotted = pytest.mark.skipif(bpy.app.version < (4, 4), reason="actions have no slots")


def names():
    return sorted(clip.name for clip in find_clips(list(bpy.context.scene.objects)))


def text_keys():
    return {m.text: m.time for action in bpy.data.actions for m in read_markers(action, 24)}


def last_key():
    return max(action.curve_frame_range[1] for action in bpy.data.actions)


def bend(rig, start=0, bone="middle"):
    key(rig.pose.bones[bone], "location", {start: (0, 0, 0), start + 24: (1, 0, 0)})
    return rig.animation_data.action


def shelve(owner, name):
    action = owner.animation_data.action
    action.name, action.use_fake_user = name, True
    assign_action(owner, None)


@pytest.mark.parametrize("name", ["a.nif", "a.asc"])
def test_an_unlinked_action_is_written_until_it_is_deleted(name, tmp_path):
    sway(tentacle()[0])
    reimported(path := tmp_path / name)
    seen_vertices(0.5)
    armature().animation_data.action = None
    assert exported(tmp_path / f"b{path.suffix}") == path.read_bytes()
    bpy.ops.oldbones.delete_animation()
    reimported(tmp_path / f"b{path.suffix}")
    assert not bpy.data.actions


def test_a_new_action_on_a_creature_is_a_further_group(tmp_path):
    sway(tentacle()[0])
    for text, frame in (("Idle: Start", 0), ("Idle: Stop", 24)):
        bpy.context.scene.timeline_markers.new(text, frame=frame)
    reimported(tmp_path / "a.nif")
    idle = seen_vertices(0.5)
    seen_vertices(0)
    armature().animation_data.action = None
    bend(armature()).name = "Walk"
    reimported(tmp_path / "b.nif")
    assert {"Idle: Stop", "Walk: Stop"} < text_keys().keys()
    assert_same_shape(idle, seen_vertices(0.5))


def test_a_constraint_rewrites_an_untouched_animation_only_when_asked(tmp_path):
    rig, _ = tentacle()
    bend(rig).name = "walk"
    reimported(model := tmp_path / "a.pkmdl")
    walk, rig = (tmp_path / "a.walk.ani").read_bytes(), armature()
    with editing(rig) as bones:
        goal = bones.new("aim")
        goal.head, goal.tail, goal.use_deform = (0, 1, 2), (0, 1, 3), False
    constraint = rig.pose.bones["tip"].constraints.new("IK")
    constraint.target, constraint.subtarget = rig, "aim"
    bpy.ops.oldbones.new_animation(name="wave")
    bend(rig, bone="aim")
    waving = seen_vertices(0.5)
    assert any("Follow Constraints" in str(each) for each in export_file(model).findings)
    assert (tmp_path / "a.walk.ani").read_bytes() == walk
    bpy.data.actions["walk"].oldbones.follows_constraints = True
    export_file(model)
    assert (tmp_path / "a.walk.ani").read_bytes() != walk
    clear()
    import_file(tmp_path / "a.wave.ani")
    assert_same_shape(waving, seen_vertices(0.5))


@formats
def test_a_new_action_starts_at_its_first_key(name, tmp_path):
    bend(tentacle()[0], start=1)
    wanted = [seen_vertices(frame / 24) for frame in (1, 2, 13)]
    reimported(tmp_path / name)
    assert last_key() == pytest.approx(24)
    for frame, seen in zip((0, 1, 12), wanted, strict=True):
        assert_same_shape(seen, seen_vertices(frame / 24), 1e-3)


@formats
@pytest.mark.parametrize("imported", [False, True])
def test_the_manual_frame_range_is_what_is_exported(name, imported, tmp_path):
    sway(tentacle()[0])
    if imported:
        reimported(tmp_path / name)
    action = armature().animation_data.action
    action.use_frame_range, action.frame_range = True, (6, 18)
    wanted = [seen_vertices(frame / 24) for frame in (6, 10, 18)]
    reimported(tmp_path / f"b{name}")
    start, stop = armature().animation_data.action.curve_frame_range
    assert stop - start == pytest.approx(12)
    for frame, seen in zip((0, 4, 12), wanted, strict=True):
        assert_same_shape(seen, seen_vertices((start + frame) / 24))


@formats
def test_a_bone_that_is_posed_without_keys_is_written_as_posed(name, tmp_path):
    rig, _ = tentacle()
    bend(rig)
    rig.pose.bones["tip"].rotation_quaternion = (0.8, 0.6, 0, 0)
    wanted = seen_vertices(0.5)
    reimported(tmp_path / name)
    assert_same_shape(wanted, seen_vertices(0.5), 1e-3)


def test_a_pose_goes_into_an_edited_animation_alone(tmp_path):
    bend(tentacle()[0])
    reimported(path := tmp_path / "a.nif")
    armature().pose.bones["tip"].rotation_quaternion = (0.8, 0.6, 0, 0)
    assert exported(tmp_path / "b.nif") == path.read_bytes()
    key(armature().pose.bones["middle"], "location", {12: (0, 1, 0)})
    wanted = seen_vertices(0.5)
    reimported(tmp_path / "b.nif")
    assert_same_shape(wanted, seen_vertices(0.5), 1e-3)


@pytest.mark.parametrize("name", ["a.asc", "a.pkmdl"])
def test_a_glb_of_30_frames_a_second_keeps_them(name, tmp_path):
    bpy.context.scene.render.fps = 30
    bend(tentacle()[0])
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    clear()
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert bpy.context.scene.render.fps == 24
    reimported(tmp_path / name)
    assert (bpy.context.scene.render.fps, last_key()) == (30, pytest.approx(24))


def test_every_action_of_an_object_or_its_shape_keys_becomes_a_group(tmp_path):
    door = cube("Door")
    for name, height in (("Open", 2), ("Shut", -2)):
        key(door, "location", {0: (0, 0, 0), 24: (0, 0, height)})
        shelve(door, name)
    door.shape_key_add()
    key(door.shape_key_add(name="Dent"), "value", {0: 0, 12: 1})
    shelve(door.data.shape_keys, "Hit")
    reimported(tmp_path / "a.nif")
    times = text_keys()
    for name, height in (("Open", 2), ("Shut", -2)):
        assert seen_vertices(times[f"{name}: Stop"])[:, 2].mean() == pytest.approx(height, abs=1e-3)
    assert times["Hit: Stop"] - times["Hit: Start"] == pytest.approx(0.5, abs=1e-3)


@slotted
def test_an_action_without_a_slot_is_not_written(tmp_path):
    rig, _ = tentacle()
    sway(rig)
    rig.animation_data.action_slot = None
    assert any("no slot" in str(each) for each in export_file(tmp_path / "a.nif").findings)
    reimported(tmp_path / "a.nif")
    assert not bpy.data.actions


@pytest.mark.parametrize("example", ["head.nif", "bow.nif"])
def test_timeline_markers_on_an_imported_model_become_text_keys(example, tmp_path):
    import_file(shutil.copy(EXAMPLES / example, tmp_path))
    old, scene = text_keys().keys(), bpy.context.scene
    scene.timeline_markers.new("F_03", frame=3)
    assert exported(tmp_path / "a.nif") == (EXAMPLES / example).read_bytes()
    scene.timeline_markers.new("Sound: Creak", frame=6)
    seconds = 6 / scene.render.fps
    reimported(tmp_path / "a.nif")
    assert text_keys().keys() == {*old, "Sound: Creak"}
    (action,) = [each for each in bpy.data.actions if each.pose_markers]
    markers = read_markers(action, action.oldbones.rate)
    assert next(m.time for m in markers if "Creak" in m.text) == pytest.approx(seconds)


def test_names_from_fbx_lose_their_prefixes(tmp_path):
    rig, _ = tentacle()
    for name in ("Idle", "Walk"):
        bend(rig)
        shelve(rig, name)
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    clear()
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    assert all("|" in action.name for action in bpy.data.actions)
    assert names() == ["Idle", "Walk"]
    export_file(tmp_path / "a.pkmdl")
    assert sorted(path.name for path in tmp_path.glob("*.ani")) == ["a.Idle.ani", "a.Walk.ani"]


def recalculate_roll(rig):
    with editing(rig) as bones:
        for bone in bones:
            bone.roll += 1.1


def roll_rename_and_add(rig):
    recalculate_roll(rig)
    with editing(rig) as bones:
        bones["middle"].name, bones.new("extra").tail = "waist", (1, 0, 0)


def move_a_joint(rig):
    with editing(rig) as bones:
        bones["middle"].head.x += 0.4


def apply_scale(rig):
    activate(rig)
    bpy.ops.object.transform_apply(location=False, rotation=False)


def apply_transform(rig):
    activate(rig, *rig.children)
    bpy.ops.object.transform_apply()


@pytest.mark.parametrize(
    "edit", [recalculate_roll, roll_rename_and_add, move_a_joint, apply_scale, apply_transform]
)
@pytest.mark.parametrize("imported", [False, True])
def test_keep_animations_after_an_edit_of_the_rest_pose(edit, imported, tmp_path):
    def asks():
        return any("Keep Animations" in each for each in export_file(tmp_path / "b.nif").warnings)

    sway(tentacle()[0])
    prop = cube("Prop", (1, 0, 0), 0.4)
    prop.parent, prop.parent_type, prop.parent_bone = armature(), "BONE", "middle"
    if imported:
        reimported(tmp_path / "a.nif")
    rig, times = armature(), (0.1, 0.5, 0.9)
    rig.scale, rig.rotation_mode, rig.rotation_euler = (2, 2, 2), "XYZ", (0.5, 0, 0)
    rig.location = (3, 1, 2)
    wanted = [seen_vertices(time) for time in times]
    assert not asks()
    edit(rig)
    assert np.abs(wanted[1] - seen_vertices(0.5)).max() > 0.1
    assert asks()
    bpy.ops.oldbones.keep_animations()
    assert not asks()
    for time, seen in zip(times, wanted, strict=True):
        assert_same_shape(seen, seen_vertices(time), 1e-3)
    reimported(tmp_path / "b.nif")
    assert_same_shape(wanted[1], seen_vertices(0.5))


def test_a_new_roll_with_kept_animations_is_no_edit_of_the_files(tmp_path):
    import_file(EXAMPLES / "worm.wriggle.ani")
    recalculate_roll(armature())
    bpy.ops.oldbones.keep_animations()
    for name in ("worm.pkmdl", "worm.wriggle.ani"):
        assert exported(tmp_path / name) == (EXAMPLES / name).read_bytes()


@pytest.mark.parametrize("mode", ["OBJECT", "POSE", "EDIT"])
def test_keep_animations_after_moving_a_connected_joint(mode):
    rig, _ = tentacle()
    sway(rig)
    key(rig.pose.bones["middle"], "location", {0: (0, 0, 0), 24: (1, 1, 1)})
    with editing(rig) as bones:
        bones["middle"].use_connect = bones["tip"].use_connect = True
    wanted = seen_vertices(0.5)
    with editing(rig) as bones:
        bones["middle"].head.x = bones["base"].tail.x = 0.4
    assert np.abs(wanted - seen_vertices(0.5)).max() > 0.1
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.oldbones.keep_animations()
    assert rig.mode == mode
    bpy.ops.object.mode_set(mode="OBJECT")
    assert rig.data.bones["tip"].use_connect
    assert np.abs(wanted - seen_vertices(0.5)).max() < 2e-3


def test_keep_animations_after_an_uneven_apply_scale():
    rig, body = tentacle()
    with editing(rig) as bones:
        for name, side in (("left", 1), ("right", -1)):
            bone = bones.new(name)
            bone.head, bone.tail = (side, 0, 2), (2 * side, 1, 2)
    key(rig.pose.bones["base"], "location", {0: (0, 0, 0), 24: (1, 0.5, 2)})
    key(rig.pose.bones["middle"], "rotation_quaternion", {12: (1, 0, 0, 0), 24: (0.8, 0.6, 0, 0)})
    rig.scale = (2, 3, 5)
    wanted = seen_vertices(0.5)
    activate(rig, body)
    bpy.ops.object.transform_apply()
    untouched = seen_vertices(1)
    with pytest.raises(RuntimeError, match="cannot look as before"):
        bpy.ops.oldbones.keep_animations()
    assert np.array_equal(untouched, seen_vertices(1))
    bpy.ops.oldbones.keep_animations(without_shear=True)
    assert np.abs(wanted - seen_vertices(0.5)).max() < 2e-3
    seen_vertices(1)
    middle = rig.pose.bones["middle"]
    assert (*middle.location, *middle.scale) == pytest.approx((0, 0, 0, 1, 1, 1), abs=1e-4)
    assert middle.rotation_quaternion.w == pytest.approx(0.8)


@pytest.mark.parametrize(("roll", "shears"), [(np.pi / 2, False), (0.7, True)])
def test_keep_animations_refuses_a_stretch_that_a_new_roll_would_shear(roll, shears):
    rig, _ = tentacle()
    key(rig.pose.bones["middle"], "scale", {0: (1, 1, 1), 24: (3, 1, 1)})
    wanted = seen_vertices(1)
    with editing(rig) as bones:
        bones["middle"].roll += roll
    if shears:
        with pytest.raises(RuntimeError, match="shear"):
            bpy.ops.oldbones.keep_animations()
    else:
        bpy.ops.oldbones.keep_animations()
        assert np.abs(wanted - seen_vertices(1)).max() < 2e-3
