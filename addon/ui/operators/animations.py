"""Starting, deleting and keeping animations, and adding, removing and visiting text keys."""

from math import floor
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Action, Operator

from ....core.errors import FormatError
from ....core.report import counted
from ....core.scene import Marker
from ...animation.rest_pose import remember_new_actions
from ...animation.switching import clip_to_edit, current_clip, delete_clip, model_of, new_clip
from ...blender.linked import is_local
from ...build.keeping import keep_animations, sheared_actions
from ...capture.animation import rate_of
from ...stored.markers import add_marker, read_marker
from ..active_model import actions_by_name, active_clips, forget, overview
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


class DeleteAnimation(ReportsErrors, Operator):
    """Delete the animation that plays, with its actions. A file of its own stays on disk"""

    bl_idname = "oldbones.delete_animation"
    bl_label = "Delete Animation"
    bl_options = {"UNDO"}
    __annotations__ = {
        "name": StringProperty(
            name="Name",
            description="The animation to delete, in place of the one that plays",
            options={"SKIP_SAVE"},
        )
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(overview().animations)

    def run(self, context: Any) -> None:
        clips = [clip for clip in active_clips() if clip.lead]
        if self.name:
            clip = next(
                (each for each in clips if self.name in (each.name, each.lead and each.lead.name)),
                None,
            )
        else:
            clip = current_clip(clips) or (clips[0] if len(clips) == 1 else None)
        if clip is None:
            raise FormatError("Click the animation that you want to delete first")
        delete_clip(clip)
        forget()


class KeepAnimations(ReportsErrors, Operator):
    """After an edit of the rest pose, rewrite the actions so that they look as they did"""

    bl_idname = "oldbones.keep_animations"
    bl_label = "Keep Animations"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {
        "rewrite": BoolProperty(
            name="Rewrite Keys",
            description="Turn off to accept the animations as they look now",
            default=True,
            options={"SKIP_SAVE"},
        ),
        "without_shear": BoolProperty(
            name="Without Shear",
            description="Go on where the old motion sheared the mesh, which bones cannot do",
            options={"SKIP_SAVE", "HIDDEN"},
        ),
    }

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "" if properties.rewrite else "Accept the animations as they look now"

    def _loss(self, context: Any) -> str:
        for obj in context.objects_in_mode:
            obj.update_from_editmode()
        names = sheared_actions(active_clips()) if self.rewrite and not self.without_shear else []
        if not names:
            return ""
        return (
            f'"{names[0]}"{f" and {len(names) - 1} more" if names[1:] else ""} cannot look as '
            "before: an uneven scale sheared the mesh, which bones cannot do. To keep the exact "
            "motion, undo the edit of the rest pose"
        )

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not (loss := self._loss(context)) or bpy.app.background:
            return self.execute(context)
        self.without_shear = True
        return context.window_manager.invoke_confirm(
            self, event, message=loss, confirm_text="Keep Without Shear", icon="WARNING"
        )

    def run(self, context: Any) -> None:
        if loss := self._loss(context):
            raise FormatError(f"{loss}. To go on, pass without_shear=True")
        count = keep_animations(active_clips(), rewrite=self.rewrite)
        self.report({"INFO"}, f"Kept {counted(count, 'action')}")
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


CLASSES = (NewAnimation, DeleteAnimation, KeepAnimations, AddTextKey, UseTextKey)
HANDLERS = (("depsgraph_update_post", remember_new_actions),)
