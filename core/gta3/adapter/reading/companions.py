"""The IDE and COL files that an IPL's models are in."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ....context import Context, by_extension
from ....errors import FormatError
from ....game.rules import listed
from ...codecs import a3d, col, ide, ipl

parse = by_extension(a3d=a3d.parse, ide=ide.parse, ipl=ipl.parse, col=col.parse)

MAX_NEIGHBOURS = 5000
"""How many files of one kind are looked into."""

Stored = Mapping[str, tuple[Path, bytes]]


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
    """The file named like the IPL, then others that have missing models, the most useful first."""
    if context.replaying:
        return list(stored_companions(extension, context.companions).values())
    missing = set(names)
    documents: list[Any] = []
    for path, data, document, held in _neighbours(extension, names, context):
        if held & missing or _is_namesake(path, context):
            context.companions[f"{extension} {len(documents)}"] = path, data
            documents.append(document)
            missing -= held
    if missing:
        kind, shown = extension[1:].upper(), listed(sorted(missing))
        context.report.note(f"No {kind} beside {context.path.name} has {shown}")
    return documents


def _is_namesake(path: Path, context: Context) -> bool:
    return path.stem.lower() == context.path.stem.lower()


def _neighbours(
    extension: str, names: set[str], context: Context
) -> list[tuple[Path, bytes, Any, set[str]]]:
    folder = context.path.absolute().parent
    listing = context.lookup.listing(folder)
    paths = [folder / name for key, name in listing.items() if key.endswith(extension)]
    paths.sort(key=lambda path: not _is_namesake(path, context))
    found = []
    for path in paths[:MAX_NEIGHBOURS]:
        is_namesake = _is_namesake(path, context)
        try:
            data = context.lookup.read(path)
            document = parse(data, path)
        except FormatError as error:
            (context.report.warn if is_namesake else context.report.note)(f"Skipped {error}")
            continue
        held = names.intersection(name for name, _ in named_records(document))
        if held or is_namesake:
            found.append((path, data, document, held))
        if held == names:
            break
    return sorted(found, key=lambda each: (not _is_namesake(each[0], context), -len(each[3])))
