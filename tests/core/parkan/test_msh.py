"""MSH without Blender: reading, refusing, checking, and how its materials look."""

import numpy as np
import pytest
from oldbones.core import FormatError, read
from oldbones.core.checking import check_document
from oldbones.core.context import Context
from oldbones.core.parkan.adapter import msh as adapter
from oldbones.core.parkan.codecs import msh
from support import parkan_samples as samples


def test_a_model_is_read_from_its_library_and_written_from_its_values(tmp_path):
    document = read(samples.units(tmp_path) / "walker.msh")
    facts = msh.summarise(document)
    assert facts["node_names"] == ["hull", "башня", "Base_gun"]
    assert [facts[key] for key in ("vertices", "triangles", "keys", "frames")] == [16, 8, 5, 5]
    assert [entry.data for entry in document.streams.entries[:3]] == [b""] * 3
    assert msh.serialise(document) == samples.model()


@pytest.mark.parametrize(
    ("table", "column", "value", "cause"),
    [
        ("nodes", "parent", 2, "node 1: its parent follows it"),
        ("nodes", "slots", 4, "node 1: a slot is missing"),
        ("nodes", "last_key", 5, "node 1: its keys are missing"),
        ("nodes", "first_frame", 1, "node 1: its frames are missing"),
        ("slots", "batch_count", 4, "slot 1: its batches are missing"),
        ("batches", "first_vertex", 13, "batch 1: its vertices are missing"),
        ("batches", "first_index", 3, "batch 1: its triangles are also another's"),
    ],
)
def test_a_reference_to_nothing_is_refused(table, column, value, cause):
    document = msh.parse(samples.model())
    getattr(document, table)[column][1] = value
    with pytest.raises(FormatError, match=cause):
        msh.parse(msh.serialise(document))


def test_check_finds_a_missing_row_and_a_part_outside_the_box(tmp_path):
    path = samples.units(tmp_path) / "walker.msh"
    document = read(path)
    assert check_document(document, Context(path)) == []
    document.batches["material"][0], document.keys["position"][1, 2] = 3, 9
    found = [each.message for each in check_document(document, Context(path))]
    assert len(found) == 2 and "uses row 3" in str(found) and "box does not hold" in str(found)


@pytest.mark.parametrize(
    ("diffuse", "tint"), [((255, 128, 0), (1, 0.216, 0)), ((0, 0, 0), (1, 1, 1))]
)
def test_diffuse_tints_the_texture_unless_it_is_black(tmp_path, diffuse, tint):
    path = samples.units(tmp_path) / "walker.msh"
    wall = samples.material("wall.0", colours=[0, 0, 0, 100, *diffuse, *[0] * 10], page=0)
    (tmp_path / "MATERIAL.LIB").write_bytes(samples.archive(("WALL", b"MAT0", wall)))
    texture = samples.texture(pages=[(1, 1, 0, 2)])
    (tmp_path / "textures.lib").write_bytes(samples.archive(("wall.0", b"Texm", texture)))
    material = adapter.to_scene(read(path), Context(path)).materials[1]
    assert np.allclose(material.colour, tint, atol=1e-3)
    assert material.textures["base"].mapping == (0.5, 0, 0.5, 0, 1, 0)
