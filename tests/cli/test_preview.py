import numpy as np
from oldbones.cli import main
from oldbones.cli.commands import preview
from oldbones.core import write
from support import painkiller_samples
from support.command import files_under, needs_blender, oldbones, picture, red_skin, square

pytestmark = needs_blender


def red_pixels(pixels):
    return np.argwhere((pixels[..., 0] > 0.5) & (pixels[..., 1] < 0.3))


def test_a_model_is_framed_lit_and_textured(tmp_path):
    red_skin(tmp_path)
    source = square(tmp_path / "square.pkmdl")
    result = oldbones("preview", source, "-o", "a.png", "--size", 48, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "a.png\n")
    red = red_pixels(picture(tmp_path / "a.png"))
    assert len(red) > 48 * 48 / 2 and red.min() > 0 and red.max() < 47


def test_an_animation_is_a_sheet_on_which_the_model_moves(tmp_path):
    red_skin(tmp_path)
    square(tmp_path / "square.pkmdl")
    write(painkiller_samples.animation(), tmp_path / "square.walk.ani")
    words = "preview", "square.walk.ani", "-o", "a.png", "--size", 96, "--frames", 2
    assert oldbones(*words, "--view", 0, 0, cwd=tmp_path).returncode == 0
    first, last = (
        red_pixels(half).mean(axis=0) for half in np.hsplit(picture(tmp_path / "a.png"), 2)
    )
    assert last[0] < first[0] - 10 and last[1] > first[1] + 5


def test_the_rest_of_a_sheet_has_the_backgrounds_colour(blender, tmp_path):
    sheets = preview._Sheets(tmp_path / "sheet.png", 2, overwrite=False)
    labelled = np.full((2, 2, 3), 255, np.uint8)
    labelled[0, 0] = 0
    sheets.tiles = [labelled] * 7
    sheets.flush()
    assert picture(tmp_path / "sheet.png")[2:, 6:].all()


def test_a_large_folder_runs_on_to_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "TILES_PER_SHEET", 2)
    for name in "abc":
        square(tmp_path / "mod" / f"{name}.pkmdl")
    words = ["preview", tmp_path / "mod", "-o", tmp_path / "out/mod.png", "--size", 32, "-j", 1]
    assert main([*map(str, words)]) == 0
    assert files_under(tmp_path / "out") == ["mod-2.png", "mod.png"]
    assert picture(tmp_path / "out/mod.png").shape == (32, 64, 4)


def test_a_blends_own_output_settings_do_not_reach_the_picture(blender, tmp_path):
    import bpy
    from oldbones.addon import import_file

    red_skin(tmp_path)
    import_file(square(tmp_path / "square.pkmdl"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    render, output = bpy.context.scene.render, bpy.context.scene.render.image_settings
    if hasattr(output, "media_type"):
        output.media_type = "VIDEO"
    output.file_format, output.color_mode = "FFMPEG", "BW"
    render.use_multiview, render.pixel_aspect_x = True, 3
    bpy.context.scene.view_settings.exposure = -5
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "b.blend"))
    oldbones("preview", "a.blend", "b.blend", "-o", "c.png", "--size", 64, "-j", 1, cwd=tmp_path)
    plain, graded = np.hsplit(picture(tmp_path / "c.png")[24:], 2)
    assert len(red_pixels(plain)) and np.allclose(plain, graded, atol=0.02)
