"""Any model goes to any format that can hold it, and looks the same there."""

import pytest
from oldbones.cli import main
from oldbones.cli.flags import with_flags
from support import dff_samples, parkan_samples
from support.command import EXAMPLES, converted, files_under, picture, red_skin, square

bpy = pytest.importorskip("bpy")

from oldbones.addon import export_file, import_file  # noqa: E402
from oldbones.cli.blender.opening import open_file  # noqa: E402
from oldbones.core.report import Report  # noqa: E402
from support.blender import assert_same_shape, clear, meshes, seen_vertices  # noqa: E402

pytestmark = pytest.mark.usefixtures("blender")


def poses(path, times=(0, 0.5)):
    clear()
    open_file(path, {}, None, Report())
    return [seen_vertices(time) for time in times]


@pytest.mark.parametrize(
    "route",
    [
        "worm.pkmdl nif asc pkmdl",
        "worm.pkmdl glb mds nif",
        "worm.pkmdl fbx pkmdl",
        "head.nif mms glb nif",
    ],
)
def test_a_model_still_moves_alike_after_each_step_through_other_formats(route, tmp_path):
    name, *extensions = route.split()
    source = EXAMPLES / name
    expected = poses(source)
    for step, extension in enumerate(extensions):
        target = tmp_path / str(step) / f"thing.{extension}"
        assert not converted(source, target, all_actions=True).error
        for before, after in zip(expected, poses(target), strict=True):
            assert_same_shape(before, after, 0.01)
        source = target


@pytest.mark.parametrize("extension", ["nif", "pkmdl", "asc"])
def test_a_glbs_own_texture_is_written_where_the_game_finds_it(extension, tmp_path):
    red_skin(tmp_path / "old")
    converted(square(tmp_path / "old/square.pkmdl"), tmp_path / "square.glb")
    outcome = converted(tmp_path / "square.glb", tmp_path / f"new/hero.{extension}")
    texture = "textures/hero_skin" + (".dds" if extension == "nif" else ".tga")
    assert files_under(tmp_path / "new") == [f"hero.{extension}", texture]
    assert not [each for each in outcome.messages if "warning" in each and "texture" in each]
    clear()
    import_file(tmp_path / f"new/hero.{extension}")
    nodes = meshes()[0].active_material.node_tree.nodes
    (image,) = [node.image for node in nodes if node.type == "TEX_IMAGE"]
    assert picture(image.filepath)[0, 0].tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("extension", "textures"), [("nif", ["Textures/a_skin.dds"]), ("pkmdl", []), ("col", [])]
)
def test_a_games_texture_goes_along_only_to_another_game_that_uses_it(
    extension, textures, tmp_path
):
    red_skin(tmp_path / "old")
    (tmp_path / "new/Textures").mkdir(parents=True)
    converted(square(tmp_path / "old/square.pkmdl"), tmp_path / f"new/a.{extension}")
    assert files_under(tmp_path / "new") == [*textures, f"a.{extension}"]


def test_what_did_not_fit_is_reported(tmp_path):
    assert "no shape keys" in str(converted(EXAMPLES / "bow.nif", tmp_path / "bow.pkmdl").messages)


def test_advice_names_the_flag_that_helps():
    assert with_flags("Turn on All Three Creature Files") == "Turn on --creature-files"


def test_a_still_model_is_skipped_where_animation_files_are_wanted(tmp_path):
    outcome = converted(square(tmp_path / "square.pkmdl"), tmp_path / "square.kf")
    assert outcome.skip_reason == "no animation"


def test_an_obj_has_the_very_first_pose(tmp_path):
    converted(EXAMPLES / "worm.pkmdl", tmp_path / "worm.obj")
    assert_same_shape(*poses(EXAMPLES / "worm.pkmdl", [0]), *poses(tmp_path / "worm.obj", [0]))


def test_an_fbx_from_a_glb_is_as_long_as_the_animation(tmp_path):
    def seconds(path):
        poses(path, [])
        return bpy.data.actions[0].frame_range[1] / bpy.context.scene.render.fps

    converted(EXAMPLES / "worm.pkmdl", tmp_path / "worm.glb")
    converted(tmp_path / "worm.glb", tmp_path / "worm.fbx")
    assert seconds(tmp_path / "worm.fbx") == pytest.approx(seconds(tmp_path / "worm.glb"), abs=0.05)


def test_a_blend_with_two_models_asks_for_a_collection(tmp_path):
    name = import_file(EXAMPLES / "bow.nif").collection.name
    import_file(EXAMPLES / "head.nif")
    bpy.context.view_layer.objects.active = None
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "two.blend"))
    target = tmp_path / "bow.nif"
    assert f'--collection: "{name}"' in converted(blend, target).error
    assert main(["convert", str(blend), "-o", str(target), "--collection", name]) == 0
    assert target.read_bytes() == (EXAMPLES / "bow.nif").read_bytes()


@pytest.mark.parametrize(
    ("name", "data"),
    [("van.dff", dff_samples.van()), ("walker.msh", parkan_samples.model())],
    ids=["dff", "msh"],
)
@pytest.mark.parametrize("extension", ["nif", "pkmdl", "3ds"])
def test_what_a_file_hides_stays_out_of_another_games(name, data, extension, tmp_path):
    def faces(objects):
        return sum(len(obj.data.loop_triangles) for obj in objects)

    (source := tmp_path / name).write_bytes(data)
    import_file(source)
    shown = faces(obj for obj in meshes() if not obj.hide_render)
    assert shown < faces(meshes())
    export_file(target := tmp_path / f"out.{extension}", encoding="cp1251")
    clear()
    import_file(target)
    assert faces(meshes()) == shown
