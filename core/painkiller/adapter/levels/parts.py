"""A Scene's meshes as the objects of a level: each in the world's space, with its type and name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import Mesh, Node
from ....scene.flatten import reduced, transformed
from ....text import TakenNames
from ...properties import MESH, TYPE, type_by_name
from .reading import StoredObject


@dataclass(eq=False)
class Part:
    name: str
    type: str
    mesh: Mesh
    id: int
    old: Node | None
    """The file's node that it is, or is a copy of."""
    stored: StoredObject | None

    @property
    def old_mesh(self) -> Mesh | None:
        return self.old.mesh if self.old else None

    @property
    def is_retyped(self) -> bool:
        return self.old is None or TYPE.of(self.old.properties) != self.type


def parts(
    changes: Changes, stored: Sequence[StoredObject], names: TakenNames, report: Report
) -> Iterator[Part]:
    scene = changes.after
    world, parents = scene.world_matrices(), {node.parent for node in scene.nodes.values()}
    for node in scene.nodes.values():
        label = node.label or node.name
        if node.mesh is None:
            if node.kind != "bone" and node.id not in parents:
                report.warn(f'A level or an item holds only meshes: "{label}" is left out', label)
            continue
        old = changes.was(node)
        mesh, lost = reduced(node.mesh, uv_sets=2)
        if lost:
            message = f'"{label}": a level or an item holds no {", nor ".join(lost)}; left out'
            report.warn(message, label)
        mesh = transformed(mesh, world[node.id])
        if not len(mesh.triangles) and not (old and mesh.in_file_order):
            report.warn(f'"{label}" has no faces and is left out', label)
            continue
        kind, name = _type_and_name(node, old)
        if name != node.name:
            report.note(f'"{label}" is written as "{name}": the game goes by that word', label)
        name = names.take(name) if node.id < 0 or name != node.name else name
        yield Part(name, kind, mesh, node.id, old, stored[old.id - 1] if old else None)


def _type_and_name(node: Node, old: Node | None) -> tuple[str, str]:
    """Of the two, the one that the user changed decides."""
    kind, by_name = TYPE.of(node.properties), type_by_name(node.name)
    if old and kind == TYPE.of(old.properties):
        if by_name == type_by_name(old.name):
            return kind, node.name
        kind = kind if by_name == MESH else by_name
    if kind in ("", by_name) or kind not in TYPE.choices:
        return by_name, node.name
    if by_name != MESH:
        raise FormatError(
            f'"{node.label or node.name}" has the type {TYPE.choices[kind]}, but the game would go '
            f'by the word "{by_name}" in its name. Rename it'
        )
    return kind, f"{kind}_{node.name}"
