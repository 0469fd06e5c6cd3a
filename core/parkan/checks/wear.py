"""A table's layout, and what its names resolve to."""

from ...context import Context
from ...game.rules import FILE, Findings, Part
from ...text import shown
from ..codecs import wear
from ..library import LIGHTMAPS, MATERIALS, NO_LIGHTMAP, TEXTURES, Library


def check(document: wear.Document, context: Context) -> Findings:
    library = Library.near(context)
    yield from check_table(document, library)
    yield from note_absent(library)


def note_absent(library: Library) -> Findings:
    if library.materials.path is None:
        message = f"no {MATERIALS} is beside or above the file, so its names were not checked"
        yield FILE.note(message, "Check it inside the game's folder")


def check_table(table: wear.Document, library: Library, within: str = "") -> Findings:
    whole = Part(within=within)
    if table.lacks_blank_line:
        message = "no blank line comes before LIGHTMAPS, which one of the game's two readers needs"
        yield whole.error(message, "Add one")
    if _has_stray_blank_line(table):
        message = "it has a blank line besides the one before LIGHTMAPS, where a reader may stop"
        yield whole.warning(message, "Remove it")
    if table.lightmaps and table.heading and not table.heading.first_word.isupper():
        yield whole.warning("LIGHTMAPS is not in capitals, so a reader may miss it", "Write it so")
    if table.bom:
        message = "a byte order mark comes before the count, where the game expects a digit"
        yield whole.error(message, "Save it as ANSI text")
    if not table.materials or max(len(table.materials), len(table.lightmaps)) > wear.MAX_ROWS:
        yield whole.error(f"a table has 1 to {wear.MAX_ROWS:,} rows", "Add or remove some")
    for noun, rows in (("material", table.materials), ("lightmap", table.lightmaps)):
        for row in rows:
            part = Part(noun, row.name, within)
            if row.ignored_text:
                message = f"a name ends at the first space, so {shown(row.ignored_text)} is lost"
                yield part.warning(message, "Make the name one word")
            if noun == "material":
                yield from _material(part, library)
            elif library.lightmaps.path and library.lightmap_slot(row.name) == NO_LIGHTMAP:
                yield part.warning(f"it is not in {LIGHTMAPS}", "Correct the name, or add it there")


def _has_stray_blank_line(table: wear.Document) -> bool:
    lines = [table.material_count, *(row.spelling for row in table.materials + table.lightmaps)]
    if table.lightmaps and table.heading:
        lines.append(table.lightmap_count)
        if table.heading.blank_lines > 1:
            return True
    return any(line.blank_lines for line in lines)


def _material(part: Part, library: Library) -> Findings:
    resolved = library.material(part.name)
    if resolved is None:
        return
    if resolved.found_by != "name":
        message = f"it is not in {MATERIALS}, so the game shows {shown(resolved.name)} instead"
        yield part.warning(message, "Correct the name, or add it there")
    elif library.textures.path:
        for name in resolved.material.textures:
            if library.textures.row_of(name) is None:
                yield part.warning(
                    f"its texture {shown(name)} is not in {TEXTURES}", "Add it there"
                )
