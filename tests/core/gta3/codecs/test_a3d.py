import random
import re

import numpy as np
import pytest
from oldbones import core
from oldbones.core import FormatError
from oldbones.core.gta3.codecs import a3d
from support.corpus import corpus_file
from support.gta3_samples import A3D, SAVED_AS, changed_lines

LAYOUTS = SAVED_AS | {
    "clean": bytes,
    "brace on its own line": lambda data: data.replace(b" {\n", b"\n{\n"),
    "braces beside rows": lambda data: re.sub(rb"\n *}", b" }", data.replace(b" {\n", b" { ")),
}


@pytest.fixture
def document():
    return a3d.parse(A3D)


def reopened(document):
    return a3d.parse(a3d.serialise(document))


def tree(*links):
    rows = (f"Component {{\nName {name}\nParent {parent}\n}}\n" for name, parent in links)
    return "".join(rows).encode()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_reads_alike_however_it_was_saved(layout):
    data = LAYOUTS[layout](A3D)
    document = a3d.parse(data)
    pier, lamp = document.components
    (deck,) = pier.meshes
    assert document.parents() == [None, 0]
    assert (pier.position, lamp.scale) == ((10.5, -2, 3e-5), (1, 1, 1))
    assert (pier.attributes["LOD distance"], deck.attributes["Surface Type"]) == (120, 22)
    assert deck.name.lower() == "pier deck"
    assert deck.vertices.tolist() == [[0, 0, 0], [4, 0, 0], [4, 2.5, 0], [0, 2.5, -0.001]]
    assert deck.faces.tolist() == [[0, 2, 1], [0, 3, 2]]
    assert (lamp.boxes[0].size, lamp.spheres[0].radius) == ((0.2, 0.2, 4), 0.5)
    assert a3d.serialise(document) == data


def test_the_derived_map_agrees_with_the_real_placements():
    components = core.read(corpus_file("csite.a3d")).components
    instances = core.read(corpus_file("csite.ipl")).instances
    assert [(c.name, c.position, c.quaternion) for c in components] == [
        (f"{i.model}_l0", i.position, i.quaternion) for i in instances
    ]


def test_an_edit_rewrites_only_its_own_word(document):
    pier = document.components[0]
    pier.position = (11.5, -2, 3e-5)
    pier.attributes["lod DISTANCE"] = 80
    pier.attributes["TXD"] = "new docks"
    vertices = pier.meshes[0].vertices.copy()
    vertices[1, 2] = 0.25
    pier.meshes[0].vertices = vertices
    assert changed_lines(A3D, a3d.serialise(document))[1] == [
        b"    Position 11.50, -2, 3e-05\n",
        b'    float "LOD distance" 80.000000\n',
        b'    string TXD "new docks"\n',
        b"      Vertex 4.00, 0, 0.25  # east\n",
    ]


def test_an_edit_of_an_array_in_place_fails_rather_than_being_lost(document):
    with pytest.raises(ValueError, match="read-only"):
        document.components[0].meshes[0].vertices[0] = 1


def test_removing_a_face_removes_its_line_and_corrects_the_number(document):
    deck = document.components[0].meshes[0]
    deck.faces = deck.faces[1:]
    assert changed_lines(A3D, a3d.serialise(document)) == (
        [b"      Number 2\n", b"      Face 0, 2, 1\n"],
        [b"      Number 1\n"],
    )


def test_new_rows_and_blocks_copy_the_files_layout():
    data = A3D.replace(b"\n", b"\r\n")
    document = a3d.parse(data)
    document.components[1].position = (1, 2, 3.5)
    document.components[0].attributes["Draw last"] = True
    removed, added = changed_lines(data, a3d.serialise(document))
    assert not removed
    assert b"".join(added) == (
        b'    bool "Draw last" 1\r\n  XForm {\r\n    Position 1, 2, 3.5\r\n  }\r\n'
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_parts_are_added_and_removed_in_any_layout(layout):
    document = a3d.parse(LAYOUTS[layout](A3D))
    pier, lamp = document.components
    lamp.remove(lamp.boxes[0])
    lamp.add(a3d.ColSphere.new("halo", radius=2))
    del pier.attributes["TXD"]
    document.add(lamp.copy(), a3d.Component.new("bin_l0"), parent=pier)
    rng = np.random.default_rng(1)
    for count in (9, 2, 0, 5):
        vertices, faces = rng.integers(-9, 9, (count, 3)) / 4, rng.integers(0, 2, (count, 3))
        pier.meshes[0].vertices, pier.meshes[0].faces = vertices, faces
        result = reopened(document)
        assert np.array_equal(result.components[0].meshes[0].vertices, vertices)
        assert np.array_equal(result.components[0].meshes[0].faces, faces)
    assert result.parents() == [None, 0, 0, 0]
    assert [each.sibling.lower() for each in result.components[1:]] == ["lamp_l0", "bin_l0", "null"]
    assert [shape.radius for shape in result.components[2].shapes] == [0.5, 2]
    assert "TXD" not in result.components[0].attributes


def test_removing_a_component_repairs_links_and_keeps_comments(document):
    document.remove(document.components[1])
    kept = A3D[: A3D.rindex(b"Component")]
    assert a3d.serialise(document) == kept.replace(b"Child lamp_L0", b"Child NULL")


def test_removing_a_parent_removes_its_descendants(document):
    document.remove(document.components[0])
    assert reopened(document).components == ()


def test_renaming_a_parent_keeps_its_children(document):
    document.rename(document.components[0], "long jetty_l0")
    assert reopened(document).parents() == [None, 0]


def test_a_file_is_built_from_nothing():
    hut = a3d.Component.new("hut_l0", position=(1, 2, 3))
    hut.add(a3d.ColMesh.new("roof", vertices=np.eye(3) / 2, faces=[(0, 2, 1)]))
    document = a3d.Document()
    document.add(hut)
    data = a3d.serialise(document)
    assert data.startswith(
        b"Component {\r\n\tName\thut_l0\r\n\tParent\tROOT\r\n\tSibling\tNULL\r\n\tChild\tNULL\r\n"
        b"\tXForm {\r\n\t\tPosition\t1, 2, 3\r\n"
    )
    assert b'\t\tfloat\t"LOD distance"\t300.000000\r\n' in data
    assert b"\t\tFaceArray {\r\n\t\t\tNumber\t1\r\n\t\t\tFace\t0, 2, 1\r\n\t\t}\r\n" in data
    assert np.array_equal(a3d.parse(data).components[0].meshes[0].vertices, np.eye(3) / 2)


@pytest.mark.parametrize(
    ("links", "parents"),
    [
        ([("a", "ROOT"), ("b", "a"), ("a", "ROOT"), ("b", "A")], [None, 0, None, 2]),
        ([("b", "a"), ("a", "root")], [1, None]),
        ([("a", "ROOT"), ("a", "a")], [None, 0]),
        ([("a", "elsewhere")], [None]),
    ],
)
def test_parents_are_found_although_names_repeat(links, parents):
    assert a3d.parse(tree(*links)).parents() == parents


def test_any_tree_with_repeated_names_is_kept_or_refused():
    rng, kept = random.Random(2), 0
    for _ in range(100):
        components = [a3d.Component.new(rng.choice("abcd"), sphere_radius=n) for n in range(6)]
        parents = [rng.choice([None, *range(n)]) for n in range(6)]
        document = a3d.Document()
        try:
            document.arrange(components, parents)
        except FormatError as error:
            assert "Rename" in error.cause
            continue
        result = reopened(document)
        ids = [each.sphere_radius for each in result.components]
        found = [None if parent is None else ids[parent] for parent in result.parents()]
        assert dict(zip(ids, found, strict=True)) == dict(enumerate(parents))
        kept += 1
    assert kept > 90


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"1, 1, 1\n  }\n", b"1, 1, 1\n", 'line 9: the block "XForm" is not closed'),
        (b"0.5\n  }\n}\n", b"0.5\n", 'line 59: the block "ColSphere" is not closed'),
        (b"}\n// Lit", b"// Lit", 'line 4: the block "Component" is not closed'),
        (b"// Lit", b"}", "line 48: .* closes no block"),
        (b"Number 4", b"Number 5", 'line 26: Number is "5", but 4 Vertex rows'),
        (b"Face 0, 3, 2", b"Face 0, 4, 2", 'line 36: .*"Pier deck" uses vertex 4'),
        (b"Face 0, 3, 2", b"Face 0, -1, 2", "line 36: .*uses vertex -1"),
        (b"Face 0, 3, 2", b"Face 0, 3", "line 36: a Face row needs three"),
        (b"Parent ROOT", b"Parent lamp_l0", "line 6: .*cycle of parents"),
        (b"4, 2.5, 0", b"4, 2.5.1, 0", 'line 29: .*"2.5.1"'),
        (b"4, 2.5, 0", b"4, 1e999, 0", 'line 29: .*"1e999"'),
        (b"10.50", b"10,50", "line 10: Position needs 3"),
        (b"Pivot 1, 2, 3", b"name other", "line 14: name is given twice"),
        (b'"Pier deck"', b'"Pier deck', "line 23: a quote is not closed"),
        (b"120.000000", b"far", 'line 18: .*"far"'),
        (b"Pivot", b"A {" * 100, "line 14: .*nested"),
    ],
)
def test_a_fault_is_refused_with_its_line(old, new, message):
    with pytest.raises(FormatError, match=message):
        a3d.parse(A3D.replace(old, new))


@pytest.mark.parametrize("name", ["a {", "} // b", "#1", "a, b", "", "caf\xe9"])
def test_a_name_cannot_break_the_syntax(document, name):
    document.components[1].boxes[0].name = name
    assert reopened(document).components[1].boxes[0].name == name


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("name", 'a"b'),
        ("name", "a\nb"),
        ("name", "Ж"),
        ("position", (1, 2)),
        ("position", (1, 2, np.nan)),
        ("vertices", [(0, 0, np.inf)]),
        ("vertices", [(0, 0, 0)]),
        ("faces", [(0, 1, 1.5)]),
    ],
)
def test_a_value_that_does_not_fit_is_refused(document, key, value):
    with pytest.raises(FormatError):
        setattr(document.components[0].meshes[0], key, value)
        a3d.serialise(document)


def test_an_empty_file_is_neither_read_nor_written():
    with pytest.raises(FormatError, match="empty"):
        a3d.parse(b"")
    with pytest.raises(FormatError, match="empty"):
        a3d.serialise(a3d.Document())


def test_a_repeated_model_is_edited_apart_from_the_first():
    document = a3d.parse(A3D + A3D)
    again = document.components[2]
    again.meshes[0].vertices = again.meshes[0].vertices + 1
    again.attributes["TXD"] = "quay"
    assert a3d.serialise(document).startswith(A3D)
    first, _, second, _ = reopened(document).values()
    assert (first.attributes["txd"], second.attributes["txd"]) == ("docks", "quay")
    assert np.allclose(second.shapes[0].vertices, first.shapes[0].vertices + 1)


def test_a_fault_in_a_repeated_block_names_its_own_line():
    fewer = A3D.replace(b"Number 4", b"Number 3").replace(b"Vertex 4, 2.5, 0", b"")
    line = len(A3D.splitlines()) + 36
    with pytest.raises(FormatError, match=f"line {line}: .*uses vertex 3"):
        a3d.parse(A3D + fewer)


def test_values_read_at_once_are_those_of_the_views(document):
    for values, component in zip(document.values(), document.components, strict=True):
        pairs = [(values, component), *zip(values.shapes, component.shapes, strict=True)]
        for read, view in pairs:
            assert all(getattr(read, key) == getattr(view, key) for key in view.fields())
            assert read.attributes == {name.lower(): each for name, each in view.attributes.items()}


def test_a_mesh_that_lost_a_used_vertex_is_not_written():
    mesh = a3d.ColMesh.new("deck", vertices=[(0, 0, 0)] * 3, faces=[(0, 1, 2)])
    document = a3d.Document()
    document.add(a3d.Component.new("pier"))
    document.components[0].add(mesh)
    mesh.vertices = [(0, 0, 0)]
    with pytest.raises(FormatError, match="uses vertex 1"):
        a3d.serialise(document)
