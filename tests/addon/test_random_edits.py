"""Whatever a user does to a model, the exported file shows what Blender showed.

OLDBONES_SEEDS sets how many sequences are tried for each kind of model.
"""

import os
from random import Random

import bpy
import pytest
from oldbones.addon import export_file, import_file
from support import random_edits as edits
from support.blender import assert_same_shape, clear, seen_vertices
from support.rigs import key, sway, tentacle

SEEDS = range(int(os.environ.get("OLDBONES_SEEDS", "3")))
TIMES = (0, 0.25, 0.5, 1)


def props():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=5, location=(1, 2, 0))
    bpy.ops.mesh.primitive_cone_add(vertices=7, rotation=(0, 0, 0.4))


def morphing():
    props()
    cone = bpy.context.object
    cone.shape_key_add(name="Basis")
    block = cone.shape_key_add(name="Lean")
    block.data[7].co.x += 1
    key(block, "value", {0: 0, 24: 1})


def rigged():
    rig, _ = tentacle()
    sway(rig)
    for bone in rig.data.bones:
        bone.name = f"Bip01 {bone.name}"


KINDS = {
    "static nif": (props, "nif", []),
    "morphing nif": (morphing, "nif", edits.MORPHS),
    "rigged nif": (rigged, "nif", edits.BONES + edits.MORPHS),
    "rigged pkmdl": (rigged, "pkmdl", edits.BONES),
    "static asc": (props, "asc", []),
    "morphing asc": (morphing, "asc", edits.MORPHS),
    "rigged asc": (rigged, "asc", edits.BONES),
    "a3d": (props, "a3d", []),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_file_shows_what_blender_showed(blender, tmp_path, kind, seed):
    model, extension, special = KINDS[kind]
    model()
    export_file(tmp_path / f"first.{extension}", all_actions=True)
    clear()
    import_file(tmp_path / f"first.{extension}")
    random = Random(f"{kind} {seed}")
    storing = [edits.reopen(tmp_path), edits.append_elsewhere(tmp_path)]
    for edit in random.choices([*edits.SHAPES, *edits.TREE, *storing, *special, *special], k=7):
        print(edit.__qualname__)
        edit(random)
    seen = [seen_vertices(time) for time in TIMES]
    print(export_file(tmp_path / f"second.{extension}", all_actions=True).warnings)
    clear()
    import_file(tmp_path / f"second.{extension}")
    for time, before in zip(TIMES, seen, strict=True):
        assert_same_shape(before, seen_vertices(time))
