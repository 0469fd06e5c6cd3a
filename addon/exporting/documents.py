"""What Blender gives for each file of a model: the stored file, with what changed applied to it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.changes import Changes
from ...core.context import Context, Edit
from ...core.errors import about_file
from ...core.formats import FileType, serialise, target_type
from ...core.report import Finding
from ...core.scene import Scene
from ..scope import Scope
from .materials import fit_materials


@dataclass(eq=False)
class File:
    document: Any
    """Or the bytes of a file that has no codec, such as a texture."""
    data: bytes
    edit: Edit
    """What it was made from."""

    @property
    def is_edited(self) -> bool:
        imported = (data for _, data in self.edit.companions.values())
        return self.data not in (self.edit.data, *imported)


@dataclass(eq=False)
class Export:
    """What an export would write. The file that it was asked for comes first."""

    context: Context
    scope: Scope
    encoding: str | None
    files: dict[Path, File] = field(default_factory=dict)
    subject: str = ""
    """Names the objects, where they are only some of those that could go to the same files."""
    named_library: Path | None = None
    """The archive that the user asked for, where the first file is an entry of it."""

    known_faults: list[Finding] = field(default_factory=list)
    """Those that import has reported, and that only a check repeats."""

    def add(self, path: Path, document: Any, edit: Edit) -> None:
        data = document if isinstance(document, bytes) else serialise(document, path)
        self.files[path] = File(document, data, edit)


def apply_edit(export: Export, kind: FileType, edit: Edit, context: Context, origin: Path) -> None:
    """The adapter works as if it saved to `origin`. New textures go by the context's own path."""
    context.source = edit if edit.path else None
    with about_file(context.path):
        fit_materials(edit.changes, kind, context)
        context.path = origin
        if edit.path and target_type(edit.path, kind.game).shares_codec(kind):
            context.companions, context.replaying = edit.companions, True
            document = kind.role.adapter.apply(edit.changes, edit.document, context)
        else:
            document = kind.role.adapter.apply(Changes(Scene(), edit.changes.after), None, context)
    for path, each in {context.path: document, **context.outputs}.items():
        export.add(path, each, edit)
