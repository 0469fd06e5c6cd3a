"""Which edits a compiled file can take: those that keep its faces, its objects and its bones."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Node
from ....scene.transforms import determinant, inverse

Document = TypeVar("Document")

_THROUGH_ASC = (
    "Export as ASC, and the game compiles it. An MDS or MMS export writes an ASC for each animation"
)


class NeedsSourceError(FormatError):
    """An edit that a compiled file cannot take."""

    def __init__(self, need: str, way: str = _THROUGH_ASC) -> None:
        super().__init__(f"{need}, which only the game's compiler can do. {way}")
        self.need = need


@contextmanager
def compiled_from_3ds() -> Iterator[None]:
    """For a static mesh, whose source is no ASC."""
    try:
        yield
    except NeedsSourceError as error:
        way = "Export as 3DS into _work/Data/Meshes, and the game compiles it"
        raise NeedsSourceError(error.need, way) from None


def imported(document: Document | None, label: str) -> Document:
    if document is None:
        raise NeedsSourceError(
            f"this did not come from an {label}, so a new one would have to be made"
        )
    return document


def quoted(node: Node) -> str:
    return f'"{node.label or node.name}"'


def changes_nodes(changes: Changes) -> bool:
    return any(changes.after.nodes.get(id) is not old for id, old in changes.before.nodes.items())


def check_same_parts(changes: Changes, report: Report) -> None:
    for node in changes.removed_nodes:
        raise NeedsSourceError(f"{quoted(node)} would have to be removed from the file")
    for node in changes.after.nodes.values():
        old = changes.before.nodes.get(node.id)
        if old is None and (node.mesh is not None or (node.kind == "bone" and node.deforms)):
            raise NeedsSourceError(f"{quoted(node)} would have to be added to the file")
        if old is None:
            report.warn(f"{quoted(node)} is left out: a compiled file takes no new nodes")
        elif old.kind == "bone" and node.name != old.name:
            raise NeedsSourceError(f'the bone "{old.name}" would have to be renamed')
        elif old.parent and node.parent != old.parent:
            raise NeedsSourceError(f"{quoted(node)} would have to get another parent")


def displacement(changes: Changes, id: int) -> Floats | None:
    """How a mesh's object was moved. A compiled mesh has no matrix, so its vertices take that."""
    old, new = changes.before.nodes[id], changes.after.nodes[id]
    if new.matrix is old.matrix and new.parent == old.parent:
        return None
    matrix = new.matrix if new.parent == old.parent else changes.after.world_matrices()[id]
    matrix = inverse(old.matrix) @ matrix
    if determinant(matrix) <= 0:
        raise NeedsSourceError(
            f"{quoted(new)} is mirrored, so its faces would have to be turned over"
        )
    return matrix
