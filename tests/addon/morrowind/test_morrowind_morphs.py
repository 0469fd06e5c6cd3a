"""Heads and bows: shape keys, their curves and the text keys."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import activate, editing, exported, go_to, meshes, reimported, subdivide
from support.morrowind_edits import (
    add_cube,
    assert_survives,
    blocks,
    differences,
    morph_curve,
    opened,
    opened_sample,
    retime,
    rows_changed,
    seen_by_pyffi,
    text_keys,
)
from support.rigs import key

pytestmark = pytest.mark.usefixtures("blender")
TIMES = (0, 0.4, 1.333, 1.5, 1.667)


@pytest.fixture(params=["b_dark_elf_f_head_01.nif", "b_orc_f_head_01.nif"], ids=["linear", "cubic"])
def head(request, blender):
    return opened(request.param), next(obj for obj in meshes() if obj.data.shape_keys)


def morphs(path):
    return blocks(path, nif.NiMorphData)[0].morphs


def markers(obj):
    return obj.data.shape_keys.animation_data.action.pose_markers


def test_a_heads_keys_are_named_for_what_they_do_and_its_texture_is_found(head):
    _, obj = head
    assert obj.data.shape_keys.key_blocks.keys() == ["Basis", "Talk", "Blink"]
    assert markers(obj).keys() == ["Talk: Start", "Talk: Stop", "Blink: Start", "Blink: Stop"]
    assert [image.size[0] > 1 for image in bpy.data.images] == [True]


def test_moving_one_vertex_changes_it_its_neighbours_normals_and_the_bounds(head, out):
    path, obj = head
    top = max(obj.data.vertices, key=lambda vertex: vertex.co.z).index
    with editing(obj) as mesh:
        mesh.verts[top].co.z += 0.02
    export_file(out)
    assert set(differences(path, out)) == {
        ("NiMorphData", "morphs"),
        *(("NiTriShapeData", name) for name in ("vertices", "normals", "center", "radius")),
    }
    old, new = (blocks(each, nif.NiTriShapeData)[0] for each in (path, out))
    moved = rows_changed(old.vertices, new.vertices)
    assert len(np.unique(old.vertices[moved], axis=0)) == 1
    around = old.vertices[old.triangles[np.isin(old.triangles, moved).any(axis=1)].ravel()]
    for vertex in rows_changed(old.normals, new.normals):
        assert (old.vertices[vertex] == around).all(axis=1).any()
    assert rows_changed(morphs(path)[0].vertices, morphs(out)[0].vertices) == moved
    assert morphs(path)[1:] == morphs(out)[1:]
    found = seen_by_pyffi(out, "NiTriShapeData")[0].vertices[moved[0]]
    assert found.z == pytest.approx(old.vertices[moved[0], 2] + 2, abs=1e-3)


def test_job_1_reshaping_the_mouth_and_retiming_the_blink_changes_nothing_else(head, out):
    path, obj = head
    obj.data.shape_keys.key_blocks["Talk"].data[7].co.y += 0.01
    retime(morph_curve(obj, "Blink").keyframe_points[2], -4)
    assert_survives(out, TIMES)
    assert differences(path, out) == [("NiMorphData", "morphs")]
    (base, talk, blink), new = morphs(path), morphs(out)
    assert new[0] == base
    assert new[1].keys.tobytes() == talk.keys.tobytes()
    assert len(np.unique(base.vertices[rows_changed(talk.vertices, new[1].vertices)], axis=0)) == 1
    assert new[2].vertices.tobytes() == blink.vertices.tobytes()
    assert new[2].key_type == blink.key_type
    peak = max(seen_by_pyffi(out, "NiMorphData")[0].morphs[2].keys, key=lambda each: each.value)
    assert peak.time == pytest.approx(1.5, abs=0.02)


def test_a_subdivided_head_still_talks(head, out):
    path, obj = head
    subdivide(obj)
    assert_survives(out, TIMES)
    assert {name for name, _ in differences(path, out)} == {"NiMorphData", "NiTriShapeData"}
    assert [m.keys.tobytes() for m in morphs(out)] == [m.keys.tobytes() for m in morphs(path)]


def test_shape_keys_can_be_added_and_removed(head, out):
    path, obj = head
    obj.shape_key_remove(obj.data.shape_keys.key_blocks["Talk"])
    grin = obj.shape_key_add(name="Grin", from_mix=False)
    grin.data[3].co.x += 0.05
    key(grin, "value", {0: 0, 72: 1})
    assert_survives(out, (*TIMES, 3))
    assert morphs(out)[1] == morphs(path)[2]
    assert seen_by_pyffi(out, "NiGeomMorpherController")[0].stop_time == 3


def test_removing_every_shape_key_removes_the_controller(head, out):
    head[1].shape_key_clear()
    assert_survives(out, TIMES)
    assert not seen_by_pyffi(out, "NiGeomMorpherController") + seen_by_pyffi(out, "NiMorphData")


def test_markers_can_be_moved_renamed_added_and_removed(head, out):
    path, obj = head
    own = markers(obj)
    own["Blink: Stop"].frame = 60
    own["Talk: Start"].name = "talk: start"
    own.remove(own["Talk: Stop"])
    own.new("Sound: Cough").frame = 0
    export_file(out)
    assert differences(path, out) == [("NiTextKeyExtraData", "keys")]
    assert text_keys(out) == [
        (0, "talk: start\r\nSound: Cough"),
        (1.4, "Blink: Start"),
        (2.5, "Blink: Stop"),
    ]


def test_an_active_shape_key_edit_mode_and_the_frame_do_not_reach_the_file(head, out):
    path, obj = head
    obj.active_shape_key_index, obj.show_only_shape_key = 1, True
    go_to(1.2)
    activate(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    assert exported(out) == path.read_bytes()


def test_a_modifier_on_a_head_keeps_its_shape_keys(head, out):
    head[1].modifiers.new("Smooth", "SUBSURF").levels = 1
    assert_survives(out, TIMES)
    assert len(morphs(out)) == 3


def test_a_bow_keeps_its_nodes_and_other_shapes_when_one_shape_is_edited(out):
    path = opened("w_ebony_longbow.nif")
    for obj in meshes()[:2]:
        obj.data.shape_keys.key_blocks[1].data[0].co.z += 0.05
    assert_survives(out, (0, 1.5, 1.867, 2))
    assert differences(path, out) == [("NiMorphData", "morphs")] * 2


def bent_cube(name, **options):
    obj = add_cube(name, **options)
    obj.shape_key_add(name="Basis")
    for index, values in enumerate(({0: 0, 24: 1, 30: 0}, {24: 0, 30: 1, 40: 0})):
        shape = obj.shape_key_add(name=f"Pull {index}", from_mix=False)
        shape.data[4 + index].co.y += 1
        key(shape, "value", values)
    return obj


def test_job_3_a_bow_from_nothing_with_modifiers_and_two_morphing_shapes(out):
    limb = bent_cube("Limb", location=(0, 0, 2))
    limb.modifiers.new("Mirror", "MIRROR").use_axis = (False, False, True)
    limb.modifiers.new("Smooth", "SUBSURF").levels = 1
    limb.scale = (0.2, 0.3, 1)
    bent_cube("String", location=(1, 0, 0))
    markers(limb).new("BowAndArrow: Shoot Release").frame = 30
    assert_survives(out, (0, 0.5, 1, 1.1, 1.4))
    assert [each.num_morphs for each in seen_by_pyffi(out, "NiMorphData")] == [3, 3]
    assert text_keys(out) == [(1.25, "BowAndArrow: Shoot Release")]


def test_a_new_heads_morphing_shape_comes_first(out):
    add_cube("Earring")
    face = bent_cube("Face")
    markers(face).new("Talk: Start").frame = 0
    markers(face).new("Talk: Stop").frame = 30
    export_file(out)
    assert [child.name for child in seen_by_pyffi(out)[0].children] == [b"Face", b"Earring"]


@pytest.mark.parametrize(
    ("document", "warning"),
    [(models.morphing(vertices=3), "not shown"), (models.morphing(relative=0), "not relative")],
)
def test_odd_morphs_are_kept_with_a_warning(document, warning, tmp_path, out):
    path = opened_sample(document, tmp_path)
    assert warning in reimported(out).report.warnings[0]
    assert out.read_bytes() == path.read_bytes()


def test_own_vertices_that_differ_from_the_basis_stay_unless_moved(tmp_path, out):
    path = opened_sample(models.morphing(), tmp_path)
    with editing(meshes()[0]) as mesh:
        mesh.verts[3].co.z += 0.01
    assert_survives(out, (0, 1))
    old, new = (blocks(each, nif.NiTriShapeData)[0].vertices for each in (path, out))
    assert rows_changed(old, new) == [3]
