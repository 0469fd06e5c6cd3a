"""Switching, starting and timing animations, and editing text keys, as the sidebar does."""

import bpy
import pytest
from oldbones import core
from oldbones.addon import import_file
from oldbones.addon.stored.markers import read_marker
from oldbones.addon.ui.active_model import active_clips, overview
from support import rigs
from support.blender import armature, exported, meshes, reimported
from support.command import EXAMPLES
from support.corpus import corpus_file

pytestmark = pytest.mark.usefixtures("blender")
ops = bpy.ops.oldbones


def click(name):
    bpy.context.scene.oldbones_animation = bpy.data.actions.find(name)


def playing():
    return [clip.name for clip in active_clips() if clip.playing]


def text_keys():
    action = bpy.data.actions[overview().playing[0]]
    return [read_marker(each, action.oldbones.rate) for each in action.pose_markers]


def test_clicking_an_animation_plays_it_and_fits_the_frame_range():
    import_file(corpus_file("demon.pkmdl"))
    scene = bpy.context.scene
    assert len(overview().animations) > 1
    for name in overview().animations:
        scene.frame_end = 9999
        click(name)
        action = armature().animation_data.action
        assert action.name == name == bpy.data.actions[scene.oldbones_animation].name
        assert scene.frame_end == pytest.approx(action.frame_range[1], abs=1)


def test_trying_every_clip_of_a_creature_changes_nothing_in_its_file(tmp_path):
    path = corpus_file("r0_s-fish_blind.nif")
    import_file(path, animations=False)
    ops.split_clips()
    assert len(overview().animations) > 3
    for name in overview().animations:
        click(name)
        assert len(playing()) == 1
        assert overview().playing[0] == name
    assert exported(tmp_path / path.name) == path.read_bytes()


def test_a_new_animation_keeps_the_users_earlier_one_and_takes_new_keys():
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    rigs.key(cube, "location", {0: (0, 0, 0), 10: (1, 0, 0)})
    first = cube.animation_data.action
    ops.new_animation(name="jump")
    rigs.key(cube, "location", {0: (0, 0, 0), 30: (0, 0, 1)})
    assert playing() == ["jump"]
    click(first.name)
    assert (cube.animation_data.action, bpy.context.scene.frame_end) == (first, 10)
    click("jump")
    assert bpy.context.scene.frame_end == 30
    assert set(overview().animations) == {"jump", first.name}


def test_a_click_switches_animations_while_an_nla_strip_is_tweaked():
    rig, _ = rigs.tentacle()
    rigs.sway(rig)
    ops.new_animation(name="nod")
    animation = rig.animation_data
    track = animation.nla_tracks.active = animation.nla_tracks[0]
    track.lock, track.mute, track.strips[0].select = False, False, True
    animation.use_tweak_mode = True
    assert animation.action.name != "nod"
    click("nod")
    assert animation.action.name == "nod"


def test_a_timeline_of_which_only_text_keys_are_left_can_be_clicked():
    import_file(EXAMPLES / "head.nif")
    bpy.data.objects.remove(meshes()[0])
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.scene.frame_end = 9999
    click(*overview().animations)
    assert bpy.context.scene.frame_end == 48


def test_the_rate_is_set_on_all_actions_of_an_animation():
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.shape_key_add()
    rigs.key(cube.shape_key_add(), "value", {0: 0, 5: 1})
    bpy.ops.object.empty_add()
    rigs.key(bpy.context.object, "location", {0: (0, 0, 0)})
    bpy.context.scene.oldbones_rate = 15
    assert [action.oldbones.rate for action in bpy.data.actions] == [15, 15]


def test_a_model_without_an_action_gets_text_keys_with_exact_times_and_long_texts(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    for text in ("Idle: Start", "Oops"):
        ops.add_text_key(text=text)
    action = bpy.data.actions[0]
    ops.use_text_key(action=action.name, step="REMOVE")
    marker, long = action.pose_markers.active, "Sound: " + "very " * 20 + "loud"
    marker.oldbones_seconds, marker.oldbones_text = 0.51, long
    ops.use_text_key(action=action.name, step="JUMP")
    assert bpy.context.scene.frame_float == pytest.approx(0.51 * 24)
    reimported(tmp_path / "cube.nif")
    assert [(key.time, key.text) for key in text_keys()] == [(pytest.approx(0.51), long)]
    assert long in repr(core.read(tmp_path / "cube.nif").blocks)
