"""The Geometry Nodes that put each sprite where the scene's camera should see it.

They work on a mesh with one square a sprite, so Blender follows the camera without any script.
"""

from typing import Any

import bpy

TREE_NAME = "Oldbones Sprites"
WALLS = "Walls"
"""The node that names the collection behind which a light is out of sight."""
OPACITY = "opacity"

_LAYER_GAP = 4e-3
"""Of the depth. Renderers lose see-through faces that lie in one plane."""
_COLUMN = 10


class NodeWriter:
    """Adds nodes to a tree as if they were calls. `finish` then links and places them.

    Blender updates the whole tree for each change, which takes longer the more links it has.
    """

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self._first = len(tree.nodes)
        self._links: list[tuple[Any, Any]] = []

    def finish(self, top: float = 0) -> Any:
        """Returns the tree."""
        nodes = self.tree.nodes
        places = [node.location[:] for node in nodes[: self._first]]
        for index in range(self._first, len(nodes)):
            column, row = divmod(index, _COLUMN)
            places.append((220 * column, top - 200 * row))
        nodes.foreach_set("location", [each for place in places for each in place])
        for output, socket in self._links:
            self.tree.links.new(output, socket)
        return self.tree

    def add(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        node = self.tree.nodes.new(kind)
        for name, value in settings.items():
            if getattr(node, name) != value:
                setattr(node, name, value)
        for socket, value in zip([s for s in node.inputs if s.enabled], inputs, strict=False):
            self.feed(socket, value)
        return node

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self._links.append((value, socket))
        elif value is not None:
            socket.default_value = value

    def output(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        return next(each for each in self.add(kind, *inputs, **settings).outputs if each.enabled)

    def math(self, operation: str, *inputs: Any) -> Any:
        return self.output("ShaderNodeMath", *inputs, operation=operation)

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self.output("ShaderNodeVectorMath", *inputs, operation=operation)

    def product(self, first: Any, *others: Any) -> Any:
        for other in others:
            first = self.math("MULTIPLY", first, other)
        return first


def sprite_tree() -> Any:
    return bpy.data.node_groups.get(TREE_NAME) or _SpriteTree().finished()


class _SpriteTree(NodeWriter):
    """Positions are in the camera's space, which looks down its -Z."""

    def __init__(self) -> None:
        super().__init__(bpy.data.node_groups.new(TREE_NAME, "GeometryNodeTree"))
        for direction in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket(
                "Geometry", in_out=direction, socket_type="NodeSocketGeometry"
            )
        active = self.output("GeometryNodeInputActiveCamera")
        self.camera = self.add("GeometryNodeObjectInfo", active, transform_space="RELATIVE").outputs
        to_camera = self.output("FunctionNodeInvertMatrix", self.camera["Transform"])
        self.light = self.output("FunctionNodeTransformPoint", (0, 0, 0), to_camera)
        self.depth = self.vector("DOT_PRODUCT", self.light, (0, 0, -1))
        self.on_lens = self.attribute("on_lens")

    def finished(self) -> Any:
        geometry = self.output("NodeGroupInput")
        opacity = self.product(
            self.attribute(OPACITY), self.fade(), self.either(1, self.in_sight())
        )
        store = self.add("GeometryNodeStoreNamedAttribute", geometry, None, OPACITY, opacity)
        world = self.output("FunctionNodeTransformPoint", self.corner(), self.camera["Transform"])
        placed = self.output("GeometryNodeSetPosition", store.outputs[0], None, world)
        self.add("NodeGroupOutput", placed)
        return self.finish()

    def attribute(self, name: str, kind: str = "FLOAT") -> Any:
        return self.output("GeometryNodeInputNamedAttribute", name, data_type=kind)

    def either(self, in_scene: Any, on_lens: Any) -> Any:
        return self.output(
            "GeometryNodeSwitch", self.on_lens, in_scene, on_lens, input_type="FLOAT"
        )

    def of_scene(self, expression: str) -> Any:
        """A number that follows the camera's settings. Blender evaluates it without Python."""
        socket = self.output("ShaderNodeValue")
        driver = socket.driver_add("default_value").driver
        for name, (path, fallback) in _SETTINGS.items():
            if name in expression:
                variable = driver.variables.new()
                variable.name, variable.type = name, "CONTEXT_PROP"
                target = variable.targets[0]
                target.context_property, target.data_path = "ACTIVE_SCENE", path
                target.use_fallback_value, target.fallback_value = True, fallback
        driver.expression = expression
        return socket

    def fade(self) -> Any:
        distance = self.vector("LENGTH", self.light)
        gone, brightest = self.attribute("gone_at"), self.attribute("brightest_at")
        near = self.output("ShaderNodeMapRange", distance, gone, brightest)
        left, length = (
            self.math("SUBTRACT", self.of_scene("far"), distance),
            self.attribute("far_fade"),
        )
        far = self.output("ShaderNodeMapRange", left, 0, length)
        return self.product(near, self.math("MAXIMUM", far, self.math("LESS_THAN", length, 1e-9)))

    def in_sight(self) -> Any:
        tests = []
        for axis, side in ((1, 0, 0), "across"), ((0, 1, 0), "down"):
            half = self.of_scene(f"sensor / lens / 2 * {side} / max(across, down)")
            offset = self.math("ABSOLUTE", self.vector("DOT_PRODUCT", self.light, axis))
            tests.append(self.math("LESS_THAN", offset, self.product(half, self.depth)))
        walls = self.output("GeometryNodeCollectionInfo", name=WALLS, transform_space="RELATIVE")
        ray = self.add("GeometryNodeRaycast", self.output("GeometryNodeRealizeInstances", walls))
        eye = self.camera["Location"]
        self.feed(ray.inputs["Source Position"], eye)
        self.feed(ray.inputs["Ray Direction"], self.vector("SCALE", eye, -1))
        self.feed(ray.inputs["Ray Length"], self.vector("LENGTH", eye))
        return self.product(*tests, self.math("SUBTRACT", 1, ray.outputs["Is Hit"]))

    def corner(self) -> Any:
        """A sprite on the lens is drawn just past the near clipping plane."""
        lens_depth = self.of_scene("1.5 * near")
        shrink = self.math("DIVIDE", lens_depth, self.math("MAXIMUM", self.depth, lens_depth))
        along = self.product(shrink, self.math("SUBTRACT", 1, self.attribute("towards_centre")))
        sideways = self.vector("MULTIPLY", self.light, (1, 1, 0))
        centre = self.vector("SCALE", sideways, self.either(1, along))
        width = self.either(1, self.product(lens_depth, self.of_scene("sensor / lens")))
        spread = self.vector("SCALE", self.attribute("corner", "FLOAT_VECTOR"), width)
        ahead = self.vector("SCALE", (0, 0, -1), self.either(self.depth, lens_depth))
        corner = self.vector("ADD", self.vector("ADD", centre, spread), ahead)
        # Each light has its own share of a layer, or the sprites of two would meet on the lens.
        share = self.output("ShaderNodeTexWhiteNoise", self.light)
        layer = self.math("ADD", self.attribute("layer"), share)
        layer = self.math("MULTIPLY_ADD", layer, _LAYER_GAP, 1)
        return self.vector("SCALE", corner, layer)


_SETTINGS = {
    "sensor": ("camera.data.sensor_width", 36),
    "lens": ("camera.data.lens", 50),
    "near": ("camera.data.clip_start", 0.1),
    "far": ("camera.data.clip_end", 1000),
    "across": ("render.resolution_x", 1),
    "down": ("render.resolution_y", 1),
}
