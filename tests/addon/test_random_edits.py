"""Whatever a user does to a model, the exported file shows what Blender showed.

OLDBONES_SEEDS sets how many sequences are tried for each kind of model, or a range such as 40:60.
"""

import os
import shutil
from random import Random

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.clips import find_clips
from oldbones.addon.animation.switching import switch_to
from support import random_edits as edits
from support.blender import armature, assert_same_shape, clear, exported, meshes, seen_vertices
from support.model_kinds import EVERY_FILE, KINDS

SEEDS = range(*map(int, os.environ.get("OLDBONES_SEEDS", "2").split(":")))
FRAMES = (0, 1, 2, 6, 12, 24)


def seen_at(frame):
    """The vertices, or the joints of a bare skeleton."""
    render = bpy.context.scene.render
    if not meshes():
        return np.array([bone.head for bone in armature().pose.bones])
    for block in (block for keys in bpy.data.shape_keys for block in keys.key_blocks):
        # Join leaves a value without its keys. Like a pose, that is no part of a file.
        block.value = 0
    return seen_vertices(frame * render.fps_base / render.fps)


def seen_in_each_animation():
    """By the animation's name, where there are several."""
    clips = find_clips(list(bpy.context.scene.objects))
    if len(clips) < 2:
        return {"": list(map(seen_at, FRAMES))}
    seen = {}
    for clip in clips:
        switch_to(clip, clips)
        seen[clip.name.lower()] = list(map(seen_at, FRAMES))
    return seen


@pytest.mark.parametrize("seed", [pytest.param(SEEDS[0], marks=pytest.mark.windows), *SEEDS[1:]])
@pytest.mark.parametrize("name", KINDS)
def test_the_file_shows_what_blender_showed(blender, tmp_path, name, seed):
    kind, random = KINDS[name], Random(f"{name} {seed}")
    (mod := tmp_path / "mod").mkdir()
    kind.make(mod / kind.name)
    untouched = shutil.copytree(mod, tmp_path / "untouched") / kind.name
    clear()
    import_file(mod / kind.name)
    storing = [edits.reopen(tmp_path), edits.append_elsewhere(tmp_path)]
    for edit in random.choices([*kind.edits, *storing], k=7):
        print(edit.__qualname__)
        edit(random)
    paths = [mod / each for each in kind.saved_as or [kind.name]]
    for path in paths:
        print(export_file(path, **EVERY_FILE).warnings)
    before = seen_in_each_animation()

    original = untouched.read_bytes()
    import_file(untouched)
    assert exported(untouched) == original, "the edited model disturbed a second one"

    clear()
    import_file(paths[0])
    after = seen_in_each_animation()
    assert after.keys() == before.keys()
    for animation, poses in before.items():
        for old, new in zip(poses, after[animation], strict=True):
            assert_same_shape(old, new * kind.turn)
