"""A Painkiller level of 200,000 triangles: beside PK_tools, and against one of a tenth of that."""

from pathlib import Path
from tempfile import mkdtemp

import bpy
import numpy as np
import oldbones.core
from oldbones.core.painkiller.codecs import mpk
from oldbones.core.painkiller.codecs.world_mesh import TWO_UV_SETS, box_round
from oldbones.core.scene.arrays import unit

from . import scaling
from .peers import Bench, compare, enabled

TRIANGLES = 200_000
_COLUMNS, _ROWS = 25, 20
"""A mesh has 1,000 triangles."""
_MESHES_A_LIGHT_MAP = 10


def _hill(number: int) -> mpk.Mesh:
    """With two materials and a light map."""
    z, x = np.indices((_ROWS + 1, _COLUMNS + 1)).reshape(2, -1)
    uv = np.stack([x / _COLUMNS, z / _ROWS], axis=1)
    x, z = x + number % 20 * _COLUMNS, z + number // 20 * _ROWS
    vertices = np.zeros(len(x), TWO_UV_SETS)
    vertices["position"] = np.stack([x, np.sin(x / 3) + np.sin(z / 3), z], axis=1)
    vertices["uv"], vertices["second_uv"] = 4 * uv, uv
    normals = unit(np.stack([-np.cos(x / 3), np.full(len(x), 3), -np.cos(z / 3)], axis=1))
    corners = np.arange(len(x)).reshape(_ROWS + 1, -1)[:-1, :-1].reshape(-1, 1)
    indices = corners + np.array([0, 1, _COLUMNS + 2, 0, _COLUMNS + 2, _COLUMNS + 1])
    half = len(corners)
    runs = [
        mpk.Run(
            first_index=3 * half * side,
            triangle_count=half,
            colour=mpk.Layer(texture=f"ground{(number + side) % 5}"),
            light_map=mpk.Layer(texture=f"light{number // _MESHES_A_LIGHT_MAP}"),
        )
        for side in range(2)
    ]
    return mpk.Mesh(
        name=f"hill{number}",
        uv_sets=2,
        vertices=vertices,
        normals=normals.astype(np.float32),
        box=box_round(vertices["position"]),
        indices=indices.astype(np.uint16).ravel(),
        runs=runs,
    )


def level(triangles: int, scratch: Path) -> Path:
    path = Path(mkdtemp(dir=scratch), "hills.mpk")
    meshes = [_hill(number) for number in range(triangles // (2 * _COLUMNS * _ROWS))]
    oldbones.core.write(mpk.Document(meshes=meshes), path)
    return path


def beside_pk_tools(bench: Bench, folder: Path) -> None:
    with enabled(folder / "io_scene_pk2004"):
        tool = bpy.ops.import_scene.pkmpk, bpy.ops.export_scene.pkmpk
        times = bench.race(level(TRIANGLES, bench.scratch), tool)
    compare(f"An MPK of {TRIANGLES:,} triangles", "PK_tools", times)


def tenfold(scratch: Path, repeats: int) -> None:
    pair = [level(size, scratch) for size in (TRIANGLES // 10, TRIANGLES)]
    scaling.growth(f"{TRIANGLES:,} triangles", pair, repeats)
