"""The nodes that play a particle system: Geometry Nodes to move it, and a shader to draw it.

A particle is a loose vertex whose attributes give its whole flight, so any frame can be shown at
once. The pictures are instances, which applying the modifier does not turn into faces.
"""

from typing import Any

import bpy
from bpy.types import Material

from ..blender.shader import PARTICLE_SWITCH, PARTICLE_UVS, principled
from ..blender.versions import shader_nodes
from ..blender.wires import surface_output
from .sprite_nodes import NodeWriter

TREE_NAME = "Oldbones Particles"
EMITTER, MATERIAL = "Emitter", "Material"
COLOUR_STEPS = 32
"""The first vertices hold the colour over life."""
_COLOUR, _OPACITY, _IS_PARTICLE = "particle colour", "particle opacity", "is particle"
_UVS = "particle uvs"
_QUARTER_TURN = 1.5707964


def particle_tree() -> Any:
    return bpy.data.node_groups.get(TREE_NAME) or _ParticleTree().finished()


class _ParticleTree(NodeWriter):
    def __init__(self) -> None:
        super().__init__(bpy.data.node_groups.new(TREE_NAME, "GeometryNodeTree"))
        new_socket = self.tree.interface.new_socket
        for direction in ("INPUT", "OUTPUT"):
            new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
        new_socket(EMITTER, description="For the preview alone", socket_type="NodeSocketObject")
        new_socket(MATERIAL, socket_type="NodeSocketMaterial").hide_in_modifier = True
        self.given = self.add("NodeGroupInput").outputs
        self.now = self.output("GeometryNodeInputSceneTime")
        since_first = self.math("SUBTRACT", self.now, self.attribute("birth"))
        self.age = self.math("FLOORED_MODULO", since_first, self.attribute("period"))
        self.life = self.attribute("life")

    def attribute(self, name: str, kind: str = "FLOAT") -> Any:
        return self.output("GeometryNodeInputNamedAttribute", name, data_type=kind)

    def finished(self) -> Any:
        points = self.output("GeometryNodeSetPosition", self.given[0], None, self.position())
        share = self.product(self.math("DIVIDE", self.age, self.life), COLOUR_STEPS - 1)
        for name, kind, value in (
            (_COLOUR, "FLOAT_VECTOR", self.at_step("colours", "FLOAT_VECTOR", share)),
            (_OPACITY, "FLOAT", self.at_step("opacities", "FLOAT", share)),
            (_IS_PARTICLE, "FLOAT", 1),
        ):
            points = self.output(
                "GeometryNodeStoreNamedAttribute", points, None, name, value, data_type=kind
            )
        scatter = self.add("GeometryNodeInstanceOnPoints", points, self.is_alive(), self.picture())
        self.feed(scatter.inputs["Scale"], self.width())
        self.add("NodeGroupOutput", scatter.outputs[0])
        return self.finish()

    def at_step(self, name: str, kind: str, step: Any) -> Any:
        value, index = self.attribute(name, kind), self.math("ROUND", step)
        return self.output(
            "GeometryNodeSampleIndex", self.given[0], value, index, data_type=kind, clamp=True
        )

    def position(self) -> Any:
        emitter = self.add(
            "GeometryNodeObjectInfo", self.given[EMITTER], transform_space="RELATIVE"
        )
        flown = self.vector("SCALE", self.attribute("velocity", "FLOAT_VECTOR"), self.age)
        flown = self.vector("ADD", self.attribute("start", "FLOAT_VECTOR"), flown)
        placed = self.output("FunctionNodeRotateVector", flown, emitter.outputs["Rotation"])
        placed = self.vector("ADD", placed, emitter.outputs["Location"])
        flown = self.output(
            "GeometryNodeSwitch", self.attribute("has emitter"), flown, placed, input_type="VECTOR"
        )
        pull = self.attribute("pull", "FLOAT_VECTOR")
        fallen = self.vector("SCALE", pull, self.product(self.age, self.age, 0.5))
        return self.vector("ADD", flown, fallen)

    def is_alive(self) -> Any:
        born = self.math("SUBTRACT", self.now, self.age)
        start, stop = self.attribute("cycle start"), self.attribute("cycle stop")
        held = self.math("MINIMUM", self.math("MAXIMUM", born, start), stop)
        repeated = self.math("WRAP", born, stop, start)
        clock = self.output(
            "GeometryNodeSwitch", self.attribute("repeats"), held, repeated, input_type="FLOAT"
        )
        is_early = self.math("LESS_THAN", clock, self.attribute("emits from"))
        return self.product(
            self.math("LESS_THAN", self.age, self.life),
            self.math("SUBTRACT", 1, is_early),
            self.math("LESS_THAN", clock, self.attribute("emits until")),
        )

    def width(self) -> Any:
        left = self.math("SUBTRACT", self.life, self.age)
        grown = self.output("ShaderNodeMapRange", self.age, -1e-6, self.attribute("grow"))
        kept = self.output("ShaderNodeMapRange", left, -1e-6, self.attribute("shrink"))
        return self.product(self.attribute("width"), grown, kept)

    def picture(self) -> Any:
        """In a render it faces the camera. In the viewport, whose view is unknown, three cross."""
        grid = self.add("GeometryNodeMeshGrid", 1, 1, 2, 2).outputs
        corners = {"data_type": "FLOAT2", "domain": "CORNER"}
        square = self.output(
            "GeometryNodeStoreNamedAttribute", grid[0], None, _UVS, grid[1], **corners
        )
        square = self.output("GeometryNodeSetMaterial", square, None, self.given[MATERIAL])
        crossed = self.add("GeometryNodeJoinGeometry", square)
        for turn in ((_QUARTER_TURN, 0, 0), (_QUARTER_TURN, 0, _QUARTER_TURN)):
            self.feed(crossed.inputs[0], self.turned(square, turn))
        active = self.output("GeometryNodeInputActiveCamera")
        camera = self.add("GeometryNodeObjectInfo", active, transform_space="RELATIVE")
        facing = self.turned(square, camera.outputs["Rotation"])
        is_viewport = self.output("GeometryNodeIsViewport")
        return self.output(
            "GeometryNodeSwitch", is_viewport, facing, crossed.outputs[0], input_type="GEOMETRY"
        )

    def turned(self, geometry: Any, rotation: Any) -> Any:
        node = self.add("GeometryNodeTransform", geometry)
        self.feed(node.inputs["Rotation"], rotation)
        return node.outputs[0]


def wire_particles(material: Material) -> None:
    """Give the material a second shader, for particles alone, fed by what feeds its own."""
    shader, tree = principled(material), shader_nodes(material)
    output = surface_output(tree) if shader else None
    if output is None:
        return
    entry = tree.nodes[PARTICLE_SWITCH].inputs[1] if PARTICLE_SWITCH in tree.nodes else output
    if not entry.is_linked:
        return
    own = entry.links[0].from_socket
    for node in [each for each in tree.nodes if each.name.startswith(PARTICLE_SWITCH)]:
        tree.nodes.remove(node)
    for image in [each for each in tree.nodes if each.type == "TEX_IMAGE"]:
        _add_uvs(NodeWriter(tree), image.inputs[0])
    known, nodes = set(tree.nodes), NodeWriter(tree)
    drawn = _particle_shader(nodes, shader, adds=material.oldbones.alpha_mode == "ADD")
    switch = nodes.add("ShaderNodeMixShader", _of_particle(nodes, _IS_PARTICLE)[2], own, drawn)
    nodes.feed(output, switch.outputs[0])
    for node in set(tree.nodes) - known:
        node.name = PARTICLE_SWITCH if node == switch else f"{PARTICLE_SWITCH} part"
    nodes.finish(top=-700)


def _add_uvs(nodes: NodeWriter, socket: Any) -> None:
    """A mesh that Geometry Nodes make has no default UV map."""
    while socket.is_linked and (feeding := socket.links[0].from_node).inputs:
        if feeding.name.startswith(PARTICLE_UVS):
            return
        socket = feeding.inputs[0]
    if socket.is_linked:
        own = socket.links[0].from_socket
    else:
        own = nodes.add("ShaderNodeTexCoord").outputs["UV"]
    theirs = nodes.add("ShaderNodeAttribute", attribute_name=_UVS).outputs["Vector"]
    both = nodes.output("ShaderNodeVectorMath", own, theirs, name=PARTICLE_UVS)
    nodes.feed(socket, both)
    nodes.finish()  # The next image may share these UVs.


def _of_particle(nodes: NodeWriter, name: str) -> Any:
    return nodes.add("ShaderNodeAttribute", attribute_name=name, attribute_type="INSTANCER").outputs


def _particle_shader(nodes: NodeWriter, shader: Any, *, adds: bool) -> Any:
    def source(name: str) -> Any:
        socket = shader.inputs[name]
        return socket.links[0].from_socket if socket.is_linked else socket.default_value

    def mix(blend: str, first: Any, second: Any) -> Any:
        return nodes.output("ShaderNodeMix", 1, first, second, data_type="RGBA", blend_type=blend)

    colour = mix("MULTIPLY", source("Base Color"), _of_particle(nodes, _COLOUR)[0])
    if shader.inputs["Emission Strength"].default_value:
        colour = mix("LIGHTEN", colour, source("Emission Color"))
    # From any side, the squared cosines of three crossed pictures add up to one.
    view = nodes.add("ShaderNodeNewGeometry").outputs
    facing = nodes.vector("DOT_PRODUCT", view["True Normal"], view["Incoming"])
    opacity = nodes.product(source("Alpha"), _of_particle(nodes, _OPACITY)[2], facing, facing)
    clear = nodes.output("ShaderNodeBsdfTransparent")
    if adds:
        glow = nodes.output("ShaderNodeEmission", colour, opacity)
        return nodes.output("ShaderNodeAddShader", glow, clear)
    glow = nodes.output("ShaderNodeEmission", colour, 1)
    return nodes.output("ShaderNodeMixShader", opacity, clear, glow)
