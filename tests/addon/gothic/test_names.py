"""No name breaks a text format's syntax or leads out of the output folder."""

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from support import gothic_text_samples as samples
from support import rigs
from support.blender import assert_same_shape, clear, seen_vertices

pytestmark = pytest.mark.usefixtures("blender")

NAMES = ['a"b\r\n} *c {', "../..\\up/x", "\u0416\u0443\u043a \xdf\xff\xa0", "// 1) (", "12"]


@pytest.mark.parametrize("extension", ["asc", "mds", "mms"])
@pytest.mark.parametrize("name", NAMES, ids=["syntax", "path", "letters", "comment", "number"])
def test_any_name_is_written_so_that_the_file_reads_back(name, extension, tmp_path):
    rig, body = rigs.tentacle()
    body.data.materials.append(bpy.data.materials.new(name))
    if extension == "mms":
        body.shape_key_add()
        body.shape_key_add(name=name).value = 0
    else:
        rigs.sway(rig)
        action = rig.animation_data.action
        action.name = action.oldbones.gothic_script_next = name
        action.oldbones.gothic_script_flags = name
    body.name = rig.data.bones[0].name = name
    seen, folder = seen_vertices(0.5), tmp_path / "mod" / "anims"
    folder.mkdir(parents=True)
    export_file(folder / f"Worm.{extension}", encoding="utf-8")
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {folder}
    for data in samples.contents(folder).values():
        assert data.count(b"{") == data.count(b"{\r\n") == data.count(b"}\r\n")
    if extension != "asc":
        assert len(read(folder / f"Worm.{extension}").animations) == 1
    clear()
    assert import_file(folder / f"Worm.{extension}", encoding="utf-8").report.warnings == []
    if extension != "mms":
        assert_same_shape(seen, seen_vertices(0.5))
