"""MSH models: opened from their library, edited, and saved back into it."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.exporting.sources import export_to_source
from oldbones.addon.scope import choose_scope
from oldbones.addon.ui.operators.export_file import _suggested_path
from oldbones.core import FormatError, read
from oldbones.core.parkan.codecs import msh, wear
from support import parkan_samples as samples
from support.blender import (
    assert_same_shape,
    clear,
    exported,
    meshes,
    save_and_reopen,
    seen_vertices,
    subdivide,
)
from support.command import EXAMPLES
from support.corpus import REPOSITORY
from support.rigs import key

pytestmark = pytest.mark.usefixtures("blender")
HULL, TURRET = "hull LOD 0", "башня LOD 0"


@pytest.fixture
def library(tmp_path):
    import_file(path := samples.units(tmp_path), entry="walker.msh")
    return path


def named(name):
    return bpy.data.objects[name]


def original():
    return msh.parse(samples.model())


def saved(library):
    assert export_file(library).warnings == []
    return read(library / "walker.msh")


def assert_reopens_the_same(library):
    times = [frame / 24 for frame in (0, 1, 3, 4, 7, 9)]
    seen = [seen_vertices(time) for time in times]
    export_file(library)
    clear()
    import_file(library / "walker.msh")
    for time, before in zip(times, seen, strict=True):
        assert_same_shape(before, seen_vertices(time), 1e-3)
    return read(library / "walker.msh")


def test_the_intact_model_shows_and_moves(library):
    assert {obj.name for obj in meshes() if obj.visible_get()} == {HULL, TURRET}
    assert {obj.name for obj in meshes() if obj.hide_get()} == {"hull LOD 1", f"{TURRET} damage 1"}
    turned = [(0, 0, 3), (0, 1, 3), (-1, 1, 3), (-1, 0, 3)]
    assert np.allclose(seen_vertices(4 / 24, [named(TURRET)]), turned, atol=1e-4)
    assert np.allclose(named("Base_gun").matrix_world.translation, (0, 1, 3), atol=1e-4)


def test_faces_have_their_rows_textures_and_the_light_map(library):
    def look(name):
        data = named(name).data
        material = data.materials[data.polygons[0].material_index]
        nodes = [node for node in material.node_tree.nodes if node.type == "TEX_IMAGE"]
        return material.oldbones.file_name, [
            node.image.size[0] for node in nodes if "HALL" in node.image.name
        ]

    assert (look(HULL), look(TURRET)) == (("WALL", []), ("FIRST", [2]))


def test_objects_rlb_pairs_a_model_with_a_table_of_another_name(tmp_path):
    library = samples.units(tmp_path)

    def references(*names):
        return b"".join(name.encode().ljust(32, b"\0") for name in names)

    objects = [
        ("base", b"OBJ ", references("UNITS.RLB", "walker.msh")),
        ("red", b"OBJ ", references("objects.rlb", "base", "paint.rlb", "red.wea")),
    ]
    (tmp_path / "objects.rlb").write_bytes(samples.archive(*objects))
    (tmp_path / "paint.rlb").write_bytes(samples.archive(("red.wea", b"WEAR", b"2\n0 RED\n0 B")))
    import_file(library / "walker.msh")
    assert named(HULL).data.materials[0].name == "RED"


def test_unedited_it_keeps_its_bytes_and_those_of_its_library(library, tmp_path):
    data = library.read_bytes()
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "loose.msh") == samples.model()
    assert (tmp_path / "loose.wea").read_bytes() == samples.MODEL_TABLE
    assert exported(library) == exported(tmp_path / "copy.rlb") == data


@pytest.mark.windows
def test_moving_a_vertex_changes_it_and_what_follows_from_it(library):
    named(HULL).data.vertices[1].co = 3, 0, 0
    bpy.ops.oldbones.export_to_source()
    model, wanted = read(library / "walker.msh"), original()
    wanted.positions[1] = 3, 0, 0
    slot, bounds = wanted.slots[0], wanted.bounds[0]
    slot["maximum"], slot["centre"], slot["radius"] = (3, 1, 0), (1.5, 0.5, 0), np.hypot(1.5, 0.5)
    bounds["corners"][:, 0] *= 3
    bounds["radius"], bounds["cylinder_radius"] = np.sqrt(7.5), np.sqrt(6.5)
    assert model == wanted
    assert read(library).find("other.ctl").data == b"kept"


def test_tilting_a_part_turns_its_faces_and_normals(library):
    named(HULL).rotation_euler.x = np.pi / 2
    model = saved(library)
    assert model.faces["normal"].tolist()[1:3] == [[0, -32767, 0], [0, 0, 32767]]
    assert model.normals[0].tolist() == [0, -127, 0, 5]


def test_a_new_seam_copies_its_vertex_and_keeps_the_faces(library):
    named(HULL).data.uv_layers[0].uv[0].vector = 0.25, 0.5
    model = assert_reopens_the_same(library)
    assert model.uvs[model.indices[[0, 3]]].tolist() == [[256, 512], [0, 0]]
    assert model.batches["first_vertex"].tolist() == [0, 5, 9, 13]
    assert model.vertex_data[:3, 0].tolist() == [0, 0, 2]
    assert model.faces.tobytes() == original().faces.tobytes()


def test_uvs_below_zero_are_moved_by_whole_repeats(library):
    for corner in named(HULL).data.uv_layers[0].uv:
        corner.vector.x -= 1.25
    assert saved(library).uvs[:2].tolist() == [[768, 0], [1792, 0]]


def test_changing_a_key_changes_that_key_alone(library):
    key(named("башня"), "location", {2: (0, 0, 2.5)})
    wanted = original()
    wanted.keys["position"][2, 2] = 2.5
    assert saved(library) == wanted


def test_new_keys_are_numbered_anew(library):
    key(named("башня"), "location", {8: (2, 0, 2)})
    key(named("hull"), "location", {0: (0, 0, 0), 6: (0, 5, 0)})
    model = assert_reopens_the_same(library)
    assert model.frame_count == 9 and model.nodes["first_frame"].tolist() == [0, 9, msh.NONE]
    for node in (0, 1):
        keys = model.frame_keys[9 * node : 9 * node + 9]
        frames = model.keys["frame"]
        assert (frames[keys] <= np.arange(9)).all() and keys[-1] == model.nodes["last_key"][node]
        assert (np.diff(keys) == (frames[keys] == np.arange(9))[1:]).all()


def test_a_scaled_model_is_written_as_it_is_seen(library):
    named("hull").scale = 2, 2, 2
    assert np.ptp(assert_reopens_the_same(library).positions[:, 0]) == pytest.approx(2)


def test_a_material_on_one_face_cuts_its_batch_and_gets_a_row(library):
    data = named(HULL).data
    data.materials.append(bpy.data.materials.new("Rust"))
    data.polygons[1].material_index = len(data.materials) - 1
    data.materials[0].name = "PLATE"
    export_file(library)
    model, table = read(library / "walker.msh"), read(library / "walker.wea")
    assert model.batches["material"].tolist() == [0, 3, 0, 1, 0]
    assert model.batches["first_index"].tolist() == [0, 3, 6, 12, 18]
    assert model.slots[["first_batch", "batch_count"]].tolist() == [(0, 2), (2, 1), (3, 1), (4, 1)]
    assert wear.summarise(table)["materials"] == ["PLATE", "FIRST", "DEFAULT", "Rust"]


def test_a_mesh_moves_to_another_slot_and_a_deleted_one_leaves_its_own(library):
    named("hull LOD 1").oldbones.parkan_level = 3
    bpy.data.objects.remove(named(f"{TURRET} damage 1"))
    named("Base_gun").name = "Base_пушка"
    model = saved(library)
    assert model.nodes["slots"][0, 0].tolist() == [0, msh.NONE, msh.NONE, 1, msh.NONE]
    assert model.nodes["slots"][1, 1, 0] == msh.NONE and model.name_of(2) == "Base_пушка"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda: subdivide(named(HULL)), 'the faces of "hull LOD 0" have changed'),
        (lambda: bpy.ops.mesh.primitive_cube_add(), '"Cube" is a new mesh'),
        (lambda: bpy.data.objects.remove(named("Base_gun")), 'the node "Base_gun" is missing'),
        (lambda: key(named(HULL), "location", {0: (0, 0, 0), 2: (1, 0, 0)}), "only nodes move"),
        (lambda: key(named("башня"), "scale", {0: (1, 1, 1), 2: (2, 2, 2)}), "keys of scale"),
        (lambda: setattr(named("hull LOD 1").oldbones, "parkan_level", 0), "of another mesh"),
    ],
)
def test_what_the_file_cannot_take_is_refused(library, edit, cause):
    data = library.read_bytes()
    edit()
    with pytest.raises(FormatError, match=cause):
        export_file(library)
    assert library.read_bytes() == data


def test_a_model_from_nothing_is_refused(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(FormatError, match="cannot be made from nothing"):
        export_file(tmp_path / "a.msh", game="parkan")


def test_a_change_on_disk_is_kept_in_another_entry_and_refused_in_its_own(library):
    named(HULL).data.vertices[0].co.x = 0.25
    library.write_bytes(library.read_bytes().replace(b"kept", b"news"))
    export_file(library)
    assert read(library).find("other.ctl").data == b"news"
    library.write_bytes(library.read_bytes().replace(b"unknown", b"UNKNOWN"))
    named(HULL).data.vertices[0].co.x = 0.5
    with pytest.raises(FormatError, match="changed on disk and in Blender"):
        export_file(library)


def test_the_games_own_library_is_saved_as_a_copy_in_the_mod_folder(tmp_path, monkeypatch):
    (game := tmp_path / "game").mkdir()
    (game / "iron_3d.exe").write_bytes(b"")
    library = samples.units(game)
    data = library.read_bytes()
    import_file(library / "walker.msh")
    named(HULL).data.vertices[0].co.x = 0.25
    with pytest.raises(RuntimeError, match="Choose a Mod Folder"):
        bpy.ops.oldbones.export_to_source()
    (mod := tmp_path / "mod").mkdir()
    monkeypatch.setattr("oldbones.addon.exporting.mod_folder.mod_folder", lambda _: mod)
    assert _suggested_path(None) == mod / "units.rlb"
    for x in (0.25, 0.5):
        named(HULL).data.vertices[0].co.x = x
        assert export_to_source(choose_scope()).warnings == []
        assert read(mod / "units.rlb" / "walker.msh").positions[0, 0] == x
    assert library.read_bytes() == data and len(read(mod / "units.rlb").entries) == 3
    bpy.ops.oldbones.reload()
    assert named(HULL).data.vertices[0].co.x == 0.5


def test_a_model_with_older_nodes_shows_nothing_and_keeps_its_bytes(tmp_path):
    (path := tmp_path / "MTCHECK.MSH").write_bytes(samples.model(node_bytes=24))
    assert "not shown" in import_file(path).report.warnings[0]
    assert exported(tmp_path / "out.msh", game="parkan") == path.read_bytes()


def test_the_example_opens_textured_and_faces_outwards(tmp_path):
    path = REPOSITORY / "examples" / "parkan" / "units.rlb"
    assert import_file(path / "walker.msh").report.warnings == []
    assert [image.size[0] for image in bpy.data.images] == [64, 64]
    assert all(face.normal.dot(face.center) > 0 for face in named("hull LOD 1").data.polygons)
    assert exported(tmp_path / path.name) == path.read_bytes()


def test_a_library_that_opens_as_its_table_names_its_model():
    library = EXAMPLES / "parkan/units.rlb"
    (warning,) = import_file(library).report.warnings
    assert 'set Entry to "walker.msh"' in warning
    assert not import_file(library, entry="walker.wea").report.warnings
