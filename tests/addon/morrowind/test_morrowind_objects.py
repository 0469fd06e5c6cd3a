"""Edits to the tree of objects, to meshes and to a node's settings."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import editing, exported, inventory, meshes, reimported, subdivide
from support.corpus import corpus_file
from support.morrowind_edits import (
    add_cube,
    assert_survives,
    blocks,
    differences,
    duplicated,
    named,
    opened,
    opened_sample,
    seen_by_pyffi,
    text_keys,
)

pytestmark = pytest.mark.usefixtures("blender")


def thing(name):
    return bpy.data.objects[name]


def child_names(path, name):
    return [child and child.name.decode() for child in named(path, name).children]


def test_moving_and_renaming_an_object_changes_just_that(out):
    path = opened("silver_shortbow.nif")
    thing("Shortbow_steel").location.x += 0.1
    thing("Bone09").name = "Grip"
    assert_survives(out, (0, 1.8))
    assert differences(path, out) == [("NiNode", "name"), ("NiNode", "translation")]
    assert named(out, "Grip")


def test_a_node_under_two_parents_stays_shared_until_one_of_them_is_edited(tmp_path, out):
    path = opened_sample(models.shared_parts(), tmp_path)
    assert len(meshes()) == 3
    thing("Left").location.z = 1
    export_file(out)
    assert differences(path, out) == [("NiNode", "translation")]
    thing("Twice.001").location.z = 0.5
    assert_survives(out)
    assert [len(blocks(out, cls)) for cls in (nif.NiNode, nif.NiTriShape)] == [5, 2]
    assert child_names(out, "Left") == ["Twice", None]


def test_shapes_that_share_their_data_go_on_sharing_it_until_one_is_made_single(tmp_path, out):
    opened_sample(models.shared_parts(), tmp_path)
    thing("Other").data.vertices[0].co.z -= 0.02
    export_file(out)
    assert len(blocks(out, nif.NiTriShapeData)) == 1
    thing("Other").data = thing("Other").data.copy()
    subdivide(thing("Other"))
    assert_survives(out)
    assert sorted(each.num_triangles for each in seen_by_pyffi(out, "NiTriShapeData")) == [2, 8]


def test_a_reparented_shape_keeps_the_material_that_it_inherited(tmp_path, out):
    document = models.shared_parts()
    left = next(each for each in document.blocks if getattr(each, "name", "") == "Left")
    left.properties = [document.add(nif.NiAlphaProperty(flags=0xED))]
    opened_sample(document, tmp_path)
    thing("Other").parent = thing("Left")
    assert_survives(out)
    assert thing("Other").parent.name == "Left"
    assert thing("Other").active_material.oldbones.alpha_mode == "AUTO"


def test_a_new_object_goes_under_the_root(out):
    path = opened("greenBowl.nif")
    add_cube("Lid", location=(0, 0, 1), rotation=(0.3, 0, 0))
    assert_survives(out)
    assert len(read(out).roots) == 1
    assert named(out, "Lid").data.num_triangles == 12
    assert blocks(out, nif.NiTriShapeData)[:-1] == blocks(path, nif.NiTriShapeData)


def test_particles_are_copied_and_deleted_with_their_node(out):
    path = opened("deEbonyCandle1.nif")
    count = len(blocks(path, nif.NiParticleSystemController))
    root = next(obj for obj in bpy.data.objects if not obj.parent)
    duplicated(*root.children_recursive)
    export_file(out)
    systems = seen_by_pyffi(out, "NiParticleSystemController")
    assert len({id(each.emitter) for each in systems}) == len(systems) == 2 * count
    assert all(each.target.controller is each for each in systems)
    for obj in list(bpy.data.objects):
        if "Particles" in obj.oldbones.morrowind_type:
            bpy.data.objects.remove(obj)
    export_file(out)
    assert not [each for each in seen_by_pyffi(out) if "Particles" in type(each).__name__]


def test_a_duplicated_morphing_shape_morphs_too(out):
    opened("b_orc_f_head_01.nif")
    duplicated(meshes()[0]).location.x += 1
    assert_survives(out, (0, 1.2, 1.667))
    assert all(
        each.target.controller is each for each in seen_by_pyffi(out, "NiGeomMorpherController")
    )
    assert len(blocks(out, nif.NiSourceTexture)) == 1


def test_text_keys_outlive_the_node_that_held_them(out):
    path = opened("dwrv_mine.nif")
    bpy.data.objects.remove(thing("Cylinder"))
    lead = next(action for action in bpy.data.actions if action.pose_markers)
    assert lead.oldbones.leads
    export_file(out)
    assert text_keys(out) == text_keys(path)


def test_deleting_the_root_gives_its_children_a_new_one(tmp_path, out):
    opened_sample(models.shared_parts(), tmp_path)
    bpy.data.objects.remove(thing("Root"))
    assert_survives(out)
    assert read(out).roots == [0]
    assert [obj.active_material.name for obj in meshes()] == ["Paint"] * 3


def test_levels_and_switches_show_one_child_and_follow_deletions(tmp_path, out):
    opened_sample(models.levels_and_switch(), tmp_path)
    assert {obj.name for obj in meshes() if obj.visible_get()} == {"Near", "On"}
    for name in ("Middle", "Off"):
        bpy.data.objects.remove(thing(name))
    thing("Far").oldbones.morrowind_lod_range = (100, 900)
    export_file(out)
    levels = named(out, "LOD").lod_levels
    assert [(each.near_extent, each.far_extent) for each in levels] == [(0, 100), (100, 900)]
    assert child_names(out, "Lamp")[blocks(out, nif.NiSwitchNode)[0].active_index] == "On"


def test_a_level_that_gets_a_second_material_keeps_its_turn(tmp_path, out):
    opened_sample(models.levels_and_switch(), tmp_path)
    near = thing("Near").data
    near.materials.append(bpy.data.materials.new("Gold"))
    near.polygons[1].material_index = 1
    assert_survives(out)
    assert child_names(out, "LOD") == ["Near", "Middle", "Far"]
    assert child_names(out, "Near") == ["Tri Near 0", "Tri Near 1"]
    assert blocks(out, nif.NiLODNode)[0].lod_levels[0].tolist() == [0, 100]


def test_types_flags_and_strings_are_written_from_nothing(out):
    add_cube("Wall").oldbones.morrowind_notes.add().text = "NCO"
    add_cube("Hull").oldbones.morrowind_type = "RootCollisionNode"
    bpy.ops.object.empty_add()
    box = bpy.context.object
    box.name, box.oldbones.morrowind_box_extents = "Bounding Box", (1, 2, 3)
    reimported(out)
    (collision,) = seen_by_pyffi(out, "RootCollisionNode")
    assert (collision.flags, collision.children[0].name) == (3, b"Tri Hull 0")
    assert named(out, out.stem).extra_data.string_data == b"NCO"
    assert named(out, "Bounding Box").bounding_box.radius.z == 3
    assert thing("Tri Hull 0").display_type == "WIRE"


def test_a_nodes_type_can_be_changed(tmp_path, out):
    opened_sample(models.shared_parts(), tmp_path)
    thing("Right").oldbones.morrowind_type = "NiBillboardNode"
    assert_survives(out)
    assert type(named(out, "Right")).__name__ == "NiBillboardNode"


def test_strips_stay_strips_until_their_faces_change(tmp_path, out):
    path = opened_sample(models.strips(), tmp_path)
    assert [face.normal.z > 0 for face in meshes()[0].data.polygons] == [True, True]
    meshes()[0].data.vertices[0].co.x -= 0.01
    export_file(out)
    assert {name for name, _ in differences(path, out)} == {"NiTriStripsData"}
    subdivide(meshes()[0])
    assert_survives(out)
    assert type(named(out, "Strip")).__name__ == "NiTriShape"


def test_a_new_uv_seam_adds_a_vertex_and_keeps_the_others(tmp_path, out):
    path = opened_sample(models.morphing(), tmp_path)
    meshes()[0].data.uv_layers[0].uv[3].vector.x += 0.25
    assert_survives(out, (0, 1))
    old, new = (blocks(each, nif.NiTriShapeData)[0] for each in (path, out))
    assert np.array_equal(new.uv_sets[:, :4], old.uv_sets)
    assert new.uv_sets[0, 4].tolist() == [0.25, 1]


def test_painting_colours_changes_the_colours_alone(tmp_path, out):
    path = opened_sample(models.shared_parts(), tmp_path)
    meshes()[0].data.color_attributes[0].data[0].color = (1, 0, 0, 1)
    export_file(out)
    assert differences(path, out) == [("NiTriShapeData", "colors")]


def test_stretches_and_mirrors_go_into_the_vertices_and_faces_still_face_out(out):
    parent = add_cube("Parent", rotation=(0, 0, 0.5))
    child = add_cube("Child", location=(3, 0, 0), rotation=(0.4, 0, 0))
    child.parent, parent.scale = parent, (-1, 2, 0.5)
    assert_survives(out)
    for block in read(out).blocks:
        if isinstance(block, nif.NiAVObject):
            rotation = np.array(block.rotation)
            assert np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-4)
            assert np.linalg.det(rotation) * block.scale > 0
    assert all(face.normal.dot(face.center) > 0 for obj in meshes() for face in obj.data.polygons)


def test_a_mesh_without_faces_is_reported(out):
    add_cube("Sword")
    with editing(add_cube("Dots")):
        bpy.ops.mesh.delete(type="ONLY_FACE")
    messages = " ".join(map(str, export_file(out).findings))
    assert '"Dots" has no faces' in messages


def test_a_mesh_too_large_is_refused_by_name_and_the_old_file_stays(out):
    add_cube("Small")
    before = exported(out)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=185, y_subdivisions=185)
    with pytest.raises(FormatError, match=r'"Grid" has 68,450 triangles.*65,535. Split the mesh'):
        export_file(out)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:5000], r"byte \d+"),
        (lambda data: data.replace(b"NiTriShapeData", b"NiTriShapeDuta"), "unknown block type"),
        (
            lambda data: b"Gamebryo File Format, Version 20.0.0.5\n\5\0\0\x14" + data[44:],
            "20.0.0.5",
        ),
    ],
)
def test_a_damaged_or_later_file_is_refused_and_the_scene_stays(damage, message, out):
    out.write_bytes(damage(corpus_file("b_orc_f_head_01.nif").read_bytes()))
    before = inventory()
    with pytest.raises(FormatError, match=message):
        import_file(out)
    assert inventory() == before
