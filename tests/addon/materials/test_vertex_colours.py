"""Vertex colours are sRGB in the files, and linear in Blender."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.stored.source import Source
from oldbones.core.morrowind.codecs import nif
from support.blender import activate, clear, exported, meshes, subdivide
from support.morrowind_edits import blocks
from support.shaders import Wiring

pytestmark = pytest.mark.usefixtures("blender")

RELEASED = Path(__file__).with_name("colours_0_2.blend")
"""Saved by Oldbones 0.2.0: two imported planes whose vertex colours are 0.25, and which share a
grey material, though the UVs of only one of them scroll."""


def painted(obj, name, grey, domain="CORNER"):
    layer = obj.data.color_attributes.new(name, "FLOAT_COLOR", domain)
    for item in layer.data:
        item.color_srgb = grey, grey, grey, 1
    return layer


def greys(path):
    reds = np.concatenate([each.colors[:, 0] for each in blocks(path, nif.NiTriShapeData)])
    return sorted({round(red, 3) for red in reds.tolist()})


def test_painted_grey_is_written_and_shown_as_that_grey(tmp_path):
    painted(Wiring().object, "Paint", 0.5, "POINT")
    data = exported(tmp_path / "a.nif")
    assert greys(tmp_path / "a.nif") == [0.5]
    clear()
    import_file(tmp_path / "a.nif")
    assert meshes()[0].data.color_attributes[0].data[0].color[0] == pytest.approx(0.214, abs=1e-3)
    assert exported(tmp_path / "b.nif") == data


def test_the_attribute_that_is_drawn_counts_and_not_the_highlighted_one(tmp_path):
    w = Wiring()
    for name, grey in {"Rendered": 0.2, "Named": 0.4, "Highlighted": 0.6}.items():
        painted(w.object, name, grey)
    layers = w.object.data.color_attributes
    layers.render_color_index, layers.active_color_index = 0, 2
    export_file(tmp_path / "a.nif")
    w.feed(w.node("VertexColor", layer_name="Named"))
    export_file(tmp_path / "b.nif")
    assert (greys(tmp_path / "a.nif"), greys(tmp_path / "b.nif")) == ([0.2], [0.4])


def test_colours_past_white_are_clamped_and_reported(tmp_path):
    painted(Wiring().object, "Paint", 2)
    (warning,) = export_file(tmp_path / "a.nif").warnings
    assert "clamped" in warning and greys(tmp_path / "a.nif") == [1]


def released(how="open"):
    if how == "open":
        bpy.ops.wm.open_mainfile(filepath=str(RELEASED))
    else:
        with bpy.data.libraries.load(str(RELEASED), link=how == "link") as (there, here):
            here.collections = there.collections
        bpy.context.scene.collection.children.link(here.collections[0])
    activate(obj := meshes()[0])
    return obj


@pytest.mark.parametrize("how", ["open", "append", "link"])
def test_a_blend_of_the_release_still_exports_its_original_bytes(how, tmp_path):
    original = Source(released(how).oldbones.source).data
    assert exported(tmp_path / "a.nif") == original


def test_paint_in_a_blend_of_the_release_matches_what_was_there(tmp_path):
    obj = released()
    colours = obj.data.color_attributes[0].data
    assert colours[0].color_srgb[0] == pytest.approx(0.25, abs=1e-3)
    colours[0].color_srgb = 0.5, 0.5, 0.5, 1
    export_file(tmp_path / "a.nif")
    assert greys(tmp_path / "a.nif") == [0.25, 0.5]


def test_the_releases_colours_are_converted_once_and_survive_new_faces(tmp_path):
    released()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "again.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "again.blend"))
    subdivide(meshes()[0])
    export_file(tmp_path / "a.nif")
    assert greys(tmp_path / "a.nif") == [0.25]


def test_a_material_of_the_release_is_edited_for_all_its_shapes_and_keeps_its_keys(tmp_path):
    released().active_material.oldbones.morrowind_glossiness = 30
    export_file(tmp_path / "a.nif")
    assert {each.glossiness for each in blocks(tmp_path / "a.nif", nif.NiMaterialProperty)} == {30}
    assert len(blocks(tmp_path / "a.nif", nif.NiUVController)) == 1
