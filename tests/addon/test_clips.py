"""A creature's timeline as clips."""

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.clips import find_clips, play
from oldbones.addon.blender.versions import assign_action, fcurves
from oldbones.addon.stored.markers import read_markers
from support.blender import (
    armature,
    assert_same_shape,
    clear,
    exported,
    reimported,
    save_and_reopen,
    seen_vertices,
)
from support.corpus import corpus_file
from support.rigs import key, sway, tentacle

pytestmark = pytest.mark.usefixtures("blender")


def clips():
    return {clip.name: clip for clip in find_clips(list(bpy.context.scene.objects))}


def text_keys():
    return {
        each.text: each.time for action in bpy.data.actions for each in read_markers(action, 24)
    }


@pytest.fixture(params=["creature.nif", "xcreature.kf"])
def creature(request, tmp_path):
    """Opened and split, with two groups that overlap."""
    sway(tentacle()[0])
    frames = {"Idle: Start": 0, "Idle: Stop": 14, "Walk: Start": 10, "Walk: Stop": 24}
    for text, frame in {**frames, "SoundGen: Left": 20}.items():
        bpy.context.scene.timeline_markers.new(text, frame=frame)
    export_file(tmp_path / "creature.nif", creature_files=True)
    clear()
    import_file(tmp_path / request.param)
    bpy.ops.oldbones.split_clips()
    return tmp_path / request.param


def test_splitting_and_switching_are_no_edit(creature, tmp_path):
    assert {"Idle", "Walk"} < clips().keys()
    play(clips()["Walk"])
    save_and_reopen(tmp_path)
    assert exported(tmp_path / f"out{creature.suffix}") == creature.read_bytes()


def test_an_edited_clip_is_appended_and_the_one_that_overlaps_it_stays(creature):
    idle = seen_vertices(0.5)
    play(walk := clips()["Walk"])
    for curve in fcurves(walk.lead, armature()):
        if curve.data_path.endswith('"base"].location'):
            curve.keyframe_points[0].co.y += 0.5
    edited = [seen_vertices(10 / 24 + time) for time in (0, 0.2, 0.5)]
    reimported(creature)
    times = text_keys()
    assert times["Walk: Start"] > 1
    assert times["Idle: Stop"] == pytest.approx(14 / 24)
    assert_same_shape(idle, seen_vertices(0.5))
    for time, before in zip((0, 0.2, 0.5), edited, strict=True):
        assert_same_shape(before, seen_vertices(times["Walk: Start"] + time))


def test_a_new_action_is_a_new_clip_with_text_keys(creature):
    rig = armature()
    play(clips()["Idle"])
    assign_action(rig, None)
    key(rig.pose.bones["tip"], "location", {0: (0, 0, 0), 12: (0, 1, 0)})
    rig.animation_data.action.name = "Jump"
    reimported(creature)
    times = text_keys()
    assert times["Jump: Stop"] - times["Jump: Start"] == pytest.approx(0.5)
    assert times["Jump: Start"] > times["Walk: Stop"] == pytest.approx(1)


@pytest.mark.parametrize(
    "name", ["r0_s-fish_blind.nif", "xr0_s-fish_blind.kf", "kwama grubber.nif"]
)
def test_real_clips_play_as_their_ranges_and_keep_the_bytes(name, tmp_path):
    import_file(path := corpus_file(name))
    timeline = next(clip for clip in clips().values() if clip.playing)
    bpy.ops.oldbones.split_clips()
    parts = [clip for clip in clips().values() if not clip.timeline]
    assert len(parts) > 5
    for clip in parts[::3]:
        time = sum(clip.lead.frame_range) / 2 / clip.lead.oldbones.rate
        play(timeline)
        whole = seen_vertices(time)
        play(clip)
        assert_same_shape(whole, seen_vertices(time))
    assert exported(tmp_path / name) == path.read_bytes()
