"""What Blender makes of an image file in memory."""

import numpy as np
import pytest


def pixels_in_blender(data):
    """Rows from the top, of red, green, blue and alpha from 0 to 255."""
    bpy = pytest.importorskip("bpy")
    image = bpy.data.images.new("loaded", 1, 1)
    try:
        image.pack(data=data, data_len=len(data))
        image.source = "FILE"
        width, height = image.size
        pixels = np.zeros(width * height * 4, np.float32)
        image.pixels.foreach_get(pixels)
        return np.rint(pixels * 255).reshape(height, width, 4)[::-1]
    finally:
        bpy.data.images.remove(image)
