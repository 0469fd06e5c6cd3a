"""What the game rejects or gets wrong in a TXD."""

from ...context import Context
from ...errors import FormatError
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...scene.images import power_of_two
from ...text import code_page
from ..codecs import txd
from ..codecs.renderware import version_of, version_text
from ..codecs.txd_pixels import level_size

_VICE_CITY = 0x34003
_LARGEST_SIDE = 2048


def check(document: txd.Document, context: Context) -> Findings:
    yield from version(document.dictionary.stamp)
    for name in rules.repeated(code_page.lower(each.name) for each in document.textures):
        yield Part("texture", name).warning("two textures have this name", "Rename or remove one")
    for texture in document.textures:
        yield from _raster(Part("texture", texture.name), texture.raster)


def version(stamp: int) -> Findings:
    if version_of(stamp) > _VICE_CITY:
        message = f"its version, {version_text(stamp)}, is later than GTA III and Vice City read"
        yield FILE.warning(message, "For those, convert it to glb and back")


def _raster(part: Part, raster: txd.Raster) -> Findings:
    try:
        level_size(raster)
    except FormatError as error:
        yield part.error(error.cause, "Replace its image")
        return
    sides, size = (raster.width, raster.height), f"it is {raster.width} by {raster.height} pixels"
    if sides != tuple(map(power_of_two, sides)):
        yield part.warning(size, "Scale each side to a power of two")
    elif max(sides) > _LARGEST_SIDE:
        yield part.warning(size, f"Scale it down to {_LARGEST_SIDE}, or it may not load")
    if code_page.length(raster.name) >= txd.NAME_BYTES:
        yield part.error(f"its name has more than {txd.NAME_BYTES - 1} letters", "Shorten it")
