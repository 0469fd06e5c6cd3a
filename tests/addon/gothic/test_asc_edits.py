import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from oldbones.core.gothic.codecs import asc
from support import gothic_text_samples as samples
from support import rigs
from support.blender import (
    armature,
    assert_same_shape,
    clear,
    editing,
    exported,
    meshes,
    seen_vertices,
    subdivide,
)
from support.corpus import corpus_file

pytestmark = pytest.mark.usefixtures("blender")

TIMES = (0, 0.25, 0.5, 1)


@pytest.fixture
def skirt(blender, tmp_path):
    (tmp_path / "skirt.asc").write_bytes(samples.SKINNED_ASC)
    import_file(tmp_path / "skirt.asc", scale=1)
    return meshes()[0]


def new_lines(folder, before=samples.SKINNED_ASC):
    lines = samples.changed_lines(before, exported(folder / "out.asc"))
    return [" ".join(line[1:].split()) for line in lines if line[0] == "+"]


def assert_survives(path, times=TIMES):
    seen = [seen_vertices(time) for time in times]
    report = export_file(path)
    clear()
    import_file(path)
    for time, before in zip(times, seen, strict=True):
        assert_same_shape(before, seen_vertices(time))
    return report


def volume(mesh):
    a, b, c = mesh.vertices[mesh.faces.T]
    return np.einsum("ij,ij", a, np.cross(b, c)) / 6


def test_moving_one_vertex_changes_its_line(skirt, tmp_path):
    skirt.data.vertices[1].co.z += 2.5
    assert new_lines(tmp_path) == ["*MESH_VERTEX 1 1.0000 0.0000 2.5000"]


def test_moving_one_vertex_of_an_armour_changes_one_line(tmp_path):
    path = corpus_file("Armor_Worker.asc")
    import_file(path)
    with editing(meshes()[0]) as mesh:
        mesh.verts[7].co.z += 0.05
    (line,) = new_lines(tmp_path, path.read_bytes())
    assert line.startswith("*MESH_VERTEX 7 ")


def test_repainting_one_vertex_changes_its_line(skirt, tmp_path):
    skirt.vertex_groups["Bip01"].add([2], 1, "REPLACE")
    assert new_lines(tmp_path) == ['1 "Bip01" 1.0']


def test_moving_one_corner_of_the_uv_map_adds_one_texture_vertex(skirt, tmp_path):
    skirt.data.uv_layers[0].uv[0].vector = (0.5, 0.125)
    assert new_lines(tmp_path) == [
        "*MESH_NUMTVERTEX 3",
        "*MESH_TVERT 2 0.500000 0.125000 0.000000",
        "*MESH_TFACE 0 2 1 1",
    ]


def test_changing_one_key_changes_its_sample(tmp_path):
    path = samples.beetle(tmp_path).parent / "anims" / "WALK.ASC"
    import_file(path, scale=1)
    rigs.key(armature().pose.bones["Bip01 Leg"], "location", {2: (0, 0, 3)})
    (line,) = new_lines(tmp_path, path.read_bytes())
    keyword, *numbers = line.split()
    assert keyword == "*CONTROL_POS_SAMPLE"
    assert np.abs(np.array(numbers, float) - (193, 40, 2, 50)) == pytest.approx(
        (0, 0, 0, 3), abs=1e-3
    )


def test_renaming_a_bone_and_a_material_reaches_all_that_names_them(skirt, tmp_path):
    armature().data.bones["Bip01"].name = "Bip01 Hip"
    skirt.data.materials[0].name = "Silk"
    lines = new_lines(tmp_path)
    assert len(lines) == 7
    assert all('"Bip01 Hip"' in line or '"Silk"' in line for line in lines)


def test_a_moved_vertex_bends_the_listed_normals(tmp_path):
    (tmp_path / "shard.asc").write_bytes(samples.MAX_ASE)
    import_file(tmp_path / "shard.asc", scale=1)
    meshes()[0].data.vertices[2].co = (0, 0, 1)
    mesh = asc.parse(exported(tmp_path / "out.asc")).node("Shard").mesh
    assert mesh.face_normals.tolist() == [[0, -1, 0]]


def test_a_subdivided_and_rerigged_armour_shows_the_same(tmp_path):
    import_file(corpus_file("LUMPEN1.ASC"))
    subdivide(meshes()[0])
    with editing(armature()) as bones:
        bones.remove(bones["ZS_HELMET"])
        tail = bones.new("Bip01 Tail")
        tail.tail, tail.parent = (0, 0.3, 0), bones["Bip01"]
        bones["Bip01 Spine"].parent = tail
    rigs.key(armature().pose.bones["Bip01 Tail"], "location", {0: (0, 0, 0), 24: (0, 0.5, 0)})
    assert_survives(tmp_path / "out.asc")
    document = read(tmp_path / "out.asc")
    assert document.node("Bip01 Spine").parent == "Bip01 Tail"
    assert not document.node("ZS_HELMET")
    assert all(at is None or at < index for index, at in enumerate(document.parent_indices()))


def test_duplicated_and_deleted_meshes_arrive(tmp_path):
    samples.beetle(tmp_path)
    import_file(tmp_path / "Beetle_Body.asc")
    (leg,) = meshes()
    for shift in (1, 2):
        copy = leg.copy()
        copy.location.z += shift
        bpy.context.collection.objects.link(copy)
    bpy.data.objects.remove(leg)
    assert_survives(tmp_path / "out.asc", [0])
    assert [node.name for node in read(tmp_path / "out.asc").nodes][3:] == ["zm_Leg", "zm_Leg_2"]


def test_reshaping_one_frame_changes_its_line(tmp_path):
    samples.flag(tmp_path)
    import_file(tmp_path / "Flag_Wave.asc", scale=1)
    meshes()[0].data.shape_keys.key_blocks["Frame 5"].points[1].co.x = 33
    lines = new_lines(tmp_path, (tmp_path / "Flag_Wave.asc").read_bytes())
    assert lines == ["*MESH_VERTEX 1 33.000000 0.000000 0.000000"]
    assert read(tmp_path / "out.asc").nodes[0].mesh_frames[5].vertices[1, 0] == 33


def test_a_subdivided_vertex_animation_plays_the_same(tmp_path):
    samples.flag(tmp_path)
    import_file(tmp_path / "Flag_Wave.asc")
    subdivide(meshes()[0])
    assert_survives(tmp_path / "out.asc")


@pytest.mark.parametrize("animate", [rigs.sway, rigs.reach_with_ik])
def test_a_rig_from_nothing_moves_the_same(animate, tmp_path):
    rig, _ = rigs.tentacle()
    rig.scale, rig.rotation_euler, rig.location = (0.5, 0.5, 0.5), (1, 0, 0.4), (1, 2, 3)
    animate(rig)
    assert_survives(tmp_path / "out.asc")
    document = read(tmp_path / "out.asc")
    assert all(np.linalg.det(node.matrix) == pytest.approx(1, abs=1e-4) for node in document.nodes)
    assert not any(node.scales for node in document.nodes)


def test_a_moving_and_morphing_mesh_from_nothing_plays_the_same(tmp_path):
    bpy.ops.mesh.primitive_monkey_add(location=(1, 0, 0), rotation=(0.3, 0, 0))
    head = bpy.context.object
    head.shape_key_add()
    smile = head.shape_key_add(name="Smile")
    smile.points[0].co.z += 2
    rigs.key(smile, "value", {0: 0, 24: 1})
    rigs.key(head, "rotation_euler", {0: (0, 0, 0), 24: (0, 1, 2)})
    assert_survives(tmp_path / "out.asc")


def test_a_mirrored_mesh_with_a_slot_and_two_materials_faces_outwards(tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=1)
    chest = bpy.context.object
    chest.name, chest.scale = "ZM_Chest", (-2, 1, 1)
    for name in ("Wood", 'Iron "old"'):
        chest.data.materials.append(bpy.data.materials.new(name))
    chest.data.polygons[0].material_index = 1
    bpy.ops.object.empty_add(location=(1, 0, 0))
    bpy.context.object.name, bpy.context.object.parent = "ZS_POS0", chest
    report = assert_survives(tmp_path / "out.asc", [0])
    document = read(tmp_path / "out.asc")
    mesh, slot = document.nodes[0].mesh, document.nodes[1]
    assert volume(mesh) == pytest.approx(2e6)
    assert not mesh.smoothing_groups.any()
    assert mesh.material_ids.sum() == 2
    assert [each.name for each in document.materials[0].materials] == ["Wood", "Iron _old_"]
    assert (slot.parent, slot.matrix[0, 3]) == ("ZM_Chest", -200)
    assert any("Iron _old_" in each for each in report.warnings)


def test_a_sharp_edge_between_smooth_faces_becomes_two_groups(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=4)
    ball = bpy.context.object.data
    ball.shade_smooth()
    for edge in ball.edges:
        edge.use_edge_sharp = all(abs(ball.vertices[at].co.z) < 1e-4 for at in edge.vertices)
    mesh = asc.parse(exported(tmp_path / "out.asc")).nodes[0].mesh
    upper = mesh.vertices[mesh.faces][..., 2].sum(axis=1) > 0
    sides = [set(mesh.smoothing_groups[side].tolist()) for side in (upper, ~upper)]
    assert sorted(map(list, sides)) == [[1], [2]]


@pytest.mark.parametrize("is_imported", [False, True])
def test_normals_are_listed_only_if_they_are_custom(is_imported, tmp_path):
    path = tmp_path / "bush.asc"
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, rotation=(0.5, 0, 0))
    bpy.context.object.data.shade_smooth()
    export_file(path)
    assert b"MESH_NORMALS" not in path.read_bytes()
    if is_imported:
        clear()
        import_file(path)
    data = meshes()[0].data
    data.normals_split_custom_set([(0, 0.6, 0.8)] * len(data.loops))
    export_file(path)
    assert np.abs(read(path).nodes[0].mesh.corner_normals - (0, 0.6, 0.8)).max() < 0.01
    clear()
    import_file(path)
    normals = [each.vector for each in meshes()[0].data.corner_normals]
    assert np.allclose(normals, (0, 0.6, 0.8), atol=0.01)


def test_what_an_asc_cannot_hold_is_reported(tmp_path):
    _, body = rigs.tentacle()
    body.shape_key_add()
    body.shape_key_add(name="Fat")
    body.data.uv_layers.new()
    for group in body.vertex_groups:
        group.remove([0])
    warnings = " ".join(export_file(tmp_path / "out.asc").warnings)
    assert 'shape keys of "ZM_Body" are left out' in warnings
    assert "only its first UV map" in warnings
    assert 'have no weights, and now follow "BIP01 base"' in warnings
