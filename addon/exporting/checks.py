"""The game's checks, run on the files as an export would leave them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.checking import check_document
from ...core.report import Finding
from ..stored.images import missing_textures
from .documents import Export


def check_export(export: Export) -> None:
    """A warning is only a note in an unedited file, or if it is about the folder of a copy."""
    context = export.context
    lookup = context.lookup.with_unwritten({path: file.data for path, file in export.files.items()})

    def findings(document: Any, path: Path) -> list[Finding]:
        there = replace(context, path=path, replaying=False, companions={}, lookup=lookup)
        return check_document(document, there)

    for path, file in export.files.items():
        edit = file.edit
        if isinstance(file.document, bytes):
            continue
        found = findings(file.document, path)
        loud = set(found) if file.is_edited else set()
        if loud and edit.path and edit.path.parent != path.absolute().parent:
            loud &= set(findings(file.document, edit.path.with_name(path.name)))
        missing = missing_textures() if any(each.missing_texture for each in found) else ()
        for each in found:
            if each.missing_texture.lower() in missing:
                export.known_faults.append(each)
                continue
            is_quiet = each.severity == "warning" and each not in loud
            context.report.add(replace(each, severity="note") if is_quiet else each)
