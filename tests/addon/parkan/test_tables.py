import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.exporting import slots
from oldbones.core import FormatError, read
from support import parkan_samples as samples
from support.blender import activate, clear, exported, inventory, reimported, save_and_reopen
from support.corpus import corpus_files, expected
from support.mutations import mutations

pytestmark = pytest.mark.usefixtures("blender")

REPEATS = b"3\n01\tA\n2  B ; hull\n3 A\n"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "walker.wea"
    path.write_bytes(REPEATS)
    return path


@pytest.fixture
def pack(tmp_path):
    path = tmp_path / "units.rlb"
    entries = ("a.wea", b"WEAR", REPEATS), ("a.msh", b"MESH", b"x"), ("b.wea", b"WEAR", b"1\n0 C")
    path.write_bytes(samples.archive(*entries))
    return path


def cube(*materials):
    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    for name in materials:
        obj.data.materials.append(name and bpy.data.materials.new(name))
    obj.data.polygons.foreach_set("material_index", [i % (len(materials) or 1) for i in range(6)])
    return obj


def names(obj):
    return [slot.name for slot in obj.material_slots]


def faces(obj):
    return [face.material_index for face in obj.data.polygons]


def texture_colour(material):
    (node,) = (node for node in material.node_tree.nodes if node.type == "TEX_IMAGE")
    return node.image.pixels[:3]


@pytest.mark.parametrize("onto_mesh", [False, True])
@pytest.mark.parametrize("source", corpus_files(".wea"))
def test_corpus_tables_come_back_as_the_same_bytes(source, onto_mesh, tmp_path):
    mesh = cube() if onto_mesh else None
    (obj,) = import_file(source).objects
    assert (obj == mesh) == onto_mesh
    assert names(obj) == expected(source)["materials"]
    assert [row.name for row in obj.oldbones.parkan_lightmaps] == expected(source)["lightmaps"]
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "out.wea") == source.read_bytes()


def test_faces_keep_their_row_numbers(path):
    obj = cube("W", "X", "Y", "Z")
    obj.material_slots[1].link = "OBJECT"
    warnings = import_file(path).report.warnings
    assert names(obj) == ["A", "B", "A"]
    assert faces(obj) == [0, 1, 2, 3, 0, 1]
    assert any("use slot 4" in each for each in warnings)


def test_two_tables_do_not_disturb_each_other(path):
    other = path.with_name("other.wea")
    other.write_bytes(b"1\n9 A")
    first, second = (import_file(each).objects[0] for each in (path, other))
    assert exported(other) == b"1\n9 A"
    activate(first)
    assert first != second and exported(path) == REPEATS


def test_a_swatch_can_be_asked_for_beside_an_active_mesh(path):
    obj = cube("X")
    bpy.ops.oldbones.import_file(filepath=str(path), new_swatch=True)
    assert names(obj) == ["X"] and names(bpy.context.object) == ["A", "B", "A"]


def test_a_failed_import_leaves_the_mesh_as_it_was(path, monkeypatch):
    obj = cube("X", "Y", "Z")
    import_file(path)
    other = path.with_name("other.wea")
    before = inventory(), names(obj), faces(obj)
    other.write_bytes(b"2\n0 A\n")
    with pytest.raises(FormatError, match="2 materials are declared"):
        import_file(other)
    other.write_bytes(samples.TABLE)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(slots, "adopt", lambda *_: 1 / 0)
        import_file(other)
    assert (inventory(), names(obj), faces(obj)) == before
    assert exported(path) == REPEATS


def test_a_mesh_of_another_game_keeps_its_own_file(path):
    model = path.with_name("box.pkmdl")
    cube("X")
    export_file(model)
    clear()
    (obj,) = (each for each in import_file(model).objects if each.type == "MESH")
    record = obj.oldbones.source
    activate(obj)
    import_file(path)
    assert record is not None and obj.oldbones.source == record
    assert exported(path) == REPEATS
    assert len(reimported(model).objects[-1].data.polygons) == 12


def test_a_legacy_id_belongs_to_its_row_and_not_to_its_material(path):
    (obj,) = import_file(path).objects
    obj.oldbones.parkan_rows[2].legacy_id = 40
    assert exported(path) == REPEATS.replace(b"3 A", b"40 A")


def test_rows_follow_slots_that_are_moved_removed_and_added(path):
    (obj,) = import_file(path).objects
    bpy.ops.object.material_slot_move(direction="DOWN")
    assert exported(path) == b"3\n2  B ; hull\n01\tA\n3 A\n"
    bpy.ops.object.material_slot_move(direction="UP")
    bpy.ops.object.material_slot_remove()
    assert exported(path) == b"2\n2  B ; hull\n3 A\n"
    bpy.ops.oldbones.add_parkan_rows()
    obj.data.materials.append(bpy.data.materials.new("C"))
    bpy.ops.oldbones.add_parkan_rows()
    obj.oldbones.parkan_rows[2].legacy_id = 8
    assert exported(path) == b"3\n2  B ; hull\n3 A\n8 C\n"


def test_a_row_keeps_its_id_when_its_material_changes(path):
    (obj,) = import_file(path).objects
    obj.material_slots[0].material = obj.material_slots[1].material
    obj.material_slots[2].material.name = "Z"
    assert exported(path) == b"3\n01\tB\n2  B ; hull\n3 Z\n"


def test_what_blender_cannot_hold_stays_in_the_file(path):
    data = b"2\n99999999999 " + b"N" * 80 + b"\n1 X.001\n"
    path.write_bytes(data)
    import_file(path).objects[0].oldbones.parkan_rows[1].legacy_id = 2
    assert exported(path) == data.replace(b"1 X", b"2 X")


def test_lightmaps_are_edited_and_removed(path):
    path.write_bytes(samples.TABLE)
    lightmaps = import_file(path).objects[0].oldbones.parkan_lightmaps
    lightmaps[1].name = "YARD.0"
    assert exported(path) == samples.TABLE.replace(b"GONE", b"YARD")
    lightmaps.clear()
    assert exported(path) == b"2\r\n4 Wall\r\n4 MISSING\r\n"


def test_a_table_is_made_from_nothing(path):
    cube()
    with pytest.raises(FormatError, match="no mesh with material slots"):
        export_file(path)
    cube("Old Wall", None, "GLASS").oldbones.parkan_lightmaps.add().name = "LM.0"
    warnings = "\n".join(export_file(path).warnings)
    assert "Old_Wall" in warnings and "Slot 2 has no material" in warnings
    rows = b"3\r\n0 Old_Wall\r\n0 DEFAULT\r\n0 GLASS\r\n"
    assert path.read_bytes() == rows + b"\r\nLIGHTMAPS\r\n1\r\n0 LM.0\r\n"


@pytest.mark.parametrize(
    ("library", "shown"), [(("FIRST", "DEFAULT", "WALL"), "DEFAULT"), (("FIRST", "WALL"), "FIRST")]
)
def test_names_are_resolved_down_to_images_with_the_games_fallbacks(tmp_path, library, shown):
    table = samples.install(tmp_path, library)
    textures = [("wall.0", b"\x00\xf8"), (f"{shown}.0", b"\x1f\x00")]
    entries = [(name, b"Texm", samples.texture(pixel=pixel)) for name, pixel in textures]
    (tmp_path / "textures.lib").write_bytes(samples.archive(*entries))
    imported = import_file(table)
    colours = [texture_colour(each) for each in imported.objects[0].data.materials]
    assert colours == [(1, 0, 0), (0, 0, 1)]
    (warning,) = imported.report.warnings
    assert '"MISSING"' in warning and f'"{shown}"' in warning
    (tmp_path / "MATERIAL.LIB").unlink()
    assert exported(table) == samples.TABLE


def test_a_damaged_library_does_not_keep_a_table_shut(tmp_path):
    table = samples.install(tmp_path)
    (tmp_path / "MATERIAL.LIB").write_bytes(b"NRes")
    assert "MATERIAL.LIB" in import_file(table).report.warnings[0]
    assert exported(table) == samples.TABLE


@pytest.mark.parametrize("entry", ["", "a.msh", "c"])
def test_an_archive_says_which_tables_it_has(pack, entry):
    with pytest.raises(FormatError, match=r'one of "a\.wea", "b\.wea"$'):
        import_file(pack, entry=entry)


@pytest.mark.windows
def test_a_table_goes_back_into_its_archive_or_into_a_file(pack, path):
    data = pack.read_bytes()
    import_file(pack, entry="A")
    pack.unlink()
    assert exported(pack) == data
    assert exported(path.with_name("out.wea")) == REPEATS


def test_two_tables_of_one_archive_keep_each_others_edits(pack):
    for obj in [import_file(pack, entry=name).objects[0] for name in ("a.wea", "b.wea")]:
        activate(obj)
        obj.oldbones.parkan_rows[0].legacy_id = 77
        export_file(pack)
    assert pack.read_bytes() == samples.archive(
        ("a.wea", b"WEAR", REPEATS.replace(b"01", b"77")),
        ("a.msh", b"MESH", b"x"),
        ("b.wea", b"WEAR", b"1\n77 C"),
    )


def test_a_table_is_added_to_an_archive_but_replaces_nothing_else(pack, path):
    import_file(path)
    with pytest.raises(FormatError, match="is not a table"):
        export_file(pack, entry="a.msh")
    export_file(pack)
    assert [each.name for each in read(pack).tables] == ["a.wea", "b.wea", "walker.wea"]
    assert read(pack).find("walker.wea").data == REPEATS


def test_damaged_tables_are_refused_or_come_back_the_same(path):
    accepted = 0
    for data in mutations(samples.TABLE, seed=1, count=20, text=True):
        clear()
        path.write_bytes(data)
        try:
            import_file(path)
        except FormatError:
            continue
        accepted += 1
        assert exported(path.with_name("out.wea")) == data
    assert accepted


def test_a_name_that_a_table_or_an_archive_cannot_hold_is_named(path, pack):
    material = cube("стена").active_material
    with pytest.raises(FormatError, match=r'"стена".*Code Page'):
        export_file(path)
    material.name = "WALL"
    for name in ("../a", "a\nb"):
        with pytest.raises(FormatError, match="slash or a control character"):
            export_file(pack, entry=name)


def test_a_table_goes_into_another_archive_without_its_neighbours(pack, tmp_path):
    theirs = ("a.wea", b"WEAR", b"1\n0 OLD"), ("b.wea", b"WEAR", b"1\n0 THEIRS")
    (other := tmp_path / "mod.rlb").write_bytes(samples.archive(*theirs))
    import_file(pack, entry="a.wea")
    assert exported(other) == samples.archive(("a.wea", b"WEAR", REPEATS), theirs[1])


def test_a_table_that_changed_on_disk_too_is_refused(pack):
    import_file(pack, entry="b.wea").objects[0].oldbones.parkan_rows[0].legacy_id = 5
    pack.write_bytes(theirs := pack.read_bytes().replace(b"0 C", b"0 D"))
    with pytest.raises(FormatError, match=r'"b\.wea" changed both'):
        export_file(pack)
    assert pack.read_bytes() == theirs
