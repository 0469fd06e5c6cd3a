"""Blender has many ways to move a vertex. An export shows the same, or says that it does not."""

import bpy
import pytest
from mathutils import Matrix
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.shader import principled
from oldbones.addon.blender.versions import assign_action, fcurves, new_node_material
from oldbones.core import FormatError
from support.blender import activate, assert_same_shape, editing, reimported, seen_vertices
from support.rigs import key, sway, tentacle

TIMES = (0, 0.1, 0.35, 0.5, 0.8, 1)


def curves(rig):
    return fcurves(rig.animation_data.action, rig)


def cube(rig, bone="middle"):
    bpy.ops.mesh.primitive_cube_add(size=0.5, location=(1, 0, 0))
    made = bpy.context.object
    made.parent = rig
    if bone:
        made.parent_type, made.parent_bone = "BONE", bone
    return made


def bulge(body, name="Bulge", keyed=True):
    if not body.data.shape_keys:
        body.shape_key_add()
    shape = body.shape_key_add(name=name, from_mix=False)
    for point in shape.data:
        point.co.x *= 3
    shape.value = 0
    if keyed:
        key(shape, "value", {0: 0, 24: 1})
    return shape


def sampled_keys(rig, body):
    for curve in curves(rig):
        curve.convert_to_samples(0, 25)


def linear_extrapolation(rig, body):
    key(rig.pose.bones["tip"], "location", {8: (0, 0, 0), 12: (0.3, 0, 0)})
    for curve in curves(rig):
        if "tip" in curve.data_path:
            curve.extrapolation = "LINEAR"
            for point in curve.keyframe_points:
                point.interpolation = "LINEAR"


def cycles(rig, body):
    key(rig.pose.bones["tip"], "location", {0: (0, 0, 0), 3: (1, 0, 0), 6: (0, 0, 0)})
    for curve in curves(rig):
        curve.modifiers.new("CYCLES")


def generator_without_keys(rig, body):
    curve = curves(rig)[0]
    curve.keyframe_points.clear()
    curve.modifiers.new("GENERATOR").coefficients = (0, 0.04)


def easing(rig, body):
    for curve, kind in zip(curves(rig), ("BOUNCE", "ELASTIC", "BACK", "EXPO"), strict=False):
        curve.keyframe_points[0].interpolation = kind


def unsorted_keys(rig, body):
    for curve in curves(rig):
        curve.keyframe_points[0].co.x = 18
        curve.update()
    key(rig.pose.bones["tip"], "location", {0: (0, 0, 0)})  # The action still starts there.


def connected_bone(rig, body):
    with editing(rig) as bones:
        bones["tip"].use_connect = True
    key(rig.pose.bones["tip"], "location", {0: (0, 0, 0), 24: (1, 0, 0)})


def relative_bone_parent(rig, body):
    rig.data.bones["middle"].use_relative_parent = True
    cube(rig)


def hinge(rig, body):
    rig.data.bones["tip"].use_inherit_rotation = False


def delta_transform(rig, body):
    rig.delta_location, rig.delta_rotation_euler = (1, 2, 0), (0.5, 0, 0)


def keyed_delta(rig, body):
    key(cube(rig, ""), "delta_location", {0: (0, 0, 0), 24: (0, 2, 0)})


def axis_angle(rig, body):
    made = cube(rig, "")
    made.rotation_mode = "AXIS_ANGLE"
    key(made, "rotation_axis_angle", {0: (0.4, 1, 1, 0), 24: (2, 0, 1, 1)})


def sheared_parent_inverse(rig, body):
    made = cube(rig, "")
    made.matrix_parent_inverse = Matrix.Shear("XY", 4, (0.5, 0))


def vertex_parent(rig, body):
    made = cube(body, "")
    made.parent_type = "VERTEX"


def following_a_path(rig, body):
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    path = bpy.context.object
    path.data.use_path = True
    key(path.data, "eval_time", {0: 0, 24: 20})
    cube(path, "")


def added_action(rig, body):
    rig.pose.bones["base"].scale = (1, 1, 1)
    key(rig.pose.bones["base"], "scale", {0: (1, 1, 1), 24: (0.5, 0.5, 0.5)})
    rig.animation_data.action_blend_type = "ADD"


def half_influence(rig, body):
    rig.animation_data.action_influence = 0.5


def scaled_strip(rig, body):
    action = rig.animation_data.action
    assign_action(rig, None)
    rig.animation_data.nla_tracks.new().strips.new("sway", 0, action).scale = 2


def envelopes(rig, body):
    modifier = body.modifiers[0]
    modifier.use_vertex_groups, modifier.use_bone_envelopes = False, True
    for bone in rig.data.bones:
        bone.envelope_distance = 1


def preserve_volume(rig, body):
    body.modifiers[0].use_deform_preserve_volume = True


def masked_armature(rig, body):
    body.modifiers[0].vertex_group = "tip"


def switched_off_armature(rig, body):
    body.modifiers[0].show_viewport = body.modifiers[0].show_render = False


def bendy_bones(rig, body):
    rig.data.bones["middle"].bbone_segments = 8
    rig.data.bones["middle"].bbone_curveinx = 1
    rig.pose.bones["middle"].bbone_curveoutx = 1


def second_armature(rig, body):
    other = rig.copy()
    bpy.context.scene.collection.objects.link(other)
    body.modifiers.new("Second", "ARMATURE").object = other


def skin_that_is_no_child(rig, body):
    body.parent = None
    key(rig, "location", {0: (0, 0, 0), 24: (2, 0, 0)})


def moving_skin(rig, body):
    key(body, "location", {0: (0, 0, 0), 24: (0, 0, 1)})


def moving_modifier(rig, body):
    body.modifiers.new("Wave", "WAVE")
    body.modifiers.move(1, 0)


def keyed_modifier(rig, body):
    key(cube(rig, "").modifiers.new("Push", "DISPLACE"), "strength", {0: 0, 24: 3})


def muted_shape_key(rig, body):
    bulge(body).mute = True


def absolute_shape_keys(rig, body):
    bulge(body, keyed=False)
    body.data.shape_keys.use_relative = False
    key(body.data.shape_keys, "eval_time", {0: 0, 24: 10})


def stacked_shape_keys(rig, body):
    first = bulge(body)
    bulge(body, "More").relative_key = first


def cloth(rig, body):
    cube(rig, "").modifiers.new("Cloth", "CLOTH")


def fading_material(rig, body):
    body.data.materials.append(new_node_material("Ghost"))
    key(principled(body.active_material).inputs["Alpha"], "default_value", {0: 1, 24: 0})


def mirror_after_posing(rig, body):
    body.modifiers.new("Mirror", "MIRROR")


def deleted_material_keys(rig, body):
    body.data.materials.append(new_node_material("Paint"))
    body.active_material.keyframe_insert("diffuse_color")
    body.active_material.keyframe_delete("diffuse_color")


def still_path(rig, body):
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    cube(bpy.context.object, "")


def multires_detail(rig, body):
    block = cube(rig, "")
    activate(block)
    block.modifiers.new("Detail", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Detail")
    graph = bpy.context.evaluated_depsgraph_get()
    smooth = bpy.data.meshes.new_from_object(block.evaluated_get(graph))
    smooth.vertices[-1].co *= 2
    sculpted = bpy.data.objects.new("Sculpted", smooth)
    bpy.context.collection.objects.link(sculpted)
    sculpted.select_set(True)
    bpy.ops.object.multires_reshape(modifier="Detail")
    wanted = smooth.vertices[-1].co.copy()
    bpy.data.objects.remove(sculpted)
    shown = block.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    assert (shown.vertices[-1].co - wanted).length < 1e-3


SAME = [
    multires_detail,
    deleted_material_keys,
    still_path,
    sampled_keys,
    linear_extrapolation,
    cycles,
    generator_without_keys,
    easing,
    unsorted_keys,
    connected_bone,
    relative_bone_parent,
    hinge,
    delta_transform,
    keyed_delta,
    axis_angle,
    sheared_parent_inverse,
    added_action,
    half_influence,
    scaled_strip,
    moving_skin,
    stacked_shape_keys,
    vertex_parent,
    following_a_path,
    muted_shape_key,
]
REFUSED = {
    envelopes: "Bone Envelopes",
    preserve_volume: "Preserve Volume",
    masked_armature: "Vertex Group",
    switched_off_armature: "switched off",
    bendy_bones: "do not bend",
    second_armature: "further Armature",
    skin_that_is_no_child: "moves along",
    moving_modifier: "motion of Wave",
    keyed_modifier: "motion of Push",
    mirror_after_posing: "Move Armature below Mirror",
    cloth: "simulation",
    absolute_shape_keys: "Evaluation Time",
}


@pytest.fixture
def character(blender):
    rig, body = tentacle()
    sway(rig)
    activate(body)
    bpy.ops.object.vertex_group_normalize_all(lock_active=False)
    return rig, body


@pytest.mark.parametrize("feature", SAME)
def test_the_file_plays_what_blender_played(character, feature, tmp_path):
    feature(*character)
    before = [seen_vertices(time) for time in TIMES]
    assert not export_file(tmp_path / "a.nif").warnings
    reimported(tmp_path / "a.nif")
    for time, seen in zip(TIMES, before, strict=True):
        assert_same_shape(seen, seen_vertices(time), 3e-3)


@pytest.mark.parametrize(("feature", "words"), REFUSED.items())
def test_motion_that_no_file_can_hold_is_refused(character, feature, words, tmp_path):
    feature(*character)
    with pytest.raises(FormatError, match=words):
        export_file(tmp_path / "a.nif")
    assert not (tmp_path / "a.nif").exists()
    assert not export_file(tmp_path / "a.nif", animations=False).warnings


def test_a_keyed_material_is_reported_where_the_format_has_none(character, tmp_path):
    fading_material(*character)
    assert any("keys are not exported" in each for each in export_file(tmp_path / "a.asc").warnings)


@pytest.mark.parametrize("feature", [moving_skin, axis_angle])
def test_an_ani_reports_an_object_that_moves_beside_the_bones(character, feature, tmp_path):
    feature(*character)
    report = export_file(tmp_path / "a.pkmdl", all_actions=True)
    assert any("moves only bones" in each for each in report.warnings)


def test_an_asc_reports_a_skin_that_moves_by_itself(character, tmp_path):
    assert not any("its own motion" in each for each in export_file(tmp_path / "a.asc").warnings)
    moving_skin(*character)
    assert any("its own motion" in each for each in export_file(tmp_path / "a.asc").warnings)


def test_an_animation_in_another_scene_leaves_this_ones_range_free(character, tmp_path):
    export_file(tmp_path / "a.nif")
    empty = bpy.data.scenes.new("Empty")
    with bpy.context.temp_override(scene=empty, view_layer=empty.view_layers[0]):
        import_file(tmp_path / "a.nif")
    assert (empty.frame_start, empty.frame_end) == (0, 24)


def test_an_import_leaves_the_range_of_an_animated_scene_with_a_reference_image(
    character, tmp_path
):
    export_file(tmp_path / "a.nif")
    bpy.ops.object.empty_add(type="IMAGE")
    bpy.context.object.data = bpy.data.images.new("Sketch", 1, 1)
    import_file(tmp_path / "a.nif")
    assert bpy.context.scene.frame_end == 250
