import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from oldbones.core.morrowind.codecs import nif
from support.blender import activate, armature, clear, editing, meshes

pytestmark = pytest.mark.usefixtures("blender")


def names(path, cls=nif.NiNode, field="name"):
    return {getattr(block, field) for block in read(path).blocks if isinstance(block, cls)}


def tracks(path):
    return names(path, nif.NiStringExtraData, "text")


def key(bone):
    for frame, turn in ((0, 0), (10, 0.5)):
        bone.rotation_quaternion.x = turn
        bone.keyframe_insert("rotation_quaternion", frame=frame)


def make_rig():
    bpy.ops.object.armature_add()
    with editing(rig := bpy.context.object) as bones:
        bones[0].name = "Bip01"
        for name, x in (("Bip01 Hand.L", -1), ("Bip01 Hand.R", 1), ("Bip01 Wing.L", -2)):
            bone = bones.new(name)
            bone.head, bone.tail, bone.parent = (x, 0, 1), (x, 0, 2), bones["Bip01"]
    return rig


@pytest.fixture
def rat(tmp_path):
    rig = make_rig()
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.parent = cube.modifiers.new("", "ARMATURE").object = rig
    for index, bone in enumerate(rig.pose.bones):
        cube.vertex_groups.new(name=bone.name).add([2 * index, 2 * index + 1], 1, "REPLACE")
    key(rig.pose.bones["Bip01 Hand.L"])
    for name, frame in (("Idle: Start", 0), ("Idle: Stop", 10)):
        rig.animation_data.action.pose_markers.new(name).frame = frame
    export_file(tmp_path / "rat.nif", creature_files=True)
    clear()
    return tmp_path


def test_the_users_own_bones_get_the_games_spelling(rat):
    assert names(rat / "xrat.nif") >= {"Bip01 L Hand", "Bip01 R Hand", "Bip01 L Wing"}
    assert tracks(rat / "xrat.kf") == {"Bip01 L Hand"}


def test_names_are_the_files_unless_asked(rat):
    import_file(rat / "xrat.nif")
    assert "Bip01 L Hand" in armature().data.bones


def test_mirrorable_names_leave_the_bytes_alone(rat):
    import_file(rat / "xrat.nif", mirror_bone_names=True)
    assert "Bip01 Hand.L" in armature().data.bones
    assert "Bip01 Hand.R" in meshes()[0].vertex_groups
    (rat / "out").mkdir()
    for name in ("xrat.nif", "xrat.kf"):
        export_file(rat / "out" / name)
        assert (rat / "out" / name).read_bytes() == (rat / name).read_bytes()


def test_symmetrize_makes_a_bone_of_the_other_side(rat):
    import_file(rat / "xrat.nif", mirror_bone_names=True)
    activate(rig := armature())
    with editing(rig):
        bpy.ops.armature.select_all(action="SELECT")
        bpy.ops.armature.symmetrize(direction="NEGATIVE_X")
    key(rig.pose.bones["Bip01 Wing.R"])
    before = names(rat / "xrat.nif")
    export_file(rat / "xrat.nif")
    assert names(rat / "xrat.nif") == names(rat / "rat.nif") == before | {"Bip01 R Wing"}
    assert tracks(rat / "xrat.kf") >= {"Bip01 L Hand", "Bip01 R Wing"}
    assert not any("." in name for name in tracks(rat / "xrat.kf"))


def test_symmetrize_leaves_a_symmetric_skeleton_as_it_is(rat):
    import_file(rat / "xrat.nif", mirror_bone_names=True)
    activate(rig := armature())
    with editing(rig) as bones:
        bpy.ops.armature.select_all(action="DESELECT")
        hand = bones["Bip01 Hand.L"]
        hand.select = hand.select_head = hand.select_tail = True
        bpy.ops.armature.symmetrize(direction="NEGATIVE_X")
    (rat / "out").mkdir()
    export_file(rat / "out/xrat.nif")
    assert (rat / "out/xrat.nif").read_bytes() == (rat / "xrat.nif").read_bytes()


def test_the_two_sides_are_rolled_alike(tmp_path):
    with editing(make_rig()) as bones:
        bones["Bip01 Hand.R"].roll = np.pi
    export_file(tmp_path / "rig.nif")
    clear()
    import_file(tmp_path / "rig.nif", mirror_bone_names=True)
    left, right = (armature().data.bones[f"Bip01 Hand.{side}"].matrix_local for side in "LR")
    flip = np.diag([-1, 1, 1, 1])
    assert np.array(right) == pytest.approx(flip @ np.array(left) @ flip, abs=1e-5)


def test_a_kf_plays_on_the_users_own_rig(rat):
    rig = make_rig()
    import_file(rat / "xrat.kf")
    bpy.context.scene.frame_set(10)
    assert rig.pose.bones["Bip01 Hand.L"].rotation_quaternion.angle > 0.5
    export_file(rat / "same.kf")
    assert (rat / "same.kf").read_bytes() == (rat / "xrat.kf").read_bytes()
    key(rig.pose.bones["Bip01 Hand.R"])
    export_file(rat / "more.kf")
    assert tracks(rat / "more.kf") == {"Bip01 L Hand", "Bip01 R Hand"}
