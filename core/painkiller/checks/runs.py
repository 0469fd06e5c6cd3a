"""The runs of triangles and their textures, in models and levels alike."""

from collections.abc import Iterable
from functools import partial

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ...report import counted
from ...scene import Ints
from ...text import shown
from .. import textures
from ..codecs import mpk, pkmdl


def check_runs(
    part: Part, runs: Iterable[tuple[str, pkmdl.Run | mpk.Run]], indices: Ints, strip: Ints
) -> Findings:
    """Each run comes with the name of its texture."""
    is_strip = bool(len(strip))
    available = len(strip if is_strip else indices)
    unused = available // 3
    remedy = "Assign the mesh's materials again and export it"
    for texture, run in runs:
        unused -= run.triangle_count
        if not run.triangle_count:
            continue
        end = run.first_index + (run.triangle_count + 2 if is_strip else 3 * run.triangle_count)
        if end > available:
            message = f"the faces of {shown(texture)} need {end:,} indices"
            yield part.error(f"{message}, but the mesh has {available:,}", remedy)
        elif run.first_index % 3 and not is_strip:
            yield part.error(f"the faces of {shown(texture)} start within a triangle", remedy)
    if unused > 0 and not is_strip:
        yield part.warning(f"no material draws {counted(unused, 'triangle')}", remedy)


def check_textures(part: Part, names: Iterable[str], context: Context) -> Findings:
    for name in dict.fromkeys(names):
        find, key = partial(textures.find, name, context), (textures.find, context.path, name)
        # Hundreds of meshes share a few textures.
        if textures.is_texture(name) and not context.lookup.once(key, find):
            yield rules.missing_texture(part, name, f"Data/{textures.folder_for(context.path)}")
