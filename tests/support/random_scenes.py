"""Scenes that an artist might build with Blender's ordinary tools, drawn at random."""

import bpy
import numpy as np

from .blender import activate
from .instancing import collect, cube, instance, scatter
from .rigs import key, tentacle


class Sketch:
    """A swaying tentacle whose action starts at a random frame. Features add to it."""

    def __init__(self, random, folder):
        self.random, self.folder = random, folder
        self.rig, self.body = tentacle()
        activate(self.body)
        bpy.ops.object.vertex_group_normalize_all(lock_active=False)
        self.start = self.first_key = int(random.integers(1, 9))
        self.cutters = []
        self.keyed(self.rig.pose.bones["middle"], "location", 0.5)
        bone = self.rig.pose.bones["base"]
        bone.rotation_mode = "XYZ"
        self.keyed(bone, "rotation_euler", 0.6)

    def keyed(self, owner, path, reach, around=(0, 0, 0)):
        frames = (self.first_key + step for step in (0, 9, 20))
        key(owner, path, {at: around + self.random.uniform(-reach, reach, 3) for at in frames})

    def spot(self):
        return self.random.uniform((-3, 2, -1), (3, 4, 4))

    def image(self):
        """Four by four random colours: in a PNG file, packed, or only generated."""
        image = bpy.data.images.new(f"tiles{len(bpy.data.images)}", 64, 64)
        tiles = np.append(self.random.uniform(0.1, 1, (4, 4, 3)), np.ones((4, 4, 1)), axis=2)
        image.pixels = tiles.repeat(16, 0).repeat(16, 1).ravel().tolist()
        if (kind := self.random.integers(3)) == 1:
            image.pack()
        elif kind == 2:
            image.filepath_raw = str(self.folder / f"{image.name}.png")
            image.save()
        return image


# Objects


def collection_instances(sketch):
    props = collect("Props", cube("Crate", (0.5, 0, 0), 0.6))
    props.instance_offset = (0.2, 0, 0.3)
    for _ in range(2):
        instance(props, sketch.spot()).rotation_euler = sketch.random.uniform(-1, 1, 3)


def node_instances(sketch):
    (pebble := cube("Pebble", size=0.3)).hide_render = True
    scatter(cube("Heap", sketch.spot()), pebble)


def boolean_cutter(sketch):
    wall = cube("Wall", sketch.spot())
    cutter = cube("Cutter", np.array(wall.location) + 0.5)
    cutter.display_type = "WIRE"
    wall.modifiers.new("Cut", "BOOLEAN").object = cutter
    sketch.cutters.append(cutter)


def unrendered_object(sketch):
    cube("Draft", sketch.spot()).hide_render = True


def hidden_in_the_viewport(sketch):
    cube("Shy", sketch.spot(), 0.5).hide_set(True)


def prop_on_a_bone(sketch):
    prop = cube("Prop", (0.7, 0, 0), 0.4)
    prop.parent, prop.parent_type, prop.parent_bone = sketch.rig, "BONE", "middle"


# Animation


def manual_frame_range(sketch):
    sketch.start = sketch.first_key + 3
    action = sketch.rig.animation_data.action
    action.use_frame_range, action.frame_range = True, (sketch.start, sketch.start + 15)


def unkeyed_pose(sketch):
    sketch.rig.pose.bones["tip"].rotation_quaternion = (0.8, 0.6, 0, 0)


def constraint(sketch):
    tracking = sketch.rig.pose.bones["middle"].constraints.new("DAMPED_TRACK")
    tracking.target, tracking.subtarget = sketch.rig, "goal"
    sketch.keyed(sketch.rig.pose.bones["goal"], "location", 1)


def moving_object(sketch):
    sketch.keyed(cube("Lift", size=0.5), "location", 0.5, sketch.spot())


# Materials. Each gets a board, its image node and its shader, and gives the colour to draw.


def board(sketch, feature, place):
    bpy.ops.mesh.primitive_plane_add(size=1.9, location=place, rotation=(np.pi / 2, 0, 0))
    obj, material = bpy.context.object, bpy.data.materials.new(feature.__name__)
    obj.name = feature.__name__
    if material.node_tree is None:
        material.use_nodes = True
    obj.data.materials.append(material)
    tree = material.node_tree
    image, shader = tree.nodes.new("ShaderNodeTexImage"), tree.nodes["Principled BSDF"]
    image.image = sketch.image()
    tree.links.new(feature(sketch, obj, image, shader), shader.inputs["Base Color"])


def _after(source, kind, entry=0):
    node = source.id_data.nodes.new(kind)
    source.id_data.links.new(source, node.inputs[entry])
    return node


def _multiplied(first, second):
    mix = _after(first, "ShaderNodeMix", 6)
    mix.data_type, mix.blend_type, mix.inputs[0].default_value = "RGBA", "MULTIPLY", 1
    mix.id_data.links.new(second, mix.inputs[7])
    return mix.outputs[2]


def _second_uv_map(obj):
    layer = obj.data.uv_layers.new(name="Other")
    for corner in layer.uv:
        corner.vector = (1 - corner.vector.y, corner.vector.x * 0.5)
    return layer


def image_in_a_group(sketch, obj, image, shader):
    group = bpy.data.node_groups.new("Paint", "ShaderNodeTree")
    group.interface.new_socket("Colour", in_out="OUTPUT", socket_type="NodeSocketColor")
    inner = group.nodes.new("ShaderNodeTexImage")
    inner.image = sketch.image()
    _after(inner.outputs[0], "NodeGroupOutput")
    node = image.id_data.nodes.new("ShaderNodeGroup")
    node.node_tree = group
    return node.outputs[0]


def reroute_and_muted_node(sketch, obj, image, shader):
    gamma = _after(_after(image.outputs[0], "NodeReroute").outputs[0], "ShaderNodeGamma")
    gamma.inputs[1].default_value, gamma.mute = 3, True
    return gamma.outputs[0]


def unused_shader(sketch, obj, image, shader):
    used = _after(image.outputs[0], "ShaderNodeBsdfDiffuse")
    used.id_data.links.new(used.outputs[0], used.id_data.nodes["Material Output"].inputs[0])
    other = image.id_data.nodes.new("ShaderNodeTexImage")
    other.image = sketch.image()
    return other.outputs[0]


def mapping(sketch, obj, image, shader):
    node = _after(image.id_data.nodes.new("ShaderNodeTexCoord").outputs["UV"], "ShaderNodeMapping")
    node.inputs["Location"].default_value = sketch.random.uniform(0, 1, 3)
    node.inputs["Rotation"].default_value = (0, 0, sketch.random.uniform(0.3, 2))
    node.inputs["Scale"].default_value = (0.5, 0.8, 1)
    node.id_data.links.new(node.outputs[0], image.inputs[0])
    return image.outputs[0]


def named_uv_map(sketch, obj, image, shader):
    node = image.id_data.nodes.new("ShaderNodeUVMap")
    node.uv_map = _second_uv_map(obj).name
    node.id_data.links.new(node.outputs[0], image.inputs[0])
    return image.outputs[0]


def render_uv_map(sketch, obj, image, shader):
    _second_uv_map(obj).active_render = True
    return image.outputs[0]


def vertex_colours(sketch, obj, image, shader):
    layers = obj.data.color_attributes
    for name in ("Drawn", "Highlighted"):
        colour = (*sketch.random.uniform(0.1, 0.6, 3), 1)
        for corner in layers.new(name, "FLOAT_COLOR", "CORNER").data:
            corner.color = colour
    layers.render_color_index, layers.active_color_index = 0, 1
    colours = image.id_data.nodes.new("ShaderNodeVertexColor")
    return _multiplied(image.outputs[0], colours.outputs[0])


def multiplied_image(sketch, obj, image, shader):
    dirt = image.id_data.nodes.new("ShaderNodeTexImage")
    dirt.image = sketch.image()
    return _multiplied(image.outputs[0], dirt.outputs[0])


def glowing_image(sketch, obj, image, shader):
    glow = image.id_data.nodes.new("ShaderNodeTexImage")
    glow.image, shader.inputs["Emission Strength"].default_value = sketch.image(), 1
    glow.id_data.links.new(glow.outputs[0], shader.inputs["Emission Color"])
    return image.outputs[0]


def procedural(sketch, obj, image, shader):
    return image.id_data.nodes.new("ShaderNodeTexChecker").outputs[0]


SHAPES = [
    collection_instances,
    node_instances,
    boolean_cutter,
    unrendered_object,
    hidden_in_the_viewport,
    prop_on_a_bone,
    manual_frame_range,
    unkeyed_pose,
    constraint,
    moving_object,
]
LOOKS = [
    image_in_a_group,
    reroute_and_muted_node,
    unused_shader,
    mapping,
    named_uv_map,
    render_uv_map,
    vertex_colours,
    multiplied_image,
    glowing_image,
    procedural,
]
BOARDS = [(x, -3, z) for x in (-1, 1) for z in (-1, 1)]
"""Where the boards stand, in front of everything else."""


def random_scene(seed, folder):
    """The sketch, the features of its shapes and motion, and that of each board."""
    random = np.random.default_rng(seed)
    sketch = Sketch(random, folder)
    shapes = [SHAPES[index] for index in sorted(random.permutation(len(SHAPES))[:4])]
    looks = [LOOKS[index] for index in random.permutation(len(LOOKS))[: len(BOARDS)]]
    for feature in shapes:
        feature(sketch)
    for feature, place in zip(looks, BOARDS, strict=True):
        board(sketch, feature, place)
    return sketch, shapes, looks


def unlit_boards(folder, side=16):
    """A picture of each board. Under an even white sky, a matt surface shows its own colour."""
    scene = bpy.context.scene
    for obj in bpy.data.objects:
        obj.visible_shadow = obj.visible_diffuse = False
    for material in bpy.data.materials:
        for node in material.node_tree.nodes if material.node_tree else ():
            if node.type == "BSDF_PRINCIPLED":
                node.inputs["Specular IOR Level"].default_value = 0
                node.inputs["IOR"].default_value = 1
    scene.world = bpy.data.worlds.new("Sky")
    if scene.world.node_tree is None:
        scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    scene.world.cycles.sampling_method = "NONE"
    bpy.ops.object.camera_add(location=(0, -3.5, 0), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    lens = scene.camera.data
    lens.type, lens.ortho_scale, lens.clip_end = "ORTHO", 4, 0.6
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = 2 * side
    scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
    scene.render.filepath = str(folder / "picture.png")
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (2, side, 2, side, 4))
    return [pixels[int(z > 0), :, int(x > 0), :, :3] for x, _, z in BOARDS]
