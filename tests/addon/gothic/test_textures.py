"""Gothic's textures on materials, and TEX files by themselves."""

from unittest.mock import Mock

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.build.flipbook import stop_all, texture_node
from oldbones.addon.games.gothic.texture_panel import GothicTexturePanel
from oldbones.core import FormatError
from support import gothic_compiled_samples as samples
from support.blender import clear, exported, meshes, save_and_reopen

pytestmark = pytest.mark.usefixtures("blender")

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def open_mesh(folder, name, textures, **fields):
    files = {"Meshes/_compiled/BODY.MRM": samples.mesh_with_texture(name, **fields)}
    for stem, colour in textures.items():
        files[f"textures/_compiled/{stem}-c.tex"] = samples.plain_texture(*colour)
    path = samples.written(folder, files)
    import_file(path)
    return path


def image():
    return texture_node(meshes()[0].active_material).image


def shown_colour():
    return tuple(round(value * 255) for value in image().pixels[:3])


def rendered_colour(frame, folder):
    """The strongest channel of the mesh in a render."""
    scene = bpy.context.scene
    if scene.camera is None:
        bpy.ops.object.camera_add(location=(0.2, -0.5, 0.2), rotation=(np.pi / 2, 0, 0))
        scene.camera = bpy.context.object
        scene.world = bpy.data.worlds.new("Light")
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = 4
    scene.render.filepath = str(folder / f"{frame}.png")
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (-1, 4))
    return (RED, GREEN, BLUE)[pixels[:, :3].sum(axis=0).argmax()]


def test_a_compiled_texture_and_a_detail_texture_are_shown(tmp_path):
    textures = {"rock": RED, "grain": BLUE}
    open_mesh(tmp_path, "Rock.tga", textures, detail_texture="GRAIN.TGA", detail_scale=4.0)
    assert shown_colour() == RED
    detail = meshes()[0].active_material.node_tree.nodes["oldbones texture detail"]
    assert detail.image.pixels[2] == 1
    assert detail.inputs["Vector"].links[0].from_node.inputs["Scale"].default_value[0] == 4


def test_switching_variations_and_skin_tones_is_no_edit(tmp_path):
    textures = {"body_v0_c0": RED, "body_v1_c0": GREEN, "body_v1_c1": BLUE, "body_v3_c0": BLUE}
    path = open_mesh(tmp_path, "BODY_V0_C0.TGA", textures)
    seen = []
    for channel, step in (("V", 1), ("C", 1), ("C", -1), ("V", 1), ("V", -1)):
        bpy.ops.oldbones.gothic_step_texture(channel=channel, step=step)
        seen.append(shown_colour())
    assert seen == [GREEN, BLUE, GREEN, RED, GREEN]
    assert len(bpy.data.images) == 1
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "OUT.MRM") == path.read_bytes()


def test_the_panel_offers_each_channel_of_the_set(tmp_path):
    open_mesh(tmp_path, "BODY_V0_C2_A0.TGA", {"body_v0_c2_a0": RED})
    context, panel = Mock(material=meshes()[0].active_material), Mock()
    assert GothicTexturePanel.poll(context)
    GothicTexturePanel.draw(panel, context)
    labels = [call.kwargs["text"] for call in panel.layout.row().label.call_args_list]
    assert labels == ["Variation 0", "Skin Tone 2", "Frame 0"]
    assert panel.layout.operator.call_args.kwargs["text"] == "Play Frames"


def test_a_set_without_its_first_texture_says_so(tmp_path):
    open_mesh(tmp_path, "BODY_V1.TGA", {"body_v1": RED})
    with pytest.raises(RuntimeError, match=r'"BODY_V0\.TGA" was not found'):
        bpy.ops.oldbones.gothic_step_texture(channel="V")


FIRE = {"fire_a0": RED, "fire_a1": GREEN, "fire_a2": BLUE}


def test_frames_play_after_import_at_the_materials_rate_and_that_is_no_edit(tmp_path):
    path = open_mesh(tmp_path, "FIRE_A0.TGA", FIRE, texture_fps=12.0)
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "OUT.MRM") == path.read_bytes()
    assert [rendered_colour(frame, tmp_path) for frame in (1, 2, 4, 6)] == [RED, GREEN, BLUE, RED]
    bpy.context.scene.render.fps = 12
    assert rendered_colour(2, tmp_path) == BLUE


def test_frames_stop_and_start_again_without_a_trace(tmp_path):
    path = open_mesh(tmp_path, "FIRE_A0.TGA", FIRE)
    nodes = len(meshes()[0].active_material.node_tree.nodes)
    stop_all()
    assert (tuple(image().size), len(bpy.data.images)) == ((4, 4), 1)
    assert exported(tmp_path / "OUT.MRM") == path.read_bytes()
    bpy.ops.oldbones.gothic_play_texture()
    assert tuple(image().size) == (4, 12)
    assert len(meshes()[0].active_material.node_tree.nodes) == nodes


def test_a_damaged_frame_is_named_and_the_first_is_shown(tmp_path):
    path = open_mesh(tmp_path, "FIRE_A0.TGA", FIRE)
    (tmp_path / "textures/_compiled/fire_a1-c.tex").write_bytes(b"ZTEX")
    clear()
    assert 'The frames of "FIRE_A0.TGA" do not play' in import_file(path).report.warnings[-1]
    assert (shown_colour(), len(bpy.data.images)) == (RED, 1)


def test_a_tex_of_a_sequence_shows_itself_alone(tmp_path):
    open_mesh(tmp_path, "FIRE_A0.TGA", FIRE)
    clear()
    import_file(tmp_path / "textures/_compiled/fire_a1-c.tex")
    assert (shown_colour(), tuple(image().size)) == (GREEN, (4, 4))


def test_a_tex_opens_as_a_plane_and_is_unedited_tomorrow(tmp_path):
    path = samples.written(tmp_path, {"WALL-C.TEX": samples.plain_texture(*GREEN)})
    data = path.read_bytes()
    import_file(path)
    path.unlink()
    save_and_reopen(tmp_path)
    assert shown_colour() == GREEN
    assert export_file(path).warnings == []
    assert path.read_bytes() == data


@pytest.mark.parametrize("packed", [False, True], ids=["unsaved", "packed"])
@pytest.mark.windows
def test_paint_on_a_tex_is_compiled_into_it(packed, tmp_path):
    path = samples.written(tmp_path, {"WALL-C.TEX": samples.plain_texture(*GREEN)})
    import_file(path)
    image().pixels = [1, 0, 0, 1] * (len(image().pixels) // 4)
    if packed:
        image().pack()
    assert not export_file(path).warnings
    clear()
    import_file(path)
    assert shown_colour() == RED


def test_another_image_is_compiled_into_a_tex_and_none_is_refused(tmp_path):
    path = samples.written(tmp_path, {"WALL-C.TEX": samples.plain_texture(*GREEN)})
    import_file(path)
    other = bpy.data.images.new("Other", 4, 4)
    other.pixels = [1, 0, 0, 1] * 16
    other.filepath_raw, other.file_format = str(tmp_path / "other.tga"), "TARGA"
    other.save()
    image().user_remap(other)
    assert not export_file(path).warnings
    clear()
    import_file(path)
    assert shown_colour() == RED
    bpy.data.images.remove(image())
    with pytest.raises(FormatError, match="no longer shows one image"):
        export_file(path)


def test_a_new_tex_is_refused_with_the_way_through_tga(tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    with pytest.raises(FormatError, match="as a TGA"):
        export_file(tmp_path / "NEW-C.TEX")
