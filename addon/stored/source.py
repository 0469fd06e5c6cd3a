"""The source record: a hidden datablock with an imported file's bytes and its baseline."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Text

from ...core.context import Context
from ...core.errors import FormatError, about_file
from ...core.formats import FileType, file_type, possible_types, target_type
from ...core.scene import Scene, storage, storage_v1
from ...core.text import code_page
from .colours import as_now_captured, mark_linear
from .locations import located, native
from .names import shown_name

VERSION = 3


class Source:
    """A view of one record."""

    def __init__(self, record: Text) -> None:
        self.record = record

    @classmethod
    def create(cls, data: bytes, context: Context, scale: float) -> "Source":
        # A leading dot keeps a datablock out of Blender's menus.
        record = bpy.data.texts.new(shown_name(f".oldbones {context.path.name}", ""))
        record.use_fake_user = False
        companions = context.companions
        record["version"] = VERSION
        record["about"] = json.dumps(
            {
                "path": str(context.path.absolute()),
                "scale": scale,
                "options": dict(context.options),
                "companions": [
                    [key, str(path.absolute())] for key, (path, _) in companions.items()
                ],
            }
        )
        record["data"] = data
        mark_linear(record)
        for index, (_, content) in enumerate(companions.values()):
            record[f"companion {index}"] = content
        return cls(record)

    @cached_property
    def _about(self) -> Mapping[str, Any]:
        if "about" not in self.record:
            raise FormatError(f'the source record "{self.record.name}" is damaged. Import again')
        if self.record["version"] > VERSION:
            raise FormatError("this .blend was saved with a later Oldbones. Update the extension")
        return json.loads(self.record["about"])

    @cached_property
    def path(self) -> Path:
        """Where the file lies, perhaps on another machine."""
        return located(self.record, self._about["path"])

    def locate(self, stored: str) -> Path:
        """Where another file of the model lies, which had this path when it was stored."""
        has_moved = self.path != native(self._about["path"])
        return located(self.record, stored, even_if_absent=has_moved)

    def update_paths(self) -> None:
        companions = [[key, str(self.locate(path))] for key, path in self._about["companions"]]
        about = {**self._about, "path": str(self.path), "companions": companions}
        self.record["about"] = json.dumps(about)

    @cached_property
    def kind(self) -> FileType:
        return (
            file_type(self.path, self.data)
            if len(possible_types(self.path)) > 1
            else target_type(self.path)
        )

    @property
    def scale(self) -> float:
        return self._about["scale"]

    @property
    def options(self) -> Mapping[str, Any]:
        return self._about["options"]

    @property
    def encoding(self) -> str | None:
        """The code page of the import. Without one, each format has its default."""
        return self.options.get("encoding")

    @cached_property
    def data(self) -> bytes:
        return self.record["data"]

    def replay(self) -> Context:
        """The context in which the adapter makes the same Scene as it did on import."""
        companions = {
            key: (self.locate(path), self.record[f"companion {index}"])
            for index, (key, path) in enumerate(self._about["companions"])
        }
        return Context(self.path, options=self.options, companions=companions, replaying=True)

    def original(self) -> tuple[Any, Scene, Scene, Context]:
        """The stored file's Document and Scene, the baseline, and the context they were made in."""
        baseline, context = self.baseline(), self.replay()
        with about_file(self.path.name), code_page.reading(self.encoding):
            document = self.kind.parse(self.data, self.path)
            return (
                document,
                self.kind.role.stored_scene(document, context, baseline),
                baseline,
                context,
            )

    def baseline(self) -> Scene:
        unpack = storage_v1.unpack if self.record["version"] == 1 else storage.unpack
        stored = unpack(self.record["baseline"], self.record["baseline arrays"])
        return as_now_captured(stored, self.record)

    def set_baseline(self, scene: Scene) -> None:
        for key, data in zip(("baseline", "baseline arrays"), storage.pack(scene), strict=True):
            # Written over an old value, bytes would be cut at their first NUL.
            self.record.pop(key, None)
            self.record[key] = data
        self.record["version"] = VERSION
