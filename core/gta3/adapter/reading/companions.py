"""The IDE and COL files that an IPL's models are in."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ....context import Context, by_extension
from ....errors import FormatError
from ....text import listed
from ...codecs import a3d, col, ide, ipl
from ...installation import loaded, tables

parse = by_extension(a3d=a3d.parse, ide=ide.parse, ipl=ipl.parse, col=col.parse)

Stored = Mapping[str, tuple[Path, bytes]]


class Found(NamedTuple):
    path: Path
    data: bytes
    document: Any
    names: set[str]
    """Of the models that were asked for, those that it holds."""


def named_records(document: Any) -> Iterator[tuple[str, Any]]:
    """The definitions of an IDE or the models of a COL, with their names in lower case."""
    if isinstance(document, ide.Document):
        return ((definition.model.lower(), definition) for definition in document.definitions)
    return ((model.name.lower(), model) for model in document.models)


def records_by_name(documents: Iterable[Any]) -> dict[str, Any]:
    """Of several with one name, the first counts."""
    return dict(reversed([pair for document in documents for pair in named_records(document)]))


def stored_companions(extension: str, stored: Stored) -> dict[Path, Any]:
    """As they were on import, the main one first."""
    files = (file for key, file in stored.items() if key.startswith(extension))
    return {path: parse(data, path) for path, data in files}


def find_companions(extension: str, names: set[str], context: Context) -> list[Any]:
    """They are stored with the import."""
    if context.replaying:
        return list(stored_companions(extension, context.companions).values())
    found = search(tables(context, extension), names, context)
    for index, each in enumerate(found):
        context.companions[f"{extension} {index}"] = each.path, each.data
    if missing := names.difference(*(each.names for each in found)):
        where = "of the game" if loaded(context, extension) else f"beside {context.path.name}"
        context.report.note(f"No {extension[1:].upper()} {where} has {listed(sorted(missing))}")
    return [each.document for each in found]


def search(paths: Iterable[Path], names: set[str], context: Context) -> list[Found]:
    """The files that hold these models, and the one named like the context's own.

    Those that the game loads count first, and among them that namesake, then the fullest.
    """
    found = []
    for path in paths:
        is_namesake = _is_namesake(path, context)
        try:
            data = context.lookup.read(path)
            document = parse(data, path)
        except FormatError as error:
            (context.report.warn if is_namesake else context.report.note)(f"Skipped {error}")
            continue
        held = names.intersection(name for name, _ in named_records(document))
        found.append(Found(path, data, document, held))
        if held == names:
            break

    def rank(each: Found) -> tuple[bool, bool, int]:
        is_loaded = each.path in loaded(context, each.path.suffix.lower())
        return not is_loaded, not _is_namesake(each.path, context), -len(each.names)

    missing, useful = set(names), []
    for each in sorted(found, key=rank):
        if each.names & missing or _is_namesake(each.path, context):
            useful.append(each)
            missing -= each.names
    return useful


def _is_namesake(path: Path, context: Context) -> bool:
    return path.stem.lower() == context.path.stem.lower()
