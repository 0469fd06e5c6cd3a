"""Adding components and collision shapes, turning meshes into collision, and fitting bounds."""

from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.props import BoolProperty
from bpy.types import Menu, Object, Operator
from mathutils import Matrix

from ....core.errors import FormatError
from ....core.gta3.bounds import Bounds, as_balls
from ....core.gta3.properties import BOUNDS, COLLISION, MODEL, PART, VISIBLE, ZONE
from ....core.gta3.shapes import COMPONENT_SIZE
from ....core.report import Report
from ....core.scene import Floats
from ....core.scene.mesh import BOX_CORNERS, BOX_SIDES
from ....core.scene.transforms import transform_points
from ...blender.lights import new_light
from ...blender.linked import link_new, require_local
from ...blender.objects import selected_objects
from ...blender.progress import redraw
from ...capture.geometry import capture_geometry
from ...capture.scene import node_kind
from ...stored.names import without_suffix
from ...ui.operators.base import InObjectMode, ReportsErrors
from ...ui.selection import select_only
from .objects import (
    component_of,
    is_component,
    is_shape,
    members_by_component,
    paint,
    selected_components,
    selection,
    stored_surface,
    use_of,
)

_SPHERE_RADIUS = 0.5
_LIGHT_REACH = 12.0
_ZONE_SIZE = 20.0


def stored_bounds(component: Object) -> Bounds:
    *vectors, radius = (getattr(component.oldbones, each.key) for each in BOUNDS)
    box_centre, box_size, sphere_centre = map(tuple, vectors)
    return Bounds(box_centre, box_size, sphere_centre, radius)


def _new_object(name: str, data: Any, beside: Object | None) -> Object:
    obj = bpy.data.objects.new(name, data)
    link_new(obj, beside)
    return obj


def _new_component(context: Any, name: str, beside: Object | None = None) -> Object:
    component = _new_object(name, None, beside)
    component.empty_display_size = COMPONENT_SIZE
    component.location = context.scene.cursor.location
    return component


def _chosen_component(context: Any) -> Object | None:
    """That of the active object, or else of another selected one."""
    return next((obj for obj in selected_components(context) if is_component(obj)), None)


def _add_shape(context: Any, name: str, data: Any) -> Object:
    """At the 3D cursor if that is near the component, else at the component."""
    component = _chosen_component(context) or _new_component(context, "component")
    context.view_layer.update()
    cursor = component.matrix_world.inverted_safe() @ context.scene.cursor.location
    bounds = stored_bounds(component)
    distance = np.linalg.norm(np.subtract(cursor, bounds.sphere_centre))
    shape = _new_object(name, data, component)
    shape.parent = component
    if distance <= 2 * bounds.sphere_radius + 10 * COMPONENT_SIZE:
        shape.location = cursor
    select_only(shape)
    return shape


class _OnSelection(InObjectMode):
    @classmethod
    def poll(cls, context: Any) -> bool:
        kinds = (obj.type for obj in selected_objects())
        return super().poll(context) and any(kind in ("EMPTY", "MESH", "LIGHT") for kind in kinds)


class AddComponent(InObjectMode, Operator):
    """Add a placed model at the 3D cursor. Give it the name of the model"""

    bl_idname = "oldbones.add_gta3_component"
    bl_label = "Component"

    def execute(self, context: Any) -> set[str]:
        select_only(_new_component(context, "component"))
        return {"FINISHED"}


class AddBox(InObjectMode, Operator):
    """Add a collision box to the selected component. Move and scale it, but do not rotate it"""

    bl_idname = "oldbones.add_gta3_box"
    bl_label = "Collision Box"

    def execute(self, context: Any) -> set[str]:
        box = _add_shape(context, "Collision_Box", _new_box("Collision_Box", 1))
        box.oldbones.is_box = True
        paint([box])
        return {"FINISHED"}


class AddSphere(InObjectMode, Operator):
    """Add a collision sphere to the selected component. Scale it evenly"""

    bl_idname = "oldbones.add_gta3_sphere"
    bl_label = "Collision Sphere"

    def execute(self, context: Any) -> set[str]:
        sphere = _add_shape(context, "Collision_Sphere", None)
        sphere.empty_display_type, sphere.empty_display_size = "SPHERE", _SPHERE_RADIUS
        return {"FINISHED"}


class AddLight(InObjectMode, Operator):
    """Add a 2dfx light to the selected component. Its power decides how far it reaches"""

    bl_idname = "oldbones.add_gta3_light"
    bl_label = "Light"

    def execute(self, context: Any) -> set[str]:
        _add_shape(context, "Light", new_light("Light", (1, 1, 1), _LIGHT_REACH))
        return {"FINISHED"}


class AddZone(InObjectMode, Operator):
    """Add a cull zone at the 3D cursor. Move and scale it, but do not rotate it"""

    bl_idname = "oldbones.add_gta3_zone"
    bl_label = "Cull Zone"

    def execute(self, context: Any) -> set[str]:
        zone = _new_object("cull zone", _new_box("cull zone", _ZONE_SIZE), None)
        zone.location, zone.display_type = context.scene.cursor.location, "WIRE"
        zone.visible_camera = zone.visible_shadow = False
        zone.oldbones.is_box = True
        setattr(zone.oldbones, PART.key, ZONE)
        select_only(zone)
        return {"FINISHED"}


def _new_box(name: str, size: float) -> Any:
    data = bpy.data.meshes.new(name)
    data.from_pydata((BOX_CORNERS * size).tolist(), [], BOX_SIDES.tolist())
    return data


class TurnIntoCollision(_OnSelection, ReportsErrors, Operator):
    """Make the selected shapes collision meshes. One without a component is given one"""

    bl_idname = "oldbones.gta3_to_collision"
    bl_label = "Turn into Collision Mesh"

    def run(self, context: Any) -> None:
        context.view_layer.update()
        chosen, shapes = _chosen_component(context), list(filter(is_shape, selection(context)))
        if not shapes:
            shapes = [_copy_under(each) for each in selection(context) if use_of(each) == MODEL]
        if not shapes:
            raise FormatError("Select a mesh, a collision box or a collision sphere")
        require_local(*shapes, *(shape.data for shape in shapes))
        for shape in shapes:
            if is_shape(top := component_of(shape)):
                _attach(top, chosen or _own_component(context, top))
        meshes = [each if each.type == "MESH" else _sphere_to_mesh(each) for each in shapes]
        for mesh in meshes:
            if use_of(mesh) == VISIBLE:
                mesh.data = mesh.data.copy()  # The model's other placements share it.
            mesh.oldbones.is_box = False
            setattr(mesh.oldbones, PART.key, COLLISION)
        paint(meshes)
        select_only(*meshes)


def _copy_under(model: Object) -> Object:
    """A placed model stays visible, and a copy of its mesh becomes its collision."""
    copy = _new_object(f"{without_suffix(model.name)}_mesh", model.data.copy(), model)
    copy.parent = model
    return copy


def _own_component(context: Any, shape: Object) -> Object:
    name = without_suffix(shape.name)
    shape.name = f"{name}_mesh"
    component = _new_component(context, name, shape)
    position, rotation, _ = shape.matrix_world.decompose()
    component.matrix_world = Matrix.LocRotScale(position, rotation, None)
    return component


def _attach(obj: Object, parent: Object) -> None:
    """It stays where it is."""
    world = obj.matrix_world.copy()
    obj.parent = parent
    obj.matrix_parent_inverse = Matrix.Identity(4)
    obj.matrix_basis = parent.matrix_world.inverted_safe() @ world


def _sphere_to_mesh(sphere: Object) -> Object:
    name = sphere.name
    data, ball = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_icosphere(ball, subdivisions=2, radius=sphere.empty_display_size)
    ball.to_mesh(data)
    ball.free()
    mesh = _new_object(name, data, sphere)
    mesh.parent = sphere.parent
    mesh.matrix_parent_inverse = sphere.matrix_parent_inverse
    mesh.matrix_basis = sphere.matrix_basis
    paint([mesh], **stored_surface(sphere)._asdict())
    sphere.user_remap(mesh)
    bpy.data.objects.remove(sphere)
    mesh.name = name
    return mesh


class FitBounds(_OnSelection, ReportsErrors, Operator):
    """Fit the bounds of the selected components to their collision"""

    bl_idname = "oldbones.gta3_fit_bounds"
    bl_label = "Fit Bounds"
    __annotations__ = {
        "shrink": BoolProperty(
            name="Shrink",
            description="Also make them smaller. The visible model must still fit inside",
            default=True,
        )
    }

    def run(self, context: Any) -> None:
        require_local(*selected_components(context))
        context.view_layer.update()
        shapes, bare = members_by_component(context), []
        for component in selected_components(context):
            found = [
                _balls(shape, component) for shape in shapes[component] if shape.type != "LIGHT"
            ]
            balls = np.concatenate([np.zeros((0, 4)), *found])
            if not len(balls):
                bare.append(component.name)
                continue
            bounds = Bounds.fitted(balls) if self.shrink else stored_bounds(component).grown(balls)
            for key, value in bounds.properties.items():
                setattr(component.oldbones, key, value)
        redraw()
        if bare:
            self.report({"WARNING"}, f'{len(bare):,} have no shape to fit, such as "{bare[0]}"')


def model_space(component: Object) -> Matrix:
    """A shape that is its own component gives its scale to the collision, not to the placement."""
    if not is_shape(component):
        return component.matrix_world
    position, rotation, _ = component.matrix_world.decompose()
    return Matrix.LocRotScale(position, rotation, None)


def _balls(shape: Object, component: Object) -> Floats:
    # Going by way of the world would cost precision, far from the map's origin.
    if shape.parent == component and not is_shape(component):
        matrix = shape.matrix_parent_inverse @ shape.matrix_basis
    else:
        matrix = model_space(component).inverted_safe() @ shape.matrix_world
    if node_kind(shape) == "sphere":
        radius = shape.empty_display_size * max(map(abs, matrix.to_scale()))
        return as_balls(np.array([matrix.translation]), radius)
    mesh, _ = capture_geometry(shape, {}, Report())
    return as_balls(transform_points(np.array(matrix), mesh.positions))


class SelectComponents(_OnSelection, Operator):
    """Select the whole components of the selection, to move, duplicate or delete them"""

    bl_idname = "oldbones.gta3_select_components"
    bl_label = "Select Whole Components"

    def execute(self, context: Any) -> set[str]:
        components, shapes = selected_components(context), members_by_component(context)
        objects = [*components, *(shape for each in components for shape in shapes[each])]
        if shown := [obj for obj in objects if obj.visible_get()]:
            select_only(*shown)
        return {"FINISHED"}


class AddMenu(Menu):
    bl_idname = "OLDBONES_MT_add_gta3"
    bl_label = "GTA III"

    def draw(self, context: Any) -> None:
        self.layout.operator(AddComponent.bl_idname, icon="EMPTY_AXIS")
        self.layout.operator(AddBox.bl_idname, icon="MESH_CUBE")
        self.layout.operator(AddSphere.bl_idname, icon="SPHERE")
        self.layout.operator(AddLight.bl_idname, icon="LIGHT_POINT")
        self.layout.operator(AddZone.bl_idname, icon="SHADING_BBOX")


def _add_entry(menu: Any, context: Any) -> None:
    menu.layout.menu(AddMenu.bl_idname, icon="AUTO")


CLASSES = (
    AddComponent,
    AddBox,
    AddSphere,
    AddLight,
    AddZone,
    TurnIntoCollision,
    FitBounds,
    SelectComponents,
    AddMenu,
)
MENUS = (("VIEW3D_MT_add", _add_entry),)
