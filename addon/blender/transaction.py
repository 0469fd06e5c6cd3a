"""Leaves the scene as it was when an import fails."""

from types import TracebackType
from typing import Any, TypeVar

import bpy

from .objects import selected_objects

Made = TypeVar("Made")


class Transaction:
    def __init__(self) -> None:
        self._made: list[Any] = []
        self._old_values: list[tuple[Any, str, Any]] = []

    def made(self, datablock: Made) -> Made:
        self._made.append(datablock)
        return datablock

    def set(self, owner: Any, name: str, value: Any) -> None:
        """Change something that was there before."""
        self.guard(owner, name)
        setattr(owner, name, value)

    def guard(self, owner: Any, *names: str) -> None:
        """These properties are about to change."""
        self._old_values += [(owner, name, getattr(owner, name)) for name in names]

    def __enter__(self) -> "Transaction":
        self._selected = selected_objects()
        self._active = bpy.context.view_layer.objects.active
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if error is None:
            return
        if bpy.context.mode != "OBJECT" and bpy.context.object in self._made:
            bpy.ops.object.mode_set(mode="OBJECT")
        for owner, name, value in reversed(self._old_values):
            setattr(owner, name, value)
        bpy.data.batch_remove(self._made)
        # Until then the layer still lists the removed objects.
        bpy.context.view_layer.update()
        bpy.context.view_layer.objects.active = self._active
        for obj in self._selected:
            obj.select_set(True)
