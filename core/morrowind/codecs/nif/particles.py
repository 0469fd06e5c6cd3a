"""Particle systems: their shapes, emitters, forces and colliders."""

from typing import Annotated

import numpy as np

from ....binary import (
    F32,
    U8,
    U16,
    U32,
    Array,
    Count,
    Flag,
    Floats,
    Rows,
    Stated,
    Vector3,
    Vector4,
    When,
    empty,
)
from .controllers import NiTimeController
from .geometry import NiGeometry, NiGeometryData, per_vertex
from .links import NO_LINK, Pointer, Ref, Refs, no_items
from .objects import GROUND_PLANE, ORIGIN, WHITE, X_AXIS, Y_AXIS, Z_AXIS, NiObject

PARTICLE = np.dtype(
    [
        ("velocity", "<f4", 3),
        ("rotation_axis", "<f4", 3),
        ("age", "<f4"),
        ("lifespan", "<f4"),
        ("last_update", "<f4"),
        ("generation", "<u2"),
        ("vertex", "<u2"),
    ]
)


class NiParticles(NiGeometry): ...


class NiAutoNormalParticles(NiParticles): ...


class NiRotatingParticles(NiParticles): ...


class NiParticleMeshes(NiParticles): ...


class NiParticlesData(NiGeometryData):
    particle_count: Annotated[int, Stated(U16, lambda d: len(d.vertices))] = 0
    particle_radius: F32 = 1.0
    active_count: U16 = 0
    has_sizes: Annotated[int, Flag(U32, "sizes")] = 0
    sizes: Annotated[Floats | None, per_vertex(), When("has_sizes")] = None


class NiAutoNormalParticlesData(NiParticlesData): ...


class NiRotatingParticlesData(NiParticlesData):
    has_rotations: Annotated[int, Flag(U32, "rotations")] = 0
    rotations: Annotated[Floats | None, per_vertex(4), When("has_rotations")] = None


class NiParticleMeshesData(NiRotatingParticlesData):
    container: Ref = NO_LINK


class NiParticleSystemController(NiTimeController):
    speed: F32 = 0.0
    speed_variation: F32 = 0.0
    declination: F32 = 0.0
    declination_variation: F32 = 0.0
    planar_angle: F32 = 0.0
    planar_angle_variation: F32 = 0.0
    initial_normal: Vector3 = X_AXIS
    initial_color: Vector4 = (*WHITE, 1.0)
    initial_size: F32 = 1.0
    emit_start_time: F32 = 0.0
    emit_stop_time: F32 = 0.0
    reset: U8 = 0
    birth_rate: F32 = 0.0
    lifespan: F32 = 0.0
    lifespan_variation: F32 = 0.0
    use_birth_rate: U8 = 0
    spawn_on_death: U8 = 0
    emitter_size: Vector3 = ORIGIN
    emitter: Pointer = NO_LINK
    spawn_generations: U16 = 0
    spawn_percentage: F32 = 0.0
    spawn_multiplier: U16 = 1
    spawn_speed_chaos: F32 = 0.0
    spawn_direction_chaos: F32 = 0.0
    particle_count: Annotated[int, Count(U16, "particles")] = 0
    active_count: U16 = 0
    particles: Annotated[Rows, Array(PARTICLE, count="particle_count")] = empty(PARTICLE)
    emitter_modifier: Ref = NO_LINK
    particle_modifier: Ref = NO_LINK
    particle_collider: Ref = NO_LINK
    static_bound: U8 = 0


class NiBSPArrayController(NiParticleSystemController): ...


class NiEmitterModifier(NiObject):
    next: Ref = NO_LINK
    controller: Pointer = NO_LINK


class NiParticleModifier(NiObject):
    next: Ref = NO_LINK
    controller: Pointer = NO_LINK


class NiGravity(NiParticleModifier):
    decay: F32 = 0.0
    strength: F32 = 0.0
    force_type: U32 = 0
    position: Vector3 = ORIGIN
    direction: Vector3 = Z_AXIS


class NiParticleBomb(NiParticleModifier):
    decay: F32 = 0.0
    duration: F32 = 0.0
    strength: F32 = 0.0
    start_time: F32 = 0.0
    decay_type: U32 = 0
    symmetry_type: U32 = 0
    position: Vector3 = ORIGIN
    direction: Vector3 = Z_AXIS


class NiParticleColorModifier(NiParticleModifier):
    color_data: Ref = NO_LINK


class NiParticleGrowFade(NiParticleModifier):
    grow_time: F32 = 0.0
    fade_time: F32 = 0.0


class NiParticleMeshModifier(NiParticleModifier):
    meshes: Refs = no_items()


class NiParticleRotation(NiParticleModifier):
    random_initial_axis: U8 = 0
    initial_axis: Vector3 = X_AXIS
    speed: F32 = 0.0


class NiParticleCollider(NiParticleModifier):
    bounce: F32 = 0.0


class NiPlanarCollider(NiParticleCollider):
    height: F32 = 0.0
    width: F32 = 0.0
    position: Vector3 = ORIGIN
    x_axis: Vector3 = X_AXIS
    y_axis: Vector3 = Y_AXIS
    plane: Vector4 = GROUND_PLANE


class NiSphericalCollider(NiParticleCollider):
    radius: F32 = 0.0
    position: Vector3 = ORIGIN
