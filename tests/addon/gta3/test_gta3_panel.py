"""The panel's values, and the bounds in the viewport."""

import bpy
import numpy as np
import pytest
from oldbones.addon.games.gta3.overlay import bounds_lines, sphere_lines
from support.gta3_blender import named, open_dock, panel, saved


@pytest.fixture
def dock(blender, tmp_path):
    return open_dock(tmp_path, ".a3d")


def test_an_attribute_is_read_from_the_active_component_and_set_on_all(dock):
    values = panel(named("Pier deck"), named("bulb"))
    assert (values.gta3_txd, values.gta3_timed) == ("docks", True)
    values.gta3_txd = "harbour"
    assert [each.attributes["TXD"] for each in saved(dock).components] == ["harbour"] * 2


def test_surface_and_piece_are_set_on_every_kind_of_shape_at_once(dock):
    values = panel(named("Pier deck"), named("post"), named("bulb"))
    values.gta3_piece_choice = "1"
    assert named("Pier deck").active_material.name == "Solid Wood, Bonnet"
    values.gta3_surface_choice = "7"
    assert named("Pier deck").active_material == named("post").active_material
    shapes = [shape for component in saved(dock).components for shape in component.shapes]
    assert [dict(each.attributes) for each in shapes] == [{"Surface Type": 7, "Piece Type": 1}] * 3


def test_bounds_are_drawn_round_the_selected_component_when_shown(dock):
    values = panel(named("Pier deck"))
    bpy.ops.oldbones.gta3_fit_bounds()
    assert not len(bounds_lines(bpy.context))
    values.show_bounds = True
    distances = np.linalg.norm(bounds_lines(bpy.context) - (9.25, 0, 1), axis=1)
    assert distances == pytest.approx(np.hypot(2, 1.25), abs=1e-3)


def test_a_sphere_is_drawn_in_the_colour_of_its_surface(dock):
    panel(named("bulb")).gta3_surface_choice = "7"
    bpy.context.view_layer.update()
    ((surface, lines),) = sphere_lines(bpy.context).items()
    assert surface.type == 7
    assert np.linalg.norm(lines - (0, 0, 4), axis=1) == pytest.approx(0.5, abs=1e-4)
    named("bulb").hide_set(True)
    assert not sphere_lines(bpy.context)
