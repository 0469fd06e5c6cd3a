"""What `oldbones info` says of a table: each row's handle, and what its name resolves to."""

from ..context import Context
from ..errors import FormatError
from .codecs import nres, wear
from .library import LIGHTMAPS, MATERIALS, TEXTURES, Library

Facts = dict[str, object]


def describe_table(document: wear.Document, context: Context) -> Facts:
    library = Library.near(context)
    return _paths(library) | _rows(document, 0, library)


def describe_archive(document: nres.Document, context: Context) -> Facts:
    """Its tables, numbered in its order. A bad one does not hide the rest."""
    if not document.tables:
        return {}
    library, tables = Library.near(context), []
    for number, entry in enumerate(document.tables):
        try:
            facts = _rows(wear.parse(entry.data), number, library)
        except FormatError as error:
            facts = {"error": str(error)}
        tables.append({"name": entry.name, **facts})
    return _paths(library) | {"tables": tables}


def _paths(library: Library) -> Facts:
    files = {MATERIALS: library.materials, TEXTURES: library.textures, LIGHTMAPS: library.lightmaps}
    return {"libraries": {name: file.path and str(file.path) for name, file in files.items()}}


def _rows(table: wear.Document, number: int, library: Library) -> Facts:
    """The game numbers tables as it loads them, and refers to a row by a handle made of both."""
    return {
        "rows": [
            {"handle": number << 16 | index, "name": row.name, **_material(row.name, library)}
            for index, row in enumerate(table.materials)
        ],
        "lightmap_rows": [
            {"name": row.name, "slot": library.lightmap_slot(row.name)} for row in table.lightmaps
        ],
    }


def _material(name: str, library: Library) -> Facts:
    resolved = library.material(name)
    if resolved is None:
        return {"material": None}
    textures = resolved.material.textures
    return {
        "material": resolved.name,
        "found_by": resolved.found_by,
        "textures": textures,
        "missing_textures": [name for name in textures if library.textures.row_of(name) is None],
    }
