"""Keyframe and visibility controllers as tracks, and edited tracks as controllers."""

import copy
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ....errors import FormatError
from ....scene import Animation, Channel, Curve, Marker, MaterialTarget, Scene, Target
from ....scene.animation import TRANSFORM_CHANNELS, even_rate
from ...codecs import nif
from ...properties import LOOP
from ..blocks.editor import Editor
from ..blocks.tree import chained
from .appending import with_appended_keys
from .clocks import HOLD, MIRROR, REPEAT, clock_of, loop_of, set_loop
from .curves import read_curve, read_visibility, written_keys, written_visibility

TIMELINE_ID = 1
MAX_SHOWN_KEYS = 5_000_000
"""In a file, counting shared keys for each node that plays them."""
_SLOWEST_RATE = 10
"""A few keys on whole seconds are no reason to slow the scene down."""
_TRACK_COST = 10
"""In keys."""
_TO_EACH_AXIS = np.ones((1, 3))

PLAYED: dict[type, type] = {
    nif.NiKeyframeController: nif.NiKeyframeData,
    nif.NiVisController: nif.NiVisData,
    nif.NiGeomMorpherController: nif.NiMorphData,
}
CHANNELS: dict[type, tuple[Channel, ...]] = {
    nif.NiKeyframeController: TRANSFORM_CHANNELS,
    nif.NiVisController: ("hidden",),
}
_FIELDS: dict[Channel, str] = {
    "rotation": "rotations",
    "translation": "translations",
    "scale": "scales",
}
Curves = Mapping[Channel, Curve]


def timeline_of(scene: Scene) -> Animation | None:
    return next((each for each in scene.animations.values() if each.timeline), None)


def moved_nodes(animation: Animation | None) -> set[int]:
    tracks = animation.tracks if animation else ()
    return {target.node for target in tracks if target.channel in TRANSFORM_CHANNELS}


def data_of(document: nif.Document, controller: Any) -> Any:
    """The keys of a controller that Blender plays; None if it has none or is of another kind."""
    cls = PLAYED.get(type(controller))
    return cls and document.get(controller.data, cls)


def playing(document: nif.Document, block: Any, cls: type[Any]) -> tuple[int, Any]:
    """The number and block of a node's first controller of this class that has keys."""
    for number, controller in chained(document, block.controller, cls):
        if data_of(document, controller):
            return number, controller
    return nif.NO_LINK, None


class TrackReader:
    def __init__(self, document: nif.Document) -> None:
        self.document = document
        self.tracks: dict[Target, Curve] = {}
        self.material_tracks: dict[MaterialTarget, Curve] = {}
        self.repeats: dict[Target | MaterialTarget, bool] = {}
        """The tracks whose controller loops over just their keys: whether it turns back."""
        self._curves: dict[int, Curves] = {}
        self._loops: Counter[int] = Counter()
        self._keys = 0

    def read(self, node: int, controller: Any) -> None:
        if controller.data not in self._curves:
            self._curves[controller.data] = self._curves_in(data_of(self.document, controller))
        for channel, curve in self._curves[controller.data].items():
            self.add(Target(node, channel), curve, controller)

    def add(self, target: Target | MaterialTarget, curve: Curve, controller: Any) -> None:
        self._loops[loop := loop_of(controller)] += 1
        if loop in (REPEAT, MIRROR) and _fills(curve, controller):
            self.repeats[target] = loop == MIRROR
        curve = clock_of(controller).shown(curve)
        if isinstance(target, Target):
            self.tracks[target] = curve
        else:
            self.material_tracks[target] = curve
        self._keys += len(curve.times) + _TRACK_COST
        if self._keys > MAX_SHOWN_KEYS:
            raise FormatError(f"the animation unfolds to more than {MAX_SHOWN_KEYS:,} keys")

    def _curves_in(self, data: Any) -> Curves:
        if isinstance(data, nif.NiVisData):
            return {"hidden": hidden} if (hidden := read_visibility(data)) else {}
        curves = {
            channel: curve
            for channel, name in _FIELDS.items()
            if (curve := read_curve(getattr(data, name)))
        }
        if "scale" in curves:
            curves["scale"] = curves["scale"].mapped(_TO_EACH_AXIS)
        return curves

    def timeline(self, name: str, markers: list[Marker]) -> dict[int, Animation]:
        if not (self.tracks or self.material_tracks or markers):
            return {}
        animation = Animation(TIMELINE_ID, name, self.tracks, markers, timeline=True, playing=True)
        animation.material_tracks = self.material_tracks
        if animation.curves():
            times = [curve.times for curve in (self.tracks or self.material_tracks).values()]
            rate = even_rate(np.concatenate(times))
            animation.rate = rate if rate and rate >= _SLOWEST_RATE else None
            animation.properties = {LOOP.key: self._loops.most_common(1)[0][0]}
        return {TIMELINE_ID: animation}


def _fills(curve: Curve, controller: Any) -> bool:
    gaps = curve.times[0] - controller.start_time, curve.times[-1] - controller.stop_time
    return len(curve.times) > 1 and max(map(abs, gaps)) < 1e-3


class TrackWriter:
    """Writes the curves of `after` that are not those of `before`."""

    def __init__(self, editor: Editor, before: Animation | None, after: Animation | None) -> None:
        self.editor = editor
        self.old = before.tracks if before else {}
        self.new = after.tracks if after else {}
        self.extent = after.extent() if after else (0.0, 0.0)
        self.loop = LOOP.of(after.properties if after else {}) & 3
        self.loop_changed = bool(before and after and self.loop != LOOP.of(before.properties))

    def repeat(self, curves: Iterable[Curve], span: tuple[float, ...] | None) -> None:
        """For new controllers that run on the world's clock, where holding would show nothing."""
        if self.loop == HOLD and not self.loop_changed:
            self.loop = REPEAT
        self.extent = self.extent if span else _extent(curves) or self.extent

    def curves(self, cls: type, old_node: int, new_node: int) -> tuple[Curves, Curves]:
        """What a controller of this class held, and what it is to hold."""
        old, new = (
            {each: curve for each in CHANNELS[cls] if (curve := tracks.get(Target(node, each)))}
            for tracks, node in ((self.old, old_node), (self.new, new_node))
        )
        return old, new

    def new_controller(self, cls: type[Any], target: int) -> Any:
        start, stop = self.extent
        flags = nif.ACTIVE_BIT | self.loop << 1
        return cls(flags=flags, start_time=start, stop_time=stop, target=target)

    def write_node(self, number: int, old_node: int, new_node: int, label: str) -> None:
        block = self.editor.document.blocks[number]
        for cls in CHANNELS:
            old, new = self.curves(cls, old_node, new_node)
            at, controller = playing(self.editor.document, block, cls)
            if old and not new and controller:
                self.editor.replace(block, "controller", at, None)
            elif new:
                if controller is None:
                    controller, old = self.new_controller(cls, number), {}
                    self.editor.append(block, "controller", controller)
                self.write(controller, old, new, label)

    def write(self, controller: Any, old: Curves, new: Curves, label: str) -> None:
        if old != new:
            self._write_data(controller, old, new, label)
        self.retime(controller, old.values(), new.values())

    def _write_data(self, controller: Any, old: Curves, new: Curves, label: str) -> None:
        if "hidden" in new:
            hidden = written_visibility(clock_of(controller).stored(new["hidden"]))
            controller.data = self.editor.add(hidden, controller.data)
            return
        data = copy.copy(data_of(self.editor.document, controller) or nif.NiKeyframeData())
        for channel, name in _FIELDS.items():
            curve, keys = new.get(channel), getattr(data, name)
            if curve is not old.get(channel):
                if curve and channel == "scale":
                    curve = self._even(curve, label)
                what = f'the {channel} of "{label}"'
                setattr(data, name, self.keys(controller, curve, keys, what))
        controller.data = self.editor.add(data, controller.data)

    def keys(self, controller: Any, curve: Curve | None, old: Any, what: str) -> Any:
        curve = curve and clock_of(controller).stored(curve)
        new = (curve and with_appended_keys(curve, old)) or written_keys(curve, old)
        if (
            curve
            and old.key_type in (nif.KeyType.TCB, nif.KeyType.EULER)
            and new.key_type != old.key_type
        ):
            was, now = (nif.KeyType(each.key_type).name.lower() for each in (old, new))
            self.editor.report.note(f"To play as edited, {what} has {now} keys in place of {was}")
        return new

    def _even(self, scale: Curve, label: str) -> Curve:
        if np.ptp(scale.values, axis=1).max() > 1e-3 * np.abs(scale.values).max():
            raise FormatError(
                f'"{label}" is keyed to stretch unevenly, but the game has one scale a node. '
                "Key the same scale on all three axes, or use a shape key"
            )
        return scale.mapped(np.full((3, 1), 1 / 3))

    def retime(self, controller: Any, old: Iterable[Curve], new: Iterable[Curve]) -> None:
        """Start and stop follow the keys where they would cut some off, or a loop would pause.

        For after the keys are written, since it can change the controller's clock.
        """
        clock = clock_of(controller)
        if self.loop_changed:
            set_loop(controller, self.loop)
        was, now = _extent(map(clock.stored, old)), _extent(map(clock.stored, new))
        if now is None:
            return
        loops = loop_of(controller) != HOLD
        for end, name, outwards in ((0, "start_time", -1), (1, "stop_time", 1)):
            limit = getattr(controller, name)
            moved = was is None or abs(now[end] - was[end]) > 1e-6
            cuts_off = (now[end] - limit) * outwards > 0
            if moved and (cuts_off or (loops and was and abs(was[end] - limit) < 1e-4)):
                setattr(controller, name, now[end])
        if clock_of(controller) != clock:
            controller.phase = clock.phase


def _extent(curves: Iterable[Curve]) -> tuple[float, float] | None:
    ends = [float(curve.times[end]) for curve in curves for end in (0, -1)]
    return (min(ends), max(ends)) if ends else None
