"""The image files that an export writes, as Pillow reads them."""

import struct
from io import BytesIO

import numpy as np
import pytest
from oldbones.core.scene.dxt import compress
from oldbones.core.scene.image_files import bmp, dds, tga
from oldbones.core.scene.images import dds_of_blocks, resized
from PIL import Image


def sample(width, height, *, has_alpha):
    y, x = np.mgrid[:height, :width]
    noise = np.random.default_rng(1).normal(0, 6, (height, width))
    alpha = (3 * x + y) % 256 if has_alpha else np.full(x.shape, 255)
    channels = 40 + 2 * x + noise, 200 - 2 * y + noise, 90 + noise, alpha
    return np.stack(channels, axis=-1).clip(0, 255).astype(np.uint8)


def decoded(data):
    return np.asarray(Image.open(BytesIO(data)).convert("RGBA")).astype(int)


@pytest.mark.parametrize(("write", "has_alpha"), [(tga, False), (tga, True), (bmp, False)])
def test_tga_and_bmp_lose_nothing(write, has_alpha):
    pixels = sample(7, 5, has_alpha=has_alpha)
    assert np.array_equal(decoded(write(pixels)), pixels)


@pytest.mark.parametrize(
    ("has_alpha", "compression", "block"), [(False, "DXT1", 8), (True, "DXT5", 16)]
)
def test_a_dds_and_each_of_its_mipmaps_show_the_picture(has_alpha, compression, block):
    pixels = sample(64, 16, has_alpha=has_alpha)
    data = dds(pixels)
    assert (data[84:88].decode(), *struct.unpack_from("<I", data, 28)) == (compression, 7)
    assert np.abs(decoded(data) - pixels).max() <= 12
    start = 128
    for level in range(7):
        width, height = max(64 >> level, 1), max(16 >> level, 1)
        end = start + -(-width // 4) * -(-height // 4) * block
        shown = decoded(dds_of_blocks(data[start:end], compression, width, height))
        assert np.abs(shown.mean(axis=(0, 1)) - pixels.mean(axis=(0, 1))).max() < 5
        start = end
    assert start == len(data)


@pytest.mark.parametrize("compression", ["DXT1", "DXT3", "DXT5"])
def test_sharp_edges_between_pure_colours_stay_exact(compression):
    pixels = np.zeros((4, 8, 4), np.uint8)
    pixels[:, :2, 0] = pixels[:, 2:, 1] = pixels[..., 3] = 255
    pixels[0, :, 3] = 255 if compression == "DXT1" else 0
    shown = decoded(dds_of_blocks(compress(pixels, compression), compression, 8, 4))
    assert np.array_equal(shown, pixels)


def test_resizing_averages_as_pillow_does():
    pixels = sample(12, 8, has_alpha=False)
    expected = np.asarray(Image.fromarray(pixels).resize((4, 4), Image.Resampling.BOX)).astype(int)
    assert np.abs(resized(pixels, 4, 4) - expected).max() <= 1
    assert (resized(np.full((5, 7, 4), 200, np.uint8), 8, 4) == 200).all()
