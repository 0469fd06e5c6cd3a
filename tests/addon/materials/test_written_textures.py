"""Textures are files of the model."""

import shutil
from contextlib import nullcontext

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.exporting.sources import check
from oldbones.addon.scope import choose_scope
from oldbones.addon.ui.material_handlers import watch_images
from oldbones.cli import main
from oldbones.core.errors import ConflictError
from PIL import Image
from support.blender import clear, meshes
from support.command import files_under
from support.every_format import write_samples
from support.shaders import BLUE, GREEN, Wiring, paint, picture, saved_picture, shown_images

pytestmark = pytest.mark.usefixtures("blender")

PLACES = {
    "Data Files/Meshes/m/hero.nif": "Data Files/textures/hero_skin.dds",
    "Data/Models/hero.pkmdl": "Data/Textures/Models/hero_skin.tga",
    "_work/Data/Anims/hero.asc": "_work/Data/Textures/hero_skin.tga",
}


def colour_of(path):
    with Image.open(path) as image:
        return image.convert("RGBA").getpixel((0, 0))


def exported_with(image, path):
    w = Wiring()
    w.feed(w.image(image))
    path.parent.mkdir(parents=True, exist_ok=True)
    return export_file(path)


def reopened(path):
    clear()
    import_file(path)
    return shown_images(meshes()[0].active_material)["base"]


@pytest.mark.parametrize(("model", "texture"), PLACES.items())
def test_a_generated_image_is_written_where_the_game_finds_it(model, texture, tmp_path):
    assert not exported_with(picture("skin"), tmp_path / model).warnings
    assert set(files_under(tmp_path)) == {model, texture}
    assert colour_of(tmp_path / texture) == (255, 0, 0, 255)
    assert reopened(tmp_path / model).filepath == str(tmp_path / texture)


@pytest.mark.parametrize(("model", "texture"), PLACES.items())
@pytest.mark.parametrize("is_packed", [False, True], ids=["unsaved", "packed"])
def test_paint_goes_back_to_the_textures_own_file(model, texture, is_packed, tmp_path):
    exported_with(picture("skin"), path := tmp_path / model)
    image, data = reopened(path), path.read_bytes()
    for colour in (GREEN, BLUE):
        paint(image, colour)
        if is_packed:
            image.pack()
        export_file(path)
        assert colour_of(tmp_path / texture) == tuple(255 * each for each in colour)
    assert path.read_bytes() == data


def test_paint_that_was_saved_as_a_png_reaches_the_dds(tmp_path):
    exported_with(picture("skin"), tmp_path / "hero.nif")
    paint(image := reopened(tmp_path / "hero.nif"), GREEN)
    image.filepath_raw, image.file_format = str(tmp_path / "textures/hero_skin.png"), "PNG"
    image.save()
    export_file(tmp_path / "hero.nif")
    assert colour_of(tmp_path / "textures/hero_skin.dds") == (0, 255, 0, 255)


def test_a_texture_that_also_changed_on_disk_is_a_conflict(tmp_path):
    exported_with(picture("skin"), tmp_path / "hero.pkmdl")
    paint(reopened(tmp_path / "hero.pkmdl"), GREEN)
    Image.new("RGB", (4, 4), "white").save(texture := tmp_path / "textures/hero_skin.tga")
    with pytest.raises(ConflictError, match="changed on disk"):
        export_file(tmp_path / "hero.pkmdl")
    assert colour_of(texture) == (255, 255, 255, 255)


def test_paint_in_a_copied_project_stays_in_the_copy(tmp_path):
    exported_with(picture("skin"), tmp_path / "old/hero.nif")
    reopened(tmp_path / "old/hero.nif")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old/hero.blend"))
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "new/hero.blend"))
    paint(bpy.data.images[0], GREEN)
    export_file(tmp_path / "new/hero.nif")
    shown = [colour_of(tmp_path / each / "textures/hero_skin.dds")[:2] for each in ("old", "new")]
    assert shown == [(255, 0), (0, 255)]


def test_paint_on_a_texture_from_an_archive_becomes_a_loose_file(tmp_path):
    data = tmp_path / "Data Files"
    exported_with(picture("skin"), model := data / "Meshes/hero.nif")
    texture = data / "textures/hero_skin.dds"
    assert main(["pack", str(data), "-o", str(tmp_path / "Morrowind.bsa")]) == 0
    archive = (tmp_path / "Morrowind.bsa").rename(data / "Morrowind.bsa")
    packed = archive.read_bytes()
    texture.unlink()
    image = reopened(model)
    assert export_file(model).written == [model]
    paint(image, GREEN)
    export_file(model)
    assert (colour_of(texture), archive.read_bytes()) == ((0, 255, 0, 255), packed)


def test_an_image_in_the_games_folder_is_left_alone_and_one_from_elsewhere_is_copied(tmp_path):
    own = saved_picture(tmp_path / "mod/textures/wood/oak.tga")
    model = tmp_path / "mod/meshes/a.nif"
    assert exported_with(own, model).written == [model]
    assert rb"textures\wood\oak.tga" in model.read_bytes()
    exported_with(saved_picture(outside := tmp_path / "desk/elm.tga"), model)
    assert (tmp_path / "mod/textures/elm.tga").read_bytes() == outside.read_bytes()


def test_a_png_is_converted_and_never_replaces_another_texture(tmp_path):
    exported_with(saved_picture(tmp_path / "desk/oak.png"), tmp_path / "mod/a.nif")
    clear()
    with pytest.raises(ConflictError, match="another file"):
        exported_with(saved_picture(tmp_path / "desk/oak.png", GREEN), tmp_path / "mod/b.nif")
    assert colour_of(tmp_path / "mod/textures/oak.dds") == (255, 0, 0, 255)


def test_images_of_one_name_get_a_file_each(tmp_path):
    for colour in (GREEN, BLUE):
        w = Wiring()
        w.feed(w.image(picture("skin", colour)))
    export_file(tmp_path / "a.nif")
    assert len({colour_of(each) for each in tmp_path.glob("textures/*")}) == 2


def test_a_float_image_of_an_odd_size_is_written_upright_in_srgb(tmp_path):
    image = bpy.data.images.new("sky", 7, 30, float_buffer=True)
    pixels = np.tile([0.2158605, 0, 0, 1], (30, 7, 1))
    pixels[:15, :, 0] = 0
    image.pixels = pixels.ravel().tolist()
    exported_with(image, tmp_path / "a.pkmdl")
    with Image.open(tmp_path / "textures/a_sky.tga") as written:
        assert (written.size, written.getpixel((0, 0))) == ((8, 32), (128, 0, 0))


def test_a_missing_texture_is_reported_by_import_and_check_but_not_by_each_export(tmp_path):
    exported_with(picture("skin"), tmp_path / "a.nif")
    shutil.rmtree(tmp_path / "textures")
    clear()
    assert "not found" in import_file(tmp_path / "a.nif").report.warnings[0]
    meshes()[0].data.vertices[0].co.z += 1
    assert not [each for each in export_file(tmp_path / "a.nif").findings if "found" in str(each)]
    assert [each for each in check(choose_scope()) if "not found" in str(each)]


def test_a_texture_that_was_reloaded_after_a_change_on_disk_is_no_conflict(tmp_path):
    exported_with(picture("skin"), tmp_path / "hero.pkmdl")
    paint(image := reopened(tmp_path / "hero.pkmdl"), BLUE)
    export_file(tmp_path / "hero.pkmdl")
    bpy.context.view_layer.update()
    Image.new("RGB", (4, 4), "white").save(texture := tmp_path / "textures/hero_skin.tga")
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.reload()
    bpy.context.view_layer.update()
    paint(image, GREEN)
    export_file(tmp_path / "hero.pkmdl")
    assert colour_of(texture) == (0, 255, 0, 255)


@pytest.mark.parametrize("is_packed", [False, True], ids=["unsaved", "packed"])
@pytest.mark.parametrize("is_moved", [False, True], ids=["copied", "moved"])
def test_a_copy_with_new_file_times_takes_the_paint(is_packed, is_moved, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    exported_with(picture("skin"), old / "hero.pkmdl")
    clear()
    # Only its first save makes a .blend's paths relative.
    bpy.ops.wm.save_as_mainfile(filepath=str(old / "hero.blend"))
    import_file(old / "hero.pkmdl")
    (image,) = bpy.data.images
    if is_packed:
        paint(image, GREEN)
        image.pack()
    bpy.ops.wm.save_as_mainfile(filepath=str(old / "hero.blend"))
    shutil.copytree(old, new, copy_function=shutil.copyfile)
    Image.new("RGB", (4, 4), "white").save(old / "textures/hero_skin.tga")
    if is_moved:
        shutil.rmtree(old)
    bpy.ops.wm.open_mainfile(filepath=str(new / "hero.blend"))
    assert bpy.data.images[0].filepath == str(new / "textures/hero_skin.tga")
    if not is_packed:
        paint(bpy.data.images[0], GREEN)
    export_file(new / "hero.pkmdl")
    assert colour_of(new / "textures/hero_skin.tga") == (0, 255, 0, 255)
    assert is_moved or colour_of(old / "textures/hero_skin.tga") == (255, 255, 255, 255)


def test_paint_after_saving_the_image_is_no_conflict(tmp_path):
    exported_with(picture("skin"), tmp_path / "hero.pkmdl")
    image = reopened(tmp_path / "hero.pkmdl")
    for colour in (GREEN, BLUE):
        paint(image, (1, 1, 1, 1))
        watch_images()
        image.save()
        watch_images()
        paint(image, colour)
        export_file(tmp_path / "hero.pkmdl")
        assert colour_of(tmp_path / "textures/hero_skin.tga") == tuple(255 * c for c in colour)


@pytest.mark.parametrize("is_changed", [False, True])
def test_first_paint_on_an_image_that_the_user_opened(is_changed, tmp_path):
    image = saved_picture(texture := tmp_path / "mod/textures/oak.tga")
    image.pixels[0]
    watch_images()
    if is_changed:
        Image.new("RGB", (4, 4), "white").save(texture)
    watch_images()
    paint(image, GREEN)
    with pytest.raises(ConflictError) if is_changed else nullcontext():
        exported_with(image, tmp_path / "mod/meshes/a.nif")
    assert colour_of(texture)[:3] == ((255, 255, 255) if is_changed else (0, 255, 0))


@pytest.mark.parametrize(
    ("model", "texture"), [*PLACES.items(), ("hero.3ds", "textures/hero_skin.tga")]
)
@pytest.mark.parametrize("is_copy", [False, True])
def test_paint_goes_with_a_model_that_is_saved_in_another_mod(model, texture, is_copy, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    exported_with(picture("skin"), old / model)
    if is_copy:
        shutil.copytree(old, new)
    (new / model).parent.mkdir(parents=True, exist_ok=True)
    image = reopened(old / model)
    for colour in (GREEN, BLUE):
        paint(image, colour)
        export_file(new / model)
        (written,) = (each for each in files_under(new) if each.lower() == texture.lower())
        assert colour_of(new / written) == tuple(255 * each for each in colour)
    assert colour_of(old / texture) == (255, 0, 0, 255)


@pytest.mark.parametrize("is_noticed_late", [False, True])
def test_paint_in_a_script_spares_an_outside_change(is_noticed_late, tmp_path):
    image = saved_picture(texture := tmp_path / "mod/textures/oak.tga")
    image.pixels[0]
    Image.new("RGB", (8, 8), "white").save(texture)
    if is_noticed_late:
        watch_images()
    image.pixels[:4] = GREEN
    with nullcontext() if is_noticed_late else pytest.raises(ConflictError, match="Image > Save"):
        exported_with(image, tmp_path / "mod/meshes/a.nif")
    assert colour_of(texture) == (255, 255, 255, 255)
    image.save()
    assert export_file(tmp_path / "mod/meshes/a.nif").written


def test_a_3ds_material_that_is_made_opaque_gets_a_texture_without_alpha(tmp_path):
    exported_with(picture("leaf", (0, 1, 0, 0)), path := tmp_path / "a.3ds")
    reopened(path)
    meshes()[0].active_material.oldbones.alpha_mode = "OPAQUE"
    export_file(path)
    assert colour_of(reopened(path).filepath) == (0, 255, 0, 255)
    assert colour_of(tmp_path / "textures/a_leaf.tga")[3] == 0


@pytest.mark.parametrize(
    "name", ["imp.pkmdl", "van.dff", "beetle.asc", "stones.3ds", "rock.mrm", "walker.msh"]
)
def test_an_edited_setting_that_the_format_lacks_is_named(name, tmp_path):
    import_file(path := write_samples(tmp_path) / name)
    for material in bpy.data.materials:
        material.oldbones.wireframe = True
    assert any("cannot hold the new wireframe" in each for each in export_file(path).warnings)


@pytest.mark.parametrize("by_operator", [False, True])
def test_paint_on_a_texture_that_was_changed_and_reloaded_just_after_import(by_operator, tmp_path):
    exported_with(picture("skin"), model := tmp_path / "hero.pkmdl")
    clear()
    if by_operator:
        bpy.ops.oldbones.import_file(filepath=str(model))
    else:
        import_file(model)
    image = shown_images(meshes()[0].active_material)["base"]
    Image.new("RGB", (8, 8), "white").save(texture := tmp_path / "textures/hero_skin.tga")
    image.reload()
    image.update_tag()  # As Image > Reload does.
    bpy.context.view_layer.update()
    paint(image, GREEN)
    export_file(model)
    assert colour_of(texture) == (0, 255, 0, 255)
