"""MPK and DAT without Blender: reading, checking, and telling a DAT from other games'."""

from pathlib import Path

import numpy as np
import pytest
from oldbones.cli import main
from oldbones.core import FormatError, read
from oldbones.core.checking import check_document
from oldbones.core.context import Context
from oldbones.core.formats import file_type
from oldbones.core.painkiller.adapter import dat as dat_adapter
from oldbones.core.painkiller.adapter import mpk as mpk_adapter
from oldbones.core.painkiller.codecs import dat, mpk
from support import painkiller_samples as samples
from support.corpus import corpus_files, expected

GOTHIC_SCRIPT = b"2" + (3).to_bytes(4, "little") + bytes(range(40))


@pytest.mark.parametrize("path", corpus_files(".mpk", ".dat"))
def test_corpus_files_keep_their_bytes_and_have_the_counts_of_pk_tools(path):
    codec, document, wanted = file_type(path).role.codec, read(path), expected(path)
    assert codec.serialise(document) == path.read_bytes()
    facts = codec.summarise(document)
    assert facts["textures"] == [name for name in wanted["textures"] if name != "notex"]
    for key in ("objects", "meshes", "vertices", "triangles"):
        assert facts[key] == wanted[key]


def test_faces_point_outwards_and_a_mesh_has_its_first_light_map():
    scene = mpk_adapter.to_scene(mpk.parse(samples.level()), Context(Path("a.mpk")))
    for node in scene.nodes.values():
        a, b, c = node.mesh.positions[node.mesh.triangles.T]
        assert (np.cross(b - a, c - a)[:, 2] > 0).all() and (node.mesh.normals == (0, 0, 1)).all()
    wall = [scene.materials[id].textures for id in scene.nodes[2].mesh.materials]
    assert [(each["base"].name, each["dark"].name) for each in wall] == [
        ("stone", "lit"),
        ("brick", "lit"),
    ]


@pytest.mark.parametrize(
    ("indices", "shown", "fault"),
    [([0, 1, 2, 0, 2, 9], 1, "beyond its 4 vertices"), ([0, 1, 2, 0, 2, 3, 1], 0, "no whole")],
)
def test_faces_that_cannot_be_drawn_are_kept_but_not_shown(indices, shown, fault):
    data = samples.directory(["a.dat", "WorldMesh"], (1, 0, samples.dat_mesh("a", indices=indices)))
    document, context = dat.parse(data), Context(Path("a.dat"))
    assert len(dat_adapter.to_scene(document, context).nodes[1].mesh.triangles) == shown
    assert dat.serialise(document) == data
    assert any(fault in each.message for each in check_document(document, context))


def test_a_class_is_known_by_its_number_where_the_names_lack_it():
    data = samples.directory(["a.dat", "b"], (2, 1, samples.dat_mesh("b")))
    assert len(dat.parse(data).meshes) == 1


@pytest.mark.parametrize(
    ("name", "runs", "fault"),
    [
        ("zone_flat", (), "a zone is an unrotated box"),
        ("a", [(3, 2, ("x",))], "need 9 indices"),
        ("a", [(0, 2, ("x",), ("",), ("mud",))], "without the other"),
        ("a", [(0, 2, ("x",), ("light",))], "only one UV set"),
        ("a", [(0, 1, ("x",), ("one",)), (3, 1, ("x",), ("two",))], "different light maps"),
        ("a", [(0, 2, ("x",))], "Textures/Levels/cellar"),
    ],
)
def test_check_names_the_fault(name, runs, fault):
    document = mpk.parse(samples.level(samples.level_mesh(name, *runs)))
    assert any(fault in str(each) for each in check_document(document, Context(Path("cellar.mpk"))))


@pytest.mark.parametrize("data", [b"# GTA\r\nIDE DATA\\MAPS\\a.IDE\r\n", GOTHIC_SCRIPT, b""])
def test_another_games_dat_is_passed_over_in_a_folder_and_refused_by_name(tmp_path, data, capsys):
    (tmp_path / "urn.dat").write_bytes(samples.item_dat())
    (tmp_path / "other.dat").write_bytes(data)
    assert main(["check", str(tmp_path)]) == 0
    assert "other.dat" not in "".join(capsys.readouterr())
    with pytest.raises(FormatError, match="does not start like Painkiller's DAT"):
        read(tmp_path / "other.dat")
