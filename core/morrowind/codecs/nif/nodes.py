"""Nodes, cameras, lights and the other things that have a place in the tree."""

from typing import Annotated

from ....binary import (
    F32,
    I16,
    I32,
    U8,
    U16,
    U32,
    Array,
    Floats,
    Matrix3,
    Vector,
    Vector3,
    Vector4,
    empty,
)
from .links import NO_LINK, Pointer, Pointers, Ref, Refs, no_items
from .objects import BLACK, GROUND_PLANE, IDENTITY, ORIGIN, WHITE, NiAVObject, NiObject, NiObjectNET


class NiNode(NiAVObject):
    children: Refs = no_items()
    effects: Refs = no_items()


class AvoidNode(NiNode):
    """Shapes that actors walk round."""


class RootCollisionNode(NiNode):
    """Shapes that collide and are not drawn."""


class BSMirroredNode(NiNode): ...


class NiBillboardNode(NiNode): ...


class NiBone(NiNode): ...


class NiBSAnimationManager(NiNode): ...


class NiBSAnimationNode(NiNode): ...


class NiBSParticleNode(NiBSAnimationNode): ...


class NiCollisionSwitch(NiNode): ...


class NiBSPNode(NiNode):
    plane: Vector4 = GROUND_PLANE


class NiSwitchNode(NiNode):
    active_index: U32 = 0


class NiFltAnimationNode(NiSwitchNode):
    period: F32 = 1.0


class NiLODNode(NiSwitchNode):
    """`lod_levels` has a row for each child: the nearest and farthest distance that show it."""

    lod_center: Vector3 = ORIGIN
    lod_levels: Annotated[Floats, Array("<f4", 2)] = empty("<f4", 2)


class NiSortAdjustNode(NiNode):
    sorting_mode: I32 = 0
    accumulator: Ref = NO_LINK


class NiAccumulator(NiObject): ...


class NiClusterAccumulator(NiAccumulator): ...


class NiAlphaAccumulator(NiClusterAccumulator): ...


class NiRenderer(NiObject): ...


class NiDX8Renderer(NiRenderer): ...


class NiSequenceStreamHelper(NiObjectNET):
    """The root of a KF: text keys and node names as extra data, and a controller for each name."""


class NiCamera(NiAVObject):
    """The frustum is left, right, top, bottom, near, far; the viewport is the first four."""

    frustum: Annotated[tuple[float, ...], Vector(6)] = (-0.5, 0.5, 0.5, -0.5, 1.0, 5000.0)
    viewport: Vector4 = (0.0, 1.0, 1.0, 0.0)
    lod_adjust: F32 = 1.0
    scene: Pointer = NO_LINK
    screen_polygons: Refs = no_items()


class NiDynamicEffect(NiAVObject):
    """Exporters of this version leave memory addresses in `affected_nodes`: see `Address`."""

    affected_nodes: Pointers = no_items()


class NiLight(NiDynamicEffect):
    dimmer: F32 = 1.0
    ambient_color: Vector3 = BLACK
    diffuse_color: Vector3 = WHITE
    specular_color: Vector3 = BLACK


class NiAmbientLight(NiLight): ...


class NiDirectionalLight(NiLight): ...


class NiPointLight(NiLight):
    constant_attenuation: F32 = 0.0
    linear_attenuation: F32 = 1.0
    quadratic_attenuation: F32 = 0.0


class NiSpotLight(NiPointLight):
    outer_spot_angle: F32 = 45.0
    exponent: F32 = 1.0


class NiTextureEffect(NiDynamicEffect):
    projection_matrix: Matrix3 = IDENTITY
    projection_translation: Vector3 = ORIGIN
    filter_mode: U32 = 2
    clamp_mode: U32 = 3
    texture_type: U32 = 2
    coordinate_generation: U32 = 2
    source: Ref = NO_LINK
    clipping_enabled: U8 = 0
    clipping_plane: Vector4 = GROUND_PLANE
    ps2_l: I16 = 0
    ps2_k: I16 = -75
    unknown: U16 = 0
