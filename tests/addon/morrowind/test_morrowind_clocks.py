"""A controller's frequency, phase and loop show in Blender, and outlast an edit of its keys."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file
from oldbones.core.morrowind.adapter.animation import controllers
from oldbones.core.morrowind.adapter.animation.clocks import HOLD, MIRROR, REPEAT, Clock
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import exported, go_to
from support.morrowind_edits import (
    assert_survives,
    blocks,
    curve_of,
    differences,
    opened_sample,
    retime,
)

pytestmark = pytest.mark.usefixtures("blender")


def delay_last_key(frames):
    for axis in range(3):
        curve = curve_of(bpy.data.objects["Mover"], "location", axis)
        retime(curve.keyframe_points[1], frames)
        curve.update()


@pytest.mark.parametrize(
    ("loop", "own_times"),
    [(REPEAT, [0.5, 1.5, 0.5, 1]), (MIRROR, [0.5, 1.5, 1.5, 1]), (HOLD, [0.5, 1.5, 2, 2])],
)
def test_a_part_is_where_its_own_clock_has_it(loop, own_times, tmp_path, out):
    path = opened_sample(models.self_playing(loop, frequency=0.5, phase=0.5), tmp_path)
    for time, share in zip((0, 2, 4, 21), np.divide(own_times, 2), strict=True):
        go_to(time)
        eased = 0.08 * share**2 * (3 - 2 * share)
        assert bpy.data.objects["Mover"].location.x == pytest.approx(eased, abs=1e-5)
    assert exported(out) == path.read_bytes()


def test_a_changed_key_is_all_that_changes(tmp_path, out):
    path = opened_sample(models.self_playing(REPEAT, frequency=0.3, phase=0.7), tmp_path)
    key = curve_of(bpy.data.objects["Mover"], "location").keyframe_points[1]
    for point in (key.co, key.handle_left, key.handle_right):
        point.y = 0.1
    export_file(out)
    assert differences(path, out) == [("NiKeyframeData", "translations")]
    rows = blocks(out, nif.NiKeyframeData)[0].translations.keys
    assert (rows["time"].tolist(), rows["value"][:, 0].round(4).tolist()) == ([0, 2], [0, 10])


@pytest.mark.parametrize("loop", [REPEAT, MIRROR])
def test_a_longer_round_plays_as_blender_shows_it(loop, tmp_path, out):
    opened_sample(models.self_playing(loop, frequency=2, phase=0.5), tmp_path)
    delay_last_key(10)
    assert_survives(out, (0, 0.9, 2.2, 7))


def test_a_key_moved_in_an_earlier_releases_scene_keeps_its_place(tmp_path, out, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(controllers, "clock_of", lambda _: Clock())
        opened_sample(models.self_playing(REPEAT, frequency=0.3, phase=0.7), tmp_path)
    delay_last_key(24)
    export_file(out)
    assert blocks(out, nif.NiKeyframeData)[0].translations.keys["time"].tolist() == [0, 3]
