"""The scene's frame rate and range, which import sets only while nothing else is animated."""

from math import ceil, floor

import bpy

from ...core.scene import Animation
from ..playback import Take
from .transaction import Transaction


class Clock:
    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.scene = bpy.context.scene
        self._is_first_animation = not any(action.users for action in bpy.data.actions)
        self._rate_is_free = self._is_first_animation

    def adopt(self, animation: Animation) -> None:
        """Let the keys of an evenly sampled animation fall on whole frames."""
        if self._rate_is_free and animation.rate and 1 <= animation.rate <= 1000:
            whole = ceil(animation.rate - 1e-3)
            self.transaction.set(self.scene.render, "fps", whole)
            self.transaction.set(self.scene.render, "fps_base", whole / animation.rate)
        self._rate_is_free = self._rate_is_free and not animation.tracks

    def show(self, take: Take) -> None:
        ends = [frame for action in take.actions.values() if action for frame in action.frame_range]
        if self._is_first_animation and max(ends) - min(ends) > 1:
            self.transaction.set(self.scene, "frame_start", max(floor(min(ends)), 0))
            self.transaction.set(self.scene, "frame_end", min(max(ceil(max(ends)), 1), 1_000_000))
