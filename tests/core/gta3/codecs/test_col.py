import numpy as np
import pytest
from oldbones.core import FormatError
from oldbones.core.gta3.codecs import col
from support.gta3_samples import COL, col_model


def test_shapes_and_surfaces_are_read():
    pier, lamp = col.parse(COL).models
    assert (pier.name, lamp.name, pier.radius, pier.maximum) == ("pier", "lamp", 5, (4, 3, 2))
    assert pier.spheres[["radius", "surface", "piece"]].tolist() == [(0.5, 7, 1)]
    assert pier.boxes["maximum"].tolist() == [[1, 1, 2]]
    assert pier.vertices[pier.faces["indices"]].tolist() == [[[0, 0, 0], [4, 2.5, 0], [4, 0, 0]]]


@pytest.mark.parametrize("data", [COL, COL + bytes(2000), col_model(b"n" * 22)])
def test_leftovers_and_padding_survive(data):
    assert col.serialise(col.parse(data)) == data


def test_moving_one_vertex_changes_only_its_bytes():
    document = col.parse(COL)
    document.models[1].vertices[2, 1] = 3
    assert col.serialise(document) == COL[:-28] + np.float32(3).tobytes() + COL[-24:]


def test_a_new_name_does_not_run_into_leftovers():
    document = col.parse(col_model())
    document.models[0].name = "jetty"
    assert col.serialise(document) == col_model(b"jetty")


def test_another_reader_opens_a_file_built_from_nothing():
    rwfury = pytest.importorskip("rwfury")
    model = col.Model(
        name="ramp",
        radius=4,
        spheres=np.array([(2, (1, 2, 3), 7, 0, 0, 0)], col.SPHERE),
        boxes=np.array([((0, 0, 0), (1, 2, 3), 0, 0, 0, 0)], col.BOX),
        vertices=np.eye(3),
        faces=np.array([((0, 2, 1), 2, 0, 0, 0)], col.FACE),
    )
    data = col.serialise(col.Document([col.Model(name="empty"), model]))
    empty, ramp = rwfury.Col.from_bytes(data).models
    assert (empty.name, ramp.name, ramp.bounds.radius) == ("empty", "ramp", 4)
    assert [(s.radius, s.center, s.surface.material) for s in ramp.spheres] == [(2, (1, 2, 3), 7)]
    assert [box.max for box in ramp.boxes] == [(1, 2, 3)]
    assert ramp.vertices == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    assert [(f.a, f.b, f.c, f.material) for f in ramp.faces] == [(0, 2, 1, 2)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a COL"),
        (b"COL2" + COL[4:], "COL2, from San Andreas"),
        (COL + b"COL3" + COL[4:], f"byte {len(COL)}: this is COL3"),
        (COL[:-1], "model 2.*cut off"),
        (COL + b"CO", "cut off"),
        (COL + b"junk" + COL, "damaged"),
        (col_model(face=(0, 1, 3)), 'model "pier": a face uses vertex 3'),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(data, message):
    with pytest.raises(FormatError, match=message):
        col.parse(data)


def test_what_does_not_fit_is_refused():
    with pytest.raises(FormatError, match=r'model "n{22}".*holds 21'):
        col.serialise(col.Document([col.Model(name="n" * 22)]))
    with pytest.raises(FormatError, match="no collision model"):
        col.serialise(col.Document())
