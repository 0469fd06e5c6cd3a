"""The numbers behind a keyframe's menus, which `foreach_get` and `foreach_set` deal in."""

from bpy.types import Keyframe


def _number(menu: str, item: str) -> int:
    return Keyframe.bl_rna.properties[menu].enum_items[item].value


CONSTANT = _number("interpolation", "CONSTANT")
LINEAR = _number("interpolation", "LINEAR")
BEZIER = _number("interpolation", "BEZIER")
FREE = _number("handle_left_type", "FREE")
AUTO_CLAMPED = _number("handle_left_type", "AUTO_CLAMPED")
