"""Wiring materials as an artist would."""

import bpy
import numpy as np
from oldbones.addon.blender.shader import principled

RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)


def picture(name, colour=RED, size=(8, 8)):
    image = bpy.data.images.new(name, *size, alpha=True)
    image.generated_color = colour
    return image


def saved_picture(path, colour=RED):
    """An image that was opened from this TGA or PNG."""
    image = picture(path.stem, colour)
    image.filepath_raw, image.file_format = str(path), {".tga": "TARGA", ".png": "PNG"}[path.suffix]
    image.save()
    bpy.data.images.remove(image)
    return bpy.data.images.load(str(path))


def paint(image, colour):
    image.pixels = np.tile(colour, image.size[0] * image.size[1]).astype(float).tolist()


class Wiring:
    """A new material on a new plane, or else the given one."""

    def __init__(self, material=None):
        if material is None:
            bpy.ops.mesh.primitive_plane_add()
            self.object = bpy.context.object
            self.object.name = "ZM_Plane"
            material = bpy.data.materials.new("Surface")
            material.use_nodes = True
            self.object.data.materials.append(material)
        self.material, self.tree, self.shader = material, material.node_tree, principled(material)
        self.output = self.tree.get_output_node("ALL")

    def node(self, kind, *inputs, **settings):
        """Each input is a node, an output, a value or None, for the sockets that the node shows."""
        node = self.tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        shown = [each for each in node.inputs if each.enabled]
        for source, socket in zip(inputs, shown, strict=False):
            self.feed(source, socket)
        return node

    def feed(self, source, socket="Base Color"):
        socket = self.shader.inputs[socket] if isinstance(socket, str) else socket
        if isinstance(source, bpy.types.Node):
            source = next(each for each in source.outputs if each.enabled)
        if isinstance(source, bpy.types.NodeSocket):
            self.tree.links.new(source, socket)
        elif source is not None:
            socket.default_value = source

    def image(self, image, vector=None):
        return self.node(
            "TexImage", vector, image=picture(image) if isinstance(image, str) else image
        )

    def mix(self, blend, factor, below, above):
        return self.node("Mix", factor, below, above, data_type="RGBA", blend_type=blend)

    def uvs(self):
        return self.node("TexCoord").outputs["UV"]


def shown_images(material):
    """By role."""
    from oldbones.addon.build.material_slots import texture_nodes

    return {role: node.image for role, node in texture_nodes(material).items()}
