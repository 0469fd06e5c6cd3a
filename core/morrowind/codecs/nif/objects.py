"""The classes that most blocks inherit from, and bounding volumes."""

from typing import Annotated

from ....binary import (
    F32,
    I32,
    U16,
    U32,
    Flag,
    ListOf,
    Matrix3,
    Record,
    String,
    Vector3,
    Vector4,
    When,
)
from ....errors import FormatError
from .links import NO_LINK, Ref, Refs, no_items

Text = Annotated[str, String(U32)]

ORIGIN = (0.0, 0.0, 0.0)
X_AXIS, Y_AXIS, Z_AXIS = IDENTITY = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
GROUND_PLANE = (*Z_AXIS, 0.0)
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class SphereBound(Record):
    center: Vector3 = ORIGIN
    radius: F32 = 0.0


class BoxBound(Record):
    center: Vector3 = ORIGIN
    axes: Matrix3 = IDENTITY
    extents: Vector3 = ORIGIN


class CapsuleBound(Record):
    center: Vector3 = ORIGIN
    axis: Vector3 = Z_AXIS
    extent: F32 = 0.0
    radius: F32 = 0.0


class LozengeBound(Record):
    radius: F32 = 0.0
    center: Vector3 = ORIGIN
    first_axis: Vector3 = X_AXIS
    second_axis: Vector3 = Y_AXIS


class BoundingVolume(Record):
    """`shape` says which one of the other fields is stored; -1 is none."""

    shape: I32 = -1
    sphere: Annotated[SphereBound | None, When(lambda v: v.shape == 0)] = None
    box: Annotated[BoxBound | None, When(lambda v: v.shape == 1)] = None
    capsule: Annotated[CapsuleBound | None, When(lambda v: v.shape == 2)] = None
    lozenge: Annotated[LozengeBound | None, When(lambda v: v.shape == 3)] = None
    union: Annotated[list[Record], ListOf(lambda: BoundingVolume), When(lambda v: v.shape == 4)] = (
        no_items()
    )
    half_space: Annotated[Vector4, When(lambda v: v.shape == 5)] = GROUND_PLANE

    def check(self) -> None:
        if not -1 <= self.shape <= 5:
            raise FormatError(f"unknown kind of bounding volume {self.shape}")
        solids = (self.sphere, self.box, self.capsule, self.lozenge)
        if any((solid is None) == (self.shape == shape) for shape, solid in enumerate(solids)):
            raise FormatError(f"a bounding volume's fields do not match its shape {self.shape}")


class NiObject(Record):
    """A block. Its class name is its type name in the file."""


class NiObjectNET(NiObject):
    name: Text = ""
    extra_data: Ref = NO_LINK
    controller: Ref = NO_LINK


class NiAVObject(NiObjectNET):
    flags: U16 = 0
    translation: Vector3 = ORIGIN
    rotation: Matrix3 = IDENTITY
    scale: F32 = 1.0
    velocity: Vector3 = ORIGIN
    properties: Refs = no_items()
    has_bounding_volume: Annotated[int, Flag(U32, "bounding_volume")] = 0
    bounding_volume: Annotated[BoundingVolume | None, When("has_bounding_volume")] = None
