"""A particle system's controller and modifiers as declared properties, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import degrees, radians
from typing import Any

import numpy as np

from ....errors import FormatError
from ....scene import Node
from ... import particle_properties as settings
from ...codecs import nif
from ...properties import FLAGS, TYPE
from ..blocks.editor import Editor
from ..blocks.tree import chained
from ..reshaping.draft import Draft
from .forces import TABLES, read_tables, write_table

Values = Mapping[str, Any]

_FIELDS = {
    "birth_rate": settings.RATE,
    "lifespan": settings.LIFE,
    "lifespan_variation": settings.LIFE_VARIATION,
    "speed": settings.SPEED,
    "speed_variation": settings.SPEED_VARIATION,
    "emitter_size": settings.BOX,
    "initial_size": settings.SIZE,
    "emit_start_time": settings.EMIT_START,
    "emit_stop_time": settings.EMIT_STOP,
    "start_time": settings.START,
    "stop_time": settings.STOP,
    "spawn_generations": settings.GENERATIONS,
    "spawn_percentage": settings.CHANCE,
    "spawn_multiplier": settings.OFFSPRING,
    "spawn_speed_chaos": settings.SPEED_CHAOS,
    "spawn_direction_chaos": settings.DIRECTION_CHAOS,
}
_ANGLES = {
    "declination": settings.TILT,
    "declination_variation": settings.TILT_VARIATION,
    "planar_angle": settings.HEADING,
    "planar_angle_variation": settings.HEADING_VARIATION,
}
_SWITCHES = {"use_birth_rate": settings.HAS_RATE, "spawn_on_death": settings.SPAWNS}
_ROTATION = settings.ROTATES, settings.SPIN, settings.RANDOM_AXIS, settings.SPIN_AXIS
_LOOP_BITS = 0b110
_HOLDER = {TYPE.key: "NiBSParticleNode", FLAGS.key: 0xAA}
"""It plays by itself, and its particles move along with it."""


def controller_of(document: nif.Document, block: Any) -> Any:
    """That of a particle system which can be edited, or None."""
    if not isinstance(block, nif.NiParticles) or not document.get(block.data, nif.NiParticlesData):
        return None
    found = chained(document, block.controller, nif.NiParticleSystemController)
    return found[-1][1] if found else None


def _modifier(document: nif.Document, controller: Any, cls: type[Any]) -> tuple[int, Any]:
    """Of several, the last has the last word."""
    found = chained(document, controller.particle_modifier, cls)
    return found[-1] if found else (nif.NO_LINK, None)


def read_particles(document: nif.Document, block: Any, controller: Any) -> dict[str, Any]:
    values = {each.key: getattr(controller, name) for name, each in _FIELDS.items()}
    values |= {each.key: degrees(getattr(controller, name)) for name, each in _ANGLES.items()}
    values |= {each.key: bool(getattr(controller, name)) for name, each in _SWITCHES.items()}
    data: Any = document.blocks[block.data]
    values |= {
        settings.MOST.key: data.particle_count,
        settings.COLOUR.key: tuple(controller.initial_color[:3]),
        settings.LOOP.key: (controller.flags & _LOOP_BITS) >> 1,
    }
    if size := _modifier(document, controller, nif.NiParticleGrowFade)[1]:
        values |= {settings.GROW.key: size.grow_time, settings.SHRINK.key: size.fade_time}
    tint = _modifier(document, controller, nif.NiParticleColorModifier)[1]
    if tint and (colours := document.get(tint.color_data, nif.NiColorData)):
        keys = zip(colours.keys["time"].tolist(), colours.keys["value"].tolist(), strict=True)
        values[settings.COLOURS.key] = [
            {
                "id": id,
                settings.AGE.key: age,
                settings.KEY_COLOUR.key: tuple(colour[:3]),
                settings.OPACITY.key: colour[3],
            }
            for id, (age, colour) in enumerate(keys, 1)
        ]
    if spin := _modifier(document, controller, nif.NiParticleRotation)[1]:
        shown = True, degrees(spin.speed), bool(spin.random_initial_axis), spin.initial_axis
        values |= {each.key: value for each, value in zip(_ROTATION, shown, strict=True)}
    values.update(read_tables(document, controller))
    return values


def hold_new_particles(draft: Draft) -> None:
    """Each hangs on a node that took its place, and which will be its emitter."""
    for node in list(draft.nodes.values()):
        if node.kind == "particles" and not draft.changes.was(node):
            name = draft.nodes[node.parent].name
            holder = draft.add(f"{name} Holder", parent=node.parent, properties=dict(_HOLDER))
            draft.update(node.id, parent=holder.id, name=draft.unused(f"{name} Particles"))


def add_particles(editor: Editor, number: int, emitter: int) -> None:
    """Make a particle system without settings of a blank node."""
    block = editor.convert(number, nif.NiAutoNormalParticles)
    editor.append(
        block, "controller", nif.NiParticleSystemController(target=number, emitter=emitter)
    )
    block.data = editor.add(nif.NiAutoNormalParticlesData())


class ParticleWriter:
    """Writes the settings that differ from `old`, or all of them for a new system."""

    def __init__(self, editor: Editor, block: Any, node: Node, old: Values | None) -> None:
        self.editor = editor
        self.document = editor.document
        self.block = block
        self.label = node.label
        self.new, self.old = node.properties, old
        found = chained(self.document, block.controller, nif.NiParticleSystemController)
        self.number, self.controller = found[-1]

    def _changed(self, *declared: Any) -> bool:
        old = self.old
        # Lists compare their items by identity first, so a file's own NaN is no change.
        return old is None or [each.of(self.new) for each in declared] != [
            each.of(old) for each in declared
        ]

    def write(self) -> None:
        controller, new = self.controller, self.new
        if not self._changed(*settings.PARTICLES.properties):
            return
        for name, each in (_FIELDS | _ANGLES).items():
            if self._changed(each):
                setattr(
                    controller, name, radians(each.of(new)) if name in _ANGLES else each.of(new)
                )
        for name, each in _SWITCHES.items():
            if self._changed(each):
                setattr(controller, name, int(each.of(new)))
        for each in (settings.GENERATIONS, settings.OFFSPRING):
            if not 0 <= each.of(new) <= settings.MAX_PARTICLES:
                raise FormatError(
                    f'{each.label} of "{self.label}" must be 0 to {settings.MAX_PARTICLES:,}'
                )
        if self._changed(settings.COLOUR):
            controller.initial_color = (*settings.COLOUR.of(new), controller.initial_color[3])
        if self._changed(settings.LOOP):
            loop = settings.LOOP.of(new) << 1 & _LOOP_BITS
            controller.flags = controller.flags & ~_LOOP_BITS | loop
        for table, chain, cls in TABLES:
            if self._changed(table):
                write_table(self.editor, self.number, chain, cls, table.of(new))
        if self._changed(*_ROTATION):
            self._write_rotation()
        if self._changed(settings.COLOURS):
            self._write_colours(settings.COLOURS.of(new))
        if self._changed(settings.GROW, settings.SHRINK):
            self._write_size(settings.GROW.of(new), settings.SHRINK.of(new))
        self._write_data()

    def _needed(self, cls: type[Any]) -> Any:
        if not _modifier(self.document, self.controller, cls)[1]:
            self.editor.append(self.controller, "particle_modifier", cls(controller=self.number))
        return _modifier(self.document, self.controller, cls)[1]

    def _write_size(self, grow: float, shrink: float) -> None:
        if grow or shrink or _modifier(self.document, self.controller, nif.NiParticleGrowFade)[1]:
            size = self._needed(nif.NiParticleGrowFade)
            size.grow_time, size.fade_time = grow, shrink

    def _write_rotation(self) -> None:
        if not settings.ROTATES.of(self.new):
            if self._changed(settings.ROTATES):
                self.editor.remove(self.controller, "particle_modifier", nif.NiParticleRotation)
            return
        spin = self._needed(nif.NiParticleRotation)
        spin.speed = radians(settings.SPIN.of(self.new))
        spin.initial_axis = settings.SPIN_AXIS.of(self.new)
        if self._changed(settings.ROTATES, settings.RANDOM_AXIS):
            spin.random_initial_axis = int(settings.RANDOM_AXIS.of(self.new))

    def _write_colours(self, rows: Sequence[Values]) -> None:
        if not rows:
            self.editor.remove(self.controller, "particle_modifier", nif.NiParticleColorModifier)
            return
        tint = self._needed(nif.NiParticleColorModifier)
        old = self.document.get(tint.color_data, nif.NiColorData) or nif.NiColorData()
        keys = np.zeros(len(rows), old.dtype(old.key_type))
        for index, row in enumerate(sorted(rows, key=settings.AGE.of)):
            if 0 < row.get("id", 0) <= len(old.keys):
                keys[index] = old.keys[row["id"] - 1]
            keys["time"][index] = settings.AGE.of(row)
            keys["value"][index] = (*settings.KEY_COLOUR.of(row), settings.OPACITY.of(row))
        tint.color_data = self.editor.add(replace(old, keys=keys), tint.color_data)

    def _write_data(self) -> None:
        """The game keeps living particles in these arrays, so there must be room for them."""
        old: Any = self.document.blocks[self.block.data]
        data, new = old, self.new
        if self._changed(settings.MOST):
            data = self._resized(old, settings.most_particles(new))
        count = len(data.vertices)
        is_tinted = settings.COLOURS.of(new) or settings.COLOUR.of(new) != settings.COLOUR.default
        if data.colors is None and is_tinted and self._changed(settings.COLOUR, settings.COLOURS):
            data = replace(data, colors=np.ones((count, 4), np.float32))
        if data.sizes is None and self._changed(settings.GROW, settings.SHRINK):
            data = replace(data, sizes=np.ones(count, np.float32))
        if self._changed(settings.SIZE):
            data = replace(data, particle_radius=settings.SIZE.of(new))
        if self.old is None:
            data = replace(data, radius=_reach(new))
        if data is not old:
            self.block.data = self.editor.add(data, self.block.data)

    def _resized(self, data: Any, count: int) -> Any:
        """It starts without living particles, as those that were stored may no longer fit."""
        if not 0 < count <= settings.MAX_PARTICLES:
            raise FormatError(
                f'"{self.label}" has {count:,} particles at once, but a NIF holds 1 to '
                f"{settings.MAX_PARTICLES:,}. Change its Most Particles or Birth Rate"
            )
        self.controller.particles = np.zeros(count, self.controller.particles.dtype)
        self.controller.active_count = 0
        blanks = {"normals": (1, 0, 0), "colors": (1,) * 4, "sizes": 1, "rotations": (1, 0, 0, 0)}
        arrays = {
            name: np.array([blank] * count, np.float32)
            for name, blank in blanks.items()
            if getattr(data, name, None) is not None
        }
        return replace(
            data,
            vertices=np.zeros((count, 3), np.float32),
            uv_sets=np.zeros((0, count, 2), np.float32),
            active_count=0,
            **arrays,
        )


def _reach(values: Values) -> float:
    """How far from the emitter a particle can be seen."""
    emitter = settings.emitter_of(values)
    life = max(emitter.life)
    pull = sum(abs(force.acceleration) for force in emitter.forces)
    flight = max(map(abs, emitter.speed)) * life + pull * life**2 / 2
    return float(flight + np.linalg.norm(emitter.box) / 2 + emitter.width)
