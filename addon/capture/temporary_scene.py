"""A temporary scene in which copies are evaluated, so that the user's stays as it is."""

from math import floor
from typing import Any

import bpy
from bpy.types import Object


class Stage:
    def __enter__(self) -> "Stage":
        self.scene = bpy.data.scenes.new("Oldbones stage")
        render = bpy.context.scene.render
        self.scene.render.fps, self.scene.render.fps_base = render.fps, render.fps_base
        self._made: list[Any] = []
        return self

    def __exit__(self, *_: object) -> None:
        bpy.data.scenes.remove(self.scene)
        bpy.data.batch_remove(self._made)

    def copy(self, obj: Object) -> Object:
        """A visible copy with its own data."""
        copy = self.made(obj.copy())
        if obj.data is not None:
            copy.data = self.made(obj.data.copy())
        copy.hide_viewport = False
        return self.show(copy)

    def made(self, datablock: Any) -> Any:
        self._made.append(datablock)
        return datablock

    def show(self, obj: Object) -> Object:
        """The object itself, which evaluating it here does not change."""
        self.scene.collection.objects.link(obj)
        return obj

    def evaluate(self, frame: float = 0) -> Any:
        # Unlike `evaluated_depsgraph_get`, this does not write results back to the originals.
        self.scene.frame_set(floor(frame), subframe=frame - floor(frame))
        return self.graph

    @property
    def graph(self) -> Any:
        return self.scene.view_layers[0].depsgraph
