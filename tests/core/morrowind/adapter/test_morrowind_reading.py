"""What the adapter makes of odd and damaged files, without Blender."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from oldbones.core import FormatError
from oldbones.core.changes import Changes
from oldbones.core.context import Context
from oldbones.core.morrowind import textures
from oldbones.core.morrowind.adapter import kf
from oldbones.core.morrowind.adapter import nif as adapter
from oldbones.core.morrowind.adapter.animation.curves import read_curve, written_keys
from oldbones.core.morrowind.codecs import nif
from oldbones.core.scene import Scene, Texture
from oldbones.core.scene.transforms import affine, angle_between, from_axis_angle, from_euler
from support import morrowind_models as models
from support.morrowind_samples import every_block
from support.mutations import mutations
from support.posing import posed_vertices

Z = np.array([0, 0, 1])


def scene_of(document):
    return adapter.to_scene(document, Context(Path("sample.nif")))


def nested(depth, width):
    document = nif.Document()
    below = models.shape(document, "Tri")
    for _ in range(depth):
        below = models.node(document, "Node", [below] * width)
    return models.rooted(document, below)


@pytest.mark.parametrize(
    ("document", "message"), [(nested(2000, 1), "nodes deep"), (nested(40, 2), "unfolds to more")]
)
def test_a_tree_past_the_limits_is_refused(document, message):
    with pytest.raises(FormatError, match=message):
        scene_of(document)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda skin, data: skin.bones.pop(), "names 1 bones, but has weights for 2"),
        (lambda skin, data: skin.bones.__setitem__(1, 2), "hierarchy is broken"),
        (lambda skin, data: skin.bones.__setitem__(1, -1), "hierarchy is broken"),
        (lambda skin, data: data.bones[1].weights["vertex"].fill(9), 'Thigh" moves vertex 9'),
    ],
)
def test_a_broken_skin_is_refused_with_its_cause(damage, message):
    document = models.body_part()
    damage(document.blocks[5], document.blocks[4])
    with pytest.raises(FormatError, match=message):
        scene_of(document)


def test_links_to_blocks_of_the_wrong_class_are_passed_over():
    document = every_block()
    everything = list(range(len(document.blocks)))
    odd = models.shape(document, "Odd", 0, skin=1, properties=everything, controller=2)
    document.roots = [models.node(document, "Root", [*everything, odd])]
    scene = scene_of(document)
    assert scene.nodes[odd + 1].mesh is None
    assert len(scene.nodes) == sum(isinstance(each, nif.NiAVObject) for each in document.blocks)


def test_a_model_is_refused_as_an_animation():
    with pytest.raises(FormatError, match="no KF animation"):
        kf.to_scene(models.strips(), Context(Path("x.kf")))


def test_euler_keys_turn_about_x_then_y_then_z():
    angles = np.array([0.4, 1.1, 7.0])
    curves = [models.keys(nif.NiFloatData, [0, 1], [0, angle]) for angle in angles]
    curve = read_curve(nif.NiRotData(key_type=nif.KeyType.EULER, euler=curves))
    times = np.linspace(0, 1, 23)
    assert (
        np.degrees(angle_between(curve.sample(times), from_euler(times[:, None] * angles))).max()
        < 0.2
    )


def test_tcb_keys_are_a_catmull_rom_spline_that_tension_flattens():
    keys = models.keys(nif.NiFloatData, [0, 1, 2, 3], [0, 1, 4, 9], nif.KeyType.TCB)
    assert read_curve(keys).sample([1.5])[0, 0] == pytest.approx(1.5**2)
    keys.keys["tcb"][:, 0] = 1
    assert read_curve(keys).sample([1.25])[0, 0] == pytest.approx(1 + 3 * 0.15625)


def test_tcb_rotations_turn_straight_from_key_to_key_as_in_openmw():
    turns = from_axis_angle(Z, np.array([0, 0.2, 1.5, 1.6]))
    curve = read_curve(models.keys(nif.NiRotData, [0, 1, 3, 4], turns, nif.KeyType.TCB))
    assert len(curve.times) == 4
    assert angle_between(curve.sample([1.5]), from_axis_angle(Z, np.array([0.525]))) < 1e-3


def test_a_key_added_to_a_tcb_rotation_leaves_the_others_as_they_are():
    turns = from_axis_angle(Z, np.array([0, 0.2, 1.5]))
    old = models.keys(nif.NiRotData, [0, 1, 3], turns, nif.KeyType.TCB)
    old.keys["tcb"] = 0.1, 0.2, 0.3
    curve = read_curve(old).select([0, 1, 0, 2])
    curve.times[2] = 2
    new = written_keys(curve, old)
    assert new.keys[[0, 1, 3]].tobytes() == old.keys.tobytes()
    assert new.keys["tcb"][2].tolist() == [0, -1, 0]


def test_an_edited_curve_keeps_its_key_type_where_that_plays_the_same():
    old = models.keys(nif.NiFloatData, [0, 1, 2, 3], [0, 1, 4, 9], nif.KeyType.TCB)
    curve = read_curve(old)
    curve.values = curve.values + 5
    assert written_keys(curve, old).key_type == nif.KeyType.TCB
    curve.values[1] += 3
    new = written_keys(curve, old)
    assert new.key_type == nif.KeyType.QUADRATIC
    assert np.allclose(read_curve(new).sample([0.5, 1.5]), curve.sample([0.5, 1.5]))


SAMPLES = [
    models.shared_parts(),
    models.levels_and_switch(),
    models.morphing(),
    models.body_part(),
    models.keyed(translations=models.keys(nif.NiPosData, [0, 2], [[0] * 3, [1] * 3], 3)),
]


@pytest.mark.parametrize("document", SAMPLES)
def test_a_scene_written_as_a_new_file_shows_the_same(document):
    scene = scene_of(document)
    written = adapter.apply(Changes(Scene(), scene), None, Context(Path("new.nif")))
    again = scene_of(nif.parse(nif.serialise(written)))
    before, after = (
        np.concatenate(list(posed_vertices(each, each.playing, 0.7).values()))
        for each in (scene, again)
    )
    assert np.allclose(np.sort(before, axis=0), np.sort(after, axis=0), atol=1e-4)


@pytest.mark.parametrize("document", SAMPLES)
def test_a_damaged_file_is_refused_or_comes_back_the_same(document):
    accepted = 0
    for data in mutations(nif.serialise(document), seed=1, count=200):
        try:
            damaged = nif.parse(data)
            scene = scene_of(damaged)
        except FormatError:
            continue
        accepted += 1
        assert (
            nif.serialise(adapter.apply(Changes(scene, scene), damaged, Context(Path("a.nif"))))
            == data
        )
    assert accepted


def test_textures_are_found_by_the_games_rules(tmp_path):
    mod, game = tmp_path / "Mod", tmp_path / "Data Files"
    for file in (
        mod / "Textures/Sub/Wall.DDS",
        mod / "Textures/Sub/wall.tga",
        game / "textures/a.bmp",
    ):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    context = Context(mod / "meshes" / "house.nif", data_folders=[game])
    for name in (r"sub\WALL.tga", "Textures/sub/wall.tga", r"C:\Data Files\textures\sub\wall.bmp"):
        assert textures.find(name, context).path == mod / "Textures/Sub/Wall.DDS"
    assert textures.find("A.bmp", context).path == game / "textures/a.bmp"
    assert textures.find("missing.dds", context) is None


@pytest.mark.parametrize(
    ("name", "file"),
    [
        (r"textures\mod\textures\a.tga", "Textures/mod/textures/a.dds"),
        (r"C:\textures\Data Files\textures\sub\a.tga", "Textures/sub/a.dds"),
        (r"bookart\map.tga", "BookArt/map.dds"),
        (r"bookart\map.tga", "Textures/bookart/map.dds"),
    ],
)
def test_a_textures_name_is_read_from_its_top_folder_on(name, file, tmp_path):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).touch()
    assert textures.find(name, Context(tmp_path / "meshes" / "a.nif")).path == tmp_path / file


@pytest.mark.parametrize(
    ("folder", "plugins"), [("tExTuReS", 3), ("Textures", 400), ("TEXTURES", 400)]
)
def test_textures_are_found_among_few_plugins_or_many(folder, plugins, tmp_path):
    (tmp_path / folder).mkdir()
    for name in [f"{folder}/a.dds", *(f"plugin {number}.esp" for number in range(plugins))]:
        (tmp_path / name).touch()
    found = textures.find("A.tga", Context(tmp_path / "meshes" / "a.nif"))
    assert found.path.samefile(tmp_path / folder / "a.dds")


def with_rotations(curves):
    document, movers = nif.Document(), []
    for rotations in curves:
        data = document.add(nif.NiKeyframeData(rotations=rotations))
        controller = document.add(nif.NiKeyframeController(data=data))
        movers.append(models.node(document, "Mover", [], controller=controller))
    return models.rooted(document, *movers)


def test_keys_that_too_many_nodes_share_are_refused():
    times = np.arange(400_000) / 5
    turns = from_axis_angle(Z, times)
    with pytest.raises(FormatError, match="more than 5,000,000 keys"):
        scene_of(with_rotations([models.keys(nif.NiRotData, times, turns)] * 13))


@pytest.mark.parametrize(("name", "number"), [("Root", 1), ("Bip01", 0)])
def test_a_moved_root_gets_another_above_it_unless_the_game_keeps_its_place(name, number):
    document = models.strips()
    document.blocks[0].name = name
    before, context = scene_of(document), Context(Path("sample.nif"))
    moved = replace(before.nodes[1], matrix=affine(np.eye(3), Z))
    adapter.apply(
        Changes(before, replace(before, nodes=before.nodes | {1: moved})), document, context
    )
    assert document.roots == [0]
    assert (document.blocks[number].name, document.blocks[number].translation) == (name, (0, 0, 1))
    assert not context.report.warnings


def test_a_dds_in_a_later_compression_gets_a_warning(tmp_path):
    file = tmp_path / "textures" / "new.dds"
    file.parent.mkdir()
    file.write_bytes(b"DDS " + bytes(80) + b"DX10")
    context = Context(tmp_path / "a.nif")
    assert textures.game_name(Texture("", str(file)), context) == r"textures\new.dds"
    assert "DXT1" in context.report.warnings[0]
