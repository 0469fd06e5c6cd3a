"""A mesh's weights as the game needs them: on its own bones, and summing to 1."""

from collections.abc import Mapping

import numpy as np

from ....report import Report
from ....scene import Ints, Node, Skin
from ...codecs.pkmdl import Influences

STILL = np.iinfo(np.int32).max
"""Stands for the bone that takes what follows no bone, until the skeleton is settled."""


def fitted_skin(node: Node, skin: Skin, old: Skin | None, bones: set[int], report: Report) -> Skin:
    """Rows that equal those of `old`, the file's skin of the same vertices, stay as they are."""
    edited = np.ones(len(skin.bones), bool) if old is None else skin.repainted_since(old)
    counts = np.isin(skin.bones, list(bones)) & (skin.weights > 0)
    weights = np.where(counts, skin.weights, 0)
    totals = weights.sum(axis=1)
    uneven = edited & (totals > 0) & (np.abs(totals - 1) > 1e-6)
    weights[uneven] /= totals[uneven, None]
    if astray := int((uneven & (np.abs(totals - 1) > 1e-3)).sum()):
        report.warn(
            f'"{node.name}": scaled the weights of {astray:,} vertices to sum to 1', node.name
        )
    result = Skin(
        np.where(edited[:, None], skin.bones * counts, skin.bones),
        np.where(edited[:, None], weights, skin.weights),
    )
    unweighted = edited & (totals == 0)
    result.bones[unweighted, 0], result.weights[unweighted, 0] = STILL, 1
    return result


def influences(skin: Skin, index_of: Mapping[int, int]) -> Influences:
    vertices, bones, weights = skin.influences()
    counts = np.bincount(vertices, minlength=len(skin.bones))
    return Influences(
        counts=counts, bones=bone_indices(bones, index_of), weights=weights.astype(np.float32)
    )


def bone_indices(ids: Ints, index_of: Mapping[int, int]) -> Ints:
    known = np.array(sorted(index_of), np.int64)
    indices = np.array([index_of[id] for id in known.tolist()], np.uint16)
    return indices[np.searchsorted(known, ids).clip(0, len(known) - 1)]
