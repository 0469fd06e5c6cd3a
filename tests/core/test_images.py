import numpy as np
from oldbones.core.scene import images
from support.loaded_images import pixels_in_blender


def test_blender_sees_every_pixel_the_right_way_up():
    pixels = np.random.default_rng(1).integers(0, 256, (3, 5, 4), np.uint8)
    assert np.array_equal(pixels_in_blender(images.dds_of_pixels(pixels)), pixels)


def test_compressed_blocks_are_the_right_way_up():
    red_above_blue = b"\x00\xf8" + bytes(6) + b"\x1f\x00" + bytes(6)
    pixels = pixels_in_blender(images.dds_of_blocks(red_above_blue, "DXT1", 4, 8))
    assert pixels[[0, 7], 0].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]


def test_short_channels_reach_black_and_white():
    pixels = images.R5G6B5.unpack(b"\0\0\xff\xff", 2, 1)
    assert pixels.tolist() == [[[0, 0, 0, 255], [255, 255, 255, 255]]]
