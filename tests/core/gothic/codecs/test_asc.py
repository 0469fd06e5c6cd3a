import copy
import re

import numpy as np
import pytest
from oldbones.core import FormatError
from oldbones.core.gothic.codecs import asc
from support.corpus import corpus_file, corpus_files, expected
from support.gothic_text_samples import MAX_ASE, SAVED_AS, SKINNED_ASC, changed_lines, line_with
from support.mutations import assert_refused_or_lossless, mutations


@pytest.fixture
def model():
    return asc.parse(SKINNED_ASC)


def changes(document, source=SKINNED_ASC):
    data = asc.serialise(document)
    assert asc.serialise(asc.parse(data)) == data
    return changed_lines(source, data)


def with_value(array, place, value):
    edited = array.copy()
    edited[place] = value
    return edited


def numbers_of(document):
    return [entry.table.values.tolist() for entry in document.root.walk() if entry.table]


@pytest.mark.parametrize("path", corpus_files(".asc"))
def test_real_files_come_back_the_same_with_the_expected_counts(path):
    data = path.read_bytes()
    document = asc.parse(data)
    assert asc.serialise(copy.deepcopy(document)) == data
    assert expected(path)
    assert expected(path).items() <= asc.summarise(document).items()


@pytest.mark.parametrize("path", corpus_files(".asc"))
def test_real_numbers_match_a_plain_reading_and_survive_being_spelt_afresh(path):
    data = path.read_bytes()
    document = asc.parse(data)
    rows = re.findall(rb"\*(?:MESH_VERTEX|CONTROL_POS_SAMPLE)\s(.*)", data)
    lists = [entry for entry in document.root.walk() if entry.table]
    points = [e.table.values for e in lists if e.key in ("MESH_VERTEX_LIST", "CONTROL_POS_TRACK")]
    assert np.concatenate(points).tolist() == [list(map(float, row.split())) for row in rows]
    for entry in lists:
        entry.table = type(entry.table)(entry.key, entry.table.values)
    respelt = asc.parse(asc.serialise(document))
    for new, old in zip(numbers_of(respelt), numbers_of(document), strict=True):
        np.testing.assert_allclose(new, old, rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", ["Armor_Worker.asc", "LUMPEN1.ASC", "MBG_BODY.ASC"])
def test_assigning_what_is_there_changes_nothing(name):
    data = corpus_file(name).read_bytes()
    document = asc.parse(data)
    for node in document.nodes:
        node.matrix, node.parent = node.matrix, node.parent
        if mesh := node.mesh:
            node.set_mesh(mesh.vertices, mesh.faces)
            mesh.uvs, mesh.smoothing_groups = mesh.uvs, mesh.smoothing_groups
            document.set_skin(node, copy.deepcopy(document.skin_of(node)))
    assert asc.serialise(document) == data


def test_new_nodes_state_their_rotation_as_the_games_exporter_does():
    def turn(node):
        block = node.entry.find("NODE_TM")
        half = block.find("TM_ROTANGLE").numbers(1)[0] / 2
        return [np.cos(half), *np.sin(half) * np.array(block.find("TM_ROTAXIS").numbers(3))]

    for node in asc.parse(corpus_file("Armor_Worker.asc").read_bytes()).nodes:
        made = asc.Document().add_node(node.name, matrix=node.matrix)
        assert abs(np.dot(turn(made), turn(node))) == pytest.approx(1, abs=1e-4), node.name


def test_a_model_is_read_into_arrays(model):
    hip, skirt = model.nodes
    assert (model.timing.last_frame, model.timing.fps) == (1, 25)
    (wool,) = model.materials[0].materials
    assert (wool.name, wool.diffuse, wool.bitmap) == (
        "Wool",
        (0.5, 0.25, 0.125),
        r"C:\maps\wool.tga",
    )
    assert (hip.matrix @ [0, 1, 0, 1]).tolist() == [1, -7, 99.5, 1]
    assert hip.positions.ticks.tolist() == [1, 193]
    assert hip.rotations is None
    assert model.parent_indices() == [None, 0]
    assert skirt.mesh.faces.tolist() == [[0, 1, 2], [2, 3, 0]]
    assert skirt.mesh.smoothing_groups.tolist() == [0b101, 0]
    assert skirt.mesh.material_ids.tolist() == [0, 4]
    assert skirt.mesh.uvs.tolist() == [[0.25, 0.75], [1, 0]]
    skin = model.skin_of(skirt)
    assert skin.bones == ["Bip01", "Bip01 Spine"]
    assert skin.vertex_indices.tolist() == [0, 1, 1, 3]
    assert skin.bone_indices.tolist() == [0, 0, 1, 1]
    assert skin.weights.tolist() == [1, 0.25, 0.75, 1]


def test_plain_3ds_max_exports_open_too():
    document = asc.parse(MAX_ASE)
    camera, shard = document.nodes
    assert camera.other_controllers == ["CONTROL_POS_BEZIER"]
    assert shard.mesh.colours.tolist() == [[1, 0.5, 0]]
    assert shard.mesh.corner_normals.tolist() == [[[0, 0, 1], [0, 1, 0], [0, 0, 0]]]
    assert shard.mesh.extra_channels[0].uvs.tolist() == [[0.5, 0.25]]
    assert asc.serialise(document) == MAX_ASE


def test_a_file_that_counts_one_material_and_lists_none_opens():
    data = MAX_ASE.replace(b"*GROUP", b"*MATERIAL_LIST {\n*MATERIAL_COUNT 1\n}\n*GROUP")
    document = asc.parse(data)
    assert asc.serialise(document) == data
    document.add_material("Wood")
    assert [each.name for each in asc.parse(asc.serialise(document)).materials] == ["Wood"]


@pytest.mark.parametrize(("groups", "mask"), [(b"0", 0), (b"3", 4), (b"32", 1 << 31), (b"33", 1)])
def test_a_face_in_one_smoothing_group_gets_its_bit(groups, mask):
    data = re.sub(rb"SMOOTHING [\d,]*", b"SMOOTHING " + groups, SKINNED_ASC)
    assert asc.parse(data).nodes[1].mesh.smoothing_groups.tolist() == [mask, mask]


def test_frames_with_the_same_faces_are_edited_apart():
    document = asc.Document()
    for tick in (0, 192):
        (document.node("A") or document.add_node("A")).add_mesh_frame(tick, np.eye(3), [[0, 1, 2]])
    document = asc.parse(asc.serialise(document))
    document.nodes[0].mesh_frames[0].table("MESH_FACE_LIST").values[0, 1] = 2
    frames = asc.parse(asc.serialise(document)).nodes[0].mesh_frames
    assert [frame.faces.tolist() for frame in frames] == [[[2, 1, 2]], [[0, 1, 2]]]


def test_an_edit_in_place_fails_instead_of_being_lost(model):
    with pytest.raises(ValueError, match="read-only"):
        model.nodes[1].mesh.vertices[0] += 1


def test_moving_one_vertex_changes_only_its_number(model):
    mesh = model.nodes[1].mesh
    mesh.vertices = with_value(mesh.vertices, (3, 1), 2.5)
    assert changes(model)[1:] == ["+\t\t\t*MESH_VERTEX    3\t0.04017668962478638\t2.5000\t-0.0000"]


def test_a_face_gains_a_smoothing_group_that_it_did_not_have(model):
    model.nodes[1].mesh.smoothing_groups = [0b101, 1 << 31]
    _, new = changes(model)
    assert new.endswith("*MESH_SMOOTHING 32 \t*MESH_MTLID 4")


def test_changing_one_sample_changes_one_line(model):
    ticks, values = model.nodes[0].positions
    model.nodes[0].positions = ticks, with_value(values, (1, 2), 50)
    assert changes(model)[1:] == ["+\t\t\t*CONTROL_POS_SAMPLE 193\t0.0012901\t2.5\t50"]


def test_moving_a_node_leaves_its_rotation_alone(model):
    model.nodes[0].matrix = with_value(model.nodes[0].matrix, (0, 3), 4)
    assert changes(model)[2:] == ["+\t\t*TM_ROW3 4\t-7\t99.5", "+\t\t*TM_POS 4\t-7\t99.5"]


def test_repainting_one_vertex_changes_one_line(model):
    model.skins[0].weights[1:3] = 0.5
    assert changes(model)[1:] == ['+2\t"Bip01"\t0.5\t"Bip01 Spine"\t0.5']


def test_deleting_a_vertex_keeps_every_digit_of_the_others(model):
    skirt = model.nodes[1]
    kept = skirt.mesh.vertices[1:]
    skirt.set_mesh(kept, [[0, 1, 2]]).remove_uvs()
    model.set_skin(skirt, None)
    again = asc.parse(asc.serialise(model))
    assert again.nodes[1].mesh.vertices.tolist() == kept.tolist()
    assert not again.skins
    assert not again.nodes[1].mesh.skinned


def test_renaming_a_bone_renames_it_everywhere(model):
    model.rename_nodes({model.node("bip01"): "Hip"})
    assert not re.search(rb'(?i)"Bip01"', asc.serialise(model))
    assert len(changes(model)) == 2 * 6


def test_removing_parts_leaves_a_valid_file(model):
    model.add_material("Second")
    model.nodes[1].material_index = 1
    model.remove_material(model.materials[0])
    model.remove_nodes(model.nodes[0])
    (skirt,) = asc.parse(asc.serialise(model)).nodes
    assert (skirt.parent, skirt.material_index) == (None, 0)
    model.remove_nodes(model.nodes[0])
    assert b"SOFTSKIN" not in asc.serialise(model)


def test_new_parts_copy_the_files_indentation_and_line_ends():
    source = SAVED_AS["crlf"](MAX_ASE)
    document = asc.parse(source)
    shard = document.node("Shard")
    shard.mesh.vertices = [*shard.mesh.vertices, [4, 5, 6]]
    shard.positions = [0], [[1, 2, 3]]
    lines = changes(document, source)
    assert [line for line in lines if line[0] == "-"] == ["-      *MESH_NUMVERTEX 3\r"]
    assert "+        *MESH_VERTEX 3 4.000000 5.000000 6.000000\r" in lines
    assert "+      *CONTROL_POS_TRACK {\r" in lines
    assert all(line.endswith("\r") for line in lines)


def test_a_model_built_from_nothing_reads_back():
    document = asc.Document()
    document.timing.last_frame = 1
    document.add_material("All").add_material("Skin", "skin.tga")
    bone = document.add_node("Bip01", matrix=np.diag([2.0, 2, 2, 1]))
    bone.rotations = [0, 192], [[0, 0, 1, 0], [0, 0, 1, 0.5]]
    body = document.add_node("zm_Body", "Bip01")
    body.material_index = 0
    mesh = body.set_mesh(np.identity(3), [[0, 1, 2]])
    mesh.uvs, mesh.uv_faces = [[0.5, 0.5]], [[0, 0, 0]]
    mesh.face_normals, mesh.corner_normals = [[0, 0, 1]], [np.identity(3)]
    mesh.normal_faces = mesh.faces
    document.set_skin(body, asc.Skin("", 3, ["Bip01"], np.arange(3), np.zeros(3, int), np.ones(3)))
    document.add_node("zm_Flag").add_mesh_frame(192, 2 * np.identity(3), [[2, 1, 0]])
    data = asc.serialise(document)
    again = asc.parse(data)
    assert numbers_of(again) == numbers_of(document)
    assert again.nodes[0].matrix.diagonal().tolist() == [2, 2, 2, 1]
    assert again.nodes[2].mesh_frames[0].tick == 192
    assert again.skin_of(again.nodes[1]).weights.tolist() == [1, 1, 1]
    assert asc.summarise(again)["textures"] == ["skin.tga"]
    assert data.startswith(b"*3DSMAX_ASCIIEXPORT\t110\r\n")
    assert b"\r\n\t*MESH_SOFTSKIN {\r\n\t\t*TIMEVALUE 0\r\n\t\t*MESH_NUMVERTEX 3\r\n" in data


@pytest.mark.parametrize("save", [*SAVED_AS.values(), bytes.lower], ids=[*SAVED_AS, "lower case"])
def test_files_as_people_save_them_read_alike(model, save):
    document = asc.parse(save(SKINNED_ASC))
    assert numbers_of(document) == numbers_of(model)
    assert document.skins[0].weights.tolist() == model.skins[0].weights.tolist()
    assert document.parent_indices() == [None, 0]
    assert asc.serialise(document) == save(SKINNED_ASC)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (b"NUMVERTEX 4", b"NUMVERTEX 2000000000", "declares 2,000,000,000, but 4"),
        (b"NUMTVFACES 2", b"NUMTVFACES 1", "declares 1, but 2"),
        (b"NUMSUBMTLS 1", b"NUMSUBMTLS 2", "declares 2, but 1"),
        (b"B: 3", b"B: 4", "face 1 uses index 4"),
        (b"TFACE 1\t1", b"TFACE 1\t-1", "face 1 uses index -1"),
        (b"VERTEX    2", b"VERTEX    7", "row 2 .* has the number 7"),
        (b"MATERIAL_REF 0", b"MATERIAL_REF 1", "has 1 materials"),
        (b"\t2.5\t", b"\t2,5\t", "expected a row"),
        (b"\t2.5\t", b"\t1e999\t", "expected a number"),
        (b"ROW1 1\t0\t0", b"ROW1 1\t0", "needs 3"),
        (b"ROW1 1\t0\t0", b"ROW1 1\t0\t1e+999", "expected a number"),
        (b"\t2.5\t", b"\t1e+999\t", "expected a number"),
        (b"\t\t}\n\t\t*MESH_FACE_LIST", b"\t\t*MESH_FACE_LIST", "or the } of"),
        (b'PARENT "BIP01"', b'PARENT "zm_Skirt"', "its own ancestor"),
        (b'"Wool"', b'"Wool', "quote"),
        (b'4\n1\t"', b'5\n1\t"', "5 vertices are declared"),
        (b'2\t"Bip01"', b'3\t"Bip01"', "expected 3 bones"),
        (b'zm_Skirt\n4\n1\t"Bip01"\t1.0', b"zm_Skirt\n3", "its mesh has 4"),
    ],
)
def test_a_mistake_is_refused_with_its_line(good, bad, cause, line_end):
    with pytest.raises(FormatError, match=cause) as refusal:
        asc.parse(SKINNED_ASC.replace(good, bad).replace(b"\n", line_end))
    assert refusal.value.line == line_with(SKINNED_ASC, good)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not an ASC"),
        (SKINNED_ASC[:1500], "cut off"),
        (SKINNED_ASC + b"}", "closes no block"),
        (b"*GROUP {" * 1000, "nested"),
        (SKINNED_ASC.decode().encode("utf-16"), "UTF-16"),
    ],
    ids=["empty", "cut", "brace", "deep", "utf-16"],
)
def test_a_broken_file_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        asc.parse(data)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("vertices", np.full((4, 3), np.nan), "cannot hold"),
        ("vertices", np.zeros((4, 2)), "shape"),
        ("vertices", np.zeros((5, 3)), "skin"),
        ("faces", [[0, 1, 2.5], [0, 1, 2]], "cannot hold"),
        ("faces", [[0, 1, 9], [0, 1, 2]], "index 9"),
        ("faces", [[0, 1, 2]], "one for each"),
    ],
)
def test_values_that_do_not_fit_are_not_written(model, name, value, cause):
    with pytest.raises(FormatError, match=cause):
        setattr(model.nodes[1].mesh, name, value)
        asc.serialise(model)


def test_a_name_cannot_break_the_syntax(model):
    with pytest.raises(FormatError, match="quote"):
        model.add_node('a" }')
    model.rename_nodes({model.nodes[1]: "a } *b"})
    assert asc.parse(asc.serialise(model)).skins[0].mesh_name == "a } *b"


@pytest.mark.parametrize("sample", [SKINNED_ASC, MAX_ASE], ids=["skinned", "max"])
def test_damaged_files_are_refused_or_kept_whole(sample):
    damaged = mutations(sample, seed=1, count=150, text=True)
    assert {assert_refused_or_lossless(asc, data) for data in damaged} == {True, False}


def test_the_children_of_removed_nodes_go_to_the_nearest_ancestor_that_stays():
    document = asc.Document()
    nodes = [document.add_node(name, parent) for name, parent in zip("abcd", " abc", strict=True)]
    nodes[0].parent = None
    document.remove_nodes(nodes[2], nodes[1])
    assert [(node.name, node.parent) for node in document.nodes] == [("a", None), ("d", "a")]
