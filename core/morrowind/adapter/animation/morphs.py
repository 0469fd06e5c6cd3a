"""Morph targets as a Mesh's morphs, with names for what they do."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....report import Report
from ....scene import Curve, Marker, Morph
from ...codecs import nif
from .controllers import data_of, playing
from .curves import read_curve
from .text_keys import group_span

HEAD_GROUPS = ("Talk", "Blink")
MAX_MORPHS = 1_000


def is_head(markers: Sequence[Marker]) -> bool:
    return any(group_span(markers, group) for group in HEAD_GROUPS)


def morpher_of(
    document: nif.Document, shape: Any, vertices: int, report: Report | None = None
) -> Any:
    """The shape's morph controller, unless its targets do not fit the shape."""
    _, controller = playing(document, shape, nif.NiGeomMorpherController)
    morphs = controller and data_of(document, controller).morphs
    if not morphs:
        return None
    if len(morphs[0].vertices) == vertices and vertices and len(morphs) <= MAX_MORPHS:
        return controller
    if report:
        report.warn(
            f'"{shape.name}" has {vertices:,} vertices, and {len(morphs):,} morphs for '
            f"{len(morphs[0].vertices):,}. They are kept in the file, but not shown",
            shape.name,
        )
    return None


def read_morphs(
    data: nif.NiMorphData, markers: Sequence[Marker]
) -> tuple[list[Morph], list[Curve | None]]:
    base, *targets = data.morphs
    curves = [read_curve(target) for target in targets]
    morphs = [
        Morph(name, target.vertices if data.relative else target.vertices - base.vertices)
        for name, target in zip(_names(curves, markers), targets, strict=True)
    ]
    return morphs, curves


def _names(curves: Sequence[Curve | None], markers: Sequence[Marker]) -> list[str]:
    """A head's morph is named for the group of text keys in which it rises highest."""
    names = [f"Morph {number}" for number in range(1, len(curves) + 1)]
    for group in HEAD_GROUPS:
        if span := group_span(markers, group):
            inside = np.linspace(*span, 12)[1:-1]
            heights = [
                curve.sample(inside).max() if curve and name not in HEAD_GROUPS else 0
                for curve, name in zip(curves, names, strict=True)
            ]
            if heights and max(heights) > 0.1:
                names[int(np.argmax(heights))] = group
    return names
