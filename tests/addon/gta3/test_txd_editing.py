import bpy
import numpy as np
import pytest
from oldbones import core
from oldbones.addon import export_file, import_file
from oldbones.core.errors import ConflictError
from oldbones.core.gta3.codecs import dff
from oldbones.core.gta3.codecs.txd_pixels import image_file, new_texture, repainted
from support import dff_samples as samples
from support.blender import clear, exported, save_and_reopen
from support.command import EXAMPLES, oldbones
from support.dff_samples import BLUE, GREEN, QUARTERS, RED
from support.loaded_images import pixels_in_blender


@pytest.fixture
def van(blender, tmp_path):
    import_file(path := samples.write_van(tmp_path / "mod"))
    return path


def pictures(path):
    textures = core.read(path.with_suffix(".txd")).textures
    return {each.name: pixels_in_blender(image_file(each.raster)) for each in textures}


def paint_top_left(name, colour):
    image = bpy.data.images[name]
    start = 4 * image.size[0] * (image.size[1] - 1)
    image.pixels[start : start + 4] = np.divide(colour, 255).tolist()


def new_image(name, colour):
    image = bpy.data.images.new(name, 8, 8, alpha=True)
    image.generated_color = np.divide(colour, 255)
    return image


def image_node(material):
    nodes = bpy.data.materials[material].node_tree.nodes
    return next(node for node in nodes if node.type == "TEX_IMAGE")


def add_textured_cube(image):
    bpy.ops.mesh.primitive_cube_add()
    (material := bpy.data.materials.new("New")).use_nodes = True
    tree = material.node_tree
    (node := tree.nodes.new("ShaderNodeTexImage")).image = image
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.context.object.data.materials.append(material)


def test_textures_show_whatever_their_letter_case(van):
    shown = np.reshape(image_node("Logo").image.pixels, (4, 4, 4))[::-1] * 255
    assert np.array_equal(np.rint(shown), QUARTERS)
    links = [image_node(name).outputs["Alpha"].is_linked for name in ("Logo", "tyre")]
    assert links == [True, False]


@pytest.mark.windows
def test_paint_goes_into_the_txd_with_its_alpha_and_nothing_else_changes(van):
    before, wanted = core.read(van.with_suffix(".txd")), QUARTERS.copy()
    paint_top_left("Logo", GREEN)
    bpy.data.images["Logo"].pack()
    save_and_reopen(van.parent)
    wanted[0, 0] = GREEN
    assert exported(van) == samples.van()
    assert np.array_equal(pictures(van)["logo"], wanted)
    after = core.read(van.with_suffix(".txd"))
    assert (after.textures[1:], after.trailing) == (before.textures[1:], before.trailing)


def test_paint_merges_with_other_changes_on_disk_and_refuses_a_clash(van):
    path = van.with_suffix(".txd")
    theirs = core.read(path)
    core.write(
        theirs.holding([*theirs.textures, new_texture("added", QUARTERS, theirs, False)]), path
    )
    paint_top_left("Logo", GREEN)
    export_file(van)
    assert list(pictures(van)) == ["logo", "tyre", "spare", "added"]
    core.write(theirs.holding([repainted(theirs.textures[0], QUARTERS[::-1])]), path)
    paint_top_left("Logo", BLUE)
    with pytest.raises(ConflictError, match="logo"):
        export_file(van)


def test_a_copy_under_another_name_gets_its_own_txd(van):
    paint_top_left("Logo", GREEN)
    export_file(copy := van.with_name("lorry.dff"))
    assert tuple(pictures(copy)["logo"][0, 0]) == GREEN
    assert van.with_suffix(".txd").read_bytes() == samples.van_textures()


def test_a_new_image_spares_the_texture_of_another_model(van):
    image_node("tyre").image = new_image("spare", RED)
    for _ in range(2):
        export_file(van)
        found = pictures(van)
        assert list(found) == ["logo", "tyre", "spare", "spare_2"]
        assert (found["spare_2"] == RED).all() and np.array_equal(found["spare"], QUARTERS)
    assert dff.texture_names(core.read(van)) == ["Logo", "spare_2"]


def test_an_image_file_of_a_textures_name_replaces_it(van):
    image = new_image("loaded", RED)
    image.filepath_raw, image.file_format = str(van.with_name("tyre.png")), "PNG"
    image.save()
    image_node("tyre").image = bpy.data.images.load(image.filepath_raw)
    assert exported(van) == samples.van()
    assert (pictures(van)["tyre"] == RED).all() and len(pictures(van)) == 3


def test_a_material_from_another_model_brings_its_texture(van):
    import_file(EXAMPLES / "kiosk.dff")
    wheel = bpy.data.objects["wheel_l"]
    wheel.data.materials[0] = bpy.data.materials["stripes"]
    export_file(van, wheel.users_collection[0])
    assert np.allclose(
        pictures(van)["stripes"], pictures(EXAMPLES / "kiosk.dff")["stripes"], atol=8
    )


def test_a_new_model_adds_to_the_txd_that_is_there(blender, tmp_path):
    path = samples.write_van(tmp_path)
    add_textured_cube(new_image("wall", (255, 0, 0, 100)))
    assert not export_file(path, compress_textures=False).warnings
    assert list(pictures(path)) == ["logo", "tyre", "spare", "wall"]
    assert (pictures(path)["wall"] == RED).all(), "its material shows no alpha"
    assert core.read(path.with_suffix(".txd")).textures[3].raster.format == "888"


def test_a_txd_alone_has_textures_replaced_renamed_removed_and_added(blender, tmp_path):
    import_file(path := samples.write_van(tmp_path).with_suffix(".txd"))
    assert exported(tmp_path / "copy.txd") == samples.van_textures()
    image_node("tyre").image = new_image("anything", GREEN)
    bpy.data.objects["logo"].name = "badge"
    bpy.data.objects.remove(bpy.data.objects["spare"])
    add_textured_cube(new_image("wall", RED))
    export_file(path)
    found = pictures(path)
    assert list(found) == ["badge", "tyre", "wall"]
    assert np.array_equal(found["badge"], QUARTERS)
    assert (found["tyre"] == GREEN).all() and (found["wall"] == RED).all()


def test_a_models_own_textures_are_taken_out_as_they_are(van):
    export_file(path := van.with_name("small.txd"))
    old = core.read(van.with_suffix(".txd")).textures[:2]
    assert [each.raster.levels for each in core.read(path).textures] == [
        each.raster.levels for each in old
    ]


def test_another_games_model_becomes_a_dff_with_its_txd(blender, tmp_path):
    import_file(EXAMPLES / "sword.3ds")
    export_file(path := tmp_path / "sword.dff")
    clear()
    assert not import_file(path).report.warnings
    assert [image.size[:] for image in bpy.data.images] == [(64, 64)]


def test_convert_takes_each_texture_out_as_a_png(tmp_path):
    (path := tmp_path / "van.txd").write_bytes(samples.van_textures().replace(b"tyre", b"../t"))
    assert oldbones("convert", path, "-o", tmp_path / "out", "--to", "png").returncode == 0
    files = {each.name: each for each in (tmp_path / "out/van").iterdir()}
    assert files.keys() == {"logo.png", "___t.png", "spare.png"}
    assert np.array_equal(pixels_in_blender(files["logo.png"].read_bytes()), QUARTERS)


def test_emission_which_a_dff_cannot_hold_is_named(van):
    shader = bpy.data.materials["Logo"].node_tree.nodes["Principled BSDF"]
    shader.inputs["Emission Color"].default_value = 1, 0, 0, 1
    assert export_file(van).warnings == ['A DFF cannot hold the emission of "Logo"']


@pytest.mark.parametrize("is_unlinked", [False, True])
def test_a_material_that_is_made_opaque_gets_a_texture_without_alpha(van, is_unlinked):
    before, material = pictures(van), bpy.data.materials["Logo"]
    if is_unlinked:
        material.node_tree.links.remove(image_node("Logo").outputs["Alpha"].links[0])
    else:
        material.oldbones.alpha_mode = "OPAQUE"
    assert not export_file(van, compress_textures=False).warnings
    after = pictures(van)
    copy = after.pop("Logo_opaque")
    assert (copy[..., 3] == 255).all() and tuple(copy[0, 0]) == RED
    assert all(np.array_equal(after[name], before[name]) for name in before)
    clear()
    import_file(van)
    assert not image_node("Logo_opaque").outputs["Alpha"].is_linked


def test_a_texture_of_a_txd_alone_is_made_opaque_in_place(blender, tmp_path):
    import_file(path := samples.write_van(tmp_path).with_suffix(".txd"))
    names = pictures(path).keys()
    for material in bpy.data.materials:
        material.oldbones.alpha_mode = "OPAQUE"
    export_file(path)
    assert pictures(path).keys() == names
    assert all((each[..., 3] == 255).all() for each in pictures(path).values())
