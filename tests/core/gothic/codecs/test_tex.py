import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import tex
from support import gothic_compiled_samples as samples
from support.corpus import corpus_files
from support.loaded_images import pixels_in_blender

RED_BLOCK = b"\x00\xf8" + bytes(6)
PIXELS = [
    ("B8G8R8A8", b"\1\2\3\4", (3, 2, 1, 4)),
    ("R8G8B8A8", b"\1\2\3\4", (1, 2, 3, 4)),
    ("A8B8G8R8", b"\1\2\3\4", (4, 3, 2, 1)),
    ("A8R8G8B8", b"\1\2\3\4", (2, 3, 4, 1)),
    ("B8G8R8", b"\1\2\3", (3, 2, 1, 255)),
    ("R8G8B8", b"\1\2\3", (1, 2, 3, 255)),
    ("A4R4G4B4", b"\x34\x12", (0x22, 0x33, 0x44, 0x11)),
    ("A1R5G5B5", b"\x10\x7c", (255, 0, 132, 0)),
    ("R5G6B5", b"\x00\xfc", (255, 130, 0, 255)),
    ("P8", b"\1", (6, 5, 4, 7)),
    ("DXT1", RED_BLOCK, (255, 0, 0, 255)),
    ("DXT2", b"\xff" * 8 + RED_BLOCK, (255, 0, 0, 255)),
    ("DXT3", b"\x88" * 8 + RED_BLOCK, (255, 0, 0, 0x88)),
    ("DXT4", b"\xff" + bytes(7) + RED_BLOCK, (255, 0, 0, 255)),
    ("DXT5", b"\x40" + bytes(7) + RED_BLOCK, (255, 0, 0, 0x40)),
]


@pytest.mark.parametrize("path", corpus_files(".tex"))
def test_blender_shows_a_real_texture_as_zenkit_decodes_it(path):
    ours = pixels_in_blender(tex.to_image_file(core.read(path)))
    texture = zenkit.Texture.load(str(path))
    theirs = np.frombuffer(texture.mipmap_rgba(0), np.uint8).reshape(ours.shape)
    assert np.abs(ours - theirs).max() <= 2


@pytest.mark.parametrize(("format", "unit", "colour"), PIXELS, ids=[row[0] for row in PIXELS])
def test_every_pixel_format_reaches_blender(format, unit, colour, tmp_path):
    document = samples.texture(format, unit, palette=bytes(range(256)) * 4)
    path = samples.saved(tex, document, tmp_path)
    assert zenkit.Texture.load(path).format.name == format
    pixels = pixels_in_blender(tex.to_image_file(core.read(path)))
    assert pixels.shape == (4, 4, 4)
    assert (pixels == colour).all()


@pytest.mark.parametrize(("side", "shown"), [(2, 2), (6, 4)])
def test_a_compressed_texture_of_an_odd_size_shows_its_stored_blocks(side, shown):
    document = tex.Document(format="DXT1", width=side, height=side, mipmaps=[RED_BLOCK])
    image = tex.to_image_file(tex.parse(tex.serialise(document)))
    assert pixels_in_blender(image).shape == (shown, shown, 4)


def test_mipmaps_of_the_wrong_size_are_refused():
    document = samples.texture()
    document.width = 8
    with pytest.raises(FormatError, match=r"have \[64\] bytes, but this image needs \[128\]"):
        tex.serialise(document)


def test_a_huge_size_is_refused():
    data = tex.serialise(samples.texture())
    with pytest.raises(FormatError, match="4,294,967,295 by 4 pixels"):
        tex.parse(data[:12] + b"\xff" * 4 + data[16:])
