"""Which objects an export takes, and what becomes of instances."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.capture.scene import Capture
from oldbones.addon.ui.active_model import overview
from oldbones.core import FormatError, read, write
from oldbones.core.report import Report
from support.blender import activate, assert_same_shape, clear, exported, meshes, reimported
from support.command import EXAMPLES
from support.instancing import collect, cube, instance, rendered_vertices, scatter
from support.rigs import key, sway, tentacle

pytestmark = pytest.mark.usefixtures("blender")


def lamp():
    post, bulb = cube("Post"), cube("Bulb", (0, 1, 2), 0.4)
    post.location, post.rotation_euler.x, bulb.parent = (1, 0, 0), 0.4, post
    return collect("Lamp", post, bulb)


def collections():
    props = lamp()
    props.instance_offset = (1, 2, 0)
    instance(props, (5, 0, 0)).rotation_euler.z = 1
    instance(collect("Street", instance(props, (0, 3, 0))), (0, 4, 1)).scale = (2, 2, 2)


def excluded_originals():
    bpy.context.scene.collection.children.link(props := lamp())
    bpy.context.view_layer.layer_collection.children["Lamp"].exclude = True
    instance(props, (5, 0, 0))


def animated_collections():
    rig, body = tentacle()
    sway(rig)
    key(door := cube("Door"), "location", {0: (0, 0, 0), 24: (0, 0, 2)})
    crowd = collect("Crowd", rig, body, door)
    for x in (-4, 4):
        instance(crowd, (x, 0, 0))


def nodes_with_an_object():
    (rock := cube("Rock", size=0.3)).hide_render = True
    rock.modifiers.new("Bevel", "BEVEL")
    scatter(cube("Ground", (1, 2, 3), 4), rock)


def nodes_with_a_collection():
    scatter(cube("Ground", (1, 2, 3), 9), lamp())


def nodes_with_geometry():
    scatter(cube("Ground", (1, 2, 3), 9))


def nodes_on_a_curve():
    bpy.ops.curve.primitive_bezier_circle_add(radius=4)
    scatter(bpy.context.object)


def on_vertices():
    ground, stamp = cube("Ground", (1, 0, 0), 4), cube("Stamp", size=0.3)
    stamp.parent, ground.instance_type = ground, "VERTS"
    return [stamp]


@pytest.mark.parametrize(
    "make",
    [
        collections,
        excluded_originals,
        animated_collections,
        nodes_with_an_object,
        nodes_with_a_collection,
        nodes_with_geometry,
        nodes_on_a_curve,
        on_vertices,
    ],
)
def test_instances_become_geometry(make, tmp_path):
    stamps = make() or ()
    before = [rendered_vertices(time, stamps) for time in (0, 0.6)]
    assert not export_file(tmp_path / "a.nif").warnings
    reimported(tmp_path / "a.nif")
    for time, seen in zip((0, 0.6), before, strict=True):
        assert_same_shape(seen, rendered_vertices(time), 1e-3)


@pytest.mark.parametrize("through_nodes", [False, True])
def test_instances_keep_their_family_and_share_meshes(through_nodes):
    props = lamp()
    if through_nodes:
        scatter(cube("Ground"), props)
    for x in range(0 if through_nodes else 8):
        instance(props, (x, 0, 0))
    nodes = Capture(list(bpy.context.scene.objects), None, 1, Report()).model().nodes
    bulbs = [node for node in nodes.values() if node.instance_of == "Bulb"]
    posts = [nodes[bulb.parent] for bulb in bulbs]
    assert len(set(posts)) == 8 and {post.name for post in posts} == {"Post"}
    assert len({bulb.mesh for bulb in bulbs}) == 1
    assert all(nodes[post.parent].instancer for post in posts)


def names_in_file(path, **options):
    report = export_file(path, **options)
    names = {obj.oldbones.file_name for obj in import_file(path).objects if obj.type == "MESH"}
    return names, " ".join(map(str, report.findings))


def test_unrendered_objects_and_cutters_are_left_out_and_named(tmp_path):
    wall, sketch, cutter, pillar, shy = map(cube, ("Wall", "Sketch", "Cutter", "Pillar", "Shy"))
    wall.scale = (3, 3, 0.5)
    sketch.hide_render, cutter.display_type, shy.hide_viewport = True, "WIRE", True
    shy.parent = sketch
    pillar.data.materials.append(bpy.data.materials.new("Marble"))
    for each in (cutter, pillar):
        wall.modifiers.new("Cut", "BOOLEAN").object = each
    names, said = names_in_file(tmp_path / "a.nif")
    assert names == {"Wall", "Pillar", "Shy"}
    assert '"Sketch"' in said and '"Cutter"' in said


def test_an_imported_object_goes_back_although_it_is_not_rendered(tmp_path):
    import_file(path := EXAMPLES / "bow.nif")
    meshes()[0].hide_render = True
    cube("Sketch").hide_render = True
    assert exported(tmp_path / "bow.nif") == path.read_bytes()


def test_the_visible_scope_leaves_out_what_the_viewport_hides(tmp_path):
    shown, child, parent = map(cube, ("Shown", "Child", "Parent"))
    child.parent, shown.parent = shown, parent
    child.hide_set(True)
    parent.hide_viewport = True
    assert names_in_file(tmp_path / "a.nif", scope="VISIBLE")[0] == {"Shown"}


def test_two_models_with_neither_active_are_named_and_not_merged(tmp_path):
    bow = import_file(EXAMPLES / "bow.nif")
    import_file(EXAMPLES / "head.nif")
    bpy.context.view_layer.objects.active = None
    with pytest.raises(FormatError, match='"bow", "head"'):
        export_file(tmp_path / "a.nif")
    assert (overview().source, overview().problem) == (None, "")
    with pytest.raises(RuntimeError, match=r"^Error: several models"):
        bpy.ops.oldbones.check(format=".nif")
    export_file(tmp_path / "both.nif", scope="SCENE")
    activate(bow.objects[0])
    assert exported(tmp_path / "a.nif") == (EXAMPLES / "bow.nif").read_bytes()


@pytest.mark.parametrize("name", ["a.nif", "a.asc", "a.pkmdl"])
def test_an_export_without_animation_stands_at_rest(name, tmp_path):
    rig, _ = tentacle()
    rest = rendered_vertices()
    sway(rig)
    rendered_vertices(0.5)
    bpy.ops.oldbones.export_file(filepath=str(tmp_path / name), animations=False)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
    import_file(tmp_path / name)
    assert not bpy.data.actions
    assert_same_shape(rest, rendered_vertices(0.5), 1e-3)


@pytest.mark.parametrize("way", ["data", "modifier", "edit mode", "imported without normals"])
def test_custom_normals_reach_the_file(way, tmp_path):
    obj, path = cube(), tmp_path / "a.nif"
    if way == "imported without normals":
        export_file(path)
        document = read(path)
        (data,) = [block for block in document.blocks if hasattr(block, "normals")]
        data.normals = None
        write(document, path)
        clear()
        import_file(path)
        (obj,) = meshes()
    obj.data.shade_smooth()
    obj.data.normals_split_custom_set_from_vertices([(0, 0.6, 0.8)] * len(obj.data.vertices))
    if way == "modifier":
        obj.modifiers.new("Faces", "TRIANGULATE").keep_custom_normals = True
    activate(obj)
    bpy.ops.object.mode_set(mode="EDIT" if way == "edit mode" else "OBJECT")
    export_file(tmp_path / "b.nif")
    (data,) = [block for block in read(tmp_path / "b.nif").blocks if hasattr(block, "normals")]
    assert np.abs(data.normals - (0, 0.6, 0.8)).max() < 0.02


@pytest.mark.parametrize(
    ("material", "settings", "is_a_part"),
    [
        (None, {}, False),
        ("Stone", {}, False),
        ("Marble", {}, True),
        ("Marble", {"material_mode": "TRANSFER"}, False),
        ("Marble", {"operation": "UNION"}, False),
        ("Marble", {"operation": "INTERSECT"}, False),
    ],
)
def test_a_solid_cutter_stays_only_with_a_look_of_its_own(material, settings, is_a_part, tmp_path):
    wall, block = cube("Wall"), cube("Block")
    wall.scale = (3, 3, 0.5)
    modifier = wall.modifiers.new("Cut", "BOOLEAN")
    for name, value in {"object": block, **settings}.items():
        setattr(modifier, name, value)
    materials = {name: bpy.data.materials.new(name) for name in ("Stone", "Marble")}
    wall.data.materials.append(materials["Stone"])
    block.data.materials.append(materials.get(material))
    names, said = names_in_file(tmp_path / "a.nif")
    assert any(name.startswith("Block") for name in names) == is_a_part
    assert ('are exported: "Block"' if is_a_part else 'left out: "Block"') in said
