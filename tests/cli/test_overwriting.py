"""The command line replaces the file that it was told to write, and no other."""

import shutil

import pytest
from oldbones.cli import main
from support.command import EXAMPLES, needs_blender
from support.failures import contents

pytestmark = [needs_blender, pytest.mark.windows]


def test_a_file_in_the_output_folder_is_replaced_only_with_overwrite(tmp_path, capsys):
    shutil.copyfile(EXAMPLES / "bow.nif", tmp_path / "bow.nif")
    (tmp_path / "bow.blend").write_bytes(b"a day's work")
    before = contents(tmp_path)
    words = ["convert", str(tmp_path), "-o", str(tmp_path), "--to", "blend"]
    assert main(words) == 1
    assert "bow.blend: another file" in (said := capsys.readouterr().err) and "--overwrite" in said
    assert contents(tmp_path) == before
    assert main([*words, "--overwrite"]) == 0
    after = contents(tmp_path)
    assert after["bow.blend.bak"] == before["bow.blend"] != after["bow.blend"]
