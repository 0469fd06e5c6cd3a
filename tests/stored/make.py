"""Makes the .blend that stands for today's version of the stored data.

Run it with the oldest supported Blender when VERSION changes, and never touch the older files:

    OLDBONES_BLENDER=4.2 scripts/test tests/stored/make.py
"""

import os
import shutil
from pathlib import Path

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.stored.source import VERSION
from support.blender import activate, clear
from support.corpus import REPOSITORY
from support.every_format import SAMPLES, write_samples
from support.rigs import sway, tentacle


@pytest.fixture
def tmp_path():
    """The .blend remembers folders, so this one says nothing of the machine or its user."""
    (folder := Path("/tmp/mod")).mkdir()
    yield folder
    shutil.rmtree(folder)


def test_make(blender, tmp_path, monkeypatch):
    write_samples(shutil.copytree(REPOSITORY / "examples", tmp_path, dirs_exist_ok=True))
    sway(tentacle()[0])
    for text, frame in {"Idle: Start": 0, "Idle: Stop": 14}.items():
        bpy.context.scene.timeline_markers.new(text, frame=frame)
    export_file(tmp_path / "creature.nif")
    clear()
    # Relative names keep this machine's folders out of the file.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Path, "absolute", lambda path: path)
    left_out = (".ani", ".man", ".rlb")
    for name in ("worm.pkmdl", "bow.nif", *SAMPLES, "creature.nif"):
        if not name.endswith(left_out):
            bpy.context.view_layer.objects.active = None
            import_file(name)
    bpy.ops.oldbones.split_clips()
    activate(bpy.data.collections["bow"].objects[0])
    bpy.context.object.location.x += 1
    monkeypatch.undo()
    target = Path(__file__).with_name(f"version_{VERSION}.blend")
    bpy.data.libraries.write(os.fspath(target), {bpy.context.scene}, compress=True)
