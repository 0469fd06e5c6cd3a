"""Editing an A3D."""

from math import radians

import bpy
import numpy as np
import pytest
from oldbones.addon import import_file
from oldbones.core import FormatError
from support.blender import (
    activate,
    assert_same_shape,
    editing,
    exported,
    inventory,
    reimported,
    seen_vertices,
    subdivide,
)
from support.gta3_blender import (
    add_shape,
    delete,
    duplicate,
    named,
    open_dock,
    panel,
    saved,
    warnings,
)
from support.gta3_samples import A3D, changed_lines


@pytest.fixture
def dock(blender, tmp_path):
    return open_dock(tmp_path, ".a3d")


def new_lines(path):
    return [line.strip() for line in changed_lines(A3D, exported(path))[1]]


def links(document):
    return [(each.name, each.parent, each.sibling, each.child) for each in document.components]


def test_components_are_empties_in_their_tree_and_an_xform_is_a_place_on_the_map(dock):
    assert named("lamp_l0").parent == named("Pier deck").parent == named("pier_l0")
    assert named("Pier deck").active_material.name == "Solid Wood"
    bpy.context.view_layer.update()
    assert named("pier_l0").rotation_euler.z == pytest.approx(radians(90))
    np.testing.assert_allclose(named("lamp_l0").matrix_world, np.eye(4), atol=1e-5)
    assert exported(dock) == A3D


def test_moving_a_parent_moves_its_children(dock):
    named("pier_l0").location.z += 3
    pier, lamp = saved(dock).components
    assert (pier.position, lamp.position) == ((10.5, -2, 3.00003), (0, 0, 3))
    assert lamp.quaternion == (0, 0, 0, 1)


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 3, 4), (-1, 1, 1)])
def test_a_turned_scaled_or_mirrored_component_stays_as_seen(dock, scale):
    delete(named("lamp_l0"))
    named("pier_l0").rotation_euler, named("pier_l0").scale = (0.3, -0.2, 2), scale
    seen = seen_vertices()
    reimported(dock)
    assert_same_shape(seen, seen_vertices(), 1e-5)


def test_each_small_edit_rewrites_its_own_line(dock):
    named("Pier deck").data.vertices[2].co.x += 0.1
    named("post").location.z += 0.3
    named("bulb").scale = (2, 2, 2)
    panel(named("pier_l0")).gta3_distance = 99.9
    lines = [line for line in new_lines(dock) if line.startswith((b"float", b"Vertex"))]
    assert lines == [b'float "LOD distance" 99.900000', b"Vertex 4.1, 2.5, 0"]
    removed, _ = changed_lines(A3D, dock.read_bytes())
    assert [line.split()[0] for line in removed] == [b"float", b"Vertex", b"Position", b"Radius"]


def test_apply_scale_keeps_a_box(dock):
    post = named("post")
    post.scale = (1, 2, 3)
    before = exported(dock)
    activate(post)
    bpy.ops.object.transform_apply(location=False, rotation=False, scale=True)
    assert "post" not in warnings(dock)
    assert dock.read_bytes() == before
    (box,) = saved(dock).components[1].boxes
    assert (box.position, box.size) == ((0, 0, 2), (0.2, 0.4, 12))


def test_a_quarter_turn_is_still_a_box(dock):
    named("post").rotation_euler.x = radians(90)
    assert "post" not in warnings(dock)
    assert saved(dock).components[1].boxes[0].size == (0.2, 4, 0.2)


@pytest.mark.parametrize("extension", [".a3d", ".col"])
def test_a_squashed_sphere_is_refused_until_it_is_a_mesh(dock, extension):
    named("post").rotation_euler.x, named("bulb").scale.z = 0.5, 0.3
    path = dock.with_suffix(extension)
    with pytest.raises(FormatError, match=r'sphere "bulb" is squashed.*Turn into Collision Mesh'):
        warnings(path)
    activate(named("post"), named("bulb"))
    bpy.ops.oldbones.gta3_to_collision()
    assert "Turn into" not in warnings(path)
    seen = seen_vertices(objects=[named("post"), named("bulb")])
    lamp = next(obj for obj in reimported(path).objects if obj.name.startswith("lamp"))
    assert not any(obj.oldbones.is_box for obj in lamp.children)
    assert_same_shape(seen, seen_vertices(objects=lamp.children), 1e-4)


def test_a_duplicate_brings_its_comments_and_unknown_blocks_and_the_links_follow(dock):
    duplicate(named("pier_l0")).location.x = 30
    document = saved(dock)
    assert links(document) == [
        ("pier_l0", "ROOT", "pier_l0", "lamp_L0"),
        ("lamp_l0", "Pier_L0", "NULL", "NULL"),
        ("pier_l0", "ROOT", "NULL", "NULL"),
    ]
    assert document.components[2].position == (30, -2, 3e-05)
    assert dock.read_bytes().count(b"A. N. Other") == dock.read_bytes().count(b"# east") == 2


def test_deleting_renaming_and_reparenting_repair_the_links(dock):
    activate(named("lamp_l0"))
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    named("lamp_l0").name = "light"
    assert new_lines(dock) == [b"Sibling light_l0", b"Child NULL", b"Name light_l0", b"Parent ROOT"]
    delete(named("light"))
    assert links(saved(dock)) == [("pier_l0", "ROOT", "NULL", "NULL")]


def test_shapes_of_a_deleted_component_do_not_become_models(dock):
    bpy.data.objects.remove(named("lamp_l0"))
    assert 'component was deleted: "post", "bulb"' in warnings(dock)
    assert len(saved(dock).components) == 1


def test_a_shape_can_move_to_another_component(dock):
    activate(named("lamp_l0"), named("Pier deck"))
    bpy.ops.object.parent_set(keep_transform=True)
    seen = seen_vertices()
    assert [len(each.shapes) for each in saved(dock).components] == [0, 3]
    reimported(dock)
    assert_same_shape(seen, seen_vertices(), 1e-5)


def test_new_topology_repairs_the_numbers_and_keeps_the_winding(dock):
    subdivide(named("Pier deck"))
    (mesh,) = saved(dock).components[0].meshes
    assert (len(mesh.vertices), len(mesh.faces)) == (9, 8)
    a, b, c = mesh.vertices[mesh.faces].swapaxes(0, 1)
    assert (np.cross(b - a, c - a)[:, 2] < 0).all()


def test_a_mirrored_mesh_is_not_inside_out(dock):
    named("Pier deck").scale.x = -1
    reimported(dock)
    assert all(face.normal.z > 0.9 for face in named("Pier deck").data.polygons)


def test_a_mesh_with_two_surfaces_becomes_two_blocks(dock):
    with editing(named("Pier deck")) as mesh:
        bpy.ops.mesh.select_all(action="DESELECT")
        mesh.faces[1].select = True
        bpy.context.scene.oldbones_gta3.gta3_surface_choice = "2"
    blocks = saved(dock).components[0].meshes
    found = [
        (each.attributes["Surface Type"], len(each.vertices), len(each.faces)) for each in blocks
    ]
    assert found == [(22, 3, 1), (2, 3, 1)]


def test_bounds_grow_round_a_shape_and_shrink_only_when_asked(dock):
    lamp = named("lamp_l0")
    lamp.oldbones.gta3_box_size, lamp.oldbones.gta3_sphere_radius = (20, 20, 20), 18
    box = add_shape(lamp, "box", location=(0, 0, 12))
    written = saved(dock).components[1]
    assert (written.box_size, written.sphere_radius) == ((20, 20, 22.5), 18)
    activate(box)
    bpy.ops.oldbones.gta3_fit_bounds()
    written = saved(dock).components[1]
    assert (written.box_centre, written.box_size) == ((0, 0, 6.25), (1, 1, 12.5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"    Radius 0.5\n  }\n}", b"    Radius 0.5\n  }", "line 49: .*not closed"),
        (b"Number 4", b"Number 5", "line 26: Number is"),
        (b"Face 0, 3, 2", b"Face 0, 4, 2", "line 36: .*uses vertex 4"),
        (b"Parent ROOT", b"Parent lamp_l0", "line 6: .*cycle"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(blender, tmp_path, old, new, message):
    path, before = tmp_path / "broken.a3d", inventory()
    path.write_bytes(A3D.replace(old, new))
    with pytest.raises(FormatError, match=message):
        import_file(path)
    assert inventory() == before


def test_applying_a_components_transform_is_warned_of_but_moving_it_is_not(dock):
    named("pier_l0").location.x += 1
    named("Pier deck").location.z += 1
    assert not warnings(dock)
    named("pier_l0").location.x -= 1
    named("Pier deck").location.z -= 1
    activate(named("pier_l0"))
    bpy.ops.object.transform_apply()
    assert '"pier_l0" has moved but its shapes have not' in warnings(dock)


@pytest.mark.parametrize("name", ['a"b', "a\r\nb", "a, b", "a\xa0b", "#a"])
def test_a_texture_dictionarys_name_cannot_break_a_file(dock, name):
    panel(named("pier_l0")).gta3_txd = name
    assert "cannot spell" in warnings(dock)
    assert saved(dock).components[0].attributes["TXD"].replace("_", "") in ("ab", "a", "")


def test_a_rotated_box_is_written_as_the_mesh_that_it_is(dock):
    named("post").rotation_euler.x = 0.5
    seen = seen_vertices(objects=[named("post")])
    assert 'box "post" is rotated' in warnings(dock)
    reimported(dock)
    assert not named("post").oldbones.is_box
    assert_same_shape(seen, seen_vertices(objects=[named("post")]), 1e-4)
