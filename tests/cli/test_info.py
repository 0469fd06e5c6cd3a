import json

import pytest
from oldbones.cli import main
from support.command import square
from support.corpus import corpus_files


def test_info_prints_an_outline_and_json_of_the_same_facts(tmp_path, capsys):
    path = str(square(tmp_path / "square.pkmdl"))
    assert main(["info", path, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["game"], facts["bones"], facts["triangles"]) == ("Painkiller", 3, 2)
    assert main(["info", path]) == 0
    assert "\ntriangles: 2\n" in capsys.readouterr().out


def test_info_adds_what_only_neighbouring_files_tell(tmp_path, capsys):
    (tmp_path / "wall.wea").write_bytes(b"1\n0 WALL\n")
    assert main(["info", str(tmp_path / "wall.wea"), "--json"]) == 0
    assert "Material.lib" in json.loads(capsys.readouterr().out)["libraries"]


@pytest.mark.parametrize(
    "path", corpus_files(".ani", ".zen", ".a3d", ".kf", ".mds", ".col", ".mmb")
)
def test_info_describes_real_files(path, capsys):
    assert main(["info", str(path)]) == 0
    assert capsys.readouterr().out.count("\n") > 3


@pytest.mark.parametrize("name", ["absent.nif", "cut.nif", "notes.txt", "x" * 300 + ".nif"])
def test_a_refusal_is_one_line_on_stderr_that_names_the_file(name, tmp_path, capsys):
    (tmp_path / "cut.nif").write_bytes(b"NetImmerse")
    assert main(["info", str(tmp_path / name)]) == 1
    out, err = capsys.readouterr()
    assert not out and name in err and err.count("\n") == 1


@pytest.mark.parametrize(
    "line",
    [
        "",
        "explode",
        "info",
        "info .",
        "check a.nif --data nowhere",
        "convert a.nif --output=",
        "convert a.nif",
        "convert a.nif -o a.xyz",
        "convert a.nif -o a.glb --to fbx",
        "convert a.nif b.nif -o both.glb",
        "convert a.nif -o out --to xyz",
        "convert a.nif -o a.glb --jobs 0",
        "convert a.nif -o a.glb --scale nan",
        "convert a.nif -o a.glb --data nowhere",
        "preview a.nif -o a.jpg",
    ],
)
def test_wrong_usage_exits_with_2(line, capsys):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert not out and "error" in err
