import numpy as np
import pytest
from oldbones.core import write
from oldbones.core.files.lookup import Lookup
from oldbones.core.painkiller.codecs import pkmdl
from support.findings import assert_found, check, faults
from support.painkiller_samples import animation, model


@pytest.mark.parametrize(
    ("field", "value", "severity", "words"),
    [
        ("runs", [pkmdl.Run(triangle_count=3)], "error", "need 9 indices, but the mesh has 6"),
        ("runs", [pkmdl.Run(first_index=1, triangle_count=1)], "error", "within a triangle"),
        ("runs", [pkmdl.Run(triangle_count=1)], "warning", "no material draws 1 triangle"),
        ("strip", np.uint16([0, 1, 2]), "error", "need 4 indices"),
        ("vertices", np.zeros(5, pkmdl.VERTEX), "error", "weights for 4 vertices, but 5"),
        ("vertices", np.zeros(70000, pkmdl.VERTEX), "error", "the limit is 65,536"),
        ("vertices", np.full(4, np.nan, pkmdl.VERTEX), "error", "positions"),
        ("tangents", np.zeros((1, 3)), "warning", "tangents for 1"),
        ("normal_map", "bumps", "warning", '"bumps" was not found'),
        ("name", "body", "warning", "no bone holds 1 vertex, first vertex 2"),
    ],
)
def test_a_fault_names_its_mesh(field, value, severity, words, tmp_path):
    document = model()
    setattr(document.models[0].meshes[0], field, value)
    assert_found(check(document, tmp_path / "a.pkmdl"), severity, words, "body")


def test_repeated_and_flattened_bones_are_found(tmp_path):
    document = model()
    root, _, leg = document.models[0].bones
    leg.name, root.matrix = "arm", np.zeros((4, 4))
    found = check(document, tmp_path / "a.pkmdl")
    assert_found(found, "warning", "several bones", "arm")
    assert_found(found, "error", "scale of 0", "root")


def test_an_animation_is_checked_against_the_model_beside_it(tmp_path):
    document, path = animation(), tmp_path / "imp.walk.ani"
    assert_found(check(document, path), "warning", '"imp.pkmdl" is not beside it')
    write(model(), tmp_path / "Imp.pkmdl")
    assert faults(document, path) == []
    document.tracks[1].name = "wing"
    assert_found(check(document, path), "warning", "no bone of this name", "wing")
    document.tracks[0].name = "tail"
    assert_found(check(document, path), "error", "another skeleton")


def test_an_export_checks_an_animation_against_the_model_that_it_is_about_to_write(tmp_path):
    write(model(), tmp_path / "imp.pkmdl")
    edited, document = model(), animation()
    edited.models[0].bones[1].name = document.tracks[1].name = "wing"
    lookup = Lookup({tmp_path / "imp.pkmdl": pkmdl.serialise(edited)})
    assert faults(document, tmp_path / "imp.walk.ani", lookup=lookup) == []


@pytest.mark.parametrize(
    ("times", "severity", "words"),
    [
        ([0.5, 0.25], "error", "key 1 at 0.25 follows one at 0.5"),
        ([0, 3], "warning", "from 0 s to 3 s"),
        ([0, np.nan], "error", "not a number"),
    ],
)
def test_bad_times_name_their_track(times, severity, words, tmp_path):
    document = animation()
    document.tracks[0].keys["time"] = times
    assert_found(check(document, tmp_path / "imp.walk.ani"), severity, words, "root")
