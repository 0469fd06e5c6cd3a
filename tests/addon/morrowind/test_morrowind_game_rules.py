"""Export writes what the game uses, where Blender's scene alone would not work."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file
from oldbones.core import FormatError, read
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import (
    activate,
    assert_same_shape,
    exported,
    meshes,
    reimported,
    seen_vertices,
)
from support.head_sample import head
from support.morrowind_edits import (
    add_cube,
    assert_survives,
    blocks,
    curve_of,
    named,
    opened_sample,
    retime,
    seen_by_pyffi,
    text_keys,
)
from support.morrowind_scenes import add_empty, add_group, add_hull, flag, spinner, worm
from support.rigs import key

pytestmark = pytest.mark.usefixtures("blender")
SLIDE = models.keys(nif.NiPosData, [0, 2], [(0, 0, 0), (9, 0, 0)])


def thing(name):
    return bpy.data.objects[name]


def root_of(path):
    return seen_by_pyffi(path)[0]


def names(nodes):
    return [node.name.decode() for node in nodes]


def box_of(path):
    (box,) = (node.bounding_volume.box for node in blocks(path, nif.NiNode) if node.bounding_volume)
    return np.round([box.center, box.extents], 3).tolist()


def with_box():
    document = nif.Document()
    box = nif.BoundingVolume(shape=1, box=nif.BoxBound(center=(0, 1, 30), extents=(10, 20, 30)))
    node = models.node(document, "Bounding Box", [], bounding_volume=box, translation=(0, 0, 7))
    return models.rooted(document, node, models.shape(document, "Tri"))


@pytest.mark.parametrize("build", [spinner, flag])
def test_keys_without_text_keys_play_by_themselves_and_repeat(build, out):
    build()
    export_file(out)
    assert (type(root_of(out)).__name__, root_of(out).flags & 32) == ("NiBSAnimationNode", 32)
    (controller,) = (each for each in read(out).blocks if isinstance(each, nif.NiTimeController))
    assert (controller.flags & nif.LOOP_BITS, controller.stop_time) == (0, 2)


def test_keys_wait_for_the_game_if_there_are_text_keys_or_the_user_says_so(out):
    stored = spinner().animation_data.action.oldbones
    stored.morrowind_waits = True
    export_file(out)
    assert not blocks(out, nif.NiBSAnimationNode)
    stored.morrowind_waits = False
    add_group(thing("Vane"))
    export_file(out)
    assert not blocks(out, nif.NiBSAnimationNode)


def test_new_keys_wait_beside_keys_that_wait(tmp_path, out):
    opened_sample(models.keyed(translations=SLIDE), tmp_path)
    spinner()
    export_file(out)
    assert not blocks(out, nif.NiBSAnimationNode)


def test_all_hulls_become_one_collision_node_under_the_root(out):
    wall = add_cube("Wall", location=(1, 2, 3), rotation=(0, 0, 1))
    add_hull("Left", wall, location=(-3, 0, 0))
    add_cube("Right", location=(5, 0, 0)).parent = add_empty(
        "RootCollisionNode", rotation=(1, 0, 0)
    )
    thing("Right").hide_render = True
    assert not assert_survives(out).warnings
    (collision,) = seen_by_pyffi(out, "RootCollisionNode")
    assert any(child is collision for child in root_of(out).children)
    assert {obj.name for obj in meshes() if obj.hide_render} == {"Tri Left 0", "Right"}


def test_a_hull_goes_on_moving_with_its_parent(out):
    add_hull("Hull", spinner(), location=(3, 0, 0))
    assert_survives(out, (0, 0.7))
    assert seen_by_pyffi(out, "RootCollisionNode")[0] in list(root_of(out).children)


def test_a_moved_root_moves_in_the_game_and_keeps_its_strings_and_collision(tmp_path, out):
    document = nif.Document()
    hull = models.node(document, "Hull", [models.shape(document, "A")], nif.RootCollisionNode)
    marker = document.add(nif.NiStringExtraData(text="MRK"))
    models.rooted(document, hull, models.shape(document, "B"), extra_data=marker)
    opened_sample(document, tmp_path)
    thing("Root").location.z = 1
    assert_survives(out)
    root = root_of(out)
    assert (root.translation.z, root.extra_data.string_data) == (0, b"MRK")
    assert sorted(names(root.children)) == ["Hull", "Root"]


def test_editor_markers_and_shadows_are_not_rendered(tmp_path):
    document = nif.Document()
    shapes = [models.shape(document, name) for name in ("Tri EditorMarker 0", "Tri Shadow", "A")]
    marker = document.add(nif.NiStringExtraData(text="MRK"))
    opened_sample(models.rooted(document, *shapes, extra_data=marker), tmp_path)
    assert [obj.name for obj in meshes() if not obj.hide_render] == ["A"]


def test_the_bounding_box_is_drawn_and_can_be_edited(tmp_path, out):
    path = opened_sample(with_box(), tmp_path)
    box = thing("Bounding Box")
    bpy.context.view_layer.update()
    assert (box.display_type, box.hide_render) == ("BOUNDS", True)
    assert np.allclose(box.dimensions, (0.2, 0.4, 0.6))
    assert exported(out) == path.read_bytes()
    box.scale.y, box.location.x = 2, 0.05
    export_file(out)
    assert box_of(out) == [[5, 2, 30], [10, 40, 30]]
    box.oldbones.morrowind_box_extents = (1, 2, 3)
    export_file(out)
    assert box_of(out) == [[0, 1, 30], [1, 2, 3]]


@pytest.mark.parametrize("applied", [False, True])
def test_the_bounding_box_grows_with_the_creature(applied, tmp_path, out):
    opened_sample(with_box(), tmp_path)
    thing("Root").scale = (2, 2, 3)
    if applied:
        activate(*bpy.data.objects)
        bpy.ops.object.transform_apply()
    export_file(out)
    assert box_of(out) == [[0, 2, 90], [20, 40, 90]]


def test_an_empty_named_bounding_box_is_the_box(out):
    add_cube("Body")
    add_empty("Bounding Box", type="CUBE", radius=0.5, location=(0, 0, 1)).scale = (1, 0.5, 2)
    assert not export_file(out).warnings
    assert box_of(out) == [[0, 0, 100], [50, 25, 100]]


def test_the_talking_part_of_a_head_with_two_materials_goes_first(tmp_path, out):
    document = head()
    for morph in next(each for each in document.blocks if type(each) is nif.NiMorphData).morphs[1:]:
        morph.vertices = np.float32([[0, 0, 0]] * 3 + [[0, 0, 1]])
    opened_sample(document, tmp_path)
    mesh = meshes()[0].data
    for name in ("Hair", "Face"):
        mesh.materials.append(bpy.data.materials.new(name))
    mesh.polygons[1].material_index = len(mesh.materials) - 1
    assert not assert_survives(out, (0, 1)).warnings
    face, hair = named(out, "Head").children
    assert face.controller and not hair.controller


def test_a_replaced_child_takes_the_place_and_range_of_the_old_one(tmp_path, out):
    opened_sample(models.levels_and_switch(), tmp_path)
    for old, new in (("Middle", "Simple"), ("Off", "Dark")):
        add_cube(new).parent = thing(old).parent
        bpy.data.objects.remove(thing(old))
    assert not export_file(out).warnings
    assert names(named(out, "LOD").children) == ["Near", "Simple", "Far"]
    assert blocks(out, nif.NiLODNode)[0].lod_levels[1].tolist() == [100, 500]
    assert names(named(out, "Lamp").children) == ["Dark", "Dim", "On"]


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ({"On": 0}, ["On", "Off", "Dim", "New"]),
        ({"Off": 1}, ["Dim", "Off", "On", "New"]),
        ({"Off": 2, "On": 0}, ["On", "Dim", "Off", "New"]),
        ({"New": 1}, ["Off", "New", "Dim", "On"]),
    ],
)
def test_the_user_sets_the_order_of_a_switch(orders, expected, tmp_path, out):
    opened_sample(models.levels_and_switch(), tmp_path)
    add_cube("New").parent = thing("Lamp")
    for name, order in orders.items():
        thing(name).oldbones.morrowind_child_order = order
    export_file(out)
    assert names(named(out, "Lamp").children) == expected
    assert expected[blocks(out, nif.NiSwitchNode)[0].active_index] == "On"


def test_names_that_would_mislead_the_game_are_avoided(tmp_path):
    worm()
    for name in ("MIDDLE", "Shadowblade", "Tri Shadow"):
        add_cube(name)
    path = tmp_path / "tip.nif"
    thing("Rig").location.x = 1
    export_file(path)
    written = [each.name for each in read(path).blocks if isinstance(each, nif.NiAVObject)]
    assert {"tip 2", "tip", "middle", "MIDDLE 2", "_Shadowblade", "Tri Shadow"} < set(written)


def test_text_keys_are_spelled_as_the_game_needs(out):
    markers = spinner().animation_data.action.pose_markers
    for text, frame in (("Idle:Start", 0), ("Idle :  stop", 24), ("Sound:bell", 12)):
        markers.new(text).frame = frame
    export_file(out)
    assert [text for _, text in text_keys(out)] == ["Idle: Start", "Sound:bell", "Idle: stop"]


def test_an_unevenly_keyed_scale_is_refused(out):
    key(add_cube("Ball"), "scale", {0: (1, 1, 1), 9: (1, 1, 0.5)})
    with pytest.raises(FormatError, match='"Ball" is keyed to stretch unevenly'):
        export_file(out)


def track(key_type):
    rotations = [(1, 0, 0, 0), (0.8, 0.6, 0, 0), (0.6, 0, 0.8, 0)]
    slide = models.keys(nif.NiPosData, [0, 0.5, 2], [(0, 0, 0), (2, 1, 0), (3, 0, 2)], key_type)
    if key_type != nif.KeyType.QUADRATIC:
        turn = models.keys(nif.NiRotData, [0, 0.5, 2], rotations, key_type)
        return {"translations": slide, "rotations": turn}
    angles = [models.keys(nif.NiFloatData, [0, 1.5], [0, end], key_type) for end in (0.5, 1)]
    turn = nif.NiRotData(
        key_type=nif.KeyType.EULER, axis_order=4, euler=[*angles, nif.NiFloatData()]
    )
    return {"translations": slide, "rotations": turn}


@pytest.mark.parametrize("key_type", [nif.KeyType.LINEAR, nif.KeyType.QUADRATIC, nif.KeyType.TCB])
def test_a_new_group_leaves_the_old_keys_alone(key_type, tmp_path, out):
    path = opened_sample(models.with_group(models.keyed(**track(key_type)), "Idle"), tmp_path)
    times = np.linspace(0, 2, 9)
    old = [seen_vertices(time) for time in times]
    bpy.ops.oldbones.new_animation(name="Idle2")
    key(thing("Mover"), "location", {0: (0, 0, 0), 3: (0.02, 0, 0.01), 24: (0, 0.03, 0)})
    key(thing("Mover"), "rotation_quaternion", {0: (1, 0, 0, 0), 24: (0.1, 0.1, 0.7, 0.7)})
    new = [seen_vertices(time / 2) for time in times]
    reimported(out)
    was, now = (blocks(each, nif.NiKeyframeData)[0] for each in (path, out))
    pairs = [(was.translations, now.translations), (was.rotations, now.rotations)]
    for before, after in [*pairs, *zip(was.rotations.euler, now.rotations.euler, strict=True)]:
        assert after.key_type == before.key_type
        assert after.keys[: len(before.keys)].tobytes() == before.keys.tobytes()
    start = next(time for time, text in text_keys(out) if "Idle2: Start" in text)
    for time, first, second in zip(times, old, new, strict=True):
        assert_same_shape(first, seen_vertices(time))
        assert_same_shape(second, seen_vertices(start + time / 2), 5e-3)


def test_keys_moved_past_a_clips_stop_extend_it(tmp_path, out):
    opened_sample(models.with_group(models.keyed(translations=SLIDE), "Idle"), tmp_path)
    bpy.ops.oldbones.split_clips()
    frames = bpy.context.scene.render.fps
    for axis in range(3):
        retime(curve_of(thing("Mover"), "location", axis).keyframe_points[-1], frames)
    export_file(out)
    (start, _), (stop, _) = text_keys(out)
    assert stop - start == pytest.approx(3, abs=2e-3)
    assert blocks(out, nif.NiKeyframeData)[0].translations.keys["value"][-1, 0] == pytest.approx(9)


def test_a_new_group_does_not_pause_what_plays_by_itself(tmp_path, out):
    document = models.with_group(models.keyed(translations=SLIDE), "Idle")
    root = document.blocks[0]
    root.children = [models.node(document, "Loop", root.children, nif.NiBSAnimationNode, flags=32)]
    path = opened_sample(document, tmp_path)
    bpy.ops.oldbones.new_animation(name="Idle2")
    key(thing("Loop"), "location", {0: (0, 0, 0), 9: (1, 0, 0)})
    export_file(out)
    assert blocks(path, nif.NiKeyframeData)[0] in blocks(out, nif.NiKeyframeData)
    assert named(out, "Mover").controller.stop_time == 2


def test_the_bounding_box_is_no_mesh_to_other_games(tmp_path):
    opened_sample(with_box(), tmp_path)
    report = export_file(tmp_path / "a.pkmdl")
    (said,) = (each.message for each in report.findings if "Bounding Box" in each.message)
    assert "Left out" in said and b"Bounding Box" not in (tmp_path / "a.pkmdl").read_bytes()
