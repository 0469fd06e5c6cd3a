"""The command that splits a timeline."""

from typing import Any

from bpy.types import Operator

from ...core.errors import FormatError
from ..clips import split_into_clips
from ..scope import choose_scope


class SplitClips(Operator):
    """Make a clip of each animation group (Idle, Walk, Attack) that the text keys mark"""

    bl_idname = "oldbones.split_clips"
    bl_label = "Split into Clips"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Any) -> set[str]:
        try:
            clips = split_into_clips(choose_scope())
        except FormatError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"INFO"}, f"Made {len(clips)} clips")
        return {"FINISHED"}


CLASSES = (SplitClips,)
