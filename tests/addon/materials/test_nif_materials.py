"""What only a NIF's materials have: more slots, drawing flags, keys, flip books and reflections."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.material_values import socket_to_key, value_sockets
from oldbones.addon.build import flipbook
from oldbones.addon.capture.shader import ShaderReader
from oldbones.cli.blender.materials import drop_extra_layers, drop_missing_textures
from oldbones.core import read
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import activate, clear, exported, go_to, meshes
from support.morrowind_edits import blocks, differences, opened_sample, seen_by_pyffi
from support.shaders import BLUE, GREEN, RED, Wiring, picture, saved_picture, shown_images

pytestmark = pytest.mark.usefixtures("blender")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.nif"


def textured():
    w = Wiring()
    w.feed(w.image("wood"))
    return w


def reopened(path):
    """Export and import, and see that the file then comes back unchanged. Returns a material."""
    assert not export_file(path).warnings
    clear()
    import_file(path)
    go_to(0.3)
    assert exported(path.with_name("again.nif")) == path.read_bytes()
    activate(meshes()[0])
    return meshes()[0].active_material


def key(socket, values):
    for frame, value in values.items():
        socket.default_value = value
        socket.keyframe_insert("default_value", frame=frame)


def socket_of(material, channel, role=""):
    return next(each for *target, each in value_sockets(material) if target == [channel, role])


def test_every_slot_is_added_from_the_panel_drawn_after_import_and_removed(out):
    textured()
    roles = {"dark", "detail", "gloss", "glow", "bump", "decal", "decal 2", "environment"}
    for role in sorted(roles):
        bpy.ops.oldbones.add_texture(role=role)
        bpy.data.images[f"Surface {role}"].scale(4, 4)
    material = reopened(out)
    (own,) = seen_by_pyffi(out, "NiTexturingProperty")
    assert b"bump" in own.bump_map_texture.source.file_name
    drawn = ShaderReader(material).surface.images
    assert drawn.keys() == roles | {"base"}
    assert all(role.replace(" ", "_") in drawn[role].node.image.name for role in roles)
    for role in sorted(roles):
        bpy.ops.oldbones.remove_texture(role=role)
    assert shown_images(reopened(out)).keys() == {"base"}
    assert blocks(out, nif.NiMaterialProperty)[0].emissive_color == (0, 0, 0)


def test_blending_with_a_test_wireframe_and_depth_flags(out):
    w = textured()
    w.feed(0.5, "Alpha")
    settings = {
        "alpha_mode": "BLEND",
        "alpha_test": True,
        "alpha_threshold": pytest.approx(0.2),
        "wireframe": True,
        "morrowind_depth_write": False,
    }
    for name, value in (settings | {"alpha_threshold": 0.2}).items():
        setattr(w.material.oldbones, name, value)
    stored = reopened(out).oldbones
    assert {name: getattr(stored, name) for name in settings} == settings
    flags = [
        seen_by_pyffi(out, f"Ni{kind}Property")[0].flags
        for kind in ("Alpha", "Wireframe", "ZBuffer")
    ]
    assert (flags, blocks(out, nif.NiMaterialProperty)[0].alpha) == ([0x12ED, 1, 1], 0.5)
    stored.alpha_test, stored.morrowind_depth_test = False, False
    export_file(edited := out.with_name("edited.nif"))
    assert differences(out, edited) == [
        ("NiAlphaProperty", "flags"),
        ("NiZBufferProperty", "flags"),
    ]


def test_uv_keys_move_the_texture_in_the_game_as_in_blender(out):
    w = Wiring()
    mapping = w.node("Mapping", w.uvs())
    w.feed(w.image("water", mapping))
    key(mapping.inputs["Location"], {0: (0, 0, 0), 24: (1, 0.5, 0)})
    key(mapping.inputs["Scale"], {0: (1, 1, 1), 24: (2, 3, 1)})
    go_to(0.25)
    shown = [mapping.inputs[name].default_value[:2] for name in ("Location", "Scale")]
    material = reopened(out)
    (controller,) = seen_by_pyffi(out, "NiUVController")
    assert (controller.flags & 6, controller.stop_time) == (0, 1)
    assert seen_by_pyffi(out, "NiBSAnimationNode")[0].flags & 32
    u, v, u_scale, v_scale = (group.keys[-1].value for group in controller.data.uv_groups)
    # Blender's corner (1, 1) is the file's (1, 0), and ends at Blender's (3, 3.5).
    assert (0.5 * u_scale + 0.5 - u, 1 - (-0.5 * v_scale + 0.5 + v)) == pytest.approx((3, 3.5))
    go_to(0.25)
    again = [
        socket_of(material, each, "base").default_value[:2] for each in ("uv_offset", "uv_scale")
    ]
    assert np.allclose(again, shown, atol=1e-4)


def test_an_edited_uv_key_changes_only_its_own_series(out):
    key(socket_to_key(textured().material, "uv_offset", "base"), {0: (0, 0, 0), 24: (1, 2, 0)})
    socket = socket_of(reopened(out), "uv_offset", "base")
    socket.default_value[0] = 4
    socket.keyframe_insert("default_value", index=0, frame=bpy.context.scene.render.fps)
    export_file(edited := out.with_name("edited.nif"))
    assert differences(out, edited) == [("NiUVData", "u_offset")]
    assert blocks(edited, nif.NiUVData)[0].u_offset.keys["value"].tolist() == [0, -4]


def test_a_texture_that_stays_still_does_not_move_with_another(out):
    material = textured().material
    bpy.ops.oldbones.add_texture(role="dark")
    key(socket_to_key(material, "uv_offset", "dark"), {0: (0, 0, 0), 24: (1, 0, 0)})
    reopened(out)
    base, dark = blocks(out, nif.NiTexturingProperty)[0].maps[:2]
    assert base.uv_set != dark.uv_set == blocks(out, nif.NiUVController)[0].uv_set


def test_a_texture_that_parts_from_another_keeps_its_own_round(out):
    material = textured().material
    bpy.ops.oldbones.add_texture(role="dark")
    for role in ("base", "dark"):
        key(socket_to_key(material, "uv_offset", role), {0: (0, 0, 0), 24: (1, 0, 0)})
    key(socket_of(reopened(out), "uv_offset", "base"), {72: (0, 0, 0)})
    material = reopened(out)
    assert sorted(each.stop_time for each in blocks(out, nif.NiUVController)) == [1, 3]
    go_to(7.5)
    assert socket_of(material, "uv_offset", "dark").default_value[0] == pytest.approx(0.5)


def test_keys_and_flip_books_that_blender_lacks_outlast_an_edit(tmp_path, out):
    textured()
    bpy.ops.oldbones.add_texture(role="glow")
    export_file(out)
    document = read(out)
    for number, block in enumerate(list(document.blocks)):
        if type(block) is nif.NiMaterialProperty:
            data = document.add(models.keys(nif.NiPosData, [0, 1], [RED[:3], BLUE[:3]]))
            for flags in (0x08, 0x28):  # Ambient and specular.
                fade = nif.NiMaterialColorController(next=block.controller, flags=flags, data=data)
                fade.target, block.controller = number, document.add(fade)
        if type(block) is nif.NiTexturingProperty:
            frames = [block.maps[4].source, block.maps[0].source]
            flip = nif.NiFlipController(slot=4, sources=frames, seconds_per_frame=1, target=number)
            block.controller = document.add(flip)
    clear()
    opened_sample(document, tmp_path)
    material = meshes()[0].active_material
    key(socket_to_key(material, "colour", ""), {0: RED, 24: GREEN})
    flipbook.texture_node(material).image = picture("stone")
    export_file(out)
    assert {each.flags >> 4 for each in blocks(out, nif.NiMaterialColorController)} == {0, 1, 2}
    assert frames_in(out) == ["out_Surface_glow.dds", "out_wood.dds"]


def test_alpha_and_colour_keys_are_made_shown_and_removed(out):
    w = Wiring()
    key(w.shader.inputs["Alpha"], {0: 1, 24: 0})
    key(w.shader.inputs["Base Color"], {0: RED, 24: (0.2158605, 0, 0, 1)})
    w.feed(1, "Emission Strength")
    key(w.shader.inputs["Emission Color"], {0: GREEN, 24: BLUE})
    go_to(0)
    material = reopened(out)
    assert seen_by_pyffi(out, "NiAlphaProperty")[0].flags & 1
    (fade,) = seen_by_pyffi(out, "NiAlphaController")
    assert [each.value for each in fade.data.data.keys] == [1, 0]
    ends = {
        each.flags >> 4: each.data.data.keys[-1].value.as_tuple()
        for each in seen_by_pyffi(out, "NiMaterialColorController")
    }
    assert ends == {1: pytest.approx((128 / 255, 0, 0), abs=1e-5), 3: (0, 0, 1)}
    go_to(1)
    assert socket_of(material, "colour").default_value[0] == pytest.approx(0.2158605, abs=1e-5)
    for frame in (0, bpy.context.scene.render.fps):
        socket_of(material, "opacity").keyframe_delete("default_value", frame=frame)
    export_file(out)
    assert [
        len(blocks(out, cls)) for cls in (nif.NiAlphaController, nif.NiMaterialColorController)
    ] == [0, 2]


def frames_in(path):
    controllers = seen_by_pyffi(path, "NiFlipController")
    return [source.file_name.decode()[9:] for each in controllers for source in each.sources]


def flip_book(folder, out):
    textured()
    names = ["fire9.png", "fire10.png", "fire8.png"]
    for name, colour in zip(names, (GREEN, BLUE, RED), strict=True):
        saved_picture(folder / name, colour)
    bpy.ops.oldbones.choose_frames(directory=str(folder), files=[{"name": each} for each in names])
    return reopened(out)


def test_a_flip_book_is_made_shown_and_retimed(tmp_path, out):
    material = flip_book(tmp_path / "desk", out)
    assert frames_in(out) == ["fire8.dds", "fire9.dds", "fire10.dds"]
    assert seen_by_pyffi(out, "NiBSAnimationNode")[0].flags & 32
    strip = flipbook.texture_node(material).image
    assert np.reshape(strip.pixels[:], (3, -1))[:, :4].tolist() == [[*RED], [*GREEN], [*BLUE]]
    material.oldbones.frame_rate = 2
    export_file(out)
    (controller,) = seen_by_pyffi(out, "NiFlipController")
    assert (controller.delta, controller.stop_time) == (0.5, 1.5)
    material.oldbones.frames[1].image = picture("smoke")
    export_file(out)
    assert frames_in(out) == ["fire8.dds", "out_smoke.dds", "fire10.dds"]


def test_retexturing_a_flip_book_replaces_its_frames(tmp_path, out):
    node = flipbook.texture_node(flip_book(tmp_path / "desk", out))
    node.image = picture("stone")
    bpy.context.view_layer.update()
    assert not node.inputs["Vector"].is_linked
    export_file(out)
    assert not frames_in(out) and b"fire" not in out.read_bytes()


def test_an_image_sequence_is_a_flip_book(tmp_path, out):
    images = [saved_picture(tmp_path / f"desk/wave{number:02}.png") for number in (1, 2, 3)]
    w = Wiring()
    w.feed(node := w.image(images[0]))
    images[0].source, node.image_user.frame_duration = "SEQUENCE", 3
    reopened(out)
    assert frames_in(out) == ["wave01.dds", "wave02.dds", "wave03.dds"]


def test_an_environment_map_reaches_only_the_shapes_that_show_it(out):
    def mirrored():
        return sorted("environment" in shown_images(obj.active_material) for obj in meshes())

    textured()
    textured()
    bpy.ops.oldbones.add_texture(role="environment")
    reopened(out)
    assert mirrored() == [False, True]
    (effect,) = seen_by_pyffi(out, "NiTextureEffect")
    assert (effect.texture_type, effect.coordinate_generation_type) == (2, 2)
    for material in bpy.data.materials:
        if node := material.node_tree.nodes.get("oldbones texture environment"):
            node.image = picture("sky")
    export_file(edited := out.with_name("edited.nif"))
    assert differences(out, edited) == [("NiSourceTexture", "file_name")]


def test_a_shape_that_is_the_root_gets_a_node_for_its_environment_map(tmp_path, out):
    document = nif.Document()
    paint = document.add(nif.NiMaterialProperty())
    document.roots = [models.shape(document, "Tri", properties=[paint])]
    opened_sample(document, tmp_path)
    activate(meshes()[0])
    bpy.ops.oldbones.add_texture(role="environment")
    assert "environment" in shown_images(reopened(out))


@pytest.mark.parametrize("drop", [drop_extra_layers, drop_missing_textures])
def test_other_programs_get_the_base_texture_and_not_what_lies_on_it(drop, out):
    textured()
    for role in ("dark", "decal", "environment", "gloss"):
        bpy.ops.oldbones.add_texture(role=role)
        bpy.data.images[f"Surface {role}"].scale(4, 4)
    export_file(out)
    for layer in out.parent.glob("textures/*Surface*"):
        layer.unlink()
    clear()
    import_file(out)
    drop()
    shader = Wiring(meshes()[0].active_material).shader
    assert shader.inputs["Base Color"].links[0].from_node.image.name == "out_wood.dds"
