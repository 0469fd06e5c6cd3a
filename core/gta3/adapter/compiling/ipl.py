"""Placements into an IPL's rows."""

from collections.abc import Mapping
from dataclasses import replace

from ...codecs import ipl
from ..district.models import District, Model


def write_instances(district: District, ids: Mapping[Model, int]) -> ipl.Document:
    source = district.source.document
    document = source if isinstance(source, ipl.Document) else ipl.Document()
    old = document.instances
    models = {placement: model for model in ids for placement in model.placements}
    renumbered = {model for model in ids if model.with_attributes.is_renumbered}
    # Every pose is worked out before the row that a copy starts from is changed.
    poses = {
        each: district.pose(each)
        for each in district.placements
        if each.moved or not (old and each.is_original)
    }
    for placement in district.placements:
        model = models[placement]
        was = placement.was if old else None
        has_row = was is not None and placement.is_original
        row = old[was.id - 1] if was else ipl.Instance(0, "")
        if not has_row:
            document.add(row := replace(row, spelling=None))
        if not has_row or placement.renamed or model in renumbered:
            row.id, row.model = ids[model], model.name
        if placement in poses:
            poses[placement].put(row)
    kept = {placement.node.id for placement in district.placements if placement.is_original}
    document.remove(*(row for id, row in enumerate(old, 1) if id not in kept))
    return document
