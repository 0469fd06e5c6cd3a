"""Skins, bones, node animation and KF files."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read, write
from oldbones.core.context import Context
from oldbones.core.morrowind.adapter.animation.creature import animation_of
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import (
    activate,
    armature,
    assert_poses,
    assert_same_shape,
    clear,
    editing,
    exported,
    go_to,
    meshes,
    seen_vertices,
    subdivide,
)
from support.corpus import corpus_file, expected
from support.morrowind_edits import (
    add_cube,
    assert_survives,
    blocks,
    curve_of,
    differences,
    named,
    opened,
    opened_sample,
    rows_changed,
    seen_by_pyffi,
    text_keys,
)
from support.rigs import key, reach_with_ik, sway, tentacle

pytestmark = pytest.mark.usefixtures("blender")
FISH = "r0_s-fish_blind.nif"
TIMES = (0, 0.3, 0.5, 1, 2)


@pytest.fixture(
    params=["de_banner_baz_01.nif", "XDwSpecter_F.nif"], ids=["one bind pose", "two bind poses"]
)
def creature(request, blender):
    return opened(request.param, animations=False)


def skinned():
    return [obj for obj in meshes() if obj.vertex_groups]


def used_bone():
    body = skinned()[0]
    return body.vertex_groups[body.data.vertices[0].groups[0].group].name


def turn_a_key(bone):
    curve = curve_of(armature(), f'pose.bones["{bone}"].rotation_quaternion', 1)
    point = curve.keyframe_points[len(curve.keyframe_points) // 2]
    point.co.y += 0.1
    return point.co.x / bpy.context.scene.render.fps


def test_an_x_file_finds_its_kf_and_plays_like_the_whole_file():
    opened(f"x{FISH}", scale=1)
    assert_poses(expected(corpus_file(FISH)))


@pytest.mark.parametrize("name", [FISH, f"x{FISH[:-4]}.kf"])
def test_changing_one_key_of_one_bone_changes_that_track_alone(name, tmp_path):
    path, out = opened(name), tmp_path / name
    time = turn_a_key(used_bone())
    before = seen_vertices(time)
    export_file(out)
    assert differences(path, out) == [("NiKeyframeData", "rotations")]
    assert seen_by_pyffi(out, "NiKeyframeData")
    export_file(out.with_suffix(".nif"))
    clear()
    import_file(out)
    assert_same_shape(before, seen_vertices(time))


def test_repainting_one_vertex_changes_its_weights_alone(creature, out):
    vertices = (vertex for body in skinned() for vertex in body.data.vertices)
    first, second = next(each for each in vertices if len(each.groups) == 2).groups
    first.weight, second.weight = 0.125, 0.875
    export_file(out)
    assert differences(creature, out) == [("NiSkinData", "bones")]
    pairs = zip(blocks(creature, nif.NiSkinData), blocks(out, nif.NiSkinData), strict=True)
    weights = []
    for old, new in (bones for a, b in pairs for bones in zip(a.bones, b.bones, strict=True)):
        assert (old.rotation, old.translation, old.radius) == (
            new.rotation,
            new.translation,
            new.radius,
        )
        weights += new.weights["weight"][rows_changed(old.weights, new.weights)].tolist()
    assert set(weights) == {0.125, 0.875}
    assert len(weights) <= 8


def test_moving_a_skinned_vertex_changes_only_it(creature, out):
    for body in skinned():
        with editing(body) as mesh:
            mesh.verts[0].co.z += 0.05
    assert_survives(out, TIMES)
    pairs = zip(blocks(creature, nif.NiTriShapeData), blocks(out, nif.NiTriShapeData), strict=True)
    for old, new in pairs:
        assert len(np.unique(old.vertices[rows_changed(old.vertices, new.vertices)], axis=0)) <= 1


def subdivided(_):
    for body in skinned():
        subdivide(body)


def with_a_new_bone(bone):
    with editing(armature()) as bones:
        fin = bones.new("Fin")
        fin.head, fin.tail, fin.parent = (0, 0, 0.3), (0, 0.2, 0.5), bones[bone]
    skinned()[0].vertex_groups.new(name="Fin").add(range(20), 1, "REPLACE")
    key(armature().pose.bones["Fin"], "location", {0: (0, 0, 0), 24: (0, 0.3, 0)})


def without_a_bone(bone):
    with editing(armature()) as bones:
        bones.remove(bones[bone])


def renamed(bone):
    armature().data.bones[bone].name = "Tail"


def reparented(bone):
    with editing(armature()) as bones:
        bones[bone].parent = None


def with_another_rest_pose(bone):
    with editing(armature()) as bones:
        bones[bone].head.z += 0.05
        bones[bone].roll += 0.4


def with_the_mesh_moved(_):
    skinned()[0].location.x += 0.2


def without_the_skin(_):
    for body in skinned():
        body.modifiers.clear()


def with_a_hat(bone):
    hat = add_cube("Hat", size=0.2)
    hat.parent, hat.parent_type, hat.parent_bone = armature(), "BONE", bone


EDITS = [
    subdivided,
    with_a_new_bone,
    without_a_bone,
    renamed,
    reparented,
    with_another_rest_pose,
    with_the_mesh_moved,
    without_the_skin,
    with_a_hat,
]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_creature_moves_as_it_did_in_blender(edit, creature, out):
    edit(used_bone())
    assert_survives(out, TIMES, tolerance=5e-3)
    for skin in seen_by_pyffi(out, "NiSkinInstance"):
        below = list(skin.skeleton_root.tree())
        assert all(any(bone is each for each in below) for bone in skin.bones)


@pytest.mark.parametrize("edit", [with_a_new_bone, without_a_bone, renamed])
def test_bone_edits_reach_the_kf(edit, tmp_path):
    opened(f"x{FISH}")
    edit(used_bone())
    export_file(tmp_path / "xfish.kf")
    assert_survives(tmp_path / "xfish.nif", TIMES, tolerance=5e-3)


def test_a_body_part_whose_root_is_a_bone_gains_no_node(tmp_path, out):
    path = opened_sample(models.body_part(), tmp_path)
    assert armature().data.bones.keys() == ["Bip01 Pelvis", "Bip01 L Thigh"]
    assert np.allclose(seen_vertices()[3], [0.01, 0.02, 0.72], atol=1e-5)
    subdivide(meshes()[0])
    assert_survives(out)
    assert blocks(out, nif.NiNode) == blocks(path, nif.NiNode)
    armature().location.x = 1
    assert_survives(out)


@pytest.mark.parametrize(
    ("animate", "scale"), [(sway, (1, 1, 1)), (reach_with_ik, (0.5, 0.5, 0.5)), (sway, (-2, 2, 2))]
)
def test_a_character_rigged_from_nothing_moves_as_it_did_in_blender(animate, scale, out):
    rig, body = tentacle()
    animate(rig)
    rig.scale, rig.rotation_euler = scale, (1.2, 0, 0.4)
    for group in body.vertex_groups:
        group.remove([0])
    messages = " ".join(map(str, assert_survives(out, TIMES, tolerance=5e-3).findings))
    assert "have no weights" in messages
    assert "now sum to 1" in messages
    (skin,) = seen_by_pyffi(out, "NiSkinData")
    totals = np.zeros(named(out, "Body").data.num_vertices)
    for weight in (weight for bone in skin.bone_list for weight in bone.vertex_weights):
        totals[weight.index] += weight.weight
    assert np.allclose(totals, 1, atol=2e-3)


def test_a_hidden_armature_in_rest_position_exports_its_animation(out):
    path = opened(FISH)
    go_to(3)
    armature().data.pose_position, armature().hide_viewport = "REST", True
    assert exported(out) == path.read_bytes()


def test_a_full_turn_does_not_spin_back(out):
    key(add_cube("Wheel"), "rotation_euler", {0: (0, 0, 0), 48: (0, 0, 2 * np.pi)})
    assert_survives(out, (0.3, 0.7, 1.1, 1.6))
    values = blocks(out, nif.NiKeyframeData)[0].rotations.keys["value"]
    assert (np.einsum("ij,ij->i", values[:-1], values[1:]) > 0).all()


def test_visibility_keys_play_and_can_be_edited(out):
    path = opened("xdwrv_mine.nif", animations=False)
    keys = blocks(path, nif.NiVisData)[0].keys
    mine = bpy.data.objects["Cylinder"]
    for time, visible in keys.tolist():
        go_to(time + 0.01)
        assert mine.oldbones.hidden != bool(visible)
    curve_of(mine, "oldbones.hidden").keyframe_points[-1].co.x += 12
    export_file(out)
    assert {name for name, _ in differences(path, out)} <= {"NiVisData", "NiVisController"}
    last = seen_by_pyffi(out, "NiVisData")[0].keys[-1]
    assert last.time == pytest.approx(keys["time"][-1] + 12 / bpy.context.scene.render.fps)


def assert_is_a_creature(folder, name):
    whole, bare, keys = (folder / each for each in (f"{name}.nif", f"x{name}.nif", f"x{name}.kf"))
    assert not seen_by_pyffi(bare, "NiKeyframeController")
    assert (
        len(seen_by_pyffi(keys, "NiKeyframeController"))
        == len(seen_by_pyffi(whole, "NiKeyframeController"))
        > 0
    )
    assert isinstance(read(keys).blocks[1], nif.NiTextKeyExtraData)
    assert text_keys(keys) == text_keys(whole) != []


@pytest.mark.parametrize(("source", "reopen"), [(FISH, "xfish.nif"), (f"x{FISH}", "fish.nif")])
def test_one_export_writes_all_three_files(source, reopen, tmp_path):
    opened(source)
    time = turn_a_key(used_bone())
    assert_survives(tmp_path / "fish.nif", (0, time), reopen=tmp_path / reopen, creature_files=True)
    assert_is_a_creature(tmp_path, "fish")


def test_an_unedited_x_file_and_its_kf_stay_the_same_among_the_three(tmp_path):
    path = opened(f"x{FISH}")
    export_file(tmp_path / path.name, creature_files=True)
    for each in (path, path.with_suffix(".kf")):
        assert (tmp_path / each.name).read_bytes() == each.read_bytes()
    assert_is_a_creature(tmp_path, FISH[:-4])


def test_a_spells_own_keys_stay_beside_those_of_its_kf(tmp_path):
    slide = models.keys(nif.NiPosData, [0, 2], [(0, 0, 0), (9, 0, 0)])
    other = models.keyed(translations=slide)
    (mover,) = (block for block in other.blocks if getattr(block, "name", "") == "Mover")
    mover.name = "Tri"
    source = tmp_path / "source"
    source.mkdir()
    write(animation_of(other, Context(source)), source / "xspell.kf")
    path = opened_sample(models.keyed(translations=slide), source, "xspell.nif")
    whole = tmp_path / "spell.nif"
    assert_survives(whole, (0, 1), creature_files=True)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    assert len(seen_by_pyffi(whole, "NiKeyframeController")) == 2


def test_a_creature_from_nothing_gets_all_three_files(tmp_path):
    rig, _ = tentacle()
    sway(rig)
    for name, frame in (("Idle: Start", 0), ("Idle: Stop", 24)):
        rig.animation_data.action.pose_markers.new(name).frame = frame
    assert_survives(tmp_path / "worm.nif", TIMES, reopen=tmp_path / "xworm.kf", creature_files=True)
    assert_is_a_creature(tmp_path, "worm")


def test_a_whole_files_animation_exports_as_a_kf_with_its_own_keys(tmp_path):
    path = opened(FISH)
    export_file(tmp_path / "xfish.kf")
    assert blocks(tmp_path / "xfish.kf", nif.NiKeyframeData) == blocks(path, nif.NiKeyframeData)
    assert text_keys(tmp_path / "xfish.kf") == text_keys(path)


@pytest.mark.parametrize("name", [FISH, f"x{FISH[:-4]}.kf"])
def test_clips_export_unchanged_until_one_is_edited_and_appended(name, tmp_path):
    path, out = opened(name), tmp_path / name
    activate(armature())
    bone = used_bone()
    bpy.ops.oldbones.split_clips()
    assert exported(out) == path.read_bytes()
    turn_a_key(bone)
    export_file(out)
    end = text_keys(out)[-1][0]
    assert end > text_keys(path)[-1][0]
    stops = [each.stop_time for each in seen_by_pyffi(out, "NiKeyframeController")]
    assert max(stops) == pytest.approx(end, abs=1e-2)


def test_an_animation_for_another_skeleton_is_refused(tmp_path):
    tentacle()
    lone = tmp_path / "lone.kf"
    lone.write_bytes(corpus_file(f"x{FISH[:-4]}.kf").read_bytes())
    with pytest.raises(FormatError, match="for another skeleton"):
        import_file(lone)


def test_an_unedited_x_file_with_keys_of_its_own_is_exported_alone(tmp_path):
    import_file(corpus_file("xVentworm00.nif"))
    assert export_file(tmp_path / "xVentworm00.nif").written == [tmp_path / "xVentworm00.nif"]
