"""Soft skins, whose weights name their bones."""

from collections.abc import Mapping

import numpy as np

from ....report import Report
from ....scene import Ints, Skin
from ....scene.arrays import finite
from ...codecs import asc


def read_skin(own: asc.Skin, bone_ids: Mapping[str, int], report: Report) -> Skin:
    """`bone_ids` goes by upper-case names."""
    ids = np.array([bone_ids.get(name.upper(), 0) for name in own.bones], np.int32)
    if missing := [name for name, id in zip(own.bones, ids, strict=True) if not id]:
        message = f'"{own.mesh_name}" is weighted to {", ".join(missing[:5])}, which the file lacks'
        report.warn(message, own.mesh_name)
    bones = ids[own.bone_indices]
    used = bones != 0
    weights = finite(own.weights[used])
    return Skin.from_influences(own.vertex_indices[used], bones[used], weights, own.vertex_count)


def written_skin(
    skin: Skin, vertices: Ints, own: asc.Skin, names: Mapping[int, str], report: Report
) -> asc.Skin:
    """`own` with new weights for `vertices`. `names` has the skeleton's root first."""
    rows, bones, weights = skin.select(vertices).influences()
    used = (weights > 0) & np.isin(bones, list(names))
    rows, bones, weights = rows[used], bones[used], weights[used].astype(np.float64)
    totals = np.bincount(rows, weights, len(vertices))
    loose = np.flatnonzero(totals == 0)
    root = next(iter(names))
    if len(loose):
        message = f'{len(loose):,} vertices of "{own.mesh_name}" have no weights'
        report.warn(f'{message}, and now follow "{names[root]}"', own.mesh_name)
    if (np.abs(totals[rows] - 1) > 1e-3).any():
        report.note(f'The weights of "{own.mesh_name}" are scaled to sum to 1', own.mesh_name)
    ids, places = np.unique(np.append(bones, np.full(len(loose), root)), return_inverse=True)
    kept = ~np.isin(own.vertex_indices, vertices)
    return asc.Skin(
        own.mesh_name,
        len(skin.bones),
        own.bones + [names[id] for id in ids.tolist()],
        np.concatenate([own.vertex_indices[kept], vertices[rows], vertices[loose]]),
        np.append(own.bone_indices[kept], len(own.bones) + places),
        np.concatenate([own.weights[kept], weights / totals[rows], np.ones(len(loose))]),
    )


def blank_skin(mesh_name: str) -> asc.Skin:
    none = np.zeros(0, np.int64)
    return asc.Skin(mesh_name, 0, [], none, none, np.zeros(0))
