import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from oldbones.cli import main
from oldbones.core import write
from support.head_sample import MESH, MORPHS, head


@pytest.fixture
def heads(tmp_path):
    """A head, and a version with a moved jaw and a quicker blink."""
    edited = head()
    morphs = edited.blocks[MORPHS].morphs
    for vertices in (edited.blocks[MESH].vertices, morphs[0].vertices):
        vertices[:2, 2] += (0.4, 0.123)
    morphs[2].keys["time"][2] = 1.5
    write(head(), tmp_path / "old.nif")
    write(edited, tmp_path / "new.nif")
    return str(tmp_path / "old.nif"), str(tmp_path / "new.nif")


CHANGE = "Head: 2 vertices moved, at most 0.4; morph Blink: key 2 from 1.67 s to 1.5 s\n"


def test_job_9_review_a_change(heads, tmp_path, capsys):
    old, new = heads
    assert main(["diff", old, new]) == 1
    assert capsys.readouterr().out == CHANGE
    assert main(["check", new]) == 0
    assert capsys.readouterr().out == ""

    mute = head()
    mute.blocks[MORPHS].morphs[1].keys["time"] += 5
    write(mute, new)
    assert main(["diff", old, new]) == 1
    assert "key 1 from 1.33 s to 6.33 s" in capsys.readouterr().out
    assert main(["check", new]) == 1
    assert "the mouth stays shut" in capsys.readouterr().out


def test_diff_as_json_says_whether_the_files_are_the_same(heads, capsys):
    assert main(["diff", heads[0], heads[0], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"same": True, "differences": []}
    assert main(["diff", *heads, "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["differences"][0]["place"] == "Head"


def test_diff_needs_two_files_that_can_be_read(heads, tmp_path, capsys):
    (tmp_path / "cut.nif").write_bytes(b"NetImmerse")
    assert main(["diff", heads[0]]) == 2
    assert main(["diff", heads[0], str(tmp_path / "cut.nif")]) == 1
    output = capsys.readouterr()
    assert "cut.nif" in output.err and not output.out


def test_a_bad_file_does_not_stop_the_check_of_the_rest(heads, tmp_path, capsys):
    (tmp_path / "cut.nif").write_bytes(b"NetImmerse")
    (tmp_path / "empty").mkdir()
    inputs = [tmp_path / "empty", tmp_path / "gone.nif", tmp_path]
    assert main(["check", "--json", *map(str, inputs)]) == 1
    result = json.loads(capsys.readouterr().out)
    assert result["errors"] == 3
    assert [len(each["findings"]) for each in result["files"]] == [1, 1, 1, 0, 0]


def test_a_mistyped_folder_is_called_missing_in_letters_that_cannot_steer_a_terminal(capsys):
    assert main(["check", "Mesh\x9bes"]) == 1  # Windows allows no name to have an Escape.
    with pytest.raises(FileNotFoundError) as missing:
        Path("Meshes").stat()
    assert capsys.readouterr().out == f"Mesh\\x9bes: error: {missing.value.strerror}\n"


def test_warnings_do_not_fail_a_check_and_can_be_left_out(tmp_path, capsys):
    document = head()
    document.blocks[MORPHS].relative = 0
    write(document, tmp_path / "a.nif")
    assert main(["check", str(tmp_path)]) == 0
    assert "a.nif: warning: block 4" in capsys.readouterr().out
    assert main(["check", "--errors-only", str(tmp_path)]) == 0
    assert capsys.readouterr() == ("", "1 file, 0 errors, 1 warning\n")


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_diff_speaks_in_a_modders_words(heads, tmp_path):
    def git(*words):
        own = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        own |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        options = {"cwd": tmp_path, "env": own, "capture_output": True, "text": True}
        return subprocess.run(["git", *words], check=True, timeout=60, **options).stdout

    git("init")
    git("config", "diff.oldbones.command", f'"{sys.executable}" -m oldbones diff --git --')
    (tmp_path / ".gitattributes").write_text("*.nif diff=oldbones -text\n")
    git("add", "old.nif", "new.nif")
    shutil.move(heads[1], heads[0])
    assert git("diff") == f"=== new.nif\nfile removed\n=== old.nif\n{CHANGE}"
