"""An archive's directory, and the models, tables, materials and textures in it."""

from ...context import Context
from ...errors import FormatError
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ..codecs import mat0, msh, nres, texm, wear
from ..library import MAX_TABLES, Library
from .msh import check_model
from .wear import check_table, note_absent


def check(document: nres.Document, context: Context) -> Findings:
    yield from _directory(document)
    tables = []
    for entry in document.entries:
        part = Part("entry", entry.name)
        try:
            if entry.type == nres.WEAR:
                tables.append((part, wear.parse(entry.data)))
            elif entry.type == nres.MAT0:
                yield from _material(part, mat0.read(entry.data, entry.attributes[1]))
            elif entry.type == nres.TEXM:
                texm.read(entry.data)
            elif entry.is_model:
                yield from check_model(msh.parse(entry.data), part.place)
        except FormatError as error:
            yield part.error(str(error), "Repair or replace the entry")
    if len(tables) > MAX_TABLES:
        message = f"it has {len(tables):,} tables, and the game holds {MAX_TABLES} at once"
        yield FILE.warning(message, "Make sure that no mission loads more")
    if tables:
        library = Library.near(context)
        yield from note_absent(library)
        for part, table in tables:
            yield from check_table(table, library, part.place)


def _material(part: Part, material: mat0.Material) -> Findings:
    if (count := len(material.animations)) > mat0.MAX_ANIMATIONS:
        message = f"it has {count:,} animations, and the game takes {mat0.MAX_ANIMATIONS}"
        yield part.error(message, "Remove some")


def _directory(document: nres.Document) -> Findings:
    names = [entry.name for entry in document.entries]
    keys = [nres.name_key(name) for name in names]
    for name in rules.repeated(key.decode() for key in keys):
        message = "several entries have this name, and the game finds only one"
        yield Part("entry", name).warning(message, "Rename or remove the others")
    if names == document.sorted_for and nres.case_folding(document) is None:
        message = "the directory's sort index is out of order, so the game may miss entries"
        yield FILE.warning(message, "Pack the archive again")
