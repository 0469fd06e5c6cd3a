"""San Andreas's second colour for each vertex, which models taken from it bring along."""

from dataclasses import replace

import numpy as np

from ....scene import Ints
from ....scene.arrays import first_equal_row
from ...codecs import dff
from ...codecs.renderware import Chunk, Unknown

_TYPE = 0x253F2F9
_FLAG_BYTES = 4


def carried_over(
    geometry: dff.Geometry, old: dff.GeometryData, vertices: Ints | None
) -> dff.Geometry:
    """They do not show in Blender. `vertices` gives each vertex's old one, where that is known."""

    def carried(plugin: Chunk) -> Chunk:
        if not (isinstance(plugin, Unknown) and plugin.type == _TYPE and old.vertex_count):
            return plugin
        if len(plugin.data) != _FLAG_BYTES + 4 * old.vertex_count:
            return plugin
        colours = np.frombuffer(plugin.data, np.uint8, offset=_FLAG_BYTES).reshape(-1, 4)
        new = _by_position(colours, old, geometry.data) if vertices is None else colours[vertices]
        return replace(plugin, data=plugin.data[:_FLAG_BYTES] + new.tobytes())

    if geometry.extension is None:
        return geometry
    plugins = list(map(carried, geometry.extension.plugins))
    return replace(geometry, extension=replace(geometry.extension, plugins=plugins))


def _by_position(colours: Ints, old: dff.GeometryData, new: dff.GeometryData) -> Ints:
    """A vertex where there was none gets the average."""
    count = len(colours)
    positions = np.vstack([each.targets[0].positions for each in (old, new)])  # type: ignore[misc]
    found = first_equal_row([positions])[count:]
    if old.colours is not None and new.colours is not None:
        # Of several in one place, the one that has the same colour by day.
        alike = first_equal_row([positions, np.vstack([old.colours, new.colours])])[count:]
        found = np.where(alike < count, alike, found)
    average = colours.mean(axis=0).astype(np.uint8)
    return np.vstack([colours, average])[np.minimum(found, count)]
