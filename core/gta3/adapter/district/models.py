"""What is exported: the placements, the models that they place, and the file they came from."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ....changes import Changes
from ....context import Context, Edit
from ....game.rules import listed
from ....report import Report
from ....scene import Floats, Node
from ....scene.arrays import finite
from ....scene.transforms import IDENTITY, is_sheared, transform_points
from ...codecs import a3d, ipl
from ..rows.names import for_row, without_suffix
from ..rows.poses import Pose, matrices
from .placements import Placement, find_placements, signature

NO_COMPONENT = (
    "there is no component to write. Export shapes together with their empty, "
    "or add one with Add > GTA III"
)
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

    @cached_property
    def with_attributes(self) -> Placement:
        """The placement whose attributes count."""
        return max(self.placements, key=lambda each: (not each.renamed, each.attributes_edited))

    @cached_property
    def with_collision(self) -> Placement:
        """The placement whose shapes and bounds count."""
        return max(
            self.placements,
            key=lambda each: (not each.renamed, each.collision_edited, len(each.shapes)),
        )

    def report_other_attributes(self, report: Report) -> None:
        lead = self.with_attributes
        voters = [each for each in self.placements if each.attributes_edited or not each.renamed]
        self._report(report, "attributes", lead, voters, lambda each: each.attributes)

    def report_other_collision(self, report: Report) -> None:
        lead = self.with_collision
        voters = [
            each
            for each in self.placements
            if each.collision_edited or (each.shapes and not each.renamed)
        ]
        self._report(report, "collision", lead, voters, _collision)

    def _report(
        self,
        report: Report,
        what: str,
        lead: Placement,
        voters: list[Placement],
        value: Callable[[Placement], Hashable],
    ) -> None:
        if others := [each for each in voters if each is not lead]:
            chosen = value(lead)
            if differing := [each.label for each in others if value(each) != chosen]:
                report.warn(
                    f'All placements of "{self.name}" get the {what} of "{lead.label}", also '
                    f"{listed(differing)}. Rename one to make it a model of its own",
                    lead.name,
                )


def _collision(placement: Placement) -> Hashable:
    return placement.bounds, frozenset(map(signature, placement.shapes))


def _left_its_shapes(placement: Placement, old: Pose) -> bool:
    shapes = placement.shapes
    if not shapes or not all(shape.reshaped and shape.at_home for shape in shapes):
        return False
    shape, world = shapes[0], matrices([old])[0]
    if shape.was is None or np.abs(world - placement.world).max() <= _UNMOVED:
        return False
    then, now = (
        _corner(shape.was, world @ shape.was.matrix),
        _corner(shape.node, placement.world @ shape.matrix),
    )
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
        self.source = context.source or Edit(changes, document, context.path, context.companions)
        self.placements = find_placements(self.source.changes, self.report)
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
            if each in parents and not (each.was or each.shapes or each.node.properties)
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
            cause = f'"{placement.label}" is sheared by the scale above it'
            self.report.warn(f"{cause}, and is written without the shear", placement.name)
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
        for placement in self.placements:
            name = self.model_name(placement)
            name = for_row(name, self.report) if placement.renamed else name
            if placement.is_original or name.lower() not in by_name:
                models.append(Model(name, [placement]))
                by_name.setdefault(name.lower(), models[-1])
            else:
                cause = f'"{placement.label}" is left out, as the file has "{name}" already'
                self.report.warn(f"{cause}. Rename it to make it a model of its own", name)
        return models
