"""What a modder edits on a particle system, and how the game plays that."""

from collections.abc import Mapping
from math import ceil, radians
from typing import Any

import numpy as np

from ..scene.colours import linear_colour
from ..scene.particles import Ball, Board, Emitter, EmitterSection, Force, Point
from ..scene.properties import Property

MAX_PARTICLES = 0xFFFF
_WHITE, _ORIGIN, _UP = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0), (0.0, 0.0, 1.0)
_GRAVITY_GAIN = 1.6
"""What the game multiplies a gravity's strength by."""


def _setting(key: str, label: str, default: Any, description: str, **more: Any) -> Property:
    return Property(f"morrowind_particle_{key}", label, default, description, **more)


def _amount(key: str, label: str, default: float, description: str, most: float) -> Property:
    return _setting(key, label, default, description, limits=(0, most))


HAS_RATE = _setting(
    "has_rate", "Set Birth Rate", True, "Off, they are born as fast as keeps Most Particles alive"
)
RATE = _setting(
    "rate",
    "Birth Rate",
    10.0,
    "Particles a second",
    limits=(0, 500),
    shown_if=(HAS_RATE.key, (True,)),
)
MOST = _amount(
    "most", "Most Particles", 0, "How many can live at once. 0 is as many as are born", 2000
)
LIFE = _amount("life", "Lifetime", 1.0, "Seconds that a particle lives", 30)
LIFE_VARIATION = _amount("life_variation", "Lifetime Variation", 0.0, "Up to so much longer", 30)
SPEED = _amount("speed", "Speed", 0.0, "Game units a second", 1000)
SPEED_VARIATION = _amount(
    "speed_variation", "Speed Variation", 0.0, "From the slowest to the fastest", 1000
)
TILT = _amount("tilt", "Tilt", 0.0, "Degrees away from the emitter's Z axis", 180)
TILT_VARIATION = _amount("tilt_variation", "Tilt Variation", 0.0, "Degrees either way", 180)
HEADING = _amount("heading", "Heading", 0.0, "Degrees around the Z axis, from X", 360)
HEADING_VARIATION = _amount(
    "heading_variation", "Heading Variation", 0.0, "Degrees either way", 180
)
BOX = _setting("box", "Birth Box", _ORIGIN, "The sides of the box they are born in, in game units")
SIZE = _amount("size", "Size", 1.0, "From a particle's middle to its edge, in game units", 200)
GROW = _amount("grow", "Grow Time", 0.0, "Seconds in which it grows from nothing", 10)
SHRINK = _amount("shrink", "Shrink Time", 0.0, "Its last seconds, in which it shrinks away", 10)
EMIT_START = _amount("emit_start", "Emit From", 0.0, "The second at which births begin", 60)
EMIT_STOP = _amount("emit_stop", "Emit Until", 1.0, "The second at which births end", 60)
START = _amount("start", "Cycle Start", 0.0, "The second at which the emitter's clock starts", 60)
STOP = _amount("stop", "Cycle End", 1.0, "The second at which the emitter's clock ends", 60)
LOOP = _setting(
    "loop",
    "At the End",
    0,
    "What the emitter's clock does at its end",
    choices={0: "Repeat", 1: "Play Backwards", 2: "Hold"},
)

_LIT = "The game lights it, and adds the material's emission"
AGE = Property("age", "Age", 0.0, "0 at birth and 1 at death", limits=(0, 1))
KEY_COLOUR = Property("colour", "Colour", _WHITE, _LIT, subtype="COLOR")
OPACITY = Property("opacity", "Opacity", 1.0, "0 cannot be seen", limits=(0, 1))
COLOUR = _setting("colour", "Colour", _WHITE, f"Without Colour over Life. {_LIT}", subtype="COLOR")
COLOURS = _setting(
    "colours", "Colour over Life", [], "Blended by age", columns=(AGE, KEY_COLOUR, OPACITY)
)

STRENGTH = Property("strength", "Strength", 10.0, "How hard it pulls")
PULLS = Property(
    "pulls", "Pulls", 0, "Which way it pulls", choices={0: "In a Direction", 1: "To a Point"}
)
DIRECTION = Property(
    "direction", "Direction", (0.0, 0.0, -1.0), "In the object's axes", shown_if=(PULLS.key, (0,))
)
POSITION = Property("position", "Position", _ORIGIN, "From the object's origin, in game units")
DECAY = Property("decay", "Decay", 0.0, "How fast it weakens away from its position", limits=(0, 1))
GRAVITY = _setting(
    "gravity",
    "Gravity",
    [],
    "Forces on living particles",
    columns=(STRENGTH, PULLS, DIRECTION, POSITION, DECAY),
)

PUSHES = Property(
    "pushes",
    "Pushes",
    0,
    "What it drives particles away from",
    choices={0: "From a Point", 1: "From an Axis", 2: "From a Plane"},
)
BLAST = Property("strength", "Strength", 100.0, "Game units a second that they gain each second")
AXIS = Property(
    "direction", "Axis", _UP, "The axis, or the plane's normal", shown_if=(PUSHES.key, (1, 2))
)
WEAKENS = Property(
    "weakens",
    "Weakens",
    0,
    "How it weakens away from its position",
    choices={0: "Never", 1: "Evenly", 2: "Exponentially"},
)
RANGE = Property(
    "range",
    "Range",
    100.0,
    "The distance at which nothing is left of it, or exponentially 37%",
    shown_if=(WEAKENS.key, (1, 2)),
)
GOES_OFF = Property("start", "Start", 0.0, "The second at which it goes off", limits=(0, 60))
DURATION = Property("duration", "Duration", 1.0, "Seconds for which it pushes", limits=(0, 60))
BOMBS = _setting(
    "bombs",
    "Bombs",
    [],
    "Blasts that scatter living particles",
    columns=(PUSHES, BLAST, POSITION, AXIS, WEAKENS, RANGE, GOES_OFF, DURATION),
)

RECTANGLE, SPHERE = 0, 1
SHAPE = Property(
    "shape", "Shape", RECTANGLE, "What they hit", choices={RECTANGLE: "Rectangle", SPHERE: "Sphere"}
)
BOUNCE = Property("bounce", "Bounce", 0.5, "The share of their speed that they keep", limits=(0, 1))
RADIUS = Property("radius", "Radius", 10.0, "In game units", shown_if=(SHAPE.key, (SPHERE,)))
_FLAT = SHAPE.key, (RECTANGLE,)
NORMAL = Property("normal", "Normal", _UP, "The way it faces, in the object's axes", shown_if=_FLAT)
WIDTH = Property("width", "Width", 1000.0, "In game units", shown_if=_FLAT)
LENGTH = Property("length", "Length", 1000.0, "In game units", shown_if=_FLAT)
WIDTH_AXIS = Property(
    "width_axis", "Width Along", (1.0, 0.0, 0.0), "Turns it around its normal", shown_if=_FLAT
)
COLLIDERS = _setting(
    "colliders",
    "Colliders",
    [],
    "What particles bounce off",
    columns=(SHAPE, BOUNCE, POSITION, RADIUS, NORMAL, WIDTH, LENGTH, WIDTH_AXIS),
)

_UNPLAYED = "Neither the preview nor OpenMW plays this"
ROTATES = _setting("rotates", "Rotation", False, f"Particles turn as they fly. {_UNPLAYED}")
_ROTATING = ROTATES.key, (True,)
SPIN = _setting("spin", "Rotation Speed", 0.0, "Degrees a second", shown_if=_ROTATING)
RANDOM_AXIS = _setting(
    "random_axis", "Random Axis", True, "Each turns around an axis of its own", shown_if=_ROTATING
)
SPIN_AXIS = _setting(
    "spin_axis", "Rotation Axis", (1.0, 0.0, 0.0), "Without Random Axis", shown_if=_ROTATING
)

SPAWNS = _setting("spawns", "Spawn on Death", False, f"A dying one gives birth. {_UNPLAYED}")


def _spawning(key: str, label: str, default: float, description: str, most: float) -> Property:
    shown = SPAWNS.key, (True,)
    return _setting(f"spawn_{key}", label, default, description, limits=(0, most), shown_if=shown)


GENERATIONS = _spawning("generations", "Generations", 1, "How often offspring spawn in turn", 10)
CHANCE = _spawning("chance", "Chance", 1.0, "The share of particles that spawn", 1)
OFFSPRING = _spawning("count", "Offspring", 1, "How many each spawns", 20)
SPEED_CHAOS = _spawning("speed", "Speed Chaos", 0.0, "How far from their parent's speed", 1)
DIRECTION_CHAOS = _spawning("direction", "Direction Chaos", 0.0, "How far off its course", 1)


def most_particles(values: Mapping[str, Any]) -> int:
    born = RATE.of(values) * (LIFE.of(values) + LIFE_VARIATION.of(values))
    # The game counts a particle until the frame after its death.
    needed = ceil(min(born, MAX_PARTICLES) * 1.1) + 1 if born > 0 else 1
    return int(MOST.of(values) or needed)


def _gravity(row: Mapping[str, Any]) -> Force:
    pull, place = STRENGTH.of(row) * _GRAVITY_GAIN, (POSITION.of(row), DIRECTION.of(row))
    if PULLS.of(row):
        return Force(-pull, "from point", *place, decay=DECAY.of(row))
    return Force(pull, "along", *place, decay=DECAY.of(row))


def _bomb(row: Mapping[str, Any]) -> Force:
    pushes, weakens, start = PUSHES.of(row), WEAKENS.of(row), GOES_OFF.of(row)
    return Force(
        BLAST.of(row),
        "from axis" if pushes == 1 else "from plane" if pushes == 2 else "from point",
        POSITION.of(row),
        AXIS.of(row),
        decay=1 / max(RANGE.of(row), 1e-9) if weakens == 2 else 0.0,
        reach=RANGE.of(row) if weakens == 1 else None,
        lasts=(start, start + DURATION.of(row)),
    )


def _collider(row: Mapping[str, Any]) -> Ball | Board:
    if SHAPE.of(row) == SPHERE:
        return Ball(BOUNCE.of(row), POSITION.of(row), RADIUS.of(row))
    return Board(BOUNCE.of(row), POSITION.of(row), axes_of(row), (WIDTH.of(row), LENGTH.of(row)))


def axes_of(rectangle: Mapping[str, Any]) -> tuple[Point, ...]:
    """Along its width, along its length and its normal, made square and of length 1."""
    normal = np.array(NORMAL.of(rectangle) if any(NORMAL.of(rectangle)) else _UP)
    normal = normal / np.linalg.norm(normal)
    along = np.cross(normal, WIDTH_AXIS.of(rectangle))
    if np.linalg.norm(along) < 1e-6:
        along = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    along = along / np.linalg.norm(along)
    return tuple(tuple((each + 0.0).tolist()) for each in (np.cross(along, normal), along, normal))


def emitter_of(values: Mapping[str, Any]) -> Emitter:
    def angles(middle: Property, variation: Property) -> tuple[float, float]:
        at, either_way = radians(middle.of(values)), radians(variation.of(values))
        return at - either_way, at + either_way

    life, longer = LIFE.of(values), LIFE_VARIATION.of(values)
    speed, spread = SPEED.of(values), SPEED_VARIATION.of(values) / 2
    most, mean_life = most_particles(values), life + longer / 2
    keys = COLOURS.of(values) or [{KEY_COLOUR.key: COLOUR.of(values)}]
    return Emitter(
        rate=RATE.of(values) if HAS_RATE.of(values) else mean_life and most / mean_life,
        most=most,
        life=(life, life + longer),
        speed=(speed - spread, speed + spread),
        tilt=angles(TILT, TILT_VARIATION),
        heading=angles(HEADING, HEADING_VARIATION),
        box=BOX.of(values),
        width=2 * SIZE.of(values),
        grow=GROW.of(values),
        shrink=SHRINK.of(values),
        colours=[(AGE.of(at), *linear_colour(KEY_COLOUR.of(at)), OPACITY.of(at)) for at in keys],
        forces=[*map(_gravity, GRAVITY.of(values)), *map(_bomb, BOMBS.of(values))],
        colliders=[*map(_collider, COLLIDERS.of(values))],
        emits=(EMIT_START.of(values), EMIT_STOP.of(values)),
        cycle=(START.of(values), STOP.of(values)),
        repeats=LOOP.of(values) != 2,
    )


PARTICLES = EmitterSection(
    "Particles",
    "node",
    (
        *(HAS_RATE, RATE, MOST, LIFE, LIFE_VARIATION, SPEED, SPEED_VARIATION),
        *(TILT, TILT_VARIATION, HEADING, HEADING_VARIATION, BOX),
        *(SIZE, GROW, SHRINK, COLOUR, COLOURS, GRAVITY, BOMBS, COLLIDERS),
        *(ROTATES, SPIN, RANDOM_AXIS, SPIN_AXIS),
        *(SPAWNS, GENERATIONS, CHANCE, OFFSPRING, SPEED_CHAOS, DIRECTION_CHAOS),
        *(EMIT_START, EMIT_STOP, START, STOP, LOOP),
    ),
    kinds=("particles",),
    look=emitter_of,
)
