"""Curves, and animations made of them. Times are in seconds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from .arrays import Floats
from .transforms import slerp

Channel = Literal["translation", "rotation", "scale", "hidden", "morph"]
TRANSFORM_CHANNELS: tuple[Channel, ...] = ("translation", "rotation", "scale")


class Target(NamedTuple):
    """What a curve moves. A transform channel replaces that part of the node's local matrix."""

    node: int
    channel: Channel
    morph: str = ""


MaterialChannel = Literal["colour", "emission", "opacity", "uv_offset", "uv_scale"]


class MaterialTarget(NamedTuple):
    """A material's value that a curve replaces.

    UVs are scaled about the texture's lower left corner and then offset, with v running downwards.
    """

    material: int
    channel: MaterialChannel
    role: str = ""
    """Of the texture whose UVs move."""


@dataclass(eq=False)
class Curve:
    """Holds its first and last values outside its keys. It has at least one key."""

    times: Floats
    values: Floats
    """[keys, components]. Four components are a quaternion, for which linear means slerp."""
    interpolation: Literal["step", "linear", "cubic"] = "linear"
    incoming: Floats | None = None
    """Hermite tangents of a cubic curve, per segment rather than per second. Never a rotation's."""
    outgoing: Floats | None = None

    @property
    def is_rotation(self) -> bool:
        return bool(self.values.shape[1] == 4)

    def sample(self, times: Floats) -> Floats:
        times = np.asarray(times, np.float64)
        last = len(self.times) - 1
        left = np.clip(np.searchsorted(self.times, times, side="right") - 1, 0, last)
        right = np.minimum(left + 1, last)
        start, end = self.values[left], self.values[right]
        if self.interpolation == "step":
            return start
        width = self.times[right] - self.times[left]
        share = np.clip((times - self.times[left]) / np.where(width > 0, width, np.inf), 0, 1)
        if self.is_rotation:
            return slerp(start, end, share)
        if self.incoming is None or self.outgoing is None:
            return start + (end - start) * share[:, None]
        return hermite(start, self.outgoing[left], self.incoming[right], end, share[:, None])

    def mapped(self, gain: Floats) -> "Curve":
        """With its values and tangents multiplied by a matrix from the right."""
        return Curve(
            self.times,
            self.values @ gain,
            self.interpolation,
            None if self.incoming is None else self.incoming @ gain,
            None if self.outgoing is None else self.outgoing @ gain,
        )

    def select(self, keys: Any) -> "Curve":
        return Curve(
            self.times[keys],
            self.values[..., keys, :],
            self.interpolation,
            None if self.incoming is None else self.incoming[..., keys, :],
            None if self.outgoing is None else self.outgoing[..., keys, :],
        )


def hermite(start: Floats, leaving: Floats, arriving: Floats, end: Floats, share: Any) -> Floats:
    rise = end - start
    bend = 3 * rise - 2 * leaving - arriving
    return start + share * (leaving + share * (bend + share * (leaving + arriving - 2 * rise)))


@dataclass(frozen=True)
class Marker:
    """One line of a text key, or an event."""

    time: float
    text: str
    id: int = 0
    """The adapter's own positive number for it; 0 for a new marker."""


@dataclass(eq=False)
class Animation:
    id: int
    name: str
    tracks: dict[Target, Curve] = field(default_factory=dict)
    markers: list[Marker] = field(default_factory=list)
    rate: float | None = None
    """From a file: keys a second if it is evenly sampled. From Blender: frames a second."""
    span: tuple[float, ...] | None = None
    """Start and stop, where they are set apart from the keys."""
    timeline: bool = False
    """The file's one timeline: whatever plays in Blender counts as an edit of it."""
    playing: bool = False
    """Whether it is active in Blender."""
    properties: dict[str, Any] = field(default_factory=dict)
    origin: int = 0
    material_tracks: dict[MaterialTarget, Curve] = field(default_factory=dict)
    """Only for a format whose role has `moves_materials`."""
    repeats: dict[Target | MaterialTarget, bool] = field(default_factory=dict)
    """The tracks that go on for ever, and whether every other round is backwards."""

    def curves(self) -> list[Curve]:
        return [*self.tracks.values(), *self.material_tracks.values()]

    def with_curves(self, change: Callable[[Curve], Curve]) -> "Animation":
        return replace(
            self,
            tracks={target: change(curve) for target, curve in self.tracks.items()},
            material_tracks={at: change(curve) for at, curve in self.material_tracks.items()},
        )

    def extent(self) -> tuple[float, float]:
        """Its span, or else from its first key or marker to its last."""
        if self.span:
            return self.span[0], self.span[1]
        times = [marker.time for marker in self.markers]
        times += [curve.times[end] for curve in self.curves() for end in (0, -1)]
        return float(min(times, default=0.0)), float(max(times, default=0.0))


def even_rate(times: Floats) -> float | None:
    """The rate at which evenly spaced times all fall on whole frames, if there is one."""
    # A stable sort merges the runs that are sorted already, as each curve's times are.
    times = np.sort(times, kind="stable").astype(np.float64)
    times = times[np.diff(times, prepend=-np.inf) != 0]
    if len(times) < 3 or not np.isfinite(times).all():
        return None
    rate = (len(times) - 1) / (times[-1] - times[0])
    rate = round(rate) if abs(rate - round(rate)) < 1e-3 else rate
    frames = times * rate
    whole = np.abs(frames - frames.round()).max() < 0.01
    return float(rate) if whole and 1 <= rate <= 240 else None
