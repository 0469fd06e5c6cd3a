"""Adds a Scene's animations, each with its own keys, to a glTF that Blender made of its objects."""

from collections import defaultdict
from typing import Any

import numpy as np

from ...core.report import Report
from ...core.scene import Animation, Channel, Curve, Floats, Scene
from ...core.scene.animation import TRANSFORM_CHANNELS
from ...core.scene.arrays import unit
from ...core.scene.fitting import fit_linear
from ...core.scene.spaces import Space, spaces
from ...core.scene.transforms import IDENTITY, continuous, decompose

_FROM_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
"""Blender's exporter turns the axes of objects by this, but not those of bones."""
_FLOAT = 5126
_JUMP_SECONDS = 1e-4


class AnimationWriter:
    def __init__(self, document: Any, buffer: bytearray, scene: Scene, report: Report) -> None:
        self.document = document
        self.buffer = buffer
        self.scene = scene
        self.report = report
        self._indices = self._match_nodes()
        self._spaces = self._make_spaces()
        self._accessors: dict[tuple[bytes, str, bool], int] = {}
        self._set_rests()

    def _match_nodes(self) -> dict[int, int]:
        """Blender gives each object its own name, and each bone of an armature."""
        nodes = self.document["nodes"]
        joints = {joint for skin in self.document.get("skins", ()) for joint in skin["joints"]}
        objects = {node["name"]: index for index, node in enumerate(nodes) if index not in joints}
        indices: dict[int, int] = {}
        for node in self.scene.nodes.values():
            if node.instance_of:
                continue
            if node.kind != "bone":
                index = objects.get(node.label)
            else:
                parent = nodes[indices[node.parent]] if node.parent in indices else {}
                children = parent.get("children", ())
                index = next((i for i in children if nodes[i]["name"] == node.label), None)
            if index is not None:
                indices[node.id] = index
        return indices

    def _make_spaces(self) -> dict[int, Space]:
        def axes(id: int) -> Floats:
            return IDENTITY if id and self.scene.nodes[id].kind == "bone" else _FROM_Y_UP

        nodes = self.scene.nodes
        before = np.array([axes(node.parent).T for node in nodes.values()])
        return dict(zip(nodes, spaces(before, np.array([*map(axes, nodes)]), 1), strict=True))

    def _set_rests(self) -> None:
        """The exporter works from world matrices, which lose a mirror's axis and all that lies
        below a scale of zero."""
        nodes = self.document["nodes"]
        parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", ())}
        for id, index in self._indices.items():
            node = self.scene.nodes[id]
            if "skin" not in nodes[index] and parents.get(index) == self._indices.get(node.parent):
                rest = decompose(node.matrix if node.pose is None else node.pose)
                for channel, value in zip(TRANSFORM_CHANNELS, rest, strict=True):
                    still = self._local(id, channel, Curve(np.zeros(1), value[None]))
                    nodes[index][channel] = still.values[0].tolist()

    def add(self, animation: Animation) -> None:
        tracks: dict[tuple[int, str], Curve] = {}
        morphs: dict[int, dict[str, Curve]] = defaultdict(dict)
        for target, curve in animation.tracks.items():
            if self.scene.nodes[target.node].instance_of:
                self.report.warn(f'"{animation.name}": instances stand still in glTF')
            elif target.channel == "hidden" or target.node not in self._indices:
                self.report.warn(f'"{animation.name}": glTF cannot hide and show objects')
            elif target.channel == "morph":
                morphs[self._indices[target.node]][target.morph] = curve
            elif "skin" not in self.document["nodes"][index := self._indices[target.node]]:
                tracks[index, target.channel] = self._local(target.node, target.channel, curve)
        for index, curves in morphs.items():
            if (mesh := self.document["nodes"][index].get("mesh")) is not None:
                mesh = self.document["meshes"][mesh]
                if names := mesh.get("extras", {}).get("targetNames"):
                    tracks[index, "weights"] = _weights(curves, names, mesh["weights"])
        if tracks:
            self._append(animation, tracks)

    def _local(self, id: int, channel: Channel, curve: Curve) -> Curve:
        curve = self._spaces[id].to_local(channel, curve)
        if curve.interpolation == "cubic":
            curve = fit_linear(curve.sample, curve.times)
        if channel == "rotation":
            curve.values = np.roll(continuous(unit(curve.values)), -1, axis=1)
        return curve

    def _append(self, animation: Animation, tracks: dict[tuple[int, str], Curve]) -> None:
        # A clip has the times of the timeline that it was cut from. In glTF none is negative.
        first = float(min(curve.times[0] for curve in tracks.values()))
        start = min(first, animation.span[0] if animation.span and not animation.timeline else 0)
        channels: list[object] = []
        samplers: list[object] = []
        for (index, path), curve in tracks.items():
            times, kept = np.unique((curve.times - start).astype("<f4"), return_index=True)
            shape = "SCALAR" if path == "weights" else f"VEC{curve.values.shape[1]}"
            channels.append({"sampler": len(samplers), "target": {"node": index, "path": path}})
            samplers.append(
                {
                    "input": self._accessor(times, "SCALAR", bounded=True),
                    "output": self._accessor(curve.values[kept], shape),
                    "interpolation": curve.interpolation.upper(),
                }
            )
        entry: Any = {"name": animation.name, "channels": channels, "samplers": samplers}
        if markers := [{"time": m.time - start, "text": m.text} for m in animation.markers]:
            entry["extras"] = {"markers": markers}
        self.document.setdefault("animations", []).append(entry)

    def _accessor(self, values: Floats, shape: str, *, bounded: bool = False) -> int:
        data = values.astype("<f4").tobytes()
        if (data, shape, bounded) not in self._accessors:
            views = self.document.setdefault("bufferViews", [])
            accessors = self.document.setdefault("accessors", [])
            self.buffer += bytes(-len(self.buffer) % 4)
            count = values.size if shape == "SCALAR" else len(values)
            entry = {"bufferView": len(views), "componentType": _FLOAT, "type": shape}
            bounds = {"min": [float(values[0])], "max": [float(values[-1])]} if bounded else {}
            self._accessors[data, shape, bounded] = len(accessors)
            accessors.append({**entry, "count": count, **bounds})
            views.append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
            self.buffer += data
            self.document.setdefault("buffers", [{}])[0]["byteLength"] = len(self.buffer)
        return self._accessors[data, shape, bounded]


def _weights(curves: dict[str, Curve], names: list[str], rest: list[float]) -> Curve:
    """glTF keys all of a mesh's morphs at the same times."""
    times = np.unique(np.concatenate([_turning_points(curve) for curve in curves.values()]))
    columns = [
        curves[name].sample(times)[:, 0] if name in curves else np.full(len(times), still)
        for name, still in zip(names, rest, strict=True)
    ]
    return Curve(times, np.stack(columns, axis=1))


def _turning_points(curve: Curve) -> Floats:
    if curve.interpolation == "step":
        return np.append(curve.times, curve.times[1:] - _JUMP_SECONDS)
    if curve.interpolation == "cubic":
        return np.append(curve.times, fit_linear(curve.sample, curve.times).times)
    return curve.times
