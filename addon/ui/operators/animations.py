"""Starting an animation, and adding, removing and visiting its text keys."""

from math import floor
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Action, Operator

from ....core.errors import FormatError
from ....core.scene import Marker
from ...animation.switching import clip_to_edit, model_of, new_clip
from ...blender.linked import is_local
from ...capture.animation import rate_of
from ...stored.markers import add_marker, read_marker
from ..active_model import actions_by_name, forget, overview
from .base import ReportsErrors


class _ModelOperator(ReportsErrors):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return overview().can_animate

    def invoke(self, context: Any, event: Any) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Add")


class NewAnimation(_ModelOperator, Operator):
    """Start an empty animation for this model. Keys that you insert then go into it"""

    bl_idname = "oldbones.new_animation"
    bl_label = "New Animation"
    bl_property = "name"
    __annotations__ = {
        "name": StringProperty(
            name="Name",
            description="What the game calls it, such as walk or Attack1",
            default="Animation",
            options={"SKIP_SAVE"},
        )
    }

    def run(self, context: Any) -> None:
        new_clip(model_of(context.view_layer.objects.active), self.name or "Animation")
        forget()


class AddTextKey(_ModelOperator, Operator):
    """Add a text key or event at the current frame"""

    bl_idname = "oldbones.add_text_key"
    bl_label = "Add Text Key"
    bl_property = "text"
    __annotations__ = {
        "text": StringProperty(
            name="Text",
            description="What the game reads at this moment, such as Idle: Start",
            options={"SKIP_SAVE"},
        )
    }

    def run(self, context: Any) -> None:
        if not self.text.strip():
            raise FormatError("A text key needs a text, such as Idle: Start")
        frame = context.scene.frame_float
        action: Action = clip_to_edit(model_of(context.view_layer.objects.active)).lead
        rate = rate_of(action)
        add_marker(action, Marker(frame / rate, self.text), rate)
        action.pose_markers.active_index = len(action.pose_markers) - 1
        forget()


def active_marker(action: Action) -> Any:
    """A list highlights the first marker while Blender says that none is active."""
    markers = action.pose_markers
    return markers[min(markers.active_index, len(markers) - 1)] if markers else None


_STEPS = {
    "REMOVE": "Remove this text key",
    "JUMP": "Go to the exact time of this text key",
}


class UseTextKey(Operator):
    """Remove the active text key, or go to it"""

    bl_idname = "oldbones.use_text_key"
    bl_label = "Text Key"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {
        "action": StringProperty(),
        "step": EnumProperty(items=[(step, step.title(), tip) for step, tip in _STEPS.items()]),
    }

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return _STEPS[properties.step]

    def execute(self, context: Any) -> set[str]:
        action = actions_by_name().get(self.action) or bpy.data.actions.get(self.action)
        marker = action and active_marker(action)
        if marker is None or (self.step == "REMOVE" and not is_local(action)):
            return {"CANCELLED"}
        markers, rate = action.pose_markers, rate_of(action)
        if self.step == "JUMP":
            frame = round(read_marker(marker, rate).time * rate, 3)
            context.scene.frame_set(floor(frame), subframe=frame - floor(frame))
        else:
            index = markers.active_index
            markers.remove(marker)
            markers.active_index = max(min(index, len(markers) - 1), 0)
        forget()
        return {"FINISHED"}


CLASSES = (NewAnimation, AddTextKey, UseTextKey)
