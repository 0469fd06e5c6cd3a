"""Animation through `convert`."""

import bpy
import pytest
from oldbones.addon import import_file
from support.command import EXAMPLES, needs_blender, oldbones
from support.rigs import sway, tentacle

pytestmark = [needs_blender, pytest.mark.usefixtures("blender")]


def test_a_glb_of_30_frames_a_second_keeps_them(tmp_path):
    bpy.context.scene.render.fps = 30
    sway(tentacle()[0])
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert oldbones("convert", "a.glb", "-o", "a.asc", cwd=tmp_path).returncode == 0
    assert "*SCENE_FRAMESPEED 30" in (tmp_path / "a.asc").read_text()


@pytest.mark.parametrize("name", ["still.nif", "still.glb"])
def test_a_model_converts_without_its_animation(name, tmp_path):
    result = oldbones(
        "convert", EXAMPLES / "bow.nif", "-o", tmp_path / name, "--no-export-animations"
    )
    assert result.returncode == 0
    if name.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=str(tmp_path / name))
    else:
        import_file(tmp_path / name)
    assert bpy.data.meshes and not bpy.data.actions
