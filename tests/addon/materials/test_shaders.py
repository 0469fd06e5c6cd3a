"""A file gets the textures, UVs and colours that the shader draws."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.capture.material import capture_material
from oldbones.core import read
from oldbones.core.morrowind.codecs import nif
from support.blender import clear, meshes, reimported
from support.morrowind_edits import blocks, seen_by_pyffi
from support.shaders import Wiring

pytestmark = pytest.mark.usefixtures("blender")
FORMATS = ["nif", "pkmdl", "asc"]


def captured(wiring):
    return capture_material(wiring.material, -1, 0)


def images(wiring):
    return {role: each.image for role, each in captured(wiring).textures.items()}


def through_a_group(w, source):
    tree = bpy.data.node_groups.new("Tinted", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Colour", in_out=side, socket_type="NodeSocketColor")
    start, end = tree.nodes.new("NodeGroupInput"), tree.nodes.new("NodeGroupOutput")
    tree.links.new(start.outputs[0], end.inputs[0])
    return w.node("Group", source, node_tree=tree)


@pytest.mark.parametrize(
    "route",
    [
        through_a_group,
        lambda w, wood: w.node("NodeReroute", wood),
        lambda w, wood: w.node("Invert", 1, wood, mute=True),
        lambda w, wood: w.mix("MIX", 0, wood, w.image("other")),
        lambda w, wood: w.mix("MIX", 1, w.image("other"), wood),
    ],
)
def test_the_image_that_reaches_the_shader_is_the_base_texture(route):
    w = Wiring()
    w.feed(route(w, w.image("wood")))
    assert (images(w), captured(w).unsupported) == ({"base": "wood"}, ())


def test_the_shader_in_use_counts_and_not_a_spare_one():
    w = Wiring()
    w.feed(w.image("spare"))
    w.feed(w.node("Emission", w.image("sign")), w.output.inputs[0])
    assert (images(w), captured(w).emission) == ({"base": "sign"}, (1, 1, 1))


def test_images_go_to_the_slots_that_match_their_wiring(tmp_path):
    w = Wiring()
    crest = w.image("crest")
    shaded = w.mix("MULTIPLY", 1, w.image("wood"), w.image("soot"))
    w.feed(w.mix("MIX", crest.outputs["Alpha"], shaded, crest))
    w.feed(w.image("embers"), "Emission Color")
    w.feed(1, "Emission Strength")
    assert not export_file(tmp_path / "a.nif").warnings
    (own,) = seen_by_pyffi(tmp_path / "a.nif", "NiTexturingProperty")
    slots = own.base_texture, own.dark_texture, own.glow_texture, own.decal_0_texture
    assert [slot.source.file_name.decode() for slot in slots] == [
        rf"textures\a_{name}.dds" for name in ("wood", "soot", "embers", "crest")
    ]


@pytest.mark.parametrize("extension", FORMATS)
def test_a_mask_is_never_the_texture_and_the_remedy_is_named(extension, tmp_path):
    w = Wiring()
    w.feed(w.mix("MIX", w.image("mask"), w.image("wood"), w.image("moss")))
    (warning,) = export_file(tmp_path / f"a.{extension}").warnings
    assert '"Surface"' in warning and "Bake for Game" in warning
    assert [each.stem for each in tmp_path.glob("textures/*")] == ["a_wood"]


def test_a_cut_in_the_shader_gives_its_threshold():
    w = Wiring()
    w.feed(leaf := w.image("leaf"))
    w.feed(w.node("Math", leaf.outputs["Alpha"], 0.25, operation="GREATER_THAN"), "Alpha")
    assert (captured(w).alpha_mode, captured(w).alpha_threshold) == ("CLIP", 0.25)


def uvs_of(obj, index=0):
    return sorted({tuple(np.round(each.vector[:], 3)) for each in obj.data.uv_layers[index].uv})


def drawn_uvs(obj):
    return uvs_of(obj, capture_material(obj.active_material, -1, 0).textures["base"].uv_set)


@pytest.mark.parametrize("extension", FORMATS)
def test_a_mapping_node_goes_into_the_uvs(extension, tmp_path):
    w = Wiring()
    w.feed(
        w.image("wood", w.node("Mapping", w.uvs(), (0.5, 0.25, 0), (0, 0, np.pi / 2), (2, 3, 1)))
    )
    reimported(tmp_path / f"a.{extension}")
    assert drawn_uvs(meshes()[0]) == [(-2.5, 0.25), (-2.5, 2.25), (0.5, 0.25), (0.5, 2.25)]


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("is_named", [True, False], ids=["named", "rendered"])
def test_a_texture_reads_the_uv_map_that_blender_draws_it_with(extension, is_named, tmp_path):
    w = Wiring()
    half = w.object.data.uv_layers.new(name="Half")
    for corner in half.uv:
        corner.vector *= 0.5
    if not is_named:
        half.active_render = True
    w.feed(w.image("wood", w.node("UVMap", uv_map="Half") if is_named else None))
    assert not export_file(tmp_path / f"a.{extension}").warnings
    clear()
    import_file(tmp_path / f"a.{extension}")
    assert max(drawn_uvs(meshes()[0])) == (0.5, 0.5)


def test_meshes_that_share_a_material_may_order_their_maps_differently(tmp_path):
    w, other = Wiring(), Wiring()
    w.feed(w.image("wood", w.node("UVMap", uv_map="UVMap")))
    other.object.active_material, layers = w.material, other.object.data.uv_layers
    layers[0].name = "Lightmap"
    for corner in layers.new(name="UVMap").uv:
        corner.vector *= 0.5
    reimported(tmp_path / "a.nif")
    assert sorted(max(drawn_uvs(obj)) for obj in meshes()) == [(0.5, 0.5), (1, 1)]


def test_textures_that_are_mapped_differently_get_a_set_each(tmp_path):
    w = Wiring()
    grain = w.image("grain", w.node("Mapping", w.uvs(), None, None, (4, 4, 4)))
    w.feed(w.mix("OVERLAY", 1, w.image("wood"), grain))
    export_file(tmp_path / "a.nif")
    (texturing,), (data,) = (
        blocks(tmp_path / "a.nif", cls) for cls in (nif.NiTexturingProperty, nif.NiTriShapeData)
    )
    assert [np.ptp(data.uv_sets[texturing.maps[slot].uv_set][:, 0]) for slot in (0, 2)] == [1, 4]


def test_a_colour_is_written_as_the_picker_shows_it_and_is_clamped(tmp_path):
    w = Wiring()
    w.feed((0.2158605, 3, 0, 1))
    (warning,) = export_file(tmp_path / "a.nif").warnings
    assert "clamped" in warning
    (lighting,) = blocks(tmp_path / "a.nif", nif.NiMaterialProperty)
    assert lighting.diffuse_color == pytest.approx((128 / 255, 1, 0))
    clear()
    import_file(tmp_path / "a.nif")
    assert captured(Wiring(meshes()[0].active_material)).colour == pytest.approx((0.2158605, 1, 0))


@pytest.mark.parametrize("is_two_sided", [False, True])
def test_a_new_material_is_one_sided_unless_the_panel_says_otherwise(is_two_sided, tmp_path):
    w = Wiring()
    if is_two_sided:
        w.material.oldbones.two_sided = True
    export_file(tmp_path / "a.nif")
    stencils = [
        each for each in read(tmp_path / "a.nif").blocks if type(each) is nif.NiStencilProperty
    ]
    assert len(stencils) == is_two_sided


def test_a_format_without_uv_keys_gets_a_keyed_mapping_as_it_stands(tmp_path):
    w = Wiring()
    mapping = w.node("Mapping", w.uvs(), (0.5, 0, 0), None, (2, 2, 1))
    mapping.inputs["Location"].keyframe_insert("default_value")
    w.feed(w.image("wood", mapping))
    reimported(tmp_path / "a.pkmdl")
    assert max(drawn_uvs(meshes()[0])) == (2.5, 2)
