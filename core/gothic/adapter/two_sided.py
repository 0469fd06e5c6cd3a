"""Back-to-back faces share their vertices in a file, but in Blender each side has its own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...changes.mesh import merged_mesh
from ...scene import Ints, Mesh
from ...scene.arrays import rows_differ
from ...scene.mesh import Weld
from ...scene.welding import shown_meshes

_ROUNDING = 5e-7
"""What Blender's 32 bits lose of a position, as a share of it."""


class Parted(NamedTuple):
    """Both meshes in the file's order, with a further vertex wherever the sides now differ."""

    old: Mesh
    new: Mesh
    copied: Ints
    """For each further vertex, the one that it came from."""


def parted(old: Mesh, new: Mesh) -> Parted | None:
    """None if more has happened to the faces than that their sides were edited apart."""
    for weld in (True, False):
        (shown,) = shown_meshes([old], weld=weld)
        same_count = len(shown.positions) == len(new.positions)
        if shown.weld and same_count and np.array_equal(shown.triangles, new.triangles):
            return _parted(old, shown, shown.weld, new)
    return None


def _parted(old: Mesh, shown: Mesh, weld: Weld, new: Mesh) -> Parted | None:
    twins = weld.shown[weld.source]
    differs = [rows_differ(table, table[twins]) for table in new.vertex_tables()]
    apart = np.flatnonzero(np.any(differs, axis=0))
    source, triangles = weld.source.copy(), old.triangles.copy()
    source[apart] = len(old.positions) + np.arange(len(apart))
    on_copies = np.isin(shown.triangles, apart)
    triangles[weld.faces] = np.where(on_copies, source[shown.triangles], triangles[weld.faces])
    vertices = np.append(np.arange(len(old.positions)), weld.source[apart])
    widened = old.select(vertices, np.arange(len(triangles)), triangles)
    widened.in_file_order = True
    baseline = replace(
        shown, flat=new.flat, weld=Weld(np.append(weld.shown, apart), source, weld.faces)
    )
    unmoved = np.isclose(new.positions, shown.positions, rtol=_ROUNDING, atol=0)
    current = replace(new, positions=np.where(unmoved, shown.positions, new.positions))
    edited = merged_mesh(widened, baseline, current)
    return Parted(widened, edited, weld.source[apart]) if edited.in_file_order else None
