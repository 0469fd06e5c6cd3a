"""What keys and drivers do to a material's values."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Material

from ...core.scene import Curve, Floats, MaterialTarget
from ..animation.clips import Clip
from ..animation.material_values import (
    FLIP_V,
    WIDTHS,
    driven_paths,
    emission_strength,
    path_of,
    value_sockets,
)
from .baking import frames_to_bake
from .curves import Channels
from .temporary_scene import Stage

_UNMOVED = {"uv_offset": 0, "uv_scale": 1}


def material_tracks(
    material: Material,
    id: int,
    keys: Callable[[str, Sequence[float]], Channels | None] | None,
    clip: Clip,
    rate: float,
) -> dict[MaterialTarget, Curve]:
    """`keys` gives the F-curves of a path in the clip's action for this material."""
    tracks, still, driven = {}, {}, driven_paths(material.node_tree)
    for channel, role, socket in value_sockets(material):
        target, path = MaterialTarget(id, channel, role), path_of(socket)
        static = _value(socket.default_value, channel)
        if path in driven:
            frames = frames_to_bake(clip, set())
            curve = _straightened(Curve(frames / rate, _sampled(material, path, channel, frames)))
            if role or len(curve.times) > 1:
                tracks[target] = curve
        elif channels := keys and keys(path, static.tolist()):
            tracks[target] = channels.vector()
        elif role and (static != _UNMOVED[channel]).any():
            # The rest of a moving Mapping node is not in the mesh's UVs either.
            still[target] = static
    start = np.array([min((curve.times[0] for curve in tracks.values()), default=0.0)])
    tracks |= {target: Curve(start, value[None]) for target, value in still.items()}
    gains = (
        {"uv_offset": FLIP_V, "emission": np.eye(3) * emission_strength(material)} if tracks else {}
    )
    return {
        at: curve.mapped(gains[at.channel]) if at.channel in gains else curve
        for at, curve in tracks.items()
    }


def _value(value: Any, channel: str) -> Floats:
    return np.atleast_1d(np.array(value, np.float64))[: WIDTHS[channel]]


def _sampled(material: Material, path: str, channel: str, frames: Floats) -> Floats:
    with Stage() as stage:
        carrier = stage.made(bpy.data.meshes.new(material.name))
        carrier.materials.append(material)
        stage.show(stage.made(bpy.data.objects.new(material.name, carrier)))
        trees = (material.evaluated_get(stage.evaluate(at)).node_tree for at in frames.tolist())
        return np.array([_value(tree.path_resolve(path), channel) for tree in trees])


def _straightened(curve: Curve) -> Curve:
    """With a key only where it bends, and with one alone if it stays still."""
    noise = 1e-6 * max(np.abs(curve.values).max(), 1)
    if np.ptp(curve.values, axis=0).max() < noise:
        return curve.select(slice(1))
    bends = np.abs(np.diff(curve.values, 2, axis=0)).max(axis=1) > noise
    return curve.select(np.flatnonzero([True, *bends, True]))
