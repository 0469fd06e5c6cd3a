"""A glb is judged by a player of our own that follows the glTF specification."""

import numpy as np
from oldbones.core import write
from support import painkiller_samples
from support.command import EXAMPLES, converted, needs_blender, oldbones, picture, red_skin, square
from support.corpus import corpus_file, expected
from support.gltf import Gltf, gap

pytestmark = needs_blender


def test_every_animation_arrives_by_name_with_its_keys_between_frames(tmp_path):
    source = square(tmp_path / "square.pkmdl")
    for name, time in (("walk", 0.5), ("twitch", 0.0123)):
        animation = painkiller_samples.animation()
        animation.tracks[0].keys["time"][1] = time
        write(animation, tmp_path / f"square.{name}.ani")
    red_skin(tmp_path)
    result = oldbones("convert", source, "-o", tmp_path / "square.glb", "--scale", 2)
    assert (result.returncode, result.stdout) == (0, f"{tmp_path / 'square.glb'}\n")
    gltf = Gltf(tmp_path / "square.glb")
    assert sorted(gltf.animations) == ["twitch", "walk"]
    assert np.isclose(gltf.key_times("twitch"), 0.0123).any()
    assert gap([[2, -6, 4]], gltf.vertices("twitch", 0.0123)) < 1e-4
    assert gap([[1, -3, 2]], gltf.vertices("walk", 0.25)) < 1e-4
    (tmp_path / "skin.png").write_bytes(gltf.view(gltf.json["images"][0]["bufferView"]))
    assert picture(tmp_path / "skin.png")[0, 0].tolist() == [1, 0, 0, 1]


def test_the_examples_move_in_a_glb_as_they_do_in_blender(blender, tmp_path):
    from oldbones.addon import import_file
    from support.blender import clear, seen_vertices

    for name in ("bow", "head"):
        converted(EXAMPLES / f"{name}.nif", tmp_path / f"{name}.glb")
        gltf = Gltf(tmp_path / f"{name}.glb")
        clear()
        import_file(EXAMPLES / f"{name}.nif")
        animation = next(iter(gltf.animations))
        times = np.linspace(0, gltf.key_times(animation)[-1], 14)
        poses = [gltf.vertices(animation, time) for time in times]
        size = np.ptp(poses[0], axis=0).max()
        assert np.ptp(poses, axis=0).max() > size / 100
        for time, pose in zip(times, poses, strict=True):
            assert gap(pose[::7], seen_vertices(time)) < size / 1000


REAL = ["knight.uneven.ani", "knight.grow.ani", "worm.stretch.ani", "mesh0.mrm"]


def test_real_files_strike_their_expected_poses_in_a_glb(tmp_path):
    paths = [corpus_file(name) for name in REAL]
    assert oldbones("convert", *paths, "-o", tmp_path, "--scale", 1, "--jobs", 1).returncode == 0
    for path in paths:
        gltf, entry = Gltf(tmp_path / f"{path.stem}.glb"), expected(path)
        for pose in entry["poses"]:
            cloud = gltf.vertices(next(iter(gltf.animations), None), pose["time"])
            assert gap(pose["points"], cloud) <= entry["tolerance"], path.name


def test_a_creatures_own_timeline_and_its_kf_become_one_animation(blender, tmp_path):
    from oldbones.addon import import_file
    from support.blender import clear, seen_vertices

    path = corpus_file("xr0_s-fish_blind.nif")
    converted(path, tmp_path / "fish.glb")
    clear()
    import_file(path)
    pose = Gltf(tmp_path / "fish.glb").vertices(path.stem, 11.8)
    assert gap(pose[::7], seen_vertices(11.8)) < 2e-3
