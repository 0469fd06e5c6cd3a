"""What ten times as much of one thing costs, on files that are modelled here from nothing."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import bpy
import numpy as np
from oldbones.addon import export_file, import_file
from oldbones.core import write

from . import compiled
from .timing import Trip, best, empty_scene, in_and_out, milliseconds, row, silenced, update


def _grid(vertices: int) -> Any:
    side = round(vertices**0.5) - 1
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side)
    return bpy.context.object


def _rigged(bones: int, keys: int = 2, actions: int = 1) -> None:
    body = _grid(400)
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    made = list(rig.data.edit_bones)
    made[0].name = "Bip01"
    for index in range(1, bones):
        made.append(bone := rig.data.edit_bones.new(f"Bip01 {index}"))
        bone.head, bone.tail = (index / bones, 0, 1), (index / bones, 1, 1)
        bone.parent = made[(index - 1) // 2]
    bpy.ops.object.mode_set(mode="OBJECT")
    body.parent = body.modifiers.new("Armature", "ARMATURE").object = rig
    for index, bone in enumerate(rig.pose.bones):
        body.vertex_groups.new(name=bone.name).add(range(index, 400, bones), 1, "REPLACE")
    for _ in range(actions):
        rig.animation_data_create().action = None
        for bone in rig.pose.bones:
            for frame in range(keys):
                bone.location.x = np.sin(frame)
                bone.keyframe_insert("location", frame=frame)


def _morphing(morphs: int) -> None:
    obj = _grid(1000)
    obj.shape_key_add()
    for index in range(morphs):
        key = obj.shape_key_add(from_mix=False)
        key.data[index].co.z = 1
        for frame, key.value in enumerate((0, 1, 0), index):
            key.keyframe_insert("value", frame=frame)


def _components(count: int) -> None:
    shape = _grid(9)
    for index in range(1, count):
        copy = shape.copy()
        copy.name, copy.location.x = f"part{index}", index
        bpy.context.scene.collection.objects.link(copy)


_CASES: list[tuple[str, Callable[[int], object], int, tuple[str, ...]]] = [
    ("vertices", _grid, 2_500, ("nif", "pkmdl", "asc", "a3d", "col")),
    ("keys a bone", lambda keys: _rigged(10, keys), 100, ("nif", "pkmdl", "asc")),
    ("bones", _rigged, 30, ("nif", "pkmdl", "asc")),
    ("morphs", _morphing, 10, ("nif", "asc", "mms")),
    ("animations", lambda actions: _rigged(20, 10, actions), 6, ("pkmdl", "mds")),
    ("components", _components, 200, ("nif", "a3d", "ipl", "col")),
]


def _trip(path: Path) -> Trip:
    (path.parent / "out").mkdir()
    save = partial(export_file, path.parent / "out" / path.name, all_actions=True)
    return Trip(partial(import_file, path), save)


def peak_memory(trip: Trip) -> int:
    """The most that Python and numpy held."""
    tracemalloc.start()
    in_and_out([trip], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(what: str, pair: list[Path], repeats: int) -> None:
    trips = list(map(_trip, pair))
    steps = [step for trip in trips for step in (trip.clear, trip.load, update, trip.save)]
    _, load, first_update, save = best(steps, repeats).reshape(2, -1).T
    shown = load + first_update
    memory = map(peak_memory, trips)
    factors = [f"{large / small:.1f}" for small, large in (shown, load, save, memory)]
    case = f"{pair[0].suffix[1:].upper()}, {what}"
    row(case, milliseconds(shown[1]), milliseconds(save[1]), *factors)


def tenfold(scratch: Path, repeats: int) -> None:
    for what, model, count, extensions in _CASES:
        paths: dict[str, list[Path]] = {extension: [] for extension in extensions}
        for size in (count, 10 * count):
            with silenced():
                empty_scene()
                model(size)
            for extension in extensions:
                (folder := scratch / f"{size} {what} {extension}").mkdir()
                paths[extension].append(folder / f"model.{extension}")
                export_file(paths[extension][-1], all_actions=True, first_id=1000)
        for pair in paths.values():
            growth(f"{10 * count:,} {what}", pair, repeats)
    for what, files, count in compiled.CASES:
        pair = [_written(files(size), scratch) for size in (count, 10 * count)]
        growth(f"{10 * count:,} {what}", pair, repeats)


def _written(files: compiled.Files, scratch: Path) -> Path:
    folder = Path(mkdtemp(dir=scratch))
    for name, document in files.items():
        write(document, folder / name)
    return folder / next(iter(files))
