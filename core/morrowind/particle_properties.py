"""What a modder edits on a particle system, and how the game plays that."""

from collections.abc import Mapping
from math import ceil, radians
from typing import Any

from ..scene.colours import linear_colour
from ..scene.particles import Emitter, EmitterSection, Force
from ..scene.properties import Property

MAX_PARTICLES = 0xFFFF
_WHITE, _ORIGIN = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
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


def most_particles(values: Mapping[str, Any]) -> int:
    born = RATE.of(values) * (LIFE.of(values) + LIFE_VARIATION.of(values))
    # The game counts a particle until the frame after its death.
    needed = ceil(min(born, MAX_PARTICLES) * 1.1) + 1 if born > 0 else 1
    return int(MOST.of(values) or needed)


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
        forces=[
            Force(
                STRENGTH.of(row) * _GRAVITY_GAIN,
                None if PULLS.of(row) else DIRECTION.of(row),
                POSITION.of(row),
            )
            for row in GRAVITY.of(values)
        ],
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
        *(SIZE, GROW, SHRINK, COLOUR, COLOURS, GRAVITY),
        *(EMIT_START, EMIT_STOP, START, STOP, LOOP),
    ),
    kinds=("particles",),
    look=emitter_of,
)
