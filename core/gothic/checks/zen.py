"""The lens flares of an archive, or the mesh of a world."""

import struct
from pathlib import Path

from ...context import Context, by_extension
from ...errors import FormatError
from ...game import rules
from ...game.rules import Findings, Part
from ...text import shown
from ..codecs import tex, zen
from ..textures import locate
from . import msh
from .materials import texture

LARGEST_USUAL_SIZE = 10
MAX_ALPHA = 255
_TGA_SIZE = struct.Struct("<12x2H")


def check(document: zen.Document, context: Context) -> Findings:
    if isinstance(document, zen.World):
        yield from msh.check(document.mesh, context)
    effects = zen.effects(document)
    for name in rules.repeated(effect.name.upper() for effect in effects):
        message = "several effects have this name, and a light finds only one"
        yield Part("effect", name).warning(message, "Rename all but one")
    for effect in effects:
        if not effect.name:
            part = rules.at_line("effect", "", effect.object.line)
            yield part.warning("it has no name, so no light can use it", "Name it")
        for number, flare in enumerate(effect.flares, 1):
            part = rules.at_line(f"flare {number} of", effect.name, flare.object.line)
            yield from _flare(part, flare)
            if not flare.texture:
                yield part.warning("it has no texture", "Give it one")
                continue
            yield from texture(part, flare.texture, context)
            width, height = _image_size(locate(flare.texture, context), context)
            if width != height:
                message = f"{shown(flare.texture)} is {width} by {height} pixels"
                yield part.warning(f"{message}, so it looks like an egg", "Make it square")


def _flare(part: Part, flare: zen.Flare) -> Findings:
    if flare.type not in (zen.CORONA, zen.GLOW, zen.FLARE):
        yield part.error(f"its type is {flare.type}", "Use 0 (corona), 1 (glow) or 2 (flare)")
    if not 0 < flare.size <= LARGEST_USUAL_SIZE:
        yield part.warning(f"its size is {flare.size:g}", "Use about 1")
    if not 0 <= flare.alpha <= MAX_ALPHA:
        yield part.warning(f"its alpha is {flare.alpha:g}", f"Use 0 to {MAX_ALPHA}")
    if flare.type == zen.GLOW and flare.range_min == 0:
        message = "a glow whose rangeMin is 0 fills the screen unseen, which costs speed"
        yield part.warning(message, "Set the distance at which it has faded out")


def _image_size(path: Path | None, context: Context) -> tuple[int, ...]:
    """Zeros where it is unknown."""
    if path and path.suffix.lower() == ".tga":
        try:
            return _TGA_SIZE.unpack_from(context.lookup.read(path, _TGA_SIZE.size))
        except (FormatError, struct.error):
            return 0, 0
    image = rules.neighbour(context, path, by_extension(tex=tex.parse))
    return (image.width, image.height) if image else (0, 0)
