"""Edits arrive, and nothing else changes."""

import shutil
from math import tau

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.versions import assign_action, fcurves
from oldbones.core import FormatError, read
from oldbones.core.painkiller.codecs import pkmdl
from support.blender import (
    activate,
    armature,
    assert_same_shape,
    clear,
    editing,
    exported,
    go_to,
    inventory,
    meshes,
    save_and_reopen,
    seen_vertices,
    subdivide,
)
from support.corpus import corpus_file
from support.rigs import key, reach_with_ik, sway, tentacle

pytestmark = pytest.mark.usefixtures("blender")
TIMES = (0, 0.25, 0.5, 0.75, 1)


def assert_plays_the_same_after_export(folder, tolerance=2e-3, times=TIMES):
    """Returns the warnings."""
    seen = [seen_vertices(time) for time in times]
    warnings = export_file(folder / "out.pkmdl").warnings
    warnings += export_file(folder / "out.move.ani").warnings
    clear()
    import_file(folder / "out.move.ani")
    for time, before in zip(times, seen, strict=True):
        assert_same_shape(before, seen_vertices(time), tolerance)
    return "\n".join(warnings)


@pytest.fixture
def monster(tmp_path):
    """A model with an animation, opened from files of our own making."""
    sway(tentacle()[0])
    bpy.data.actions[0].name = "sway"
    export_file(tmp_path / "monster.pkmdl", all_actions=True)
    clear()
    import_file(tmp_path / "monster.pkmdl")
    return tmp_path / "monster.pkmdl"


@pytest.mark.parametrize("channel", ["location", "rotation_quaternion"])
def test_changing_one_key_changes_that_track_alone(monster, tmp_path, channel):
    rig = armature()
    path = f'pose.bones["middle"].{channel}'
    curve = next(c for c in fcurves(rig.animation_data.action, rig) if c.data_path == path)
    curve.keyframe_points[5].co.y += 0.25
    export_file(tmp_path / "edited.ani")
    old, new = read(monster.with_name("monster.sway.ani")), read(tmp_path / "edited.ani")
    assert old.duration == new.duration
    for before, after in zip(old.tracks, new.tracks, strict=True):
        changed = [key for key in before.keys if key.tobytes() not in after.keys.tobytes()]
        assert len(changed) == (before.name == "middle")


def test_repainting_one_vertex_changes_its_weights_alone(monster, tmp_path):
    (body,) = meshes()
    body.vertex_groups["tip"].add([0], 0.5, "REPLACE")
    export_file(tmp_path / "edited.pkmdl")
    (old,), (new,) = (read(path).models[0].meshes for path in (monster, tmp_path / "edited.pkmdl"))
    assert old.vertices.tobytes() == new.vertices.tobytes()

    def rows(mesh):
        cuts = np.cumsum(mesh.influences.counts)[:-1]
        return [each.tobytes() for each in np.split(mesh.influences.weights, cuts)]

    changed = [i for i, (a, b) in enumerate(zip(rows(old), rows(new), strict=True)) if a != b]
    assert len(np.unique(old.vertices["position"][changed], axis=0)) == 1
    assert np.frombuffer(rows(new)[changed[0]], np.float32).sum() == pytest.approx(1)


def test_moving_a_vertex_keeps_strips_tangents_and_other_meshes(tmp_path):
    path = corpus_file("knight.pkmdl")
    import_file(path)
    for obj in meshes()[1:]:
        obj.data.vertices[0].co.x += 0.1
    export_file(tmp_path / "edited.pkmdl")
    old, new = (read(each).models[0].meshes for each in (path, tmp_path / "edited.pkmdl"))
    assert old[0].vertices.tobytes() == new[0].vertices.tobytes()
    assert old[1].vertices.tobytes() != new[1].vertices.tobytes()
    assert old[1].tangent_frames.tobytes() == new[1].tangent_frames.tobytes()
    assert old[2].strip.tobytes() == new[2].strip.tobytes()


def test_reworking_a_monster(monster, tmp_path):
    (body,), rig = meshes(), armature()
    subdivide(body)
    body.data.vertices[3].co.x += 0.4
    with editing(rig) as bones:
        horn = bones.new("horn")
        horn.head, horn.tail, horn.parent = (0, 0, 2.5), (1, 0, 2.5), bones["tip"]
        bones["middle"].name = "belly"
        bones["tip"].head.x += 0.2
    top = [vertex.index for vertex in body.data.vertices if vertex.co.z > 2.9]
    body.vertex_groups.new(name="horn").add(top, 0.8, "REPLACE")
    key(rig.pose.bones["horn"], "location", {0: (0, 0, 0), 24: (0, 1, 0)})
    assert "scaled the weights" in assert_plays_the_same_after_export(tmp_path)
    assert armature().data.bones.keys() == ["base", "belly", "tip", "horn"]


def test_reparenting_and_removing_bones(monster, tmp_path):
    with editing(armature()) as bones:
        bones["tip"].parent = bones["base"]
    assert_plays_the_same_after_export(tmp_path)
    with editing(armature()) as bones:
        bones.remove(bones["middle"])
    assert_plays_the_same_after_export(tmp_path)
    assert [t.name for t in read(tmp_path / "out.move.ani").tracks] == ["base", "tip"]


def test_renaming_a_bone_reaches_the_actions_that_are_not_playing(monster, tmp_path):
    first = monster.with_name("monster.sway.ani")
    import_file(shutil.copy(first, monster.with_name("monster.other.ani")))
    armature().data.bones["middle"].name = "belly"
    export_file(tmp_path / "new.pkmdl", all_actions=True)
    for name in ("sway", "other"):
        tracks = read(tmp_path / f"new.{name}.ani").tracks
        assert [track.name for track in tracks] == ["base", "belly", "tip"]
        assert tracks[1].keys.tobytes() == read(first).tracks[1].keys.tobytes()


def test_saving_elsewhere_says_that_unedited_animations_stay_behind(monster, tmp_path):
    def notes(path, **options):
        return [str(each) for each in export_file(path, **options).findings if each.remedy]

    (copy := tmp_path / "copy" / monster.name).parent.mkdir()
    (note,) = notes(copy)
    assert "without 1 unedited action. Turn on All Actions" in note
    assert notes(monster) == notes(copy, all_actions=True) == []
    clear()
    import_file(monster)
    assert notes(copy) == []


def test_an_animation_goes_on_the_users_own_rig_and_keeps_its_bytes(monster, tmp_path):
    path = shutil.copy(monster.with_name("monster.sway.ani"), tmp_path / "lone.sway.ani")
    seen = seen_vertices(0.5)
    clear()
    tentacle()
    import_file(path)
    assert_same_shape(seen, seen_vertices(0.5))
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "again.ani") == path.read_bytes()


def test_a_moved_and_scaled_import_is_written_as_it_is_seen(monster, tmp_path):
    rig = armature()
    rig.scale, rig.rotation_euler, rig.location = (2, 2, 2), (0.3, 0, 1), (1, 2, 3)
    assert_plays_the_same_after_export(tmp_path)


def test_ik_is_baked_and_control_bones_are_left_out(tmp_path):
    reach_with_ik(tentacle()[0])
    assert_plays_the_same_after_export(tmp_path)
    assert "goal" not in armature().data.bones


def test_a_constraint_to_an_animated_empty_is_baked_without_touching_the_scene(monster, tmp_path):
    target = bpy.data.objects.new("Target", None)
    bpy.context.scene.collection.objects.link(target)
    key(target, "location", {0: (3, 0, 2), 24: (0, 3, 4)})
    armature().pose.bones["tip"].constraints.new("DAMPED_TRACK").target = target
    go_to(0.25)
    before = inventory(), target.location.copy(), armature().pose.bones["tip"].matrix.copy()
    export_file(tmp_path / "baked.ani")
    assert before == (inventory(), target.location, armature().pose.bones["tip"].matrix)
    assert_plays_the_same_after_export(tmp_path)


def test_drivers_and_nla_are_baked(tmp_path):
    rig, _ = tentacle()
    sway(rig)
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("sway", 0, animation.action).scale = 0.5
    animation.action = None
    rig.pose.bones["tip"].driver_add("location", 0).driver.expression = "frame / 20"
    assert_plays_the_same_after_export(tmp_path, times=(0, 0.25, 0.5))


@pytest.mark.parametrize("rigged", [sway, reach_with_ik])
def test_hiding_rest_position_and_the_frame_do_not_reach_the_file(tmp_path, rigged):
    rig, body = tentacle()
    rigged(rig)
    plain = exported(tmp_path / "a.pkmdl"), exported(tmp_path / "a.ani")
    go_to(0.6)
    rig.data.pose_position = "REST"
    rig.hide_viewport = body.hide_viewport = True
    assert (exported(tmp_path / "a.pkmdl"), exported(tmp_path / "a.ani")) == plain


def test_a_full_turn_does_not_spin_back(tmp_path):
    bone = tentacle()[0].pose.bones["middle"]
    bone.rotation_mode = "XYZ"
    key(bone, "rotation_euler", {0: (0, 0, 0), 24: (2 * tau, 0, 0)})
    # Between frames a track may stray by a degree.
    assert_plays_the_same_after_export(tmp_path, 1e-2, times=np.linspace(0, 1, 18))


@pytest.mark.parametrize("extension", ["glb", "fbx"])
def test_bringing_in_a_scaled_and_rotated_character(tmp_path, extension):
    rig, _ = tentacle()
    sway(rig)
    rig.scale, rig.rotation_euler = (0.01, 0.01, 0.01), (tau / 4, 0, 0.5)
    path = str(tmp_path / f"character.{extension}")
    operator = "gltf" if extension == "glb" else "fbx"
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 24
    getattr(bpy.ops.export_scene, operator)(filepath=path)
    clear()
    getattr(bpy.ops.import_scene, operator)(filepath=path)
    for shape in [obj for obj in meshes() if not obj.vertex_groups]:
        assert not shape.visible_get(), "only the importer's bone shape may be unskinned"
    skinned = [obj for obj in meshes() if obj.vertex_groups]
    # Blender's FBX importer starts at frame 1, and a new animation at its first key.
    start = armature().animation_data.action.frame_range[0] / 24
    seen = [seen_vertices(start + time, skinned) for time in TIMES]
    export_file(tmp_path / "out.pkmdl", all_actions=True)
    clear()
    import_file(tmp_path / "out.pkmdl")
    for time, before in zip(TIMES, seen, strict=True):
        assert_same_shape(before, seen_vertices(time))


def test_a_careless_character_is_fitted_and_each_change_reported(tmp_path):
    rig, body = tentacle()
    sway(rig)
    body.modifiers.new("Mirror", "MIRROR")
    body.modifiers.move(1, 0)
    body.location, body.scale = (0.2, 0, 0), (1, -1.5, 1)
    for group in body.vertex_groups:
        group.remove([0, 1])
    bpy.ops.mesh.primitive_cube_add(size=0.4)
    hat = bpy.context.object
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "tip"
    activate(rig)
    warnings = assert_plays_the_same_after_export(tmp_path)
    assert "unweighted" in warnings
    assert "sum to 1" in warnings


def test_a_modifier_after_the_armature_is_refused(tmp_path):
    tentacle()[1].modifiers.new("Mirror", "MIRROR")
    with pytest.raises(FormatError, match="Move Armature below Mirror"):
        export_file(tmp_path / "out.pkmdl")


def test_a_mesh_that_is_too_large_is_split(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=260, y_subdivisions=260)
    assert "written as 2 meshes" in export_file(tmp_path / "big.pkmdl").warnings[0]
    parts = read(tmp_path / "big.pkmdl").models[0].meshes
    assert sum(len(part.indices) for part in parts) == 6 * 260 * 260
    assert max(len(part.vertices) for part in parts) <= pkmdl.MAX_VERTICES


def test_all_actions_get_safe_names_and_a_copy_its_own(monster, tmp_path):
    rig = armature()
    assign_action(rig, rig.animation_data.action.copy())
    bpy.data.actions["sway"].copy().name = "../run"
    (folder := tmp_path / "out").mkdir()
    export_file(folder / "m.pkmdl", all_actions=True)
    names = {"m.pkmdl", "m.sway.ani", "m.sway_2.ani", "m..._run.ani"}
    assert {path.name for path in folder.iterdir()} == names
