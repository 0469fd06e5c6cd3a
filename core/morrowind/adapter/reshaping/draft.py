"""An edited Scene while it is reshaped into what a NIF can hold and the game will use."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any

from ....changes import Changes
from ....report import Report
from ....scene import Node, Target
from ....scene.animation import TRANSFORM_CHANNELS
from ..animation.controllers import timeline_of
from .names import unused_name


class Draft:
    """What is left alone stays the same object as in the file's Scene."""

    def __init__(
        self,
        changes: Changes,
        report: Report,
        moved_by_kf: Collection[int] | None = None,
        foreign: Collection[int] = (),
    ) -> None:
        self.report = report
        self.moved_by_kf = moved_by_kf
        """None for a model that has no KF."""
        self.foreign = foreign
        """The nodes that came from other files."""
        self.before = dict(changes.before.nodes)
        self.nodes = dict(changes.after.nodes)
        self.changes = Changes(
            replace(changes.before, nodes=self.before), replace(changes.after, nodes=self.nodes)
        )
        self.timeline = timeline_of(changes.after)
        self.tracks = dict(self.timeline.tracks) if self.timeline else {}
        self.markers = self.timeline.markers if self.timeline else []
        self.followers: dict[str, str] = {}
        """By the name of an added node: that of the node whose track in the KF it needs too."""
        self._ids = count(min(0, min(self.nodes, default=0)) - 1, -1)

    def new_id(self) -> int:
        return next(self._ids)

    def add(self, name: str, **values: Any) -> Node:
        node = Node(self.new_id(), self.unused(name), **values)
        self.nodes[node.id] = node
        return node

    def update(self, id: int, **values: Any) -> None:
        self.nodes[id] = replace(self.nodes[id], **values)

    def set_properties(self, id: int, values: dict[str, Any]) -> None:
        self.update(id, properties=self.nodes[id].properties | values)

    @cached_property
    def names(self) -> set[str]:
        return {node.name.lower() for node in self.nodes.values()}

    def unused(self, name: str) -> str:
        return unused_name(name, self.names)

    def own(self, id: int) -> Node | None:
        """The node as this very file had it."""
        return None if id in self.foreign else self.before.get(id)

    def is_keyed(self, id: int) -> bool:
        return id in (self.moved_by_kf or ()) or any(
            Target(id, channel) in self.tracks for channel in TRANSFORM_CHANNELS
        )


def ancestors(nodes: dict[int, Node], id: int) -> list[Node]:
    """From the root down to its parent."""
    line = []
    while id := nodes[id].parent:
        line.append(nodes[id])
    return line[::-1]
