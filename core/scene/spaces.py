"""Between a node's local transform and the location, rotation and scale that Blender animates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import copysign, hypot

import numpy as np

from .animation import TRANSFORM_CHANNELS, Channel, Curve
from .arrays import Floats, Ints, unit
from .transforms import conjugate, decompose, inverse, multiply, to_matrix

_ORDERS = np.array(list(permutations(range(3))))


@dataclass(eq=False)
class Space:
    """Each channel maps linearly, `local = basis @ gain + offset`, so curves keep their keys."""

    gains: dict[Channel, Floats]
    inverse_gains: dict[Channel, Floats]
    offset: Floats
    scales_along_axes: bool
    """False where the node's axes are not Blender's, so that an uneven scale cannot be exact."""

    def to_local(self, channel: Channel, curve: Curve) -> Curve:
        local = curve.mapped(self.gains[channel])
        if channel == "translation":
            local.values += self.offset
        return local

    def to_basis(self, channel: Channel, curve: Curve) -> Curve:
        gain = self.inverse_gains[channel]
        basis = curve.mapped(gain)
        if channel == "translation":
            basis.values -= self.offset @ gain
        return basis


def stacked_space(members: Sequence[Space], channel: Channel) -> Space:
    """One that maps a stack of this channel, each of its curves by its own member."""
    return Space(
        {channel: np.array([each.gains[channel] for each in members])},
        {channel: np.array([each.inverse_gains[channel] for each in members])},
        np.array([each.offset for each in members])[:, None],
        all(each.scales_along_axes for each in members),
    )


def spaces(before: Floats, after: Floats, scale: float) -> list[Space]:
    """For nodes with `local = before @ basis @ after`, in file units. `after` does not shift."""
    rest = decompose(before @ after)
    turn = decompose(after).rotation
    lead = multiply(rest.rotation, conjugate(turn))
    rotation = multiply(multiply(lead[:, None], np.eye(4)), turn[:, None])
    alignment = np.abs(to_matrix(turn))
    scores = alignment[:, np.arange(3), _ORDERS].sum(axis=2)
    stretch = np.eye(3)[_ORDERS[scores.argmax(axis=1)]] * rest.scale[:, None, :]
    translation = before[:, :3, :3].swapaxes(1, 2) / scale
    gains = dict(zip(TRANSFORM_CHANNELS, (translation, rotation, stretch), strict=True))
    inverses = inverse(translation), rotation.swapaxes(1, 2), inverse(stretch)
    aligned = (scores.max(axis=1) > 2.999).tolist()
    return [
        Space(
            {channel: gain[i] for channel, gain in gains.items()},
            {channel: gain[i] for channel, gain in zip(gains, inverses, strict=True)},
            before[i, :3, 3],
            aligned[i],
        )
        for i in range(len(before))
    ]


def aimed_bones(rest: Floats, parents: Ints) -> tuple[Floats, Floats]:
    """Rotations and lengths for Blender bones whose y axes point at their children.

    `rest` is in the armature's space; `parents` index it, come first, and are -1 for roots.
    """
    heads = rest[:, :3, 3]
    frames = to_matrix(decompose(rest).rotation)
    size = float(np.ptp(heads, axis=0).max()) or 1.0
    aims = _aims_at_children(heads, parents, size * 1e-3)
    for bone in np.flatnonzero(~aims.any(axis=1)).tolist():
        inherited = aims[parents[bone]] if parents[bone] >= 0 else frames[bone, :, 1] * size / 5
        # A tip carries on along whichever of its own axes is nearest to its parent's direction.
        reach = inherited.dot(frames[bone]).tolist()
        along = max(reach, key=abs)
        length = max(hypot(*reach) * 0.6, size * 0.01)
        aims[bone] = frames[bone, :, reach.index(along)] * copysign(length, along)
    y = unit(aims)
    # Taking the roll from the file's axes makes the two sets coincide wherever they can.
    across = np.abs(np.einsum("ni,nij->nj", y, frames))
    x = frames[np.arange(len(y)), :, np.where(across[:, 0] < 0.75, 0, 1)]
    z = unit(np.cross(x, y))
    return np.stack([np.cross(y, z), y, z], axis=2), np.linalg.norm(aims, axis=1)


def _aims_at_children(heads: Floats, parents: Ints, shortest: float) -> Floats:
    """The way to the child that leads the longest chain; zero for a bone with none apart."""
    steps = heads - heads[parents]
    lengths = np.linalg.norm(steps, axis=1).tolist()
    chain, best, leads = [0.0] * len(heads), [-1.0] * len(heads), {}
    for bone, parent in reversed(list(enumerate(parents.tolist()))):
        if parent < 0:
            continue
        reach = chain[bone] + lengths[bone]
        chain[parent] = max(chain[parent], reach)
        if lengths[bone] > shortest and reach >= best[parent]:
            best[parent], leads[parent] = reach, bone
    aims = np.zeros_like(heads)
    aims[list(leads)] = steps[list(leads.values())]
    return aims
