"""The properties that the games declare, for the active object, bone, material and action."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from bpy.types import Panel, UIList

from ...core.errors import FormatError
from ...core.formats import GAMES
from ...core.game.declaration import Game
from ...core.scene.properties import Property, Section
from ..capture.scene import node_kind
from ..stored.declared import choice_key, row_key
from ..stored.source import Source
from .tables import draw_table_buttons


def game_of(datablock: Any) -> Game | None:
    """The game of the file that an object, material, action or collection came from."""
    record = datablock.oldbones.source
    try:
        return Source(record).kind.game if record else None
    except FormatError:
        return None


def extension_of(datablock: Any) -> str:
    return Source(datablock.oldbones.source).path.suffix.lower() if game_of(datablock) else ""


def split_labels(layout: Any) -> Any:
    """Labels on the left and values on the right, as in Blender's own panels."""
    layout.use_property_split, layout.use_property_decorate = True, False
    return layout


def draw_properties(layout: Any, group: Any, properties: Iterable[Property]) -> None:
    """Draw declared properties of `group`: an `oldbones` group, a table's row or an operator."""
    for each in properties:
        if each.shown_if and getattr(group, each.shown_if[0]) not in each.shown_if[1]:
            continue
        if each.columns:
            _draw_table(layout, group, each)
        elif each.choices:
            layout.prop(group, choice_key(each))
            if getattr(group, each.key) not in each.choices:
                layout.prop(group, each.key, text=" ")
        else:
            layout.prop(group, each.key)


def _draw_table(layout: Any, group: Any, table: Property) -> None:
    layout.label(text=table.label)
    row = layout.row()
    row.template_list(TableRows.bl_idname, table.key, group, table.key, group, row_key(table))
    draw_table_buttons(row, group, table)
    rows, index = getattr(group, table.key), getattr(group, row_key(table))
    if 0 <= index < len(rows):
        draw_properties(layout.column(), rows[index], table.columns)


def _sections(game: Game, group: Any, owner: str, kind: str, extension: str) -> Iterator[Section]:
    def matters(each: Property) -> bool:
        if extension and each.extensions and extension not in each.extensions:
            return False
        return not each.shown_if or getattr(group, each.shown_if[0]) in each.shown_if[1]

    for section in game.sections:
        is_about_it = section.owner == owner and (not section.kinds or kind in section.kinds)
        if is_about_it and (properties := tuple(filter(matters, section.properties))):
            yield replace(section, properties=properties)


def draw_sections(
    layout: Any, group: Any, owner: str, game: Game | None, kind: str = "", extension: str = ""
) -> None:
    """Draw the sections of `game`, or those of every game, closed if there are several games.

    `layout` is a panel's own, since Blender puts no sub-panel in a row or column.
    """
    games = [game] if game else GAMES.values()
    found = [(each, at) for each in games for at in _sections(each, group, owner, kind, extension)]
    is_closed = len({each.key for each, _ in found}) > 1
    for each, section in found:
        name = f"oldbones {each.key} {owner} {section.label} {is_closed}"
        header, body = layout.panel(name, default_closed=is_closed)
        is_named = game or each.label in section.label
        header.label(text=section.label if is_named else f"{each.label}: {section.label}")
        if body is not None:
            draw_properties(split_labels(body).column(), group, section.properties)


def draw_animation_sections(layout: Any, action: Any, obj: Any) -> None:
    """Those of the action's file. A new action goes by the file of its object."""
    owner = action if game_of(action) or obj is None else obj
    draw_sections(layout, action.oldbones, "animation", game_of(owner), "", extension_of(owner))


@cache
def _first_columns() -> dict[str, Property]:
    """The column that stands for a whole row, by the `row_key` of its table."""

    def tables(properties: Iterable[Property]) -> Iterator[Property]:
        for each in properties:
            if each.columns:
                yield each
                yield from tables(each.columns)

    sections = (section for game in GAMES.values() for section in game.sections)
    return {row_key(each): each.columns[0] for part in sections for each in tables(part.properties)}


class TableRows(UIList):
    bl_idname = "OLDBONES_UL_table"

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, active: str
    ) -> None:
        column = _first_columns()[active]
        key = choice_key(column) if column.choices else column.key
        if isinstance(column.default, str) and not column.choices:
            layout.prop(item, key, text="", emboss=False, placeholder=f"No {column.label}")
        else:
            value = getattr(item, column.key)
            layout.label(text=column.choices.get(value) or f"{column.label}: {_brief(value)}")

    def draw_filter(self, context: Any, layout: Any) -> None:
        """Rows have no name to search for, and their order counts."""


def _brief(value: Any) -> str:
    return f"{value:g}" if isinstance(value, int | float) else str(value)


class PropertiesPanel:
    """A panel in the Properties editor."""

    bl_label = "Oldbones"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"


class ObjectPanel(PropertiesPanel, Panel):
    bl_idname = "OLDBONES_PT_object"
    bl_context = "object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.object.type not in ("CAMERA", "LIGHT")

    def draw(self, context: Any) -> None:
        obj = context.object
        stored = obj.oldbones
        if obj.animation_data or stored.actions or stored.hidden:
            _draw_hidden(self.layout, stored)
        if stored.is_property_set("rest_location"):
            header, body = self.layout.panel("oldbones rest", default_closed=True)
            header.label(text="Rest Transform")
            for name in ("rest_location", "rest_rotation", "rest_scale") if body else ():
                split_labels(body).prop(stored, name)
        draw_sections(self.layout, stored, "node", game_of(obj), node_kind(obj))


def _draw_hidden(layout: Any, group: Any) -> None:
    row = layout.row()
    row.use_property_split = row.use_property_decorate = True
    row.prop(group, "hidden", text="Hidden at This Frame")


class BonePanel(PropertiesPanel, Panel):
    bl_idname = "OLDBONES_PT_bone"
    bl_context = "bone"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.bone is not None

    def draw(self, context: Any) -> None:
        obj, bone = context.object, context.bone
        if posed := obj.pose and obj.pose.bones.get(bone.name):
            _draw_hidden(self.layout, posed.oldbones)
        draw_sections(self.layout, bone.oldbones, "node", game_of(obj), "bone")


class ActionPanel(Panel):
    bl_idname = "OLDBONES_PT_action"
    bl_label = "Oldbones"
    bl_space_type = "DOPESHEET_EDITOR"
    bl_region_type = "UI"
    bl_category = "Action"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.active_action is not None

    def draw(self, context: Any) -> None:
        action = context.active_action
        split_labels(self.layout).prop(action.oldbones, "rate")
        draw_animation_sections(self.layout, action, context.object)


CLASSES = (TableRows, ObjectPanel, BonePanel, ActionPanel)
