"""The camera, lights and render settings of a preview."""

from math import radians
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler

from ...addon.blender.versions import render_stills
from ...core.scene import Floats
from ...core.scene.images import Pixels

_BACKDROP = (0.045, 0.05, 0.06, 1)
_AMBIENT = (0.3, 0.3, 0.33, 1)
_SUN_STRENGTH = 2.8
_MARGIN = 1.2
_SAMPLES = 16


class Studio:
    def __init__(self, size: int) -> None:
        self.scene = scene = bpy.context.scene
        self.size = size
        for obj in scene.objects:
            # As in the games. Their back-to-back faces would otherwise blacken each other.
            obj.visible_shadow = obj.visible_diffuse = obj.visible_glossy = False
            if obj.type == "LIGHT":
                obj.hide_render = True
        scene.timeline_markers.clear()  # One may switch to another camera.
        scene.camera = self._add(bpy.data.cameras.new("Preview"))
        self.sun = self._add(bpy.data.lights.new("Preview", "SUN"))
        self.sun.data.energy, self.sun.data.angle = _SUN_STRENGTH, radians(10)
        scene.world = _world()
        self._set_up_render()
        self._set_up_output()

    def _add(self, data: bpy.types.ID) -> bpy.types.Object:
        obj = bpy.data.objects.new(data.name, data)
        self.scene.collection.objects.link(obj)
        return obj

    def _set_up_render(self) -> None:
        render, cycles = self.scene.render, self.scene.cycles
        render.engine, cycles.device = "CYCLES", "CPU"
        # Not every build of Blender has a denoiser.
        cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling = _SAMPLES, False, False
        cycles.max_bounces, cycles.transparent_max_bounces = 0, 16
        render.resolution_x = render.resolution_y = self.size
        render.resolution_percentage, render.dither_intensity = 100, 0
        render.use_persistent_data = True
        render.use_border = render.film_transparent = False
        render.use_compositing = render.use_sequencer = False

    def _set_up_output(self) -> None:
        """A .blend brings its own, which may be a video, a stereo pair or a dark grade."""
        render, view = self.scene.render, self.scene.view_settings
        output = render.image_settings
        render_stills(output)
        output.file_format, output.color_mode = "TARGA_RAW", "RGB"
        output.color_management = "FOLLOW_SCENE"
        render.use_multiview, render.pixel_aspect_x, render.pixel_aspect_y = False, 1, 1
        view.view_transform, view.look, view.use_curve_mapping = "Standard", "None", False
        view.exposure, view.gamma = 0, 1
        for name in dir(render):
            if name.startswith("use_stamp_"):
                setattr(render, name, name == "use_stamp_note")
        render.stamp_font_size = max(10, self.size // 22)
        render.stamp_background = (0, 0, 0, 0.5)

    def frame(self, points: Floats, around: float, above: float) -> None:
        """Fit the points into the picture, as seen from a direction given in degrees."""
        camera = self.scene.camera
        camera.rotation_euler = Euler((radians(90 - above), 0, radians(around)))
        self.sun.rotation_euler = Euler((radians(60 - above / 2), 0, radians(around - 35)))
        axes = np.array(camera.rotation_euler.to_matrix())
        seen = points @ axes
        low, high = seen.min(axis=0), seen.max(axis=0)
        reach = float((high - low).max()) or 1.0
        camera.location = axes @ np.append((low + high)[:2] / 2, high[2] + reach)
        camera.data.type = "ORTHO"
        camera.data.ortho_scale = _MARGIN * (float((high - low)[:2].max()) or reach)
        camera.data.clip_start, camera.data.clip_end = reach / 2, reach * 3

    def render(self, label: str, folder: Path) -> Pixels:
        """RGB, with the top row first."""
        render = self.scene.render
        render.use_stamp, render.stamp_note_text = bool(label), label
        bpy.ops.render.render()
        path = str(folder / "picture.tga")
        bpy.data.images["Render Result"].save_render(path)
        image = bpy.data.images.load(path)
        pixels = np.empty(self.size * self.size * 4, np.float32)
        image.pixels.foreach_get(pixels)
        bpy.data.images.remove(image)
        return (pixels.reshape(self.size, self.size, 4)[::-1, :, :3] * 255).round().astype(np.uint8)


def _world() -> bpy.types.World:
    """Lights the model evenly, but looks dark behind it."""
    world = bpy.data.worlds.new("Preview")
    if world.node_tree is None:
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    nodes.clear()
    mix = nodes.new("ShaderNodeMixShader")
    links.new(nodes.new("ShaderNodeLightPath").outputs["Is Camera Ray"], mix.inputs[0])
    for socket, colour in zip(mix.inputs[1:], (_AMBIENT, _BACKDROP), strict=True):
        background = nodes.new("ShaderNodeBackground")
        background.inputs["Color"].default_value = colour
        links.new(background.outputs[0], socket)
    links.new(mix.outputs[0], nodes.new("ShaderNodeOutputWorld").inputs["Surface"])
    return world
