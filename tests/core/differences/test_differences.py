import random
from pathlib import Path

import numpy as np
import pytest
from oldbones.core import FormatError, write
from oldbones.core.diff import differences
from oldbones.core.differences.lines import line_changes
from oldbones.core.formats import serialise
from oldbones.core.morrowind.codecs import nif
from support import gothic_compiled_samples as compiled
from support.every_format import SAMPLES, mutants, write_samples
from support.gta3_samples import A3D, IPL, SAVED_AS
from support.head_sample import CONTROLLER, MATERIAL, MESH, MORPHS, ROOT, SHAPE, TEXT_KEYS, head
from support.painkiller_samples import animation, model


@pytest.fixture
def lines(tmp_path):
    def compare(old, new, name):
        path = tmp_path / name
        a, b = (each if isinstance(each, bytes) else serialise(each, path) for each in (old, new))
        return [str(each) for each in differences(a, b, Path("old", name), path)]

    return compare


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_different_files_are_never_called_the_same(name, tmp_path):
    path = write_samples(tmp_path) / name
    data, compared = path.read_bytes(), 0
    for number, mutant in enumerate(mutants(path, 60)):
        try:
            found = differences(*((data, mutant) if number % 2 else (mutant, data)), path, path)
        except FormatError:
            continue
        compared += 1
        assert bool(found) == (mutant != data)
        assert all(str(each).isprintable() for each in found)
    assert compared


def test_a_hidden_change_is_told_beside_a_visible_one(lines):
    edited = head()
    edited.blocks[MATERIAL].alpha = 0.5
    edited.blocks[CONTROLLER].always_update = 1
    assert lines(head(), edited, "a.nif") == [
        "material Skin: opacity from 1 to 0.5",
        'block 3 (NiGeomMorpherController) in "Head": always update from 0 to 1',
    ]


def test_a_hidden_change_is_not_mistaken_for_a_visible_one_with_the_same_values(lines):
    old, edited = head(), head()
    old.blocks[MESH].radius = 1.0
    edited.blocks[MATERIAL].alpha = edited.blocks[MESH].radius = 0.5
    assert any("radius from 1 to 0.5" in line for line in lines(old, edited, "a.nif"))


def test_an_inserted_block_does_not_make_the_later_ones_look_changed(lines):
    edited = head()
    hat = edited.add(nif.NiNode(name="Hat"))
    edited.blocks[ROOT].children.insert(0, hat)
    edited.keep([ROOT, hat, *range(1, hat)])
    assert lines(head(), edited, "a.nif") == [
        "Hat: empty added",
        'block 0 (NiNode) in "Root": children "new block 1" added',
        '1 block added in "Hat": NiNode',
    ]


def test_a_renamed_and_moved_shape_is_still_the_same_shape(lines):
    edited = head()
    edited.blocks[SHAPE].name, edited.blocks[SHAPE].translation = "Face", (0, 0, 2.5)
    edited.blocks[TEXT_KEYS].keys[3].time = 1.9
    assert lines(head(), edited, "a.nif") == [
        'Face: renamed from "Head" to "Face"; moved from (0, 0, 0) to (0, 0, 2.5)',
        'animation: marker "Blink: Stop" from 2 s to 1.9 s',
    ]


def test_a_reshaped_morph_is_named(lines):
    edited = head()
    edited.blocks[MORPHS].morphs[1].vertices[0, 2] = -0.75
    assert lines(head(), edited, "a.nif") == ["Head: morph Talk: 1 vertex moved, at most 0.5"]


def test_repainted_weights_are_counted(lines):
    edited = model()
    edited.models[0].meshes[0].influences.weights[1:3] = 0.25, 0.75
    assert lines(model(), edited, "imp.pkmdl") == ["body: weights changed at 1 vertex"]


def test_an_animation_is_told_by_its_bones_with_or_without_its_model(lines, tmp_path):
    edited = animation()
    edited.tracks[0].keys["time"][1] = 0.75
    assert lines(animation(), edited, "imp.walk.ani") == [
        'track "root": keys time: row 1 from 0.5 to 0.75'
    ]
    write(model(), tmp_path / "imp.pkmdl")
    (line,) = lines(animation(), edited, "imp.walk.ani")
    assert line.startswith("root: location: key 1 from 0.5 s to 0.75 s")


def test_a_comment_is_told_beside_a_moved_component(lines):
    edited = A3D.replace(b"Position 10.50", b"Position 12").replace(b"# east", b"# west")
    moved, comment = lines(A3D, edited, "a.a3d")
    assert moved == "pier_l0: moved from (10.5, -2, 3e-05) to (12, -2, 3e-05)"
    assert comment.startswith("line 28: from") and comment.endswith('# west"')


def test_removing_one_of_many_like_placements_leaves_the_others_unchanged(lines):
    rows = [b"103, lamp, %d, 0, 0, 1, 1, 1, 0, 0, 0, 1\n" % x for x in range(50)]
    old, new = (b"inst\n" + b"".join(each) + b"end\n" for each in (rows, rows[:3] + rows[4:]))
    removed, line = lines(old, new, "a.ipl")
    assert removed.startswith("lamp #4") and line.startswith("line 5:")


@pytest.mark.parametrize("way", SAVED_AS)
def test_saving_a_text_another_way_is_a_difference(way, lines):
    assert lines(IPL, SAVED_AS[way](IPL), "a.ipl")


def test_other_line_ends_are_one_difference(lines):
    assert lines(A3D, SAVED_AS["crlf"](A3D), "a.a3d") == ["line ends from LF to CRLF"]


def test_any_edit_of_repeating_lines_is_seen():
    rng = random.Random(1)
    for _ in range(500):
        a, b = (b"".join(rng.choices([b"x\n", b"y\n", b"z 1\n", b"z 2\n"], k=k)) for k in (6, 7))
        assert list(line_changes(a, b))
        assert bool(list(line_changes(a, b[: len(a)]))) == (a != b[: len(a)])


def test_values_that_are_equal_but_stored_differently_are_a_difference(lines):
    edited = head()
    edited.blocks[MESH].vertices[0, 0] = np.float32(-0.0)
    (line,) = lines(head(), edited, "a.nif")
    assert "stored as other bytes" in line


def test_files_of_two_formats_are_compared_by_what_they_show(tmp_path):
    a, b = tmp_path / "a.mdh", tmp_path / "b.mdl"
    found = differences(serialise(compiled.hierarchy(), a), serialise(compiled.model(), b), a, b)
    assert str(found[0]) == "format: from MDH hierarchy to MDL model"
    assert any("mesh added" in str(each) for each in found)


def test_an_odd_line_is_not_lost_in_the_sum_of_many(lines):
    rows = b"".join(b"103, lamp, %d, 0, 0, 1, 1, 1, 0, 0, 0, 1\n" % x for x in range(9))
    old, new = b"inst\n" + rows + b"end\n# keep the gate clear\n", b"inst\nend\n"
    assert lines(old, new, "a.ipl")[-1] == 'line 12: "# keep the gate clear" removed'


def test_a_hidden_infinity_is_told_beside_a_visible_one(lines):
    edited = compiled.static_mesh()
    edited.mesh.positions[1, 0] = edited.mesh.submeshes[0].material.wave_grid_size = np.inf
    assert any("wave grid size" in line for line in lines(compiled.static_mesh(), edited, "a.mrm"))
