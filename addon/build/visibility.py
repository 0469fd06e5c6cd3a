"""Hiding a node hides all that hangs on it, which Blender does only through drivers.

A hidden mesh is left out of renders and drawn as a box. Blender does not evaluate an object that
is disabled in the viewport, so that would leave it and its children in the wrong place.
"""

from collections.abc import Iterable, Mapping

from bpy.types import Object

from ...core.scene import Scene
from ..animation.placement import Placement

_MAX_SWITCHES = 24
"""A driver's expression holds 255 characters."""


def show_hiding(model: Scene, placements: Mapping[int, Placement], nodes: Iterable[int]) -> None:
    hiding = set(nodes)
    switches: dict[int, list[Placement]] = {0: []}
    for node in model.nodes.values() if hiding else ():
        own = [placements[node.id]] if node.id in hiding else []
        switches[node.id] = own + switches[node.parent]
        obj = placements[node.id].object
        if switches[node.id] and node.kind == "mesh" and not obj.hide_render:
            styles = obj.bl_rna.properties["display_type"].enum_items
            box, usual = styles["BOUNDS"].value, styles["TEXTURED"].value
            keyed = [(each.object, f"{each.prefix}oldbones.hidden") for each in switches[node.id]]
            _drive(obj, "hide_render", keyed, "{}")
            # To Blender, drawing that depends on the object's own property is a cycle.
            if above := [each for each in keyed if each[0] != obj]:
                _drive(obj, "display_type", above, f"{box} if {{}} else {usual}")


def _drive(obj: Object, name: str, switches: list[tuple[Object, str]], expression: str) -> None:
    obj.driver_remove(name)
    driver = obj.driver_add(name).driver
    for index, (owner, path) in enumerate(switches[:_MAX_SWITCHES]):
        variable = driver.variables.new()
        variable.name = f"h{index}"
        variable.targets[0].id = owner
        variable.targets[0].data_path = path
    driver.expression = expression.format(" or ".join(driver.variables.keys()))
