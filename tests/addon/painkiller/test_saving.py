"""What a saved model and its animations hold, as the game and PK_tools read them."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.versions import fcurves
from oldbones.core import read, write
from oldbones.core.painkiller.codecs import ani, pkmdl
from support import painkiller_samples as samples
from support.blender import armature, clear, editing, meshes, subdivide
from support.rigs import key, sway, tentacle

pytestmark = pytest.mark.usefixtures("blender")
REST, BENT = (1, 0, 0, 0), (0.8, 0.6, 0, 0)


@pytest.fixture
def monster(tmp_path):
    sway(tentacle()[0])
    bpy.data.actions[0].name = "sway"
    export_file(tmp_path / "monster.pkmdl")
    clear()
    import_file(tmp_path / "monster.pkmdl")
    return tmp_path / "monster.pkmdl"


def key_count_and_rate(path):
    """As PK_tools takes them. Every track has its keys at the same even times."""
    document = read(path)
    count = len(document.tracks[0].keys)
    for track in document.tracks:
        assert track.keys["time"] == pytest.approx(np.arange(count) * document.duration / count)
    return count, pytest.approx(count / document.duration)


def test_a_new_animation_reads_back_the_rate_that_was_meant(tmp_path):
    bpy.context.scene.render.fps = 30
    key(tentacle()[0].pose.bones["tip"], "rotation_quaternion", {1: REST, 4: BENT, 15: REST})
    export_file(tmp_path / "a.ani")
    assert key_count_and_rate(tmp_path / "a.ani") == (15, 30)


def test_a_twitch_between_frames_raises_the_rate_of_every_track(tmp_path):
    bone = tentacle()[0].pose.bones["tip"]
    key(bone, "rotation_quaternion", {0: REST, 1: REST, 1.5: BENT, 2: REST})
    export_file(tmp_path / "a.ani")
    assert key_count_and_rate(tmp_path / "a.ani") == (5, 48)


@pytest.mark.parametrize(("frame", "count"), [(5, 25), (5.5, 25), (30, 31)])
def test_an_evenly_sampled_animation_stays_so(monster, frame, count):
    path = monster.with_name("monster.sway.ani")
    old = read(path)
    key(armature().pose.bones["middle"], "rotation_quaternion", {frame: (0, 1, 0, 0)})
    export_file(monster)
    assert key_count_and_rate(path) == (count, 24)
    assert read(path).tracks[0].keys[:25].tobytes() == old.tracks[0].keys.tobytes()


def test_a_bone_whose_keys_are_deleted_keeps_a_track_at_rest(monster):
    rig = armature()
    for curve in fcurves(rig.animation_data.action, rig):
        if '"middle"' in curve.data_path:
            curve.keyframe_points.clear()
    rig.pose.bones["middle"].matrix_basis = Matrix()
    export_file(monster)
    track = read(monster.with_name("monster.sway.ani")).tracks[1]
    assert np.allclose(track.keys["matrix"], read(monster).models[0].bones[1].matrix, atol=1e-5)


def test_new_and_renamed_bones_reach_the_animations_by_default(monster):
    with editing(armature()) as bones:
        horn = bones.new("horn")
        horn.head, horn.tail, horn.parent = (0, 0, 2.5), (1, 0, 2.5), bones["tip"]
        bones["middle"].name = "belly"
    assert export_file(monster).warnings == []
    path = monster.with_name("monster.sway.ani")
    tracks = read(path).tracks
    assert [track.name for track in tracks] == ["base", "belly", "tip", "horn"]
    assert key_count_and_rate(path) == (25, 24)
    assert np.allclose(tracks[3].keys["matrix"], read(monster).models[0].bones[3].matrix)


def test_save_as_writes_the_new_name_and_keeps_the_folders(tmp_path):
    document = samples.model()
    document.names = ["Mesh.pkmdl", "../Data/Mesh/mesh.pkmdl", "AnimatedMesh"]
    document.models[0].path = "C:\\Work\\mesh.mb"
    write(document, tmp_path / "mesh.pkmdl")
    import_file(tmp_path / "mesh.pkmdl")
    export_file(tmp_path / "imp.pkmdl")
    saved = read(tmp_path / "imp.pkmdl")
    assert saved.names == ["imp.pkmdl", "../Data/Mesh/imp.pkmdl", "AnimatedMesh"]
    assert saved.models[0].path == "C:\\Work\\imp.mb"


def test_custom_normals_are_written(tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.shade_smooth()
    bpy.context.object.data.normals_split_custom_set([(0.6, 0, 0.8)] * 4)
    export_file(tmp_path / "a.pkmdl")
    (mesh,) = read(tmp_path / "a.pkmdl").models[0].meshes
    assert np.allclose(mesh.vertices["normal"], (0.6, 0.8, 0), atol=1e-3)


def _delete_a_face(obj):
    with editing(obj) as mesh:
        mesh.faces.remove(mesh.faces[0])


def _turn_the_object(obj):
    obj.rotation_euler.z = np.pi / 2


def _turn_the_vertices_and_subdivide(obj):
    obj.data.transform(Matrix.Rotation(np.pi / 2, 4, "Z"))
    subdivide(obj)


@pytest.mark.parametrize(
    ("edit", "along_u"),
    [
        (_delete_a_face, (1, 0, 0)),
        (subdivide, (1, 0, 0)),
        (_turn_the_object, (0, 0, -1)),
        (_turn_the_vertices_and_subdivide, (0, 0, -1)),
    ],
)
def test_tangents_follow_the_surface(tmp_path, edit, along_u):
    document = samples.model()
    mesh = document.models[0].meshes[0]
    mesh.influences = pkmdl.Influences(counts=np.zeros(4, np.uint32))
    mesh.tangents = np.tile(np.float32([1, 0, 0]), (4, 1))
    mesh.tangent_frames = np.tile(np.float32([1, 0, 0, 7, 0, 1, 0, -1]), (4, 1))
    write(document, path := tmp_path / "square.pkmdl")
    import_file(path)
    edit(meshes()[0])
    export_file(path)
    (mesh,) = read(path).models[0].meshes
    assert len(mesh.tangents) == len(mesh.tangent_frames) == len(mesh.vertices)
    assert np.allclose(mesh.tangents, along_u, atol=1e-3)
    assert np.allclose(mesh.tangent_frames, (*along_u, 7, 0, 1, 0, -1), atol=1e-3)


def test_a_manual_frame_range_cuts_every_track_and_keeps_their_poses(monster):
    path = monster.with_name("monster.sway.ani")
    old, action = read(path), armature().animation_data.action
    action.use_frame_range, action.frame_start, action.frame_end = True, 4, 13
    export_file(monster)
    assert key_count_and_rate(path) == (10, 24)
    for before, after in zip(old.tracks, read(path).tracks, strict=True):
        assert np.allclose(after.keys["matrix"], before.keys["matrix"][4:14], atol=1e-5)


def test_an_animation_whose_only_moving_track_has_no_bone_keeps_its_bytes(tmp_path):
    document = samples.animation()
    document.tracks[0].name, document.tracks[0].keys = "tail", np.zeros(5, ani.KEY)
    document.tracks[0].keys["time"] = np.arange(5) / 4
    write(samples.model(), tmp_path / "square.pkmdl")
    write(document, tmp_path / "square.wag.ani")
    import_file(tmp_path / "square.wag.ani")
    export_file(tmp_path / "out.ani")
    assert read(tmp_path / "out.ani") == document


def test_tangents_stay_square_to_the_normals_of_a_slight_bend(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=8)
    bpy.context.object.data.shade_smooth()
    export_file(path := tmp_path / "sheet.pkmdl")
    document = read(path)
    (mesh,) = document.models[0].meshes
    mesh.tangents = np.tile(np.float32([1, 0, 0]), (len(mesh.vertices), 1))
    write(document, path)
    clear()
    import_file(path)
    meshes()[0].data.vertices[40].co.z += 0.1
    export_file(path)
    (mesh,) = read(path).models[0].meshes
    assert 0.05 < np.abs(mesh.vertices["normal"][:, 0]).max() < 0.5
    assert np.abs((mesh.tangents * mesh.vertices["normal"]).sum(axis=1)).max() < 0.02


def test_the_root_that_holds_unweighted_vertices_gets_a_track(tmp_path):
    rig, body = tentacle()
    sway(rig)
    bpy.data.actions[0].name = "sway"
    body.vertex_groups.remove(body.vertex_groups["tip"])
    for name in ("monster.pkmdl", "monster.sway.ani", "monster.pkmdl"):
        export_file(tmp_path / name)
        bones = [bone.name for bone in read(tmp_path / "monster.pkmdl").models[0].bones]
        tracks = read(tmp_path / "monster.sway.ani").tracks
        assert [track.name for track in tracks] == bones == ["ROOOT", "base", "middle", "tip"]
        assert (tracks[0].keys["matrix"].reshape(-1, 4, 4) == np.eye(4)).all()
        assert key_count_and_rate(tmp_path / "monster.sway.ani") == (25, 24)
