"""Curves on a material's values, through a Scene that is made by hand."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.clips import find_clips
from oldbones.addon.animation.material_values import value_sockets
from oldbones.addon.blender.versions import fcurves
from oldbones.addon.capture.scene import Capture
from oldbones.addon.stored.source import Source
from oldbones.core.changes import Changes, compare
from oldbones.core.changes.timeline import edited_timeline
from oldbones.core.differences.scenes import Comparison
from oldbones.core.report import Report
from oldbones.core.scene import (
    Animation,
    Curve,
    Marker,
    Material,
    MaterialTarget,
    Node,
    Scene,
    Texture,
)
from oldbones.core.scene.clips import split
from oldbones.core.scene.slots import swatch
from support.blender import go_to, save_and_reopen
from support.command import EXAMPLES

ENDS = {
    MaterialTarget(1, "colour"): ((1, 0.1, 0), (0, 0.3, 1)),
    MaterialTarget(1, "emission"): ((0, 0, 0), (0.7, 0.7, 0)),
    MaterialTarget(1, "opacity"): ((1,), (0.1,)),
    MaterialTarget(1, "uv_offset", "base"): ((0, 0), (1, 0.3)),
    MaterialTarget(1, "uv_scale", "base"): ((1, 1), (2, 3)),
}


def waterfall():
    scene = Scene("Fall")
    textures = {"base": Texture("wood.tga")}
    scene.materials[1] = Material(1, "Water", alpha_mode="BLEND", textures=textures)
    scene.add(Node(1, "Sheet", "mesh", mesh=swatch([1])))
    tracks = {at: Curve(np.array([0.0, 1]), np.array(ends, float)) for at, ends in ENDS.items()}
    markers = [Marker(0, "Idle: Start", 1), Marker(0.5, "Idle: Stop", 2)]
    flow = Animation(1, "Flow", markers=markers, timeline=True, material_tracks=tracks)
    scene.animations[1] = flow
    return scene


@pytest.fixture
def shown(blender, monkeypatch):
    monkeypatch.setattr("oldbones.addon.importing.files._File.scene", lambda _: waterfall())
    import_file(EXAMPLES / "bow.nif")


def changes(baseline=None):
    objects = list(bpy.data.objects)
    source = Source(objects[0].oldbones.source)
    capture = Capture(objects, source.record, source.scale, Report())
    captured = capture.animated(capture.model(), find_clips(objects), source.record)
    return compare(waterfall(), baseline or source.baseline(), captured)


@pytest.mark.usefixtures("shown")
def test_they_play_in_the_viewport():
    go_to(0.5)
    sockets = value_sockets(bpy.data.materials["Water"])
    seen = {channel: np.atleast_1d(socket.default_value) for channel, _, socket in sockets}
    assert seen["colour"][:3] == pytest.approx((0.5, 0.2, 0.5))
    assert seen["emission"][:3] == pytest.approx((0.35, 0.35, 0))
    assert seen["opacity"] == pytest.approx([0.55])
    assert seen["uv_offset"][:2] == pytest.approx((0.5, -0.15))
    assert seen["uv_scale"][:2] == pytest.approx((1.5, 2))


@pytest.mark.usefixtures("shown")
def test_another_frame_on_another_day_is_no_edit(tmp_path):
    save_and_reopen(tmp_path)
    go_to(0.7)
    found = changes()
    assert found.after.animations[1] is found.before.animations[1]
    assert found.after.materials[1] is found.before.materials[1]
    assert found.after.nodes[1] is found.before.nodes[1]


@pytest.mark.usefixtures("shown")
def test_an_edited_key_changes_its_curve_alone_and_diff_names_it():
    tree = bpy.data.materials["Water"].node_tree
    curves = fcurves(tree.animation_data.action, tree)
    next(each for each in curves if "opacity" in each.data_path).keyframe_points[1].co.y = 0.5
    found = changes()
    old, new = (scene.animations[1].material_tracks for scene in (found.before, found.after))
    assert [at.channel for at in old if old[at] is not new[at]] == ["opacity"]
    (line,) = Comparison(found.before, found.after, {}).changes()
    assert "Water" in line.place and "opacity: key 1" in str(line) and "0.5" in str(line)


@pytest.mark.usefixtures("blender")
def test_a_driver_on_a_mapping_node_is_baked_and_its_still_scale_goes_along():
    import_file(EXAMPLES / "bow.nif")
    bpy.data.batch_remove(list(bpy.data.actions))
    image = next(n for m in bpy.data.materials for n in m.node_tree.nodes if n.type == "TEX_IMAGE")
    tree = image.id_data
    mapping, uvs = tree.nodes.new("ShaderNodeMapping"), tree.nodes.new("ShaderNodeUVMap")
    tree.links.new(uvs.outputs[0], mapping.inputs[0])
    tree.links.new(mapping.outputs[0], image.inputs[0])
    mapping.inputs["Scale"].default_value = (2, 3, 1)
    mapping.inputs["Location"].driver_add("default_value", 1).driver.expression = "frame / 48"
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 48
    objects = list(bpy.data.objects)
    capture = Capture(objects, None, 1, Report())
    (animation,) = capture.animated(capture.model(), find_clips(objects), None).animations.values()
    curves = {target.channel: curve for target, curve in animation.material_tracks.items()}
    assert curves["uv_offset"].times.tolist() == [0, 2]
    assert curves["uv_offset"].values.tolist() == [[0, 0], [0, -1]]
    assert curves["uv_scale"].values.tolist() == [[2, 3]]


@pytest.mark.usefixtures("shown")
def test_a_baseline_that_never_showed_them_keeps_them():
    baseline = Source(bpy.data.objects[0].oldbones.source).baseline()
    baseline.animations.clear()
    bpy.data.batch_remove(list(bpy.data.actions))
    found = changes(baseline)
    assert found.after.animations[1] is found.before.animations[1]


@pytest.mark.usefixtures("shown")
@pytest.mark.parametrize("name", ["a.asc", "a.pkmdl"])
def test_a_format_without_them_says_so(name, tmp_path):
    assert any("keys are not exported" in each for each in export_file(tmp_path / name).warnings)
    assert (tmp_path / name).exists()


def test_a_clip_is_cut_with_them_and_appended_with_them():
    scene = waterfall()
    (clip,) = split(scene.animations[1])
    scene.animations[clip.id] = clip
    joined = edited_timeline(Changes(waterfall(), scene))
    opacity = joined.material_tracks[MaterialTarget(1, "opacity")]
    start, stop = (marker.time for marker in joined.markers)
    assert opacity.sample([1, start, stop]).ravel() == pytest.approx([0.1, 1, 0.55])
