"""The sidebar: a model's animations and clips, and the text keys of the one that plays."""

from typing import Any

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty
from bpy.types import Action, Panel, Scene, TimelineMarker, UIList

from ...animation.placement import frames_a_second
from ...animation.switching import current_clip, switch_to
from ...blender.linked import is_local
from ...capture.animation import rate_of
from ...stored.markers import read_marker, read_markers, set_text, set_time
from ..active_model import actions_by_name, active_clips, forget, overview
from ..operators.animations import active_marker
from ..sections import draw_animation_sections, extension_of
from .model import SidebarPanel, draw_paragraph


def _playing() -> list[Action]:
    actions = actions_by_name()
    return [actions[name] for name in overview().playing]


def _playing_index(scene: Scene) -> int:
    playing = _playing()
    return list(bpy.data.actions).index(playing[0]) if playing else -1


def _play_index(scene: Scene, index: int) -> None:
    clips = active_clips()
    for clip in clips:
        if clip.lead and list(bpy.data.actions).index(clip.lead) == index:
            switch_to(clip, clips)
    forget()


def _rate(scene: Scene) -> float:
    return rate_of(next(iter(_playing()), None))


def _set_rate(scene: Scene, rate: float) -> None:
    clip = current_clip(active_clips())
    for action in filter(None, clip.actions.values()) if clip else ():
        if is_local(action):
            action.oldbones.rate = rate


def _seconds(marker: TimelineMarker) -> float:
    return read_marker(marker, _marker_rate(marker)).time


def _set_seconds(marker: TimelineMarker, seconds: float) -> None:
    set_time(marker, seconds, _marker_rate(marker))


def _text(marker: TimelineMarker) -> str:
    return read_marker(marker, 1).text


def _set_text(marker: TimelineMarker, text: str) -> None:
    set_text(marker, text)


def _marker_rate(marker: TimelineMarker) -> float:
    return rate_of(marker.id_data if isinstance(marker.id_data, Action) else None)


class _Searchable:
    """A list that sorts itself, and so offers only a search."""

    def draw_filter(self, context: Any, layout: Any) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class AnimationRows(_Searchable, UIList):
    bl_idname = "OLDBONES_UL_animations"

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, active: str
    ) -> None:
        is_timeline = item.oldbones.timeline
        layout.prop(item, "name", text="", emboss=False, icon="TIME" if is_timeline else "ACTION")
        if is_timeline:
            # A model and its animation file may each have one, under one name.
            kind = layout.row()
            kind.active, kind.alignment = False, "RIGHT"
            kind.label(text=extension_of(item)[1:].upper())

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:
        ours, wanted = overview().animations, self.filter_name.strip("*").lower()
        names = [action.name_full for action in getattr(data, name)]
        shown = [each in ours and wanted in each.lower() for each in names]
        return [self.bitflag_filter_item * each for each in shown], []


class AnimationsPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_animations"
    bl_label = "Animations"
    bl_order = 10

    @classmethod
    def poll(cls, context: Any) -> bool:
        return overview().can_animate

    def draw(self, context: Any) -> None:
        layout, scene, animations = self.layout, context.scene, overview().animations
        if animations:
            source = (bpy.data, "actions", scene, "oldbones_animation")
            layout.template_list(AnimationRows.bl_idname, "", *source, rows=min(len(animations), 6))
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("oldbones.new_animation", icon="ADD")
        row.operator("oldbones.delete_animation", text="", icon="TRASH")
        if any(animations.values()) and TextKeysPanel.poll(context):
            column.operator("oldbones.split_clips", text="Split into Clips", icon="NLA")
        if overview().has_outdated_keys:
            draw_paragraph(layout, context, "The rest pose has changed since these were keyed.")
            row = layout.row(align=True)
            row.operator("oldbones.keep_animations", icon="ARMATURE_DATA")
            row.operator("oldbones.keep_animations", text="", icon="X").rewrite = False
        for lead in _playing()[:1]:
            layout.prop(scene, "oldbones_rate")
            if abs(rate_of(lead) - frames_a_second(scene)) > 1e-3:
                draw_paragraph(layout, context, f"The scene plays at {frames_a_second(scene):g}.")
            if lead.oldbones.id > 0:
                layout.prop(lead.oldbones, "follows_constraints")
            draw_animation_sections(layout, lead, context.object)


class TextKeyRows(_Searchable, UIList):
    bl_idname = "OLDBONES_UL_text_keys"

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, active: str
    ) -> None:
        split = layout.split(factor=0.68)
        split.prop(item, "oldbones_text", text="", emboss=False)
        split.alignment = "RIGHT"
        split.label(text=f"{_seconds(item):.2f}")

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:
        rate, wanted = rate_of(data), self.filter_name.strip("*").lower()
        markers = read_markers(data, rate)
        shown = [self.bitflag_filter_item * (wanted in each.text.lower()) for each in markers]
        times = [(index, each.time) for index, each in enumerate(markers)]
        return shown, bpy.types.UI_UL_list.sort_items_helper(times, lambda pair: pair[1])


def _with_text_keys() -> list[Action]:
    actions = actions_by_name()
    return [actions[name] for name in overview().with_text_keys if actions[name].pose_markers]


class TextKeysPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_text_keys"
    bl_label = "Text Keys"
    bl_order = 20

    @classmethod
    def poll(cls, context: Any) -> bool:
        return overview().has_text_keys or bool(_with_text_keys())

    def draw(self, context: Any) -> None:
        actions = _with_text_keys()
        if not actions:
            self.layout.operator("oldbones.add_text_key", icon="ADD")
        for index, action in enumerate(actions):
            if len(actions) > 1:
                self.layout.label(text=action.name, icon="ACTION", translate=False)
            _draw_text_keys(self.layout, action, str(index))


def _draw_text_keys(layout: Any, action: Action, list_id: str) -> None:
    markers, row = action.pose_markers, layout.row()
    source = (action, "pose_markers", markers, "active_index")
    row.template_list(TextKeyRows.bl_idname, list_id, *source, rows=4)
    buttons = row.column(align=True)
    buttons.operator("oldbones.add_text_key", text="", icon="ADD")
    for step, icon in (("REMOVE", "REMOVE"), ("JUMP", "TIME")):
        button = buttons.operator("oldbones.use_text_key", text="", icon=icon)
        button.action, button.step = action.name_full, step
    column = layout.column(align=True)
    column.prop(active_marker(action), "oldbones_text", text="")
    column.prop(active_marker(action), "oldbones_seconds")


CLASSES = (AnimationRows, AnimationsPanel, TextKeyRows, TextKeysPanel)

# Views of what is stored elsewhere: none of them is saved.
PROPERTIES = (
    (
        Scene,
        "oldbones_animation",
        IntProperty(
            name="Animation",
            description="Click to play it on the whole model; double-click to rename it",
            get=_playing_index,
            set=_play_index,
            options=set(),
        ),
    ),
    (
        Scene,
        "oldbones_rate",
        FloatProperty(
            name="Frames a Second",
            description="How fast the game plays this animation",
            min=0.01,
            soft_max=120,
            step=100,
            get=_rate,
            set=_set_rate,
            options=set(),
        ),
    ),
    (
        TimelineMarker,
        "oldbones_seconds",
        FloatProperty(
            name="Seconds",
            description="The exact time of the text key, which may lie between two frames",
            precision=4,
            step=1,
            get=_seconds,
            set=_set_seconds,
            options=set(),
        ),
    ),
    (
        TimelineMarker,
        "oldbones_text",
        StringProperty(
            name="Text",
            description="What the game reads at this moment, in full",
            get=_text,
            set=_set_text,
            options=set(),
        ),
    ),
)
