import struct

import numpy as np
import pytest
from oldbones.core import write
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.findings import assert_found, check, faults
from support.head_sample import CONTROLLER, MESH, MORPHS, ROOT, SHAPE, TEXT_KEYS, head
from support.morrowind_samples import every_block, skinned_shape

NAN = float("nan")


def weights(*rows):
    return [nif.SkinBone(weights=np.array(list(rows), nif.VERTEX_WEIGHT))]


def body():
    document = skinned_shape()
    document.blocks[5].bones = weights(*((vertex, 1) for vertex in range(4)))
    return document


@pytest.mark.parametrize("make", [head, body])
def test_a_sound_model_has_no_faults(make, tmp_path):
    assert faults(make(), tmp_path / "a.nif") == []


@pytest.mark.parametrize(
    ("make", "block", "field", "value", "severity", "words", "subject"),
    [
        (head, SHAPE, "controller", -1, "error", "no morphs for them to play", "Head"),
        (head, SHAPE, "data", MORPHS, "error", "Link a NiTriShapeData", "Head"),
        (head, SHAPE, "data", -1, "error", "no mesh data", "Head"),
        (head, ROOT, "children", [SHAPE, MESH], "error", "Link a NiAVObject", "Root"),
        (head, ROOT, "scale", NAN, "error", "transform", "Root"),
        (head, ROOT, "rotation", np.diag([1, 1, -1]), "warning", "mirrors", "Root"),
        (head, MESH, "vertices", np.zeros((5, 3)), "error", "morphs have 4 vertices", "Head"),
        (head, MESH, "vertices", np.zeros((70000, 3)), "error", "holds 65,535", "Head"),
        (head, MESH, "vertices", np.full((4, 3), NAN), "error", "positions", "Head"),
        (head, MESH, "normals", np.full((4, 3), NAN), "warning", "normals", "Head"),
        (head, MORPHS, "relative", 0, "warning", "not relative", "Head"),
        (head, CONTROLLER, "stop_time", 1.0, "error", "cuts Blink", "Head"),
        (head, CONTROLLER, "start_time", 3.0, "warning", "starts at 3 s", "Head"),
        (head, CONTROLLER, "flags", 4, "warning", "not active", "Head"),
        (body, 4, "bones", [1, 0], "error", "2 bones, but weights for 1", "Tri"),
        (body, 4, "bones", [-1], "error", "empty link", "Tri"),
        (body, 5, "bones", weights((9, 1)), "error", "moves vertex 9", "Tri"),
        (body, 5, "bones", weights((0, 0.5)), "warning", "vertex 0 has 0.5", "Tri"),
        (body, 5, "bones", weights((0, 1)), "warning", "no bone holds 3 vertices", "Tri"),
        (body, 5, "bones", weights((0, NAN)), "error", "bone weights", "Tri"),
        (body, 6, "maps", [nif.TextureMap(source=7, uv_set=2)], "warning", "UV set 3", "Tri"),
        (body, 6, "maps", [nif.TextureMap(source=3)], "error", "Link a NiTexture", "Tri"),
        (body, 7, "file_name", "C:\\art\\a.dds", "warning", "names a drive", "Tri"),
    ],
)
def test_a_fault_names_its_shape(make, block, field, value, severity, words, subject, tmp_path):
    document = make()
    setattr(document.blocks[block], field, value)
    assert_found(check(document, tmp_path / "a.nif"), severity, words, subject)


def test_a_head_whose_morphs_are_not_on_its_first_shape_is_an_error(tmp_path):
    document = head()
    eyes = document.add(nif.NiTriShape(name="Eyes", data=MESH))
    document.blocks[ROOT].children.append(eyes)
    assert faults(document, tmp_path / "a.nif") == []
    document.blocks[ROOT].children.reverse()
    assert_found(check(document, tmp_path / "a.nif"), "error", 'first shape is "Eyes"', "Head")


def test_a_head_whose_keys_miss_its_text_keys_is_an_error(tmp_path):
    document = head()
    document.blocks[MORPHS].morphs[1].keys["time"] += 3
    assert_found(check(document, tmp_path / "a.nif"), "error", "the mouth stays shut", "Head")


def test_keys_out_of_order_and_half_a_group_are_found(tmp_path):
    document = head()
    document.blocks[MORPHS].morphs[2].keys["time"][2] = 1
    document.blocks[TEXT_KEYS].keys.append(nif.TextKey(text="Sound: Left\r\nIdle: Start"))
    found = check(document, tmp_path / "a.nif")
    assert_found(found, "error", "morph 2 key 2 at 1 follows one at 1.4")
    assert_found(found, "warning", '"Idle" has a Start key and no Stop')


def test_a_texture_is_missing_until_the_game_can_load_it(tmp_path):
    document, path = body(), tmp_path / "meshes" / "a.nif"
    document.blocks[7].file_name = "Skin.png"
    assert_found(check(document, path), "warning", '"Skin.png" was not found', "Tri")
    (tmp_path / "Textures").mkdir()
    (tmp_path / "Textures" / "skin.png").touch()
    assert_found(check(document, path), "error", "cannot load")
    (tmp_path / "Textures" / "skin.dds").touch()
    assert check(document, path) == []


def test_a_kf_is_checked_against_its_model(tmp_path):
    blocks = [
        nif.NiSequenceStreamHelper(extra_data=1, controller=3),
        nif.NiTextKeyExtraData(next=2),
        nif.NiStringExtraData(text="Tail"),
        nif.NiKeyframeController(),
    ]
    kf, path = nif.Document(blocks=blocks, roots=[0]), tmp_path / "xrat.kf"
    assert_found(check(kf, path), "warning", '"xrat.nif" is not beside it')
    write(body(), tmp_path / "XRat.nif")
    assert_found(check(kf, path), "warning", "no node of this name", "Tail")
    blocks[0].controller = -1
    assert_found(check(kf, path), "error", "for 0 controllers")
    assert_found(check(kf, tmp_path / "a.nif"), "error", "the root of a NIF")


def test_a_false_count_of_corners_is_found_until_the_faces_change(tmp_path):
    data = nif.serialise(body()).replace(struct.pack("<HI", 2, 6), struct.pack("<HI", 2, 9))
    document = nif.parse(data)
    assert_found(check(document, tmp_path / "a.nif"), "warning", "9 corners for 2", "Tri")
    document.blocks[3].triangles = document.blocks[3].triangles[:1]
    assert faults(document, tmp_path / "a.nif") == []


def test_morphs_on_a_skinned_shape_get_a_note(tmp_path):
    document = body()
    morphs = document.add(nif.NiMorphData(morphs=[nif.Morph(vertices=document.blocks[3].vertices)]))
    document.blocks[2].controller = document.add(nif.NiGeomMorpherController(data=morphs))
    assert_found(check(document, tmp_path / "a.nif"), "note", "OpenMW plays only the skin", "Tri")


def test_every_kind_of_block_can_be_checked(tmp_path):
    document = nif.parse(nif.serialise(every_block()))
    assert_found(check(document, tmp_path / "a.nif"), "warning", "distances for 2")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Idle: Start", "Idle: Stop."], None),
        (["Idle: Stop", " idle: start ", "IDLE: STOP"], None),
        (["Idle: Start", "Idle: Stop", "Idle: Start"], "before it starts"),
        (["Idle:Start", "Idle: Stop"], 'does not know the text key "Idle:Start"'),
        (["Idle: Start.", "Idle: Stop"], 'does not know the text key "Idle: Start."'),
        (["Idle : Start", "Idle : Stop"], 'does not know the text key "Idle : Stop"'),
    ],
)
def test_text_keys_are_read_as_the_game_reads_them(lines, words, tmp_path):
    document = head()
    added = [nif.TextKey(time=3 + at, text=line) for at, line in enumerate(lines)]
    document.blocks[TEXT_KEYS].keys += added
    if words:
        assert_found(check(document, tmp_path / "a.nif"), "warning", words)
    else:
        assert faults(document, tmp_path / "a.nif") == []


def test_collision_that_the_game_does_not_use_is_found(tmp_path):
    document = nif.Document()
    deep = models.node(document, "Deep", [models.shape(document, "Shadow")], nif.RootCollisionNode)
    empty = models.node(document, "Empty", [], nif.RootCollisionNode)
    string = document.add(nif.NiStringExtraData(text="NCO"))
    box = models.node(document, "Bounding Box", [deep], extra_data=string)
    found = check(models.rooted(document, box, empty), tmp_path / "a.nif")
    assert_found(found, "warning", "directly under the root", "Deep")
    assert_found(found, "warning", "turns collision off", "Empty")
    assert_found(found, "warning", "it has no box", "Bounding Box")
    assert_found(found, "note", "counts only on the root", "Bounding Box")
    assert_found(found, "note", "does not draw", "Shadow")


def test_a_bone_whose_name_an_earlier_node_has_is_found(tmp_path):
    document = body()
    namesake = document.add(nif.NiNode(name=document.blocks[1].name.upper()))
    document.blocks[0].children.append(namesake)
    assert faults(document, tmp_path / "a.nif") == []
    document.blocks[0].children.reverse()
    assert_found(check(document, tmp_path / "a.nif"), "warning", "binds it to another node", "Tri")


@pytest.mark.parametrize(
    ("name", "file", "words"),
    [
        ("a.dds", "meshes/a.dds", "beside the model"),
        ("textures\\b\\..\\c\\a.dds", "textures/c/a.dds", None),
        ("..\\icons\\a.dds", "icons/a.dds", None),
        ("..\\..\\a.dds", "../a.dds", "was not found"),
    ],
)
def test_a_texture_counts_where_the_game_looks(name, file, words, tmp_path):
    document, data = body(), tmp_path / "Data Files"
    document.blocks[7].file_name = name
    for folder in ("meshes", "textures/c", "icons"):
        (data / folder).mkdir(parents=True)
    (data / file).touch()
    found = check(document, data / "meshes/a.nif")
    if words:
        assert_found(found, "warning", words)
    else:
        assert found == []
