import numpy as np
import pytest
from oldbones.core.gta3.codecs import a3d, col, ide, ipl
from support.findings import assert_found, check, faults
from support.gta3_samples import A3D, COL, IDE, IPL, col_model


@pytest.mark.parametrize(
    ("old", "new", "severity", "words", "subject"),
    [
        (b"Parent Pier_L0", b"Parent quay", "error", 'Parent "quay"', "lamp_l0"),
        (b"Child lamp_L0", b"Child gull", "warning", 'Child "gull"', "pier_l0"),
        (b"Name lamp_l0", b"Name " + b"x" * 22 + b"_l0", "error", "has 22 letters", None),
        (b"Name lamp_l0", b'Name "a b_l0"', "error", "IDE cannot hold", "a b_l0"),
        (b"-0.707107, 0.707107", b"0, 0", "error", "all zeros", "pier_l0"),
        (b"Scale 1, 1, 1", b"Scale 1, 0, 1", "warning", "scale of 0", "pier_l0"),
        (b"string TXD docks", b'int "Time on" 25', "error", "hour 25", "pier_l0"),
        (b"120.000000", b"0", "warning", "draw distance", "pier_l0"),
        (b'Type" 22', b'Type" 33', "warning", "no surface type 33", "pier_l0"),
        (b'Type" 22', b'Type" 256', "error", "does not fit in a COL", "pier_l0"),
        (b"Radius 0.5", b"Radius -1", "error", "negative radius", "lamp_l0"),
        (b"Size 0.2,", b"Size -0.2,", "error", "box has a negative size", "lamp_l0"),
        (b"ColBox {", b"BoundSphere { Radius 1 }\nColBox {", "warning", "past its", "lamp_l0"),
    ],
)
def test_a_fault_names_its_component(old, new, severity, words, subject, tmp_path):
    assert not any(words in str(each) for each in check(a3d.parse(A3D), tmp_path / "a.a3d"))
    found = check(a3d.parse(A3D.replace(old, new)), tmp_path / "a.a3d")
    assert_found(found, severity, words, subject)


def test_ground_that_is_wound_the_wrong_way_is_found(tmp_path):
    assert faults(col.parse(COL), tmp_path / "a.col") == []
    document = col.parse(col_model() + col_model(b"lamp", face=(0, 1, 2)))
    (finding,) = faults(document, tmp_path / "a.col")
    assert_found([finding], "warning", "faces down", "lamp")


def test_collision_outside_its_bounds_or_without_a_definition_is_found(tmp_path):
    (tmp_path / "a.ide").write_bytes(IDE)
    document = col.parse(COL + col_model(b"buoy") + col_model(b"PIER"))
    document.models[1].boxes["maximum"][0, 2] = 3
    document.models[2].vertices[0, 0] = float("nan")
    found = check(document, tmp_path / "a.col")
    assert_found(found, "warning", "1 m past its bounds", "lamp")
    assert_found(found, "warning", 'defines "buoy"')
    assert_found(found, "error", "not a number", "buoy")
    assert_found(found, "warning", "several models", "pier")


def test_repeated_ids_are_found_within_a_list_and_beside_it(tmp_path):
    assert faults(ide.parse(IDE), tmp_path / "a.ide") == []
    (tmp_path / "b.ide").write_bytes(b"objs\n103, gull, sea, 40, 0\nend\n")
    found = check(ide.parse(IDE.replace(b"102,", b"100,")), tmp_path / "a.ide")
    assert_found(found, "error", 'line 5, model "crate": line 3 has the id 100', "crate")
    assert_found(found, "warning", 'line 8, model "lamp": "b.ide" gives the id 103 to "gull"')


def test_placements_are_checked_against_the_definitions_beside_them(tmp_path):
    (tmp_path / "a.IDE").write_bytes(IDE)
    (twice,) = check(ipl.parse(IPL), tmp_path / "a.ipl")
    assert_found([twice], "warning", 'line 6, model "lamp": line 5 puts it in the very same place')
    document = ipl.parse(IPL.replace(b"100,", b"101,").replace(b"103,", b"999,"))
    found = check(document, tmp_path / "a.ipl")
    assert_found(found, "warning", 'the id 101 is that of "crane"', "pier")
    assert_found(found, "warning", "defines its id, 999", "lamp")


@pytest.mark.parametrize(
    ("codec", "data", "words"),
    [
        (ide, IDE.replace(b"tobj", b"TOBJ"), 'line 7: the game knows "tobj" only in lower case'),
        (ipl, IPL.replace(b"end", b"End", 1), 'line 7: the game knows "end"'),
        (ide, b"\xef\xbb\xbfobjs\nend\n", 'byte order mark hides the name of the section "objs"'),
    ],
    ids=["name", "end", "mark"],
)
def test_a_section_that_the_game_would_miss_is_found(codec, data, words, tmp_path):
    path = tmp_path / ("a.ide" if codec is ide else "a.ipl")
    assert_found(check(codec.parse(data), path), "warning", words)


def test_an_id_that_a_cutscene_object_has_is_found(tmp_path):
    found = check(ide.parse(IDE + b"hier\n101, head, generic\nend\n"), tmp_path / "a.ide")
    assert_found(found, "error", '"hier" has the id 101', "crane")


def test_a_model_with_more_vertices_than_16_bits_count_is_found(tmp_path):
    document = col.parse(COL)
    for extra, model in enumerate(document.models):
        model.vertices = np.resize(model.vertices, (65_536 + extra, 3))
    (finding,) = faults(document, tmp_path / "a.col")
    assert_found([finding], "warning", "65,537 vertices", "lamp")


def test_each_mesh_of_a_component_is_checked_with_its_own_vertices(tmp_path):
    hut = a3d.Component.new("hut_l0")
    ground = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    hut.add(a3d.ColMesh.new("speck", vertices=ground / 100, faces=[(0, 2, 1)]))
    hut.add(a3d.ColMesh.new("floor", vertices=ground, faces=[(0, 1, 2)]))
    document = a3d.parse(A3D)
    document.add(hut)
    (finding,) = faults(document, tmp_path / "a.a3d")
    assert_found([finding], "warning", "faces down", "hut_l0")
