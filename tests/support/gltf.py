"""Plays a glTF by its specification, without Blender and without Oldbones."""

import json
import struct
from urllib.parse import unquote

import numpy as np

_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Gltf:
    def __init__(self, path):
        data = path.read_bytes()
        if data.startswith(b"glTF"):
            total, length = struct.unpack_from("<2I", data, 8)
            assert total == len(data) and length % 4 == 0
            self.json, self.buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
        else:
            self.json = json.loads(data)
            self.buffer = (path.parent / unquote(self.json["buffers"][0]["uri"])).read_bytes()
        assert all(each["byteLength"] <= len(self.buffer) for each in self.json.get("buffers", ()))
        self.animations = {each["name"]: each for each in self.json.get("animations", ())}

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index):
        entry = self.json["accessors"][index]
        dtype, width = _TYPES[entry["componentType"]], _WIDTHS[entry["type"]]
        values = np.zeros((entry["count"], width), dtype)
        if "bufferView" in entry:
            values[:] = np.frombuffer(self.view(entry["bufferView"]), dtype).reshape(-1, width)
        if sparse := entry.get("sparse"):
            kind = _TYPES[sparse["indices"]["componentType"]]
            rows = np.frombuffer(self.view(sparse["indices"]["bufferView"]), kind, sparse["count"])
            changed = np.frombuffer(self.view(sparse["values"]["bufferView"]), dtype)
            values[rows] = changed.reshape(-1, width)
        return values

    def key_times(self, name):
        samplers = self.animations[name]["samplers"]
        return np.unique(np.concatenate([self.array(each["input"]) for each in samplers]))

    def _posed_nodes(self, name, time):
        nodes = [dict(node) for node in self.json["nodes"]]
        for channel in self.animations[name]["channels"] if name else ():
            sampler, target = (
                self.animations[name]["samplers"][channel["sampler"]],
                channel["target"],
            )
            times = self.array(sampler["input"]).ravel()
            assert times[0] >= 0 and (np.diff(times) > 0).all()
            values = self.array(sampler["output"]).reshape(len(times), -1).astype(float)
            place = np.interp(time, times, np.arange(len(times)))
            a, b = values[int(place)], values[min(int(place) + 1, len(times) - 1)]
            share = {"STEP": 0, "LINEAR": place % 1}[sampler["interpolation"]]
            blend = _slerp if target["path"] == "rotation" else lambda a, b, t: a + (b - a) * t
            nodes[target["node"]][target["path"]] = blend(a, b, share)
        return nodes

    def vertices(self, animation=None, time=0.0):
        """In world space, with Z up."""
        nodes, world = self._posed_nodes(animation, time), {}
        waiting = [(root, np.eye(4)) for root in self.json["scenes"][0]["nodes"]]
        for index, above in waiting:
            world[index] = above @ _matrix(nodes[index])
            waiting += [(child, world[index]) for child in nodes[index].get("children", ())]
        clouds = [
            self._moved(node, primitive, world[index], world)
            for index, node in enumerate(nodes)
            if "mesh" in node
            for primitive in self.json["meshes"][node["mesh"]]["primitives"]
        ]
        return np.concatenate(clouds)[:, [0, 2, 1]] * [1, -1, 1]

    def _moved(self, node, primitive, matrix, world):
        attributes = primitive["attributes"]
        points = self.array(attributes["POSITION"]).astype(float)
        weights = node.get("weights", self.json["meshes"][node["mesh"]].get("weights", ()))
        for weight, target in zip(weights, primitive.get("targets", ()), strict=True):
            points += weight * self.array(target["POSITION"])
        if "skin" in node:
            skin = self.json["skins"][node["skin"]]
            binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
            joints = np.array([world[joint] for joint in skin["joints"]]) @ binds
            matrix = sum(
                np.einsum("vi,viab->vab", self.array(attributes[f"WEIGHTS{key[6:]}"]), moving)
                for key in attributes
                if key.startswith("JOINTS")
                for moving in [joints[self.array(attributes[key])]]
            )
        return (matrix @ np.insert(points, 3, 1, axis=1)[..., None])[:, :3, 0]


def _slerp(a, b, share):
    b = b if a @ b >= 0 else -b
    angle = np.arccos(min(a @ b, 1))
    mixed = a * np.sin((1 - share) * angle) + b * np.sin(share * angle) if angle > 1e-6 else a
    return mixed / np.linalg.norm(mixed)


def _matrix(node):
    *axis, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def gap(points, cloud):
    """How far the worst of the points is from its nearest in the cloud."""
    return max(np.linalg.norm(cloud - point, axis=1).min() for point in np.asarray(points))
