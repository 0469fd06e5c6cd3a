"""MRM, MDH, MDM and MDL files in Blender."""

import shutil

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from oldbones.core.gothic.codecs import mdh
from support import gothic_compiled_samples as samples
from support.blender import (
    armature,
    assert_poses,
    assert_same_shape,
    clear,
    editing,
    exported,
    inventory,
    meshes,
    save_and_reopen,
    seen_vertices,
    subdivide,
)
from support.corpus import corpus_file, corpus_files, expected
from support.mutations import mutations

pytestmark = pytest.mark.usefixtures("blender")

HALF_TURN = np.array([-1, -1, 1])


def opened(folder, name, document, **others):
    path = samples.written(folder, {name: document, **others})
    return path, import_file(path, scale=1).report


def move_vertex(index, step):
    meshes()[0].data.vertices[index].co += type(meshes()[0].location)(step)


def said(report, words):
    return any(words in warning for warning in report.warnings)


@pytest.mark.parametrize("path", corpus_files(".mrm", ".mdh", ".mdm", ".mdl", ".mmb", ".tex"))
def test_a_real_file_shows_its_pose_and_comes_back_as_the_same_bytes(path, tmp_path):
    import_file(path, scale=1)
    assert_poses(expected(path))
    assert not any(obj.data.copy().validate() for obj in meshes())
    assert exported(tmp_path / path.name) == path.read_bytes()


def test_export_needs_neither_the_mdm_nor_its_hierarchy_tomorrow(tmp_path):
    files = {"mod/BUG.MDM": samples.model_mesh(), "mod/BUG.MDH": samples.hierarchy()}
    path = samples.written(tmp_path, files)
    data = path.read_bytes()
    import_file(path)
    save_and_reopen(tmp_path)
    shutil.rmtree(path.parent)
    assert list(armature().data.bones.keys()) == samples.NODES
    assert exported(tmp_path / "BUG.MDM") == data


@pytest.mark.parametrize(
    "names", [("Armor_Worker.asc", "ARMOR_WORKER.MDM"), ("LUMPEN1.ASC", "LUMPEN1.MDM")]
)
def test_an_armour_has_the_shape_of_its_source_but_for_the_half_turn(names):
    import_file(corpus_file(names[0]))
    source = seen_vertices(objects=[obj for obj in meshes() if obj.vertex_groups])
    bones = {bone.name.upper(): np.array(bone.head_local) for bone in armature().data.bones}
    clear()
    import_file(corpus_file(names[1]))
    assert_same_shape(seen_vertices() * HALF_TURN, source, 1e-4)
    for name in ("BIP01 L HAND", "BIP01 R CALF", "BIP01 HEAD"):
        head = np.array(armature().data.bones[name].head_local)
        assert np.allclose(head * HALF_TURN, bones[name], atol=1e-3)


@pytest.mark.parametrize("name", ["ARMOR_WORKER.MDM", "SCROLLMOB_KLOSTER.MDL", "morph0.mmb"])
def test_faces_look_the_way_that_the_files_normals_do(name):
    import_file(corpus_file(name))
    data = meshes()[0].data
    agreement = [
        face.normal.dot(data.corner_normals[face.loop_start].vector) for face in data.polygons
    ]
    assert np.mean(np.array(agreement) > 0) > 0.9


def test_a_hierarchy_is_found_by_its_checksum(tmp_path):
    other = mdh.Document(nodes=[mdh.Node(name="BIP01")], checksum=7)
    files = {"ANT.MDH": other, "BUG.MDH": samples.hierarchy()}
    opened(tmp_path, "ARMOUR.MDM", samples.model_mesh(), **files)
    assert list(armature().data.bones.keys()) == samples.NODES


def test_a_checksum_that_does_not_match_is_named_and_the_stored_positions_are_shown(tmp_path):
    wrong = samples.hierarchy()
    wrong.checksum = 0x1234
    _, report = opened(tmp_path, "BUG.MDM", samples.model_mesh(), **{"BUG.MDH": wrong})
    assert said(report, "the checksum of BUG.MDH is 0x00001234")
    assert said(report, "stored positions")
    assert not bpy.data.armatures
    assert_same_shape(seen_vertices(), np.array(samples.CORNERS))


def test_a_weight_for_a_node_that_is_not_there_is_refused(tmp_path):
    model = samples.model()
    model.meshes.skins[0].weights["node"][0] = 9
    before = inventory()
    with pytest.raises(FormatError, match="refers to node 9"):
        opened(tmp_path, "BUG.MDL", model)
    assert inventory() == before


def test_moving_one_vertex_changes_that_vertex_and_zenkit_finds_it(tmp_path):
    zenkit = pytest.importorskip("zenkit")
    path, out = corpus_file("ITMI_VBE_BLANKSCROLL_01.MRM"), tmp_path / "SCROLL.MRM"
    import_file(path, scale=1)
    move_vertex(0, (1, 2, 30))
    export_file(out)
    old, new = read(path).mesh, read(out).mesh
    steps = samples.xyz(zenkit.MultiResolutionMesh.load(str(out)).positions) - old.positions
    assert np.allclose(steps[0], (1, 30, 2), atol=1e-4)
    assert not steps[1:].any()
    assert new.bounds.maximum[1] == new.positions[0, 1]
    for name in ("uv", "vertex", "padding"):
        assert (new.submeshes[0].wedges[name] == old.submeshes[0].wedges[name]).all()


@pytest.mark.parametrize("alone", [False, True], ids=["with a hierarchy", "without"])
def test_a_moved_vertex_of_a_skin_moves_in_its_bones_spaces_too(alone, tmp_path):
    zenkit = pytest.importorskip("zenkit")
    path, out = corpus_file("LUMPEN1.MDM"), tmp_path / "OUT.MDM"
    import_file(shutil.copy(path, tmp_path) if alone else path, scale=1)
    move_vertex(0, (3, 0, 4))
    export_file(out)
    old, new = read(path).skins[0], read(out).skins[0]
    found = zenkit.ModelMesh.load(str(out)).meshes[0]
    steps = samples.xyz(each.position for each in found.weights[0]) - old.weights["position"][:3]
    assert np.allclose(np.linalg.norm(steps, axis=1), 5, atol=1e-3)
    assert (new.weights[3:] == old.weights[3:]).all()
    assert np.allclose(new.mesh.positions[0] - old.mesh.positions[0], (3, 4, 0), atol=1e-4)
    turns = np.einsum("ij,ij->i", new.mesh.normals, old.mesh.normals)
    assert turns.min() > 0.3


def test_a_vertex_that_cannot_be_placed_without_the_hierarchy_is_refused(tmp_path):
    model = samples.model_mesh()
    model.attached_to, model.attachments = [], []
    path, _ = opened(tmp_path, "BUG.MDM", model)
    move_vertex(2, (0, 0, 5))
    with pytest.raises(FormatError, match="without its hierarchy"):
        export_file(path)


def test_edited_skins_and_attachments_stand_in_the_game_where_blender_shows_them(tmp_path):
    path, _ = opened(tmp_path, "BUG.MDL", samples.model())
    body, attachment = bpy.data.objects["ZM_BUG"], bpy.data.objects["BIP01 ARM"]
    body.data.vertices[2].co.x += 7
    body.vertex_groups["BIP01 ARM"].add([1], 1.0, "REPLACE")
    attachment.location.z += 50
    attachment.scale = (2, 2, 2)
    seen, seen_body = seen_vertices(), seen_vertices(objects=[body])
    export_file(path)
    model = read(path)
    skin = model.meshes.skins[0]
    assert skin.weights[skin.weights["vertex"] == 1]["weight"].tolist() == [0.5, 0.5]
    posed = skin.posed(model.hierarchy.model_matrices())
    assert np.allclose(posed[:, [0, 2, 1]], seen_body, atol=1e-3)
    assert model.hierarchy.bounds.maximum[1] == pytest.approx(seen[:, 2].max(), abs=1e-3)
    clear()
    import_file(path, scale=1)
    assert_same_shape(seen_vertices(), seen, 1e-5)


def test_a_skin_bound_in_another_pose_than_its_hierarchys_keeps_its_own(tmp_path):
    files = {"BUG.MDH": samples.hierarchy()}
    files["BUG.MDH"].nodes[1].matrix[1, 3] = 90
    opened(tmp_path, "BUG.MDM", samples.model_mesh(), **files)
    assert armature().data.bones["BIP01 ARM"].head_local.z == pytest.approx(60)


def test_a_moved_slot_changes_that_node_alone(tmp_path):
    zenkit = pytest.importorskip("zenkit")
    path, out = corpus_file("hierarchy0.mdh"), tmp_path / "MILL.MDH"
    import_file(path, scale=1)
    with editing(armature()) as bones:
        bones["ZS_POS0"].translate(type(bones["ZS_POS0"].head)((0, 0, 10)))
    export_file(out)
    old, new = read(path), read(out)
    assert new.nodes[:-1] == old.nodes[:-1]
    assert np.allclose(
        np.subtract(new.nodes[-1].matrix, old.nodes[-1].matrix)[:3, 3], (0, 10, 0), atol=1e-3
    )
    assert len(zenkit.ModelHierarchy.load(str(out)).nodes) == len(old.nodes)


def test_uv_and_material_edits_arrive(tmp_path):
    zenkit = pytest.importorskip("zenkit")
    path, _ = opened(tmp_path, "ROCK.MRM", samples.static_mesh())
    for corner in meshes()[0].data.uv_layers[0].data:
        corner.uv.y += 0.25
    material = meshes()[0].active_material
    material.name = "Granite"
    material.oldbones.gothic_material_group = 2
    material.oldbones.alpha_mode = "ADD"
    material.node_tree.nodes["oldbones texture base"].image.filepath_raw = "//art/granite.png"
    export_file(path)
    found = zenkit.MultiResolutionMesh.load(str(path))
    stored = found.material[0]
    assert (stored.name, stored.texture, int(stored.group)) == ("GRANITE", "GRANITE.TGA", 2)
    submesh = read(path).mesh.submeshes[0]
    assert (submesh.material.alpha_function, submesh.material.detail_texture) == (3, "GRAIN.TGA")
    assert np.allclose(submesh.wedges["uv"][:, 1], [-0.25, -0.25, 0.75, 0.75])


def test_moved_uvs_also_move_where_the_game_reduces_the_detail(tmp_path):
    path, out = corpus_file("LUMPEN1.MDM"), tmp_path / "OUT.MDM"
    import_file(path)
    for corner in meshes()[0].data.uv_layers[0].data:
        corner.uv.x += 0.25
    export_file(out)
    old, new = (read(each).skins[0].mesh.submeshes[0] for each in (path, out))
    assert len(np.unique(old.triangles)) < len(old.wedges)
    assert np.allclose(new.wedges["uv"] - old.wedges["uv"], (0.25, 0), atol=1e-5)


def test_what_a_material_of_gothic_1_lacks_is_reported(tmp_path):
    path, _ = opened(tmp_path, "ROCK.MRM", samples.static_mesh(game=1))
    meshes()[0].active_material.oldbones.gothic_material_reflects = True
    assert said(export_file(path), "Gothic 1 has no environment mapping")


def two_sided(mesh):
    """With the first face's back, and the compiler's tables for reducing the detail."""
    submesh = mesh.submeshes[0]
    submesh.triangles = np.append(submesh.triangles, submesh.triangles[:1, ::-1], axis=0)
    submesh.wedge_map = np.array([0xFFFF, 0xFFFF, 0xFFFF, 0])
    submesh.vertex_updates = np.array([(0, 0), (0, 1), (0, 2), (2, 3), (5, 4)])


@pytest.mark.parametrize("vertex", [2, 6])
@pytest.mark.parametrize("kind", ["MRM", "MDL", "MMB"])
def test_a_vertex_of_one_side_of_a_two_sided_face_can_be_moved(kind, vertex, tmp_path):
    made = {"MRM": samples.static_mesh, "MDL": samples.model, "MMB": samples.morph_mesh}[kind]()

    def mesh_of(document):
        return document.meshes.skins[0].mesh if kind == "MDL" else document.mesh

    two_sided(mesh_of(made))
    path, _ = opened(tmp_path, f"A.{kind}", made)
    data = max(meshes(), key=lambda obj: len(obj.data.vertices)).data
    blocks = data.shape_keys.key_blocks if data.shape_keys else ()
    for points in (data.vertices, *(block.data for block in blocks)):
        points[vertex].co.y += 7
    seen = seen_vertices(0.04)
    export_file(path)
    mesh = mesh_of(read(path))
    submesh = mesh.submeshes[0]
    assert len(mesh.positions) == 5
    assert submesh.vertex_updates[-2:].tolist() == [[5, 4], [5, len(submesh.wedges)]]
    assert len(submesh.wedge_map) == len(submesh.wedges)
    assert submesh.wedge_map[4] == 2
    clear()
    import_file(path, scale=1)
    assert_same_shape(seen, seen_vertices(0.04))


def test_custom_normals_and_sharp_edges_reach_a_compiled_mesh(tmp_path):
    path, _ = opened(tmp_path, "A.MRM", samples.static_mesh())
    data = meshes()[0].data
    wanted = np.repeat([face.normal for face in data.polygons], 3, axis=0) + np.array([0.1, 0, 0])
    wanted /= np.linalg.norm(wanted, axis=1, keepdims=True)
    data.normals_split_custom_set(wanted)
    export_file(path)
    submesh = read(path).mesh.submeshes[0]
    normals = submesh.wedges["normal"][submesh.triangles.ravel()]
    assert np.allclose(normals[:, [0, 2, 1]], wanted, atol=0.01)


def test_an_edited_man_is_saved_with_its_model(tmp_path):
    path, _ = opened(tmp_path, "A.MDL", samples.model(), **{"A-S_WAVE.MAN": samples.animation()})
    bpy.data.actions["S_WAVE"].oldbones.gothic_compiled_layer = 4
    export_file(tmp_path / "B.MDL")
    export_file(path)
    assert [read(tmp_path / f"{name}-S_WAVE.MAN").layer for name in "AB"] == [4, 4]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda obj: [obj.shape_key_add() for _ in range(2)], "has shape keys"),
        (lambda obj: obj.data.uv_layers.remove(obj.data.uv_layers[0]), "no UV map"),
        (lambda obj: obj.data.materials.clear(), "no material"),
    ],
)
def test_an_edit_that_would_be_lost_is_refused(edit, words, tmp_path):
    path, _ = opened(tmp_path, "A.MRM", samples.static_mesh())
    edit(meshes()[0])
    with pytest.raises(FormatError, match=words):
        export_file(path)


def test_a_new_action_on_a_compiled_model_is_refused_unless_it_is_left_out(tmp_path):
    path, _ = opened(tmp_path, "A.MDL", samples.model())
    armature().pose.bones[1].keyframe_insert("location")
    with pytest.raises(FormatError, match="is a new animation"):
        export_file(path)
    assert export_file(path, animations=False).written == [path]


def cut_seam():
    meshes()[0].data.uv_layers[0].data[0].uv.x += 0.5


def mirror():
    meshes()[0].scale.x = -1


def rename_bone():
    armature().data.bones[1].name = "Wing"


def move_bone():
    with editing(armature()) as bones:
        bones[1].head.x += 5


def regroup():
    meshes()[0].data.materials.append(bpy.data.materials.new("Other"))
    meshes()[0].data.polygons[0].material_index = 1


OTHER_EDITS = {
    "subdivide": lambda: subdivide(meshes()[0]),
    "add a mesh": lambda: bpy.ops.mesh.primitive_cube_add(),
    "delete a mesh": lambda: bpy.data.objects.remove(meshes()[0]),
    **{edit.__name__: edit for edit in (cut_seam, mirror, rename_bone, move_bone, regroup)},
}


@pytest.mark.parametrize("edit", OTHER_EDITS)
def test_other_edits_are_refused_with_the_way_through_asc(edit, tmp_path):
    path, _ = opened(tmp_path, "BUG.MDL", samples.model())
    data = path.read_bytes()
    OTHER_EDITS[edit]()
    with pytest.raises(FormatError, match="Export as ASC"):
        export_file(path)
    assert path.read_bytes() == data


@pytest.mark.parametrize("extension", ["mrm", "mdh", "mdm", "mdl", "mmb"])
def test_a_new_compiled_file_is_refused_with_the_way_through_its_source(extension, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(FormatError, match=f"Export as {'3DS' if extension == 'mrm' else 'ASC'}"):
        export_file(tmp_path / f"new.{extension}")


def test_a_subdivided_armour_goes_out_as_an_asc_that_stands_like_its_source(tmp_path):
    import_file(corpus_file("ARMOR_WORKER.MDM"))
    subdivide(meshes()[0])
    seen = seen_vertices()
    export_file(tmp_path / "armour.asc")
    clear()
    import_file(tmp_path / "armour.asc")
    skins = [obj for obj in meshes() if obj.vertex_groups]
    assert_same_shape(seen_vertices(objects=skins) * HALF_TURN, seen, 1e-4)


@pytest.mark.parametrize("codec", samples.MADE, ids=lambda codec: codec.__name__[-3:])
def test_a_damaged_file_is_refused_or_comes_back_as_it_was(codec, tmp_path):
    samples.written(tmp_path, {"BUG.MDH": samples.hierarchy()})
    extension = codec.__name__[-3:]
    path = tmp_path / f"{'BUG-S_WAVE' if extension == 'man' else 'OWN'}.{extension}"
    for data in mutations(codec.serialise(samples.MADE[codec]()), seed=5, count=25):
        path.write_bytes(data)
        try:
            import_file(path)
        except FormatError:
            continue
        assert exported(path) == data
        clear()
