"""What Blender shows is what the file gets, or the export names the object and the cause."""

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from support import random_scenes as features
from support.blender import clear, farthest
from support.instancing import rendered_vertices
from support.random_scenes import random_scene, unlit_boards

SEEDS = range(6)
FRAMES = (0, 4, 9, 15)
ONE_TEXTURE = {features.multiplied_image: "dark", features.glowing_image: "glow"}
CANNOT_HOLD = {
    "nif": {features.procedural: "Bake for Game"},
    "asc": {
        features.procedural: "Bake for Game",
        features.vertex_colours: "colours",
        **ONE_TEXTURE,
    },
    "pkmdl": {
        features.procedural: "Bake for Game",
        features.vertex_colours: "colours",
        features.moving_object: "only bones",
        **ONE_TEXTURE,
    },
}
"""The features that a format has no place for, with words of the cause."""


@pytest.mark.usefixtures("blender")
@pytest.mark.parametrize("extension", CANNOT_HOLD)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_scene_comes_back_as_it_was_seen(seed, extension, tmp_path):
    sketch, shapes, looks = random_scene(seed, tmp_path)
    lost = {each: CANNOT_HOLD[extension].get(each) for each in (*shapes, *looks)}
    path = tmp_path / "Data" / "Meshes" / f"scene.{extension}"
    path.parent.mkdir(parents=True)
    warnings = export_file(path).warnings
    for feature, cause in lost.items():
        name = "Lift" if feature is features.moving_object else feature.__name__
        assert not cause or any(name in each and cause in each for each in warnings), (
            name,
            warnings,
        )

    for obj in bpy.context.scene.objects:
        obj.hide_set(False)
    stuck = [bpy.data.objects["Lift"]] if lost.get(features.moving_object) else []
    seen = [rendered_vertices((sketch.start + at) / 24, sketch.cutters + stuck) for at in FRAMES]
    pictures = unlit_boards(tmp_path)
    clear()
    objects = import_file(path).objects
    stuck = [obj for obj in objects if stuck and obj.name.startswith("Lift")]
    for frame, wanted in zip(FRAMES, seen, strict=True):
        got = rendered_vertices(frame / 24, stuck)
        gap = max(farthest(wanted, got), farthest(got, wanted)) / np.ptp(wanted, axis=0).max()
        assert gap < 1e-3, (frame, shapes)
    for feature, wanted, got in zip(looks, pictures, unlit_boards(tmp_path), strict=True):
        assert wanted.std() > 0.03
        difference = np.abs(wanted - got).mean()
        assert lost[feature] or difference < 0.02, feature


def test_the_seeds_draw_every_feature(blender, tmp_path):
    drawn = set()
    for seed in SEEDS:
        clear()
        _, shapes, looks = random_scene(seed, tmp_path)
        drawn |= {*shapes, *looks}
    assert drawn == {*features.SHAPES, *features.LOOKS}
