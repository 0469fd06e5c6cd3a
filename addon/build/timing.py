"""The scene's frame rate and range, which import sets only while nothing else is animated."""

from math import ceil

import bpy

from ...core.scene import Animation
from ..animation.clips import Clip
from ..animation.switching import show_frames
from ..blender.transaction import Transaction


class Clock:
    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.scene = bpy.context.scene
        has_actions = any(action.users for action in bpy.data.actions)
        self._is_first_animation = not (has_actions and self.scene.objects)
        self._rate_is_free = self._is_first_animation

    def adopt(self, animation: Animation) -> None:
        """Let the keys of an evenly sampled animation fall on whole frames."""
        if self._rate_is_free and animation.rate and 1 <= animation.rate <= 1000:
            whole = ceil(animation.rate - 1e-3)
            self.transaction.set(self.scene.render, "fps", whole)
            self.transaction.set(self.scene.render, "fps_base", whole / animation.rate)
        self._rate_is_free = self._rate_is_free and not animation.curves()

    def show(self, clip: Clip) -> None:
        if self._is_first_animation:
            self.transaction.guard(self.scene, "frame_start", "frame_end", "frame_current")
            show_frames(clip)
