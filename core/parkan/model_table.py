"""Finding the WEAR table whose rows are a model's materials."""

from pathlib import Path

from ..context import Context
from ..errors import FormatError
from ..text import code_page
from .codecs import nres
from .installation import LAYOUT, library_folders

OBJECTS = "objects.rlb"
_FIELD_BYTES = 32

Reference = tuple[str, str]
"""A library and its entry, in lower case."""


def find_table(context: Context) -> Path | None:
    """The one that objects.rlb pairs it with, or else the one of its own name."""
    path, lookup, files = context.path.absolute(), context.lookup, LAYOUT.files(context)
    folders = library_folders(context)
    objects = lookup.first_file(folders, [OBJECTS])
    pairs = lookup.once((OBJECTS, objects), lambda: _pairs(objects, context))
    table = pairs.get((code_page.lower(path.parent.name), code_page.lower(path.name)))
    paired = table and lookup.first_file(folders, ["/".join(table)])
    return paired or files.beside(f"{path.stem}.wea")


def is_in_new_library(context: Context) -> bool:
    """Whether the file goes into a library that is yet to be made, as a copy of its own."""
    library = context.path.absolute().parent
    return library.suffix.lower() in LAYOUT.archives and not context.lookup.is_file(library)


def _pairs(path: Path | None, context: Context) -> dict[Reference, Reference]:
    """Each object is a list of references. One to another object brings that one's."""
    try:
        entries = nres.parse(context.lookup.read(path)).entries if path else []
    except FormatError as error:
        context.report.warn(f"{OBJECTS} cannot be read ({error}), so tables are found by name")
        return {}
    objects = {code_page.lower(entry.name): _references(entry.data) for entry in entries}
    pairs: dict[Reference, Reference] = {}
    for own in objects.values():
        model, table = (_first(own, ending, objects) for ending in (".msh", ".wea"))
        if model and table:
            pairs.setdefault(model, table)
    return pairs


def _references(data: bytes) -> list[Reference]:
    starts = range(0, len(data), _FIELD_BYTES)
    fields = (data[at : at + _FIELD_BYTES].partition(b"\0")[0] for at in starts)
    names = [code_page.lower(code_page.decode(each)) for each in fields]
    return list(zip(names[::2], names[1::2], strict=False))


def _first(
    own: list[Reference], ending: str, objects: dict[str, list[Reference]]
) -> Reference | None:
    for _ in range(16):  # Deeper than that, the parents run in a circle.
        if found := next((each for each in own if each[1].endswith(ending)), None):
            return found
        own = next((objects.get(name, []) for library, name in own if library == OBJECTS), [])
    return None
