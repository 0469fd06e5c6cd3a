"""Where an emitter's particles are at each age, worked out once for all frames."""

from math import ceil
from typing import NamedTuple

import numpy as np

from .arrays import Floats, finite
from .particles import Ball, Board, Emitter, Force

MAX_SHOWN_PARTICLES = 2_000
STEPS = 16
"""The straight stretches into which a particle's life is divided."""
_SHARES = np.linspace(0, 1, STEPS + 1)
_FAR = 1e9
_NEVER = 1e5
"""The period, in seconds, of what happens once."""


class Flights(NamedTuple):
    """A row for each particle, and in it a value for each end of a step."""

    times: Floats
    period: float
    """After so many seconds each is born again."""
    places: Floats
    """In the space of the forces."""
    drift: Floats
    """The part of `places` that forces and colliders have caused."""
    widths: Floats
    colours: Floats
    """With opacity, for each step. All particles have the same."""


def flights_of(emitter: Emitter, to_node: Floats) -> Flights:
    """`to_node` leads, without scale, from the emitter's space to that of the forces."""
    births, period = _births(emitter)
    count, random = len(births), np.random.default_rng(0)
    sides = [(-side / 2, side / 2) for side in emitter.box]
    ranges = [emitter.tilt, emitter.heading, emitter.speed, emitter.life, *sides]
    low, high = finite(np.array(ranges, np.float64), _FAR).T[..., None]
    tilt, heading, speed, life, *box = low + (high - low) * random.random((len(ranges), count))
    aim = np.stack([np.sin(tilt) * np.cos(heading), np.sin(tilt) * np.sin(heading), np.cos(tilt)])
    turn = to_node[:3, :3].T
    start, velocity = np.transpose(box) @ turn + to_node[:3, 3], (aim * speed).T @ turn
    ages = np.maximum(life, 0)[:, None] * _SHARES
    times = births[:, None] + ages
    straight = start[:, None] + velocity[:, None] * ages[..., None]
    if emitter.colliders or not all(map(_is_even, emitter.forces)):
        places = _simulated(emitter, start, velocity, times)
    else:
        pull = sum(each.acceleration * _unit(np.array(each.direction)) for each in emitter.forces)
        places = straight + pull * ages[..., None] ** 2 / 2
    widths = np.full_like(ages, emitter.width)
    for age, ramp in ((ages, emitter.grow), (ages[:, ::-1], emitter.shrink)):
        widths *= np.minimum(age / ramp, 1) if ramp > 0 else 1
    return Flights(times, period, places, places - straight, widths, _colours(emitter))


def _births(emitter: Emitter) -> tuple[Floats, float]:
    """The times at which particles are born, and their period."""
    numbers = np.array([emitter.rate, max(emitter.life), *emitter.cycle, *emitter.emits])
    rate, life, start, stop, first, last = np.fmin(np.fmax(numbers, -_FAR), _FAR).tolist()
    if min(rate, life, emitter.most) <= 0:
        return np.zeros(0), _NEVER
    born = ceil(rate * life)
    alive = min(born, emitter.most)
    if emitter.repeats and stop > start:
        is_timed = any(force.lasts for force in emitter.forces)
        is_steady = first <= start and stop <= last and not is_timed
        cycles = min(ceil(min(life / (stop - start), _FAR)), MAX_SHOWN_PARTICLES)
        period = max(cycles * (stop - start), life)
    else:
        is_steady, cycles, period = first <= stop < last, 1, _NEVER
    if is_steady:
        count = min(alive, MAX_SHOWN_PARTICLES)
        return np.arange(count) * (alive / count) / rate, max(life, alive / rate)
    # Once the most are alive, births wait for the first deaths.
    first, last = max(first, start), min(last, stop)
    lives, rest = divmod(ceil(max(last - first, 0) * rate), born)
    per_cycle = lives * alive + min(rest, alive)
    count = min(per_cycle * cycles, MAX_SHOWN_PARTICLES, emitter.most if cycles > 1 else per_cycle)
    picked = np.floor(np.linspace(0, float(per_cycle * cycles), count, endpoint=False))
    cycle, number = np.divmod(picked, float(per_cycle or 1))
    wave, number = np.divmod(number, alive)
    return first + cycle * (stop - start) + (wave * float(born) + number) / rate, period


def _colours(emitter: Emitter) -> Floats:
    keys = finite(np.array(sorted(emitter.colours), np.float64))
    ages = (np.arange(STEPS) + 0.5) / STEPS
    return np.stack([np.interp(ages, keys[:, 0], each) for each in keys[:, 1:].T], axis=1)


def _is_even(force: Force) -> bool:
    return force.way == "along" and not (force.decay or force.reach or force.lasts)


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("...i,...i", first, second)[..., None]


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt(_dot(vectors, vectors)), 1e-9)


def _simulated(emitter: Emitter, place: Floats, velocity: Floats, times: Floats) -> Floats:
    step, places = times[:, 1:2] - times[:, :1], [place]
    start, stop = emitter.cycle
    clock = start + (times - start) % (stop - start) if emitter.repeats and stop > start else times
    for now in clock.T[:-1, :, None]:
        before = velocity
        for force in emitter.forces:
            velocity = velocity + _gain(force, place, now, step)
        mean = (before + velocity) / 2
        end = place + mean * step
        for collider in emitter.colliders:
            share, normal = _hit(collider, place, end - place)
            is_hit = (share >= 0) & (share <= 1)
            if is_hit.any():
                contact = place + (end - place) * share
                turned = (mean - 2 * normal * _dot(mean, normal)) * collider.bounce
                # It ends a little on its own side, or the next step could start past the surface.
                clear = 1e-3 * normal * np.sign(_dot(place - contact, normal))
                end = np.where(is_hit, contact + clear + turned * step * (1 - share), end)
                velocity = np.where(is_hit, turned, velocity)
        places.append(place := end)
    return np.stack(places, axis=1)


def _gain(force: Force, place: Floats, now: Floats, step: Floats) -> Floats:
    """The velocity that it adds in one step."""
    offset = place - force.position
    if force.way == "from point":
        distance = np.sqrt(_dot(offset, offset)) + 1e-9
        way = offset / distance
    elif force.way == "along":
        way = _unit(np.array(force.direction))
        distance = np.abs(_dot(offset, way))
    else:
        axis = _unit(np.array(force.direction))
        height, distance = _dot(offset, axis), np.sqrt(_dot(offset, offset))
        is_axis = force.way == "from axis"
        way = _unit(offset - axis * height) if is_axis else np.where(height < 0, -axis, axis)
    if force.lasts:
        step = np.clip(now + step, *force.lasts) - np.clip(now, *force.lasts)
    if force.decay:
        step = step * np.exp(-force.decay * distance)
    if force.reach is not None:
        step = step * np.maximum(1 - distance / max(force.reach, 1e-9), 0)
    return way * (force.acceleration * step)


def _hit(collider: Ball | Board, place: Floats, move: Floats) -> tuple[Floats, Floats]:
    """The share of the move after which each meets the surface, or NaN, and the normal there."""
    offset = place - collider.position
    if isinstance(collider, Board):
        axes = np.array(collider.axes)
        share = -_dot(offset, axes[2]) / _dot(move, axes[2])
        is_off = np.abs((offset + move * share) @ axes[:2].T) * 2 > collider.size
        return np.where(is_off.any(axis=1, keepdims=True), np.nan, share), axes[2]
    length, outside = _dot(move, move), _dot(offset, offset) - np.square(collider.radius)
    nearest = -_dot(offset, move) / length
    share = nearest - np.sign(outside) * np.sqrt(nearest**2 - outside / length)
    return share, _unit(offset + move * share)
