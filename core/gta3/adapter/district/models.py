"""What is exported: the placements, the models that they place, and the file they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ....changes import Changes
from ....context import Context, Edit
from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Node
from ....scene.arrays import finite
from ....scene.transforms import IDENTITY, is_sheared, transform_points
from ....text import listed
from ...codecs import a3d, col, ide, ipl
from ..rows.names import for_row, without_suffix
from ..rows.poses import Pose, matrices
from .aspects import ATTRIBUTES, COLLISION, LIGHTS, PARTS, Aspect
from .finding import Finder
from .placements import Placement

NO_COMPONENT = (
    "there is no component to write. Export shapes together with their empty, "
    "or add one with Add > GTA III"
)
_MAP_FILES = a3d.Document, col.Document, ide.Document, ipl.Document
_UNMOVED = 1e-3
"""In metres."""
_SHEAR = 1e-4
"""The cosine between two axes above which a lost shear is reported."""


@dataclass(eq=False)
class Model:
    """The game has one definition and one collision for all placements of a name."""

    name: str
    placements: list[Placement] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def is_new(self) -> bool:
        return all(each.renamed for each in self.placements)

    @cached_property
    def with_attributes(self) -> Placement:
        """The placement whose attributes count."""
        return self._lead(ATTRIBUTES)

    @cached_property
    def with_collision(self) -> Placement:
        """The placement whose shapes and bounds count."""
        return self._lead(COLLISION)

    @cached_property
    def with_parts(self) -> Placement:
        return self._lead(PARTS)

    @cached_property
    def with_lights(self) -> Placement:
        return self._lead(LIGHTS)

    def _lead(self, aspect: Aspect) -> Placement:
        def weight(each: Placement) -> tuple[int, ...]:
            edits = len(aspect.edits(each)) if aspect.is_edited(each) else -1
            return not each.is_instance, edits, not each.renamed, aspect.amount(each)

        return max(self.placements, key=weight) if self.placements[1:] else self.placements[0]

    def compare_placements(self, aspect: Aspect, report: Report) -> None:
        """Refuses where the placement that counts lacks another's edit."""
        lead = self._lead(aspect)
        others = [
            each
            for each in self.placements
            if each is not lead and not each.is_instance
            if aspect.is_edited(each) or (aspect.amount(each) and not each.renamed)
        ]
        if not others:
            return
        chosen, edits = aspect.value(lead), aspect.edits(lead)
        differing = [each for each in others if aspect.value(each) != chosen]
        remedy = "Rename one to make it a model of its own"
        rivals = [
            each.label
            for each in differing
            if (lead.renamed and not each.renamed)
            or (aspect.is_edited(each) and not aspect.edits(each) <= edits)
        ]
        if rivals:
            raise FormatError(
                f'"{lead.label}" and {listed(rivals)} are one model to the game, but differ in '
                f"their {aspect.noun}. Make them the same, or {remedy.lower()}"
            )
        if differing:
            names = listed(each.label for each in differing)
            report.warn(
                f'All placements of "{self.name}" get the {aspect.noun} of "{lead.label}", also '
                f"{names}. {remedy}",
                lead.name,
            )


def _left_its_shapes(placement: Placement, old: Pose) -> bool:
    shapes = placement.shapes
    if not shapes or not all(shape.reshaped and shape.at_home for shape in shapes):
        return False
    shape, world = shapes[0], matrices([old])[0]
    if shape.was is None or np.abs(world - placement.world).max() <= _UNMOVED:
        return False
    then = _corner(shape.was, world @ shape.was.matrix)
    now = _corner(shape.node, placement.world @ shape.matrix)
    return bool(np.abs(then - now).max() <= _UNMOVED)


def _corner(shape: Node, world: Floats) -> Floats:
    """The least of its points in the world."""
    points = shape.mesh.positions if shape.mesh else np.zeros((0, 3))
    points = finite(points) if len(points) else np.zeros((1, 3))
    return transform_points(world, points).min(axis=0)


class District:
    def __init__(self, changes: Changes, document: Any, context: Context) -> None:
        self.context = context
        self.report = context.report
        self.source = Edit(changes, document, context.path, context.companions)
        # The objects of a DFF are as new to a map as any others.
        if context.source and isinstance(context.source.document, _MAP_FILES):
            self.source = context.source
        finder = Finder(self.source.changes, self.report)
        self.placements, self.zones = finder.placements, finder.zones
        if context.animations():
            self.report.warn("GTA III's maps hold no animation, so everything is written at rest")
        self._posed: Sequence[Any] = ()
        self._poses: dict[Placement, Pose] = {}
        if isinstance(self.source.document, a3d.Document):
            self._posed = self.source.document.components
        elif isinstance(self.source.document, ipl.Document):
            self._posed = self.source.document.instances
            self._leave_out_groups()

    def _leave_out_groups(self) -> None:
        """A map has no tree, so a new, bare empty above placements only holds them together."""
        parents = {each.parent for each in self.placements}
        groups = {
            each: each.label
            for each in self.placements
            if each in parents
            and not (each.was or each.shapes or each.parts or each.lights or each.node.properties)
        }
        if groups:
            self.placements = [each for each in self.placements if each not in groups]
            self.report.note(f"Taken for groups, and not placed: {listed(groups.values())}")

    def pose(self, placement: Placement) -> Pose:
        if placement not in self._poses:
            self._poses[placement] = self._new_pose(placement)
        return self._poses[placement]

    def _new_pose(self, placement: Placement) -> Pose:
        was = placement.was if self._posed else None
        old = Pose.of(self._posed[was.id - 1]) if was else Pose()
        if was and not placement.moved:
            return old
        if was and placement.is_original and _left_its_shapes(placement, old):
            self.report.warn(
                f'"{placement.label}" has moved but its shapes have not, as after Object > Apply. '
                "The visible model follows the empty, and so leaves its collision",
                placement.name,
            )
        # In a tree, Blender works a place out from larger numbers, each with its rounding.
        nested = placement.parent or (was and was.parent)
        turn = (was.matrix if was else IDENTITY)[:3, :3]
        if not nested and np.array_equal(placement.world[:3, :3], turn):
            return old.shifted_to(placement.world, 0.0)
        if is_sheared(placement.world, _SHEAR):
            raise FormatError(
                f'"{placement.label}" is sheared by the scale above it, which a map cannot hold. '
                "Scale its parent evenly, or clear its parent"
            )
        worlds = [each.world[:3, 3] for each in (placement, placement.parent) if each]
        return old.moved_to(placement.world, float(np.abs(worlds).max()) if nested else 0.0)

    def model_name(self, placement: Placement) -> str:
        if placement.renamed or isinstance(self.source.document, a3d.Document):
            return without_suffix(placement.name)
        return placement.name

    @cached_property
    def models(self) -> list[Model]:
        """In the order of their first placements."""
        fitted = cache(partial(for_row, report=self.report))
        models: dict[str, Model] = {}
        for placement in self.placements:
            name = fitted(self.model_name(placement))
            if (key := name.lower()) not in models:
                models[key] = Model(name)
            models[key].placements.append(placement)
        return list(models.values())

    def own_models(self) -> list[Model]:
        """For saving an IDE or COL, where each record stays one even if its name is taken twice."""
        models: list[Model] = []
        by_name: dict[str, Model] = {}
        for placement in sorted(self.placements, key=lambda each: each.is_instance):
            name = self.model_name(placement)
            name = for_row(name, self.report) if placement.renamed else name
            if placement.is_instance and name.lower() in by_name:
                continue
            if placement.is_original or name.lower() not in by_name:
                models.append(Model(name, [placement]))
                by_name.setdefault(name.lower(), models[-1])
            else:
                raise FormatError(
                    f'the file has a model "{name}" already. '
                    f'Rename "{placement.label}" to make it a model of its own, or delete it'
                )
        return models
