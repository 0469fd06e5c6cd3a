"""The command that splits a timeline."""

from typing import Any

from bpy.types import Operator

from ...importing.splitting import split_into_clips
from ...scope import choose_scope
from .base import ReportsErrors


class SplitClips(ReportsErrors, Operator):
    """Make a clip of each animation group (Idle, Walk, Attack) that the text keys mark"""

    bl_idname = "oldbones.split_clips"
    bl_label = "Split into Clips"
    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Any) -> None:
        clips = split_into_clips(choose_scope())
        self.report({"INFO"}, f"Made {len(clips)} clips")


CLASSES = (SplitClips,)
