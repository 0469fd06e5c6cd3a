"""Objects and materials that came from other files than the model's own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bpy.types import Object, Text

from ...core.changes.donors import join
from ...core.context import Donor
from ...core.scene import Scene
from ..animation.clips import Clip
from ..capture.scene import Capture
from ..stored.source import Source


def _materials(objects: Sequence[Object]) -> list[Any]:
    return [slot.material for obj in objects for slot in obj.material_slots if slot.material]


def donor_records(objects: Sequence[Object], model: Source | None) -> list[Text]:
    if model is None or not model.kind.role.takes_parts:
        return []
    records = dict.fromkeys(each.oldbones.source for each in (*objects, *_materials(objects)))
    others = (record for record in records if record and record != model.record)
    return [record for record in others if Source(record).kind.format == model.kind.format]


def join_donors(records: Sequence[Text], original: Scene, baseline: Scene) -> dict[Text, Donor]:
    """Add their Scenes to the model's."""
    donors = {}
    for record in records:
        document, scene, its_baseline, _ = Source(record).original()
        donors[record] = Donor(document, join(original, baseline, scene, its_baseline))
    return donors


def trace_parts(
    captured: Scene, capture: Capture, clips: Sequence[Clip], donors: dict[Text, Donor]
) -> None:
    """Give each part that came from a donor its `origin` there."""

    def trace(parts: dict[int, Any], id: int, record: Text | None, stored_id: int) -> None:
        if record in donors:
            parts[id] = replace(parts[id], origin=donors[record].ids.get(stored_id, 0))

    for id, at in capture.placements.items():
        stored = (at.object.data.bones[at.bone] if at.bone else at.object).oldbones
        trace(captured.nodes, id, at.object.oldbones.source, stored.id)
    materials = {each.name: each.oldbones for each in _materials(capture.objects)}
    for id, material in captured.materials.items():
        if stored := materials.get(material.label):
            trace(captured.materials, id, stored.source, stored.id)
    for id, clip in zip(captured.animations, clips, strict=True):
        trace(captured.animations, id, clip.record, clip.id)
