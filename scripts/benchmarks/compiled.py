"""Gothic's compiled files in any size. Blender cannot make them, so they are built as Documents."""

from collections.abc import Callable
from typing import Any

import numpy as np
from oldbones.core.gothic.codecs import man, materials, mdh, mdm, mesh, mmb, mrm, skin

Files = dict[str, Any]
"""Documents by file name. The first is the one to open."""


def _grid(vertices: int) -> mesh.Mesh:
    side = round(vertices**0.5)
    row, column = np.divmod(np.arange(side * side), side)
    positions = np.stack([column, np.sin(row * column), row], axis=1).astype(np.float32)
    wedges = np.zeros(len(positions), mesh.WEDGE)
    wedges["vertex"], wedges["normal"] = np.arange(len(wedges)), (0, 1, 0)
    wedges["uv"] = positions[:, ::2] / side
    firsts = np.flatnonzero((column < side - 1) & (row < side - 1))
    triangles = np.add.outer(firsts, [0, 1, side, 1, side + 1, side]).reshape(-1, 3)
    part = mesh.SubMesh(
        material=materials.Material(name="GRID"), triangles=triangles, wedges=wedges
    )
    grid = mesh.Mesh(positions=positions, submeshes=[part])
    grid.refit()
    return grid


def _hierarchy(bones: int) -> mdh.Document:
    names = ["BIP01", *(f"BIP01 {index}" for index in range(1, bones))]
    raised = (1.0, 0, 0, 0), (0, 1.0, 0, 5.0), (0, 0, 1.0, 0), (0, 0, 0, 1.0)
    nodes = [mdh.Node(name=n, parent=(at - 1) // 2, matrix=raised) for at, n in enumerate(names)]
    return mdh.Document(nodes=nodes, checksum=mdh.checksum_of(names))


def _skinned(vertices: int, bones: int) -> Files:
    hierarchy, grid = _hierarchy(bones), _grid(vertices)
    weights = np.zeros(len(grid.positions), skin.WEIGHT)
    weights["vertex"], weights["weight"] = np.arange(len(weights)), 1
    weights["node"], weights["position"] = np.arange(len(weights)) % bones, grid.positions
    model = mdm.Document(skins=[skin.Skin(mesh=grid, weights=weights)], checksum=hierarchy.checksum)
    return {"model.mdm": model, "model.mdh": hierarchy}


def _morphing(vertices: int, frames: int) -> Files:
    grid = _grid(vertices)
    offsets = np.random.default_rng(0).random((frames, *grid.positions.shape), np.float32)
    wave = mmb.Animation(name="S_WAVE", vertices=np.arange(len(grid.positions)), samples=offsets)
    document = mmb.Document(name="A", mesh=grid, rest_positions=grid.positions, animations=[wave])
    return {"model.mmb": document}


def _moving(frames: int, bones: int) -> Files:
    hierarchy = _hierarchy(bones)
    samples = np.zeros((frames, bones), man.SAMPLE)
    waves = np.sin(np.arange(frames)[:, None, None] / 100 + np.arange(bones * 4).reshape(-1, 4))
    samples["rotation"] = man.pack_rotations(waves + np.array([0, 0, 0, 2]))
    animation = man.Document(
        name="S_WAVE", nodes=np.arange(bones), samples=samples, checksum=hierarchy.checksum
    )
    man.set_positions(animation, waves[..., :3])
    return {"model-s_wave.man": animation, "model.mdh": hierarchy}


CASES: list[tuple[str, Callable[[int], Files], int]] = [
    ("vertices", lambda count: {"model.mrm": mrm.Document(mesh=_grid(count))}, 2_500),
    ("vertices", lambda count: _skinned(count, 20), 2_500),
    ("vertices", lambda count: _morphing(count, 10), 2_500),
    ("bones", lambda count: _skinned(2_500, count), 25),
    ("morphs", lambda count: _morphing(1_000, count), 10),
    ("keys a bone", lambda count: _moving(count, 10), 100),
]
