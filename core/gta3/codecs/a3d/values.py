"""All that the components say, read and checked in one pass over the tree.

A view looks its row up each time that it is asked, which suits an edit. For a whole map, that
makes an export half as long again.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .... import text
from ....errors import FormatError
from ....text.words import Vector
from .arrays import FACES, VERTICES, ArrayKind, row_offset, runs_of
from .fields import Attribute, Field, read_attribute, typed_rows
from .parts import ORIGIN, SHAPES, ColMesh, Component, Part, Shape
from .tree import Block, Row, Run, given_twice

_Fields = dict[str, tuple[str, Field[Any]]]
"""By a row's key in lower case: the name of its value, and how to read it."""


class ShapeValues(NamedTuple):
    """The fields are those of the views. What a `kind` lacks is zero or empty."""

    kind: type[Shape]
    attributes: Mapping[str, Attribute]
    """By their names in lower case."""
    name: str
    position: Vector
    size: Vector = ORIGIN
    radius: float = 0.0
    vertices: NDArray[np.float64] = VERTICES.joined([])
    faces: NDArray[np.int64] = FACES.joined([])


class ComponentValues(NamedTuple):
    block: Block
    attributes: Mapping[str, Attribute]
    shapes: list[ShapeValues]
    name: str
    parent: str
    sibling: str
    child: str
    position: Vector
    quaternion: Vector
    scale: Vector
    box_centre: Vector
    box_size: Vector
    sphere_centre: Vector
    sphere_radius: float


def read_values(blocks: Iterable[Block]) -> list[ComponentValues]:
    """Refuses what cannot be read. Errors give offsets in the text."""
    return list(map(_Reader().component, blocks))


class _Layout(NamedTuple):
    own: _Fields
    inner: dict[str, _Fields]
    """By the key, in lower case, of the block that they are in."""
    defaults: dict[str, Any]

    @classmethod
    def of(cls, kind: type[Part]) -> "_Layout":
        layout = cls({}, {}, {"attributes": {}})
        for name, field in kind.fields().items():
            rows = layout.inner.setdefault(field.inside.lower(), {}) if field.inside else layout.own
            rows[field.key.lower()] = name, field
            layout.defaults[name] = field.default
        return layout


_KINDS: tuple[type[Part], ...] = (Component, *SHAPES.values())
_LAYOUTS = {kind: _Layout.of(kind) for kind in _KINDS}


class _Reader:
    """Most rows are spelled as in an earlier component, and each spelling is read once."""

    def __init__(self) -> None:
        self.known_rows: dict[tuple[str, str], Any] = {}
        """By key and body."""
        self.known_attributes: dict[Hashable, dict[str, Attribute]] = {}

    def component(self, block: Block) -> ComponentValues:
        values, others = self._part(Component, block)
        if not values["name"] and block.row("Name") is None:
            raise FormatError("this Component has no Name. Add one", offset=block.offset)
        shapes = []
        for key, inner in others:
            if key in SHAPES:
                shapes.append(self.shape(SHAPES[key], inner))
            elif key == "component":
                cause = 'this Component is inside another. Close that one with "}", and use Parent'
                raise FormatError(cause, offset=inner.offset)
        return ComponentValues(block, shapes=shapes, **values)

    def shape(self, kind: type[Shape], block: Block) -> ShapeValues:
        values, _ = self._part(kind, block)
        if kind is ColMesh:
            vertices = values["vertices"] = VERTICES.joined(_counted_runs(block, VERTICES))
            faces = _counted_runs(block, FACES)
            _check_indices(faces, len(vertices), values["name"])
            values["faces"] = FACES.joined(faces)
        return ShapeValues(kind, **values)

    def _part(
        self, kind: type[Part], block: Block
    ) -> tuple[dict[str, Any], list[tuple[str, Block]]]:
        """Its fields and attributes, and its other blocks with their keys in lower case."""
        layout, others = _LAYOUTS[kind], []
        values: dict[str, Any] = {}
        seen = set()
        self._read_fields(block, layout.own, values)
        for node in block.children:
            if type(node) is not Block:
                continue
            if (key := node.key.lower()) in seen:
                raise given_twice(node)
            if key in layout.inner:
                seen.add(key)
                self._read_fields(node, layout.inner[key], values)
            elif key == "attributes":
                seen.add(key)
                values[key] = self._attributes(node)
            else:
                others.append((key, node))
        return layout.defaults | values, others

    def _read_fields(self, block: Block, fields: _Fields, values: dict[str, Any]) -> None:
        for row in block.children:
            if type(row) is Row and (key := row.key.lower()) in fields:
                name, field = fields[key]
                if name in values:
                    raise given_twice(row)
                value = self.known_rows.get((key, row.body))
                if value is None:
                    value = self.known_rows[key, row.body] = field.read(row)
                values[name] = value

    def _attributes(self, block: Block) -> dict[str, Attribute]:
        """Of several with one name, the first counts."""
        spelling = tuple([(row.key, row.body) for row in block.children if type(row) is Row])
        values = self.known_attributes.get(spelling)
        if values is None:
            values = self.known_attributes[spelling] = {}
            for row in typed_rows(block):
                if (known := self.known_rows.get((row.key, row.body))) is None:
                    known = self.known_rows[row.key, row.body] = read_attribute(row)
                values.setdefault(known[0].lower(), known[1])
        return values


def _counted_runs(mesh: Block, kind: ArrayKind) -> list[Run]:
    array = mesh.block(kind.block)
    runs = runs_of(array)
    if array and (row := array.row("Number")):
        stated, count = " ".join(row.words), sum(len(run.values) for run in runs)
        if stated.lstrip("+0") != str(count).lstrip("0"):
            cause = f"Number is {text.shown(stated)}, but {count:,} {kind.key} rows follow"
            raise FormatError(f"{cause}. Correct it", offset=row.offset)
    return runs


def _check_indices(faces: list[Run], count: int, name: str) -> None:
    for run in faces:
        if run.values.min() < 0 or run.values.max() >= count:
            first = int(((run.values < 0) | (run.values >= count)).argmax())
            raise FormatError(
                f"a face of {text.shown(name)} uses vertex {run.values.item(first)}, but "
                f"the mesh has {count:,} vertices, counted from 0",
                offset=row_offset(run, first // 3),
            )
