"""Placements into an A3D's components."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Ints
from ....text import listed
from ...bounds import Bounds
from ...codecs import a3d
from ...codecs.a3d.parts import ROOT
from ...properties import FURTHER_DISTANCES, OTHER_FLAGS, TXD
from ...shapes import Surface
from ..district import geometry
from ..district.models import NO_COMPONENT, District
from ..district.placements import Placement, Shape
from ..rows.attributes import OBJECT_ROWS, SHAPE_ROWS, Values, read_rows, write_rows
from ..rows.names import SUFFIX, for_a3d, for_row, is_twin
from ..rows.rounding import rounded, settled, vector

_BLOCKS = {"mesh": a3d.ColMesh, "box": a3d.ColBox, "sphere": a3d.ColSphere}


def write_components(district: District, document: a3d.Document | None) -> a3d.Document:
    placements = district.placements
    if not placements and (document is None or document.components):
        raise FormatError(NO_COMPONENT)
    writer = _Writer(district, document)
    twins = {each for each in placements if _is_only_a_twin(each, writer.old)}
    components = [writer.write(placement) for placement in placements]
    document = document or a3d.Document()
    index: dict[Placement | None, int] = {each: at for at, each in enumerate(placements)}
    if tuple(components) != writer.old or any(map(_relinked, placements)):
        parents = [None if each in twins else index.get(each.parent) for each in placements]
        document.arrange(components, parents)
    _report_extras(placements, district.report)
    if lit := listed(dict.fromkeys(each.name for each in placements if each.lights_edited)):
        district.report.warn(f"An A3D holds no lights. Export an IPL to save those of {lit}")
    if any(zone.edited for zone in district.zones):
        district.report.warn("An A3D holds no cull zones. Export an IPL to save them")
    return document


def _is_only_a_twin(placement: Placement, old: Sequence[a3d.Component]) -> bool:
    """Import hangs a LOD model on its building, which is no part of the file's tree."""
    was, parent = placement.was, placement.parent
    if was is None or parent is None or parent.was is None or was.parent != parent.was.id:
        return False
    return is_twin(was.name, parent.was.name) and (
        not old or old[was.id - 1].parent.upper() == ROOT
    )


def _relinked(placement: Placement) -> bool:
    parent = placement.parent.node.id if placement.parent else 0
    return placement.renamed or placement.was is None or placement.was.parent != parent


def _report_extras(placements: list[Placement], report: Report) -> None:
    extras = (*FURTHER_DISTANCES, OTHER_FLAGS)
    having = [each for each in placements if any(key.of(each.node.properties) for key in extras)]
    numbered = [each.label for each in placements if each.is_renumbered]
    if numbered:
        report.warn(f"An A3D holds no model id, so it is not saved for {listed(numbered)}")
    if having:
        names = listed(dict.fromkeys(each.name for each in having))
        report.warn(f"An A3D has one LOD distance and seven flags; the rest are lost for {names}")


class _Writer:
    def __init__(self, district: District, document: a3d.Document | None) -> None:
        self.district = district
        self.report = district.report
        self.old = document.components if document else ()
        blocks = (block for component in self.old for block in component.shapes)
        self.old_blocks = dict(enumerate(blocks, len(self.old) + 1))
        self.blank = cache(lambda kind, name: kind.new(name))
        """A part with every row, to be copied. An empty name puts the later one in quotes."""
        self.templates: dict[Hashable, a3d.Component] = {}
        # Copies are taken before anything is edited.
        self.components: dict[Placement, a3d.Component] = {}
        self.blocks: dict[Shape, a3d.Shape] = {}
        for placement in district.placements if document else ():
            self._claim(placement)

    def _claim(self, placement: Placement) -> None:
        free: dict[int, a3d.Shape] = {}
        if placement.was is not None:
            own = self.old[placement.was.id - 1]
            component = self.components[placement] = own if placement.is_original else own.copy()
            ids = (node.id for node in placement.old.shapes)
            free = dict(zip(ids, component.shapes, strict=True))
        for shape in placement.shapes:
            if shape.was is not None and shape.was.kind == shape.node.kind:
                was = shape.was.id
                self.blocks[shape] = free.pop(was) if was in free else self.old_blocks[was].copy()

    def write(self, placement: Placement) -> a3d.Component:
        if placement in self.components:
            component = self.components[placement]
            self._edit(component, placement)
        else:
            component = self._new(placement)
        if placement.moved or placement not in self.components:
            self.district.pose(placement).put(component)
        return component

    def _new(self, placement: Placement) -> a3d.Component:
        """A map repeats its models, and a copy is much quicker than spelling one again."""
        shapes = ((each, each.node) for each in placement.shapes)
        key = (
            placement.name,
            placement.attributes,
            placement.bounds,
            *(part.node.mesh for part in placement.parts),
            *((node.name, node.mesh, node.radius, id(s.matrix), s.surfaces) for s, node in shapes),
        )
        if key not in self.templates:
            component = self.templates[key] = self.blank(a3d.Component, "_").copy()
            component.name = self._name(placement)
            self._write_attributes(component, {}, placement.node.properties)
            self._write_collision(component, placement, in_file=False)
        return self.templates[key].copy()

    def _name(self, placement: Placement) -> str:
        name = for_a3d(placement.name, self.report)
        return name if self.district.model_name(placement) != placement.name else name + SUFFIX

    def _edit(self, component: a3d.Component, placement: Placement) -> None:
        if placement.renamed:
            component.name = self._name(placement)
        if placement.was and placement.attributes_edited:
            self._write_attributes(component, placement.was.properties, placement.node.properties)
        if placement.collision_edited or len(placement.shapes) != len(placement.old.shapes):
            self._write_collision(component, placement, in_file=True)
        for shape in placement.shapes:
            if shape.was and shape in self.blocks and shape.node.name != shape.was.name:
                self.blocks[shape].name = for_a3d(shape.node.name, self.report)

    def _write_attributes(self, component: a3d.Component, old: Values, new: Values) -> None:
        if (txd := TXD.of(new)) != TXD.of(old):
            txd = for_row(for_a3d(txd or TXD.default, self.report), self.report)
        write_rows(component, OBJECT_ROWS, old, {**new, TXD.key: txd})

    def _write_collision(
        self, component: a3d.Component, placement: Placement, *, in_file: bool
    ) -> None:
        blocks = [block for shape in placement.shapes for block in self._write_shape(shape)]
        present = set(component.shapes)
        component.remove(*present.difference(blocks))
        component.add(*(block for block in blocks if block not in present))
        bounds = geometry.grown_bounds(placement, self.report, in_file=in_file)
        old = Bounds.stated_by(component)
        numbers = settled(old.numbers, bounds.numbers).tolist()
        for key, was, new in zip(old._fields, old, Bounds.from_numbers(numbers), strict=True):
            if new != was:
                setattr(component, key, new)

    def _write_shape(self, shape: Shape) -> list[a3d.Shape]:
        block = self.blocks.get(shape)
        if block is None:
            block = self.blank(_BLOCKS[shape.node.kind], "").copy()
            shape = replace(shape, was=None)
        elif not shape.edited:
            return [block]
        if shape.was is None or shape.node.name != shape.was.name:
            block.name = for_a3d(shape.node.name, self.report)
        if isinstance(block, a3d.ColMesh):
            return _write_mesh(block, shape)
        if isinstance(block, a3d.ColBox) and shape.reshaped:
            low, high = geometry.box_of(shape)
            _move(block, (low + high) / 2)
            block.size = vector(settled(block.size, high - low))
        elif isinstance(block, a3d.ColSphere) and shape.reshaped:
            centre, radius = geometry.sphere_of(shape)
            _move(block, centre)
            block.radius = float(settled(block.radius, radius))
        _paint(block, geometry.surface_of(shape))
        return [block]


def _write_mesh(block: a3d.ColMesh, shape: Shape) -> list[a3d.Shape]:
    """A block has one surface, so a mesh with several becomes several."""
    groups = geometry.faces_by_surface(shape)
    vertices, faces = block.vertices, block.faces
    if shape.reshaped:
        _move(block, shape.matrix[:3, 3])
        vertices = _settled_rows(vertices, geometry.offsets_of(shape))
        faces = geometry.faces_of(shape)
    blocks = [block, *(block.copy() for _ in range(len(groups) - 1))]
    for each, (surface, members) in zip(blocks, groups.items(), strict=True):
        part = _part(vertices, faces[members]) if len(groups) > 1 else (vertices, faces)
        if not np.array_equal(each.vertices, part[0]):
            each.vertices = part[0]
        if not np.array_equal(each.faces, part[1]):
            each.faces = part[1]
        _paint(each, surface)
    return [*blocks]


def _settled_rows(old: Floats, new: Floats) -> Floats:
    """After a change of topology too, a vertex that stayed where it was keeps its numbers."""
    if old.shape == new.shape:
        return settled(old, new)
    with np.errstate(over="ignore"):
        known = {row.tobytes(): at for at, row in enumerate(old.astype(np.float32))}
        found = np.array([known.get(row.tobytes(), -1) for row in new.astype(np.float32)], np.intp)
    rows = rounded(new)
    rows[found >= 0] = old[found[found >= 0]]
    return rows


def _part(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    used, corners = np.unique(faces.ravel(), return_inverse=True)
    return vertices[used], corners.reshape(-1, 3)


def _move(block: a3d.Shape, position: Floats) -> None:
    if (new := vector(settled(block.position, position))) != block.position:
        block.position = new


def _paint(block: a3d.Shape, surface: Surface) -> None:
    old = {name.lower(): value for name, value in reversed(block.attributes.to_dict().items())}
    write_rows(block, SHAPE_ROWS, read_rows(old, SHAPE_ROWS), surface.properties)
