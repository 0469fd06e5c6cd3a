"""The controllers that move a material's colours, alpha and UVs, as tracks and back."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ....scene import Animation, Curve, Floats, Material, MaterialTarget
from ....scene.animation import MaterialChannel
from ....scene.colours import to_linear, to_srgb
from ....scene.fitting import as_linear, converted_curve
from ...codecs import nif
from ..animation.clocks import HOLD, MIRROR, REPEAT, clock_of, loop_of, set_loop
from ..animation.controllers import TrackWriter
from ..animation.curves import read_curve, written_keys
from ..blocks.tree import Place, chained

_COLOUR_BITS: dict[MaterialChannel, int] = {"colour": 0x10, "emission": 0x30}
"""Of a NiMaterialColorController's flags. The others are for ambient and specular."""
LIGHTING_CHANNELS: tuple[MaterialChannel, ...] = ("colour", "emission", "opacity")
_UV_CHANNELS: tuple[MaterialChannel, ...] = ("uv_offset", "uv_scale")
_UV_FIELDS = {"u_offset": 0.0, "v_offset": 0.0, "u_tiling": 1.0, "v_tiling": 1.0}
"""With the value of one that has no keys."""
# The game scales about the texture's middle and slides u the other way. These turn its two offsets
# and two scales, and a 1, into a Scene's, and back.
_TO_SCENE = np.array(
    [[-1, 0, -0.5, 0, 0.5], [0, 1, 0, 0.5, -0.5], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]]
)
_TO_FILE = np.linalg.inv(_TO_SCENE)

Moving = tuple[Curve | None, ...]
"""The offset and the scale of a texture's UVs."""


def uv_controllers(document: nif.Document, shape: Any) -> dict[int, tuple[int, Any]]:
    """The number and block of those that have keys, by the UV set that they move."""
    found = reversed(chained(document, shape.controller, nif.NiUVController))
    return {each.uv_set: (at, each) for at, each in found if _uv_data(document, each)}


def _uv_data(document: nif.Document, controller: Any) -> Any:
    data = document.get(controller.data, nif.NiUVData)
    return data if data and any(len(getattr(data, name).keys) for name in _UV_FIELDS) else None


def _lighting_controller(
    document: nif.Document, block: Any, channel: MaterialChannel
) -> tuple[int, Any, Any]:
    """Its number, block and keys."""
    is_alpha = channel == "opacity"
    cls: Any = nif.NiAlphaController if is_alpha else nif.NiMaterialColorController
    for number, controller in chained(document, block.controller, cls):
        data: Any = document.get(controller.data, nif.NiFloatData if is_alpha else nif.NiPosData)
        if (
            data
            and len(data.keys)
            and (is_alpha or controller.flags & 0x30 == _COLOUR_BITS[channel])
        ):
            return number, controller, data
    return nif.NO_LINK, None, None


def read_material_keys(
    document: nif.Document, place: Place, material: Material
) -> Iterator[tuple[MaterialTarget, Curve, Any]]:
    """Each track with its controller."""
    lighting = document.get(
        place.look.get(nif.NiMaterialProperty, nif.NO_LINK), nif.NiMaterialProperty
    )
    for channel in LIGHTING_CHANNELS if lighting and lighting.controller != nif.NO_LINK else ():
        _, controller, data = _lighting_controller(document, lighting, channel)
        if data and (curve := read_curve(data)):
            shown = curve if channel == "opacity" else converted_curve(curve, to_linear)
            yield MaterialTarget(material.id, channel), shown, controller
    for uv_set, (_, controller) in uv_controllers(document, place.block).items():
        moving = _read_uvs(_uv_data(document, controller))
        for role in _roles_on(material, uv_set):
            for channel, curve in zip(_UV_CHANNELS, moving, strict=True):
                if curve:
                    yield MaterialTarget(material.id, channel, role), curve, controller


def _roles_on(material: Material, uv_set: int) -> list[str]:
    textures = material.textures.items()
    return [role for role, each in textures if each.uv_set == uv_set and role != "environment"]


def _read_uvs(data: Any) -> Moving:
    own = [read_curve(getattr(data, name)) for name in _UV_FIELDS]
    offset = _weighted(own, _TO_SCENE[:2])
    is_scaled = any(each and (each.values != 1).any() for each in own[2:])
    return offset, _weighted(own, _TO_SCENE[2:4]) if is_scaled else None


def _weighted(parts: Sequence[Curve | None], weights: Floats) -> Curve:
    """Each row of `weights` makes a component from the four curves of one component, and a 1."""
    still = [
        each.values[0, 0] if each else rest
        for each, rest in zip(parts, _UV_FIELDS.values(), strict=True)
    ]
    used = {at: each for at, each in enumerate(parts) if each and weights[:, at].any()}
    moving = {at: each for at, each in used.items() if _moves(each)}
    first = next(iter((moving or used).values()), Curve(np.zeros(1), np.zeros((1, 1))))
    if not all(
        each.interpolation == first.interpolation and np.array_equal(each.times, first.times)
        for each in moving.values()
    ):
        lines = {at: as_linear(each) for at, each in moving.items()}
        times = np.unique(np.concatenate([each.times for each in lines.values()]))
        moving = {at: Curve(times, each.sample(times)) for at, each in lines.items()}
        first = next(iter(moving.values()))

    def mixed(name: str, rest: Sequence[float]) -> Floats:
        table = np.tile(rest, (len(first.times), 1))
        for at, each in moving.items():
            table[:, at] = getattr(each, name)[:, 0]
        return table @ weights.T

    curve = Curve(first.times, mixed("values", [*still, 1.0]))
    if moving:
        curve.interpolation = first.interpolation
    if curve.interpolation == "cubic":
        curve.incoming, curve.outgoing = (mixed(end, [0.0] * 5) for end in ("incoming", "outgoing"))
    return curve


def _moves(curve: Curve) -> bool:
    tangents = (each for each in (curve.incoming, curve.outgoing) if each is not None)
    return bool(np.ptp(curve.values) > 0 or any(each.any() for each in tangents))


class MaterialKeyWriter:
    def __init__(self, tracks: TrackWriter, before: Animation | None, after: Animation | None):
        self.tracks = tracks
        self.editor = tracks.editor
        self.old: Mapping[MaterialTarget, Curve] = before.material_tracks if before else {}
        self.new = dict(after.material_tracks) if after else {}
        self._repeats = before.repeats if before else {}
        self._end = before.extent()[1] if before and before.markers else None

    def edited(self) -> set[int]:
        """The materials whose controllers change."""
        targets = self.old.keys() | self.new.keys()
        is_relooped = self.tracks.loop_changed
        return {
            at.material for at in targets if is_relooped or self.old.get(at) is not self.new.get(at)
        }

    def curves(
        self, old: Material, new: Material, channel: MaterialChannel
    ) -> tuple[Curve | None, Curve | None]:
        return self.old.get(MaterialTarget(old.id, channel)), self.new.get(
            MaterialTarget(new.id, channel)
        )

    def changes_lighting(self, old: Material, new: Material) -> bool:
        pairs = (self.curves(old, new, channel) for channel in LIGHTING_CHANNELS)
        return any(was is not now or (now and self.tracks.loop_changed) for was, now in pairs)

    def write_lighting(self, number: int, old: Material, new: Material) -> None:
        """`number` is that of a NiMaterialProperty which the material has to itself."""
        block = self.editor.document.blocks[number]
        for channel in LIGHTING_CHANNELS:
            was, now = self.curves(old, new, channel)
            at, controller, data = _lighting_controller(self.editor.document, block, channel)
            if was and controller and not now:
                self.editor.replace(block, "controller", at, None)
            if not now or self._loops_by_itself(controller, [was], [now]):
                continue
            if controller is None:
                controller, was = self._new_lighting_controller(channel, number), None
                self.editor.append(block, "controller", controller)
            if now is not was:
                is_alpha = channel == "opacity"
                data = data or (nif.NiFloatData() if is_alpha else nif.NiPosData())
                curve = clock_of(controller).stored(now)
                keys = written_keys(curve if is_alpha else converted_curve(curve, to_srgb), data)
                controller.data = self.editor.add(keys, controller.data)
            self.tracks.retime(controller, filter(None, [was]), [now])

    def _new_lighting_controller(self, channel: MaterialChannel, target: int) -> Any:
        if channel == "opacity":
            return self.tracks.new_controller(nif.NiAlphaController, target)
        controller = self.tracks.new_controller(nif.NiMaterialColorController, target)
        controller.flags |= _COLOUR_BITS[channel]
        return controller

    def write_uvs(self, number: int, old: Material | None, new: Material | None) -> None:
        """`old` is the material that this very shape had."""
        shape = self.editor.document.blocks[number]
        before, after = _by_uv_set(self.old, old), _by_uv_set(self.new, new)
        for uv_set in sorted(before.keys() | after.keys()):
            was, now = before.get(uv_set, (None, None)), after.get(uv_set)
            at, controller = uv_controllers(self.editor.document, shape).get(uv_set, (0, None))
            if controller and not now:
                self.editor.replace(shape, "controller", at, None)
            if not new or not now or self._loops_by_itself(controller, was, now):
                continue
            if controller is None:
                controller, was = self._new_uv_controller(number, new, uv_set, now), (None, None)
                self.editor.append(shape, "controller", controller)
            if now != was:
                stored = tuple(each and clock_of(controller).stored(each) for each in now)
                data = _written_uvs(stored, _uv_data(self.editor.document, controller))
                controller.data = self.editor.add(data, controller.data)
            self.tracks.retime(controller, filter(None, was), filter(None, now))

    def _new_uv_controller(self, target: int, material: Material, uv_set: int, now: Moving) -> Any:
        """Keys that repeat in Blender go on doing so on another shape or UV set."""
        controller = self.tracks.new_controller(nif.NiUVController, target)
        controller.uv_set = uv_set
        role = next(iter(_roles_on(material, uv_set)), "")
        known = MaterialTarget(material.origin or material.id, "uv_offset", role)
        if known in self._repeats and now[0]:
            controller.start_time, controller.stop_time = now[0].times[[0, -1]].tolist()
            if not self.tracks.loop_changed:
                set_loop(controller, MIRROR if self._repeats[known] else REPEAT)
        return controller

    def _loops_by_itself(
        self, controller: Any, old: Sequence[Curve | None], new: Sequence[Curve | None]
    ) -> bool:
        """A new clip lengthens every track, which would stall a short loop that runs under all."""
        if controller is None or self._end is None or loop_of(controller) == HOLD:
            return False
        return controller.stop_time < self._end and all(
            was is now or (was and now and _has_only_later_keys(now, was, self._end))
            for was, now in zip(old, new, strict=True)
        )


def _has_only_later_keys(new: Curve, old: Curve, end: float) -> bool:
    times = np.union1d(old.times, new.times[new.times < end])
    return np.allclose(new.sample(times), old.sample(times), atol=1e-4)


def _by_uv_set(
    tracks: Mapping[MaterialTarget, Curve], material: Material | None
) -> dict[int, Moving]:
    """Export has given textures that move differently a set each."""
    found: dict[int, Moving] = {}
    for role, texture in material.textures.items() if material and tracks else ():
        assert material
        moving = tuple(tracks.get(MaterialTarget(material.id, each, role)) for each in _UV_CHANNELS)
        if any(moving):
            found.setdefault(texture.uv_set, moving)
    return found


def _written_uvs(moving: Moving, old: Any) -> nif.NiUVData:
    """Of the four series of keys, those that play as before are kept."""
    data = copy.copy(old) if old else nif.NiUVData()
    parts = [each and each.mapped(np.eye(2)[:, [axis]]) for each in moving for axis in (0, 1)]
    for row, (name, rest) in enumerate(_UV_FIELDS.items()):
        curve, keys = _weighted(parts, _TO_FILE[[row]]), getattr(data, name)
        was = read_curve(keys) or Curve(np.zeros(1), np.array([[rest]]))
        times = np.union1d(was.times, curve.times)
        times = np.concatenate([times, times[:-1] + 0.3 * np.diff(times)])
        if not np.allclose(was.sample(times), curve.sample(times), 0, 1e-5):
            setattr(data, name, written_keys(curve, keys))
    return data
