"""Placements and cull zones into an IPL's rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from math import dist

from ....errors import FormatError
from ...codecs import ipl
from ...properties import PART, ZONE
from ..district import geometry
from ..district.models import District, Model
from ..rows.poses import Pose
from ..rows.zones import zone_row, zone_rows

_TEXT_NOISE = 1e-5
_MAX_IN_ONE_SPOT = 16


def write_instances(
    district: District, ids: Mapping[Model, int], placed: Callable[[], Iterable[ipl.Instance]]
) -> ipl.Document:
    """`placed` gives the rows of the file that is written to."""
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
    _write_zones(document, district)
    if document is not source:
        _keep_numbers(document.instances, placed())
    return document


def _keep_numbers(rows: Iterable[ipl.Instance], placed: Iterable[ipl.Instance]) -> None:
    """An A3D has fewer digits than an IPL, and that is no reason to change a row."""

    def spot(row: ipl.Instance) -> Hashable:
        return row.model.lower(), *(round(each, 2) for each in row.position)

    known = defaultdict(list)
    for row in placed:
        known[spot(row)].append(row)
    for row in rows:
        numbers = list(chain(*Pose.of(row)))
        for old in known[spot(row)][:_MAX_IN_ONE_SPOT]:
            if dist(numbers, list(chain(*Pose.of(old)))) <= _TEXT_NOISE:
                Pose.of(old).put(row)
                row.spelling = old.spelling
                break


def _write_zones(document: ipl.Document, district: District) -> None:
    places = zone_rows(document)
    nodes = district.source.changes.before.nodes.values()
    ids = sorted(node.id for node in nodes if PART.of(node.properties) == ZONE)
    # An import by version 0.2 has no zones among its nodes, and they stay as they are.
    old = {
        id: (section, at, str(section.rows[at]))
        for id, (section, at) in zip(ids, places, strict=False)
    }
    for zone in district.zones:
        if zone.reshaped and not geometry.is_upright_box(zone):
            raise FormatError(
                f'the cull zone "{zone.label}" is not an upright box. Clear its rotation'
            )
        row = old[zone.was.id][2] if zone.was else None
        if zone.edited or row is None:
            corners = geometry.box_of(zone) if zone.reshaped else None
            row = zone_row(corners, zone.node.properties, row)
        if zone.was and zone.was.id == zone.node.id:
            section, at, _ = old[zone.was.id]
            section.rows[at] = row
        else:
            document.section("cull").rows.append(row)
    kept = {zone.node.id for zone in district.zones}
    for id, (section, at, _) in reversed(old.items()):
        if id not in kept:
            del section.rows[at]
