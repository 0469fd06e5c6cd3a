"""The sidebar: attributes, surface and piece of all selected objects at once, and their bounds."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, PointerProperty
from bpy.types import Panel, PropertyGroup, Scene

from ....core.gta3 import GAME
from ....core.gta3.properties import (
    ATTRIBUTES,
    BOUNDS,
    LIGHT_SETTINGS,
    PART,
    PIECE,
    SURFACE,
    ZONE,
    ZONE_SETTINGS,
)
from ....core.scene.properties import Property
from ...blender.linked import is_local
from ...blender.objects import selected_objects
from ...stored.declared import annotations
from ...ui.active_model import overview
from ...ui.panels.model import SidebarPanel, draw_paragraph
from ...ui.sections import draw_properties, game_of, split_labels
from .objects import (
    component_of,
    is_collision,
    paint,
    selected_components,
    selection,
    shown_surface,
    use_of,
)
from .operators import AddMenu, FitBounds, SelectComponents, TurnIntoCollision
from .overlay import start_drawing, stop_drawing

Accessors = tuple[Callable[[Any], Any], Callable[[Any, Any], None]]


def _leader(context: Any) -> Any:
    """The selected object whose values are shown."""
    active = context.view_layer.objects.active
    return active if active and active.select_get() else next(iter(selected_objects()), None)


def _attribute(each: Property) -> Accessors:
    def get(_: Any) -> Any:
        obj = _leader(bpy.context)
        return getattr(component_of(obj).oldbones, each.key) if obj else each.default

    def put(_: Any, value: Any) -> None:
        for component in selected_components(bpy.context):
            if is_local(component):
                setattr(component.oldbones, each.key, value)

    return get, put


def _leading_shape(context: Any) -> Any:
    leader = _leader(context)
    if leader is not None and is_collision(leader):
        return leader
    return next(filter(is_collision, selected_objects()), None)


def _surface(field: str) -> Accessors:
    def get(_: Any) -> int:
        shape = _leading_shape(bpy.context)
        return getattr(shown_surface(shape), field) if shape else 0

    def put(_: Any, value: int) -> None:
        shapes = filter(is_collision, selection(bpy.context))
        paint([each for each in shapes if is_local(each.data or each)], **{field: value})

    return get, put


def _views() -> dict[str, Any]:
    """The declared properties again, reading the active object and writing all selected ones."""
    accessors = {each.key: _attribute(each) for each in ATTRIBUTES}
    accessors |= {SURFACE.key: _surface("type"), PIECE.key: _surface("piece")}
    views = annotations((*ATTRIBUTES, SURFACE, PIECE), [])
    for key, (get, put) in accessors.items():
        views[key] = views[key].function(**views[key].keywords, get=get, set=put)
    return views


class Gta3Selection(PropertyGroup):
    pass


Gta3Selection.__annotations__ = {
    **_views(),
    "show_bounds": BoolProperty(
        name="Show Bounds",
        description="Draw the bounding box and sphere of each selected component",
        options=set(),
    ),
}


class ComponentsPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_gta3"
    bl_label = "GTA III"
    bl_order = 70

    @classmethod
    def register(cls) -> None:
        start_drawing()

    @classmethod
    def unregister(cls) -> None:
        stop_drawing()

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = _leader(context)
        return (
            obj is not None
            and obj.type in ("EMPTY", "MESH", "LIGHT")
            and game_of(obj) in (GAME, None)
            and not (obj.oldbones.shows_particles or obj.oldbones.shows_sprites)
        )

    def draw(self, context: Any) -> None:
        layout, views = self.layout, context.scene.oldbones_gta3
        leader = _leader(context)
        component = component_of(leader)
        if (source := overview().source) and source.suffix.lower() in (".dff", ".txd"):
            draw_paragraph(layout, context, "For maps. A DFF or TXD holds no attributes or bounds.")
        layout.prop(component, "name", text="", icon="EMPTY_AXIS")
        column = layout.column(align=True)
        column.menu(AddMenu.bl_idname, text="Add", icon="ADD")
        column.operator(SelectComponents.bl_idname, icon="RESTRICT_SELECT_OFF")
        column.operator(TurnIntoCollision.bl_idname, icon="MESH_ICOSPHERE")
        if leader.type == "MESH":
            draw_properties(split_labels(layout.column()), leader.oldbones, (PART,))
        if use_of(leader) == ZONE:
            draw_properties(split_labels(layout.column()), leader.oldbones, ZONE_SETTINGS)
            return
        if leader.type == "LIGHT" and (body := _section(layout, "2dfx Light")):
            draw_properties(body, leader.oldbones, LIGHT_SETTINGS)
        if _leading_shape(context) and (body := _section(layout, "Collision")):
            draw_properties(body, views, (SURFACE, PIECE))
        if body := _section(layout, "Attributes"):
            draw_properties(body, views, ATTRIBUTES)
        if body := _section(layout, "Bounds"):
            body.prop(views, "show_bounds")
            body.operator(FitBounds.bl_idname, icon="SHADING_BBOX")
            draw_properties(body, component.oldbones, BOUNDS)


def _section(layout: Any, label: str) -> Any:
    header, body = layout.panel(f"oldbones gta3 selection {label}")
    header.label(text=label)
    return body and split_labels(body).column()


CLASSES = (Gta3Selection, ComponentsPanel)
PROPERTIES = ((Scene, "oldbones_gta3", PointerProperty(type=Gta3Selection)),)
