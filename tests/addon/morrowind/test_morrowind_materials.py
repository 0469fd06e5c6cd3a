"""Materials, alpha and textures."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.shader import principled
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import clear, exported, meshes, reimported
from support.morrowind_edits import (
    add_cube,
    blocks,
    differences,
    named,
    opened,
    opened_sample,
    seen_by_pyffi,
)
from support.shaders import BLUE, RED, Wiring

pytestmark = pytest.mark.usefixtures("blender")


def image_at(path):
    image = bpy.data.images.new(path.name, 4, 4)
    image.filepath_raw = str(path)
    return image


def textured(name, path):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = image_at(path)
    material.node_tree.links.new(node.outputs[0], principled(material).inputs["Base Color"])
    return material


def test_an_edited_material_changes_only_its_own_values(out):
    path = opened("b_orc_f_head_01.nif")
    meshes()[0].active_material.oldbones.morrowind_glossiness = 20
    export_file(out)
    assert differences(path, out) == [("NiMaterialProperty", "glossiness")]
    assert seen_by_pyffi(out, "NiMaterialProperty")[0].glossiness == 20


def test_another_image_changes_only_the_textures_name(tmp_path, out):
    path = opened("b_orc_f_head_01.nif")
    nodes = meshes()[0].active_material.node_tree.nodes
    image = image_at(tmp_path / "Data Files" / "Textures" / "mine" / "face.tga")
    next(node for node in nodes if node.type == "TEX_IMAGE").image = image
    export_file(out)
    assert differences(path, out) == [("NiSourceTexture", "file_name")]
    assert seen_by_pyffi(out, "NiSourceTexture")[0].file_name == rb"textures\mine\face.tga"


@pytest.mark.parametrize(("mode", "flags"), [("BLEND", 0xED), ("ADD", 0x0D), ("CLIP", 0x12EC)])
def test_alpha_can_be_turned_on_and_off(mode, flags, out):
    path = opened("b_orc_f_head_01.nif")
    settings = meshes()[0].active_material.oldbones
    settings.alpha_mode, settings.alpha_threshold = mode, 0.4
    reimported(out)
    (alpha,) = seen_by_pyffi(out, "NiAlphaProperty")
    assert (alpha.flags, alpha.threshold) == (flags, 102 if mode == "CLIP" else 0)
    settings = meshes()[0].active_material.oldbones
    assert settings.alpha_mode == mode
    settings.alpha_mode = "OPAQUE"
    export_file(out)
    assert out.read_bytes() == path.read_bytes()


def test_a_copied_material_leaves_the_shapes_that_keep_the_first(tmp_path, out):
    opened_sample(models.shared_parts(), tmp_path)
    other = bpy.data.objects["Other"]
    other.data = other.data.copy()
    other.active_material = other.active_material.copy()
    other.active_material.name = "Glow"
    other.active_material.use_backface_culling = False
    export_file(out)
    assert [each.name for each in blocks(out, nif.NiMaterialProperty)] == ["Paint", "Glow"]
    assert not named(out, "Inner").properties
    material, stencil = named(out, "Other").properties
    assert (material.diffuse_color.g, stencil.draw_mode) == (0, 3)


def test_a_material_keeps_its_controller_when_it_is_edited(out):
    path = opened("magic_cast_myst.nif")
    for material in bpy.data.materials:
        material.oldbones.morrowind_glossiness = 77
    export_file(out)
    played = [each for each in seen_by_pyffi(out, "NiMaterialProperty") if each.controller]
    assert played
    assert all(each.controller.target is each for each in played)
    assert len(blocks(out, nif.NiFloatData)) == len(blocks(path, nif.NiFloatData))


def test_new_materials_become_shapes_and_their_images_textures(tmp_path, out):
    cube = add_cube("Crate").data
    cube.materials.append(textured("Wood", tmp_path / "textures" / "wood.dds"))
    cube.materials.append(textured("Nails", tmp_path / "Desktop" / "nails.png"))
    cube.polygons[0].material_index = 1
    assert not export_file(out).warnings
    assert sorted(each.name for each in out.parent.glob("textures/*")) == [
        f"{out.stem}_nails.dds",
        "wood.dds",
    ]
    shapes = named(out, "Crate").children
    assert [shape.data.num_triangles for shape in shapes] == [10, 2]
    assert shapes[0].properties[0].base_texture.source.file_name == rb"textures\wood.dds"


def rendered(tmp_path):
    """The middle of the view from above, in linear light."""
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, 0, 2))
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 32, False
    scene.render.resolution_x = scene.render.resolution_y = 4
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(tmp_path / "view.exr")
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (4, 4, 4))[2, 2, :3]


def glowing(colour, height):
    wiring = Wiring()
    wiring.object.location.z = height
    values = {"Base Color": (0, 0, 0, 1), "Specular IOR Level": 0, "Emission Strength": 1}
    for name, value in {**values, "Emission Color": colour}.items():
        wiring.feed(value, name)
    return wiring


@pytest.mark.parametrize(("modes", "red"), [(["ADD"], 1), (["ADD", "ADD", "BLEND"], 0.75)])
def test_adding_leaves_the_background_as_bright_as_it_was(modes, red, tmp_path, out):
    glowing(RED, 0)
    above = glowing(BLUE, 1)
    above.feed(0.25, "Alpha")
    for mode in modes:
        above.material.oldbones.alpha_mode = mode
    assert not export_file(out).warnings
    assert sorted(each.alpha for each in blocks(out, nif.NiMaterialProperty)) == [0.25, 1]
    assert rendered(tmp_path) == pytest.approx([red, 0, 0.25], abs=0.08)


def test_the_z_buffer_is_shown_and_can_be_put_back(out):
    path = opened("b_orc_f_head_01.nif")
    material = meshes()[0].active_material
    count, settings = len(material.node_tree.nodes), material.oldbones

    def drawing():
        shown = meshes()[0].active_material
        is_moved = shown.node_tree.get_output_node("ALL").inputs["Displacement"].is_linked
        return shown.surface_render_method, shown.use_transparency_overlap, is_moved

    settings.morrowind_depth_test = settings.morrowind_depth_write = False
    assert drawing() == ("BLENDED", True, True)
    assert not export_file(out).warnings
    settings.morrowind_depth_test = settings.morrowind_depth_write = True
    assert (*drawing(), len(material.node_tree.nodes)) == ("DITHERED", False, False, count)
    assert exported(out.with_name("back.nif")) == path.read_bytes()
    clear()
    import_file(out)
    assert drawing() == ("BLENDED", True, True)
