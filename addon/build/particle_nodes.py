"""The nodes that play a particle system: Geometry Nodes to move it, and a shader to draw it.

A loose vertex is one straight step of a particle's flight, and shows a picture while that step
lasts. The pictures are instances, which applying the modifier does not turn into faces.
"""

from typing import Any

import bpy
from bpy.types import Material

from ..blender.shader import PARTICLE_SWITCH, PARTICLE_UVS, principled
from ..blender.versions import shader_nodes
from ..blender.wires import surface_output
from .sprite_nodes import NodeWriter

TREE_NAME = "Oldbones Particles Player"
EMITTER, MATERIAL = "Emitter", "Material"
COLOUR, OPACITY, IS_PARTICLE = "particle colour", "particle opacity", "is particle"
_UVS = "particle uvs"
_QUARTER_TURN = 1.5707964
_BACK_GAP = 0.01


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

    def attribute(self, name: str, kind: str = "FLOAT") -> Any:
        return self.output("GeometryNodeInputNamedAttribute", name, data_type=kind)

    def placed(self, obj: Any) -> Any:
        return self.add("GeometryNodeObjectInfo", obj, transform_space="RELATIVE").outputs

    def finished(self) -> Any:
        now = self.output("GeometryNodeInputSceneTime")
        time = self.math("WRAP", now, self.attribute("again"), self.attribute("begins"))
        is_shown = self.math("LESS_THAN", time, self.attribute("ends"))
        velocity, start = (self.attribute(name, "FLOAT_VECTOR") for name in ("velocity", "start"))
        flown = self.vector("MULTIPLY_ADD", velocity, time, start)
        emitter = self.placed(self.given[EMITTER])
        flown = self.output("FunctionNodeRotateVector", flown, emitter["Rotation"])
        flown = self.vector("ADD", flown, emitter["Location"])
        points = self.output("GeometryNodeSetPosition", self.given[0], None, None, flown)
        scatter = self.add("GeometryNodeInstanceOnPoints", points, is_shown, self.picture())
        width = self.math("MULTIPLY_ADD", self.attribute("growth"), time, self.attribute("width"))
        self.feed(scatter.inputs["Scale"], width)
        camera = self.placed(self.output("GeometryNodeInputActiveCamera"))
        self.feed(scatter.inputs["Rotation"], camera["Rotation"])
        self.add("NodeGroupOutput", scatter.outputs[0])
        return self.finish()

    def picture(self) -> Any:
        """One faces the camera. Two more cross it, since the viewport's view is unknown."""
        grid = self.add("GeometryNodeMeshGrid", None, None, 2, 2).outputs
        corners = {"data_type": "FLOAT2", "domain": "CORNER"}
        square = self.output(
            "GeometryNodeStoreNamedAttribute", grid[0], None, _UVS, grid[1], **corners
        )
        square = self.output("GeometryNodeSetMaterial", square, None, self.given[MATERIAL])
        square = self.with_back(square)
        crossed = self.add("GeometryNodeJoinGeometry", square)
        for turn in ((_QUARTER_TURN, 0, 0), (_QUARTER_TURN, 0, _QUARTER_TURN)):
            turned = self.add("GeometryNodeTransform", square)
            self.feed(turned.inputs["Rotation"], turn)
            self.feed(crossed.inputs[0], turned.outputs[0])
        return crossed.outputs[0]

    def with_back(self, square: Any) -> Any:
        """The viewport may look from behind, where a one-sided material shows nothing."""
        back = self.add("GeometryNodeTransform", square)
        self.feed(back.inputs["Translation"], (0, 0, -_BACK_GAP))
        self.feed(back.inputs["Rotation"], (0, 2 * _QUARTER_TURN, 0))
        both = self.add("GeometryNodeJoinGeometry", square)
        self.feed(both.inputs[0], back.outputs[0])
        inputs = self.output("GeometryNodeIsViewport"), square, both.outputs[0]
        return self.output("GeometryNodeSwitch", *inputs, input_type="GEOMETRY")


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
    switch = nodes.add("ShaderNodeMixShader", _of_particle(nodes, IS_PARTICLE)[2], own, drawn)
    nodes.feed(output, switch.outputs[0])
    for node in set(tree.nodes) - known:
        node.name = PARTICLE_SWITCH if node == switch else f"{PARTICLE_SWITCH} part"
    nodes.finish(top=-700)


def _add_uvs(nodes: NodeWriter, socket: Any) -> None:
    """A mesh that Geometry Nodes make has no default UV map, but EEVEE takes its first."""
    while socket.is_linked and (feeding := socket.links[0].from_node).inputs:
        if feeding.name.startswith(PARTICLE_UVS):
            return
        socket = feeding.inputs[0]
    if socket.is_linked:
        own = socket.links[0].from_socket
    else:
        own = nodes.add("ShaderNodeTexCoord").outputs["UV"]
    theirs = nodes.add("ShaderNodeAttribute", attribute_name=_UVS).outputs["Vector"]
    is_mesh = nodes.math("SUBTRACT", 1, _of_particle(nodes, IS_PARTICLE)[2])
    both = nodes.output(
        "ShaderNodeVectorMath", own, is_mesh, theirs, name=PARTICLE_UVS, operation="MULTIPLY_ADD"
    )
    nodes.feed(socket, both)
    nodes.finish()  # The next image may share these UVs.


def _of_particle(nodes: NodeWriter, name: str) -> Any:
    return nodes.add("ShaderNodeAttribute", attribute_name=name, attribute_type="INSTANCER").outputs


def _particle_shader(nodes: NodeWriter, shader: Any, *, adds: bool) -> Any:
    def source(name: str) -> Any:
        socket = shader.inputs[name]
        if socket.is_linked:
            return socket.links[0].from_socket
        return socket.default_value[:3] if socket.type == "RGBA" else socket.default_value

    colour = nodes.vector("MULTIPLY", _of_particle(nodes, COLOUR)[0], source("Base Color"))
    if shader.inputs["Emission Strength"].default_value:
        colour = nodes.vector("MAXIMUM", colour, source("Emission Color"))
    opacity = nodes.product(source("Alpha"), _of_particle(nodes, OPACITY)[2])
    clear = nodes.output("ShaderNodeBsdfTransparent")
    if adds:
        glow = nodes.output("ShaderNodeEmission", colour, opacity)
        drawn = nodes.output("ShaderNodeAddShader", glow, clear)
    else:
        drawn = nodes.output("ShaderNodeMixShader", opacity, clear, colour)
    # This leaves the squared cosine, and those of three crossed pictures add up to one.
    aslant = nodes.add("ShaderNodeLayerWeight", 0.75).outputs["Facing"]
    is_back = nodes.add("ShaderNodeNewGeometry").outputs["Backfacing"]
    return nodes.output("ShaderNodeMixShader", nodes.math("MAXIMUM", aslant, is_back), drawn, clear)
