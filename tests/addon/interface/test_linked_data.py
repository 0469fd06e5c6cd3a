"""Models that are linked from another .blend, overridden, or partly in an excluded collection."""

import bpy
import pytest
from oldbones.addon import import_file
from oldbones.addon.blender.linked import is_local
from oldbones.addon.ui.active_model import overview
from oldbones.addon.ui.selection import select_subject
from support.blender import activate, armature, clear, exported, meshes, save_and_reopen
from support.every_format import write_samples

ops = bpy.ops.oldbones


@pytest.fixture
def samples(blender, tmp_path):
    (tmp_path / "samples").mkdir()
    return write_samples(tmp_path / "samples")


def link(path, *, override=False):
    name = import_file(path).collection.name
    library = str(path.with_name("library.blend"))
    bpy.ops.wm.save_as_mainfile(filepath=library)
    clear()
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.collections = [name]
    (collection,), scene, layer = wanted.collections, bpy.context.scene, bpy.context.view_layer
    scene.collection.children.link(collection)
    if override:
        own = collection.override_hierarchy_create(scene, layer, do_fully_editable=True)
        for each in list(scene.collection.children):
            scene.collection.children.unlink(each)
        scene.collection.children.link(own)
    layer.update()
    activate(meshes()[0])


def copy_from_a_cube():
    head = bpy.context.object
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.shape_key_add(), cube.shape_key_add()
    ops.copy_morphs(source=cube.name, target=head.name)


@pytest.mark.parametrize("override", [False, True])
@pytest.mark.parametrize("name", ["head.nif", "imp.pkmdl", "dock.a3d", "beetle.asc", "hall.wea"])
def test_a_linked_or_overridden_model_exports_the_same_bytes(samples, tmp_path, name, override):
    link(samples / name, override=override)
    save_and_reopen(tmp_path)
    assert exported(tmp_path / name) == (samples / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "press"),
    [
        ("head.nif", lambda: ops.new_animation(name="nod")),
        ("head.nif", lambda: ops.add_text_key(text="Idle: Start")),
        ("head.nif", lambda: ops.split_clips()),
        ("head.nif", lambda: ops.set_up_head()),
        ("head.nif", copy_from_a_cube),
        ("dock.a3d", lambda: ops.gta3_fit_bounds()),
        ("dock.a3d", lambda: ops.gta3_to_collision()),
    ],
)
def test_an_edit_that_saving_would_drop_is_refused(samples, tmp_path, name, press):
    link(samples / name)
    (collection,) = bpy.context.scene.collection.children
    with pytest.raises(RuntimeError, match=r"linked from another \.blend"):
        press()
    assert exported(tmp_path / name, collection=collection) == (samples / name).read_bytes()


def test_a_linked_text_key_can_be_visited_but_not_removed(samples):
    link(samples / "head.nif")
    assert ops.use_text_key(action=overview().playing[0], step="JUMP") == {"FINISHED"}
    assert ops.use_text_key(action=overview().playing[0], step="REMOVE") == {"CANCELLED"}


def test_a_linked_lens_flare_cannot_be_removed(samples):
    link(samples / "flares.zen")
    assert ops.look_at_lens_flare.poll() and not ops.remove_lens_flare.poll()


def test_the_sidebar_leaves_a_linked_components_values_alone(samples, tmp_path):
    link(samples / "dock.a3d")
    panel = bpy.context.scene.oldbones_gta3
    panel.gta3_surface += 1
    panel.gta3_time_on += 1
    assert exported(tmp_path / "dock.a3d") == (samples / "dock.a3d").read_bytes()


def test_an_overridden_armature_keeps_a_new_animation(samples, tmp_path):
    link(samples / "imp.pkmdl", override=True)
    ops.new_animation(name="nod")
    armature().pose.bones[0].keyframe_insert("location", frame=3)
    save_and_reopen(tmp_path)
    assert overview().playing == ("nod",)
    for name in ("walk", "nod"):
        bpy.context.scene.oldbones_animation = bpy.data.actions.find(name)
        assert armature().animation_data.action.name == name


@pytest.mark.parametrize("override", [False, True])
def test_an_animation_file_opens_its_own_model_beside_one_that_would_forget_it(samples, override):
    link(samples / "imp.pkmdl", override=override)
    linked = armature()
    path = (samples / "imp.walk.ani").rename(samples / "imp.run.ani")
    objects = import_file(path).objects
    assert linked not in objects and all(map(is_local, objects))
    assert linked.animation_data.action.name == "walk"


def test_a_linked_action_is_told_from_a_local_one_of_its_name(samples):
    link(samples / "imp.pkmdl")
    linked = armature().animation_data.action
    bpy.data.actions.new(linked.name)
    assert bpy.data.actions[bpy.context.scene.oldbones_animation] == linked


@pytest.mark.parametrize("override", [False, True])
def test_a_linked_component_takes_a_new_shape(samples, override):
    link(samples / "dock.a3d", override=override)
    component = bpy.context.object.parent
    ops.add_gta3_box()
    assert bpy.context.object.oldbones.is_box and bpy.context.object.parent == component


def test_a_shape_for_a_component_in_an_excluded_collection_is_in_view(samples):
    import_file(samples / "dock.a3d")
    shape, away = meshes()[0], bpy.data.collections.new("Away")
    bpy.context.scene.collection.children.link(away)
    bpy.context.collection.objects.unlink(shape.parent)
    away.objects.link(shape.parent)
    bpy.context.view_layer.layer_collection.children["Away"].exclude = True
    bpy.context.view_layer.update()
    activate(shape)
    ops.add_gta3_sphere()
    assert bpy.context.object.visible_get() and bpy.context.object.parent == shape.parent


def test_a_finding_about_an_excluded_model_selects_nothing(samples):
    import_file(samples / "head.nif")
    bpy.context.view_layer.layer_collection.children[0].exclude = True
    select_subject(meshes()[0].name)
    assert not bpy.context.selected_objects
