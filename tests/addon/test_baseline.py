"""Import works out most of the baseline instead of reading it back, and copies materials."""

import bpy
import numpy as np
import pytest
from oldbones.addon import import_file
from oldbones.addon.build.images import Images
from oldbones.addon.build.material import MaterialBuilder, build_material
from oldbones.addon.build.transaction import Transaction
from oldbones.addon.capture.material import capture_material
from oldbones.addon.capture.scene import Capture
from oldbones.addon.playback import find_takes
from oldbones.addon.stored.source import Source
from oldbones.core.changes import as_baseline
from oldbones.core.context import Context
from oldbones.core.morrowind import GAME
from oldbones.core.report import Report
from oldbones.core.scene import Material, Texture
from support.corpus import REPOSITORY
from support.every_format import write_samples

pytestmark = pytest.mark.usefixtures("blender")
MODELS = ["head.nif", "body.nif", "imp.pkmdl", "dock.a3d", "dock.col", "beetle.asc", "spike.mmb"]


@pytest.mark.parametrize("name", [*MODELS, REPOSITORY / "examples" / "bow.nif"])
def test_the_baseline_is_what_blender_holds(name, tmp_path):
    imported = import_file(write_samples(tmp_path) / name, animations=False)
    source = Source(imported.collection.oldbones.source)
    capture = Capture(imported.objects, source.record, source.scale, Report())
    held = as_baseline(
        capture.animated(capture.model(), find_takes(imported.objects), source.record)
    )
    baseline = source.baseline()
    pairs = [(node.mesh, held.nodes[id].mesh) for id, node in baseline.nodes.items() if node.mesh]
    assert pairs
    for given, read in pairs:
        for part in ("positions", "triangles", "uvs", "colours", "face_slots", "flat"):
            np.testing.assert_equal(getattr(given, part), getattr(read, part), part)
        np.testing.assert_equal(given.vertex_tables(), read.vertex_tables())
    for id, animation in baseline.animations.items():
        for target, curve in animation.tracks.items():
            np.testing.assert_equal(vars(curve), vars(held.animations[id].tracks[target]))


def test_a_copied_material_is_the_one_that_would_have_been_built(tmp_path):
    def material(name, **properties):
        textures = {"base": Texture(f"{name}.tga"), "glow": Texture("glow.tga", uv_set=1)}
        return Material(
            1, name, (1, 0, 0), alpha_mode="CLIP", textures=textures, properties=properties
        )

    images = Images(GAME, Context(tmp_path / "a.nif"), Transaction())
    builder, second = MaterialBuilder(images), material("b", morrowind_ambient=(0.0, 0.5, 0.0))
    first = builder.build(material("a", morrowind_glossiness=9.0))
    made = builder.build(second), build_material(second, images)
    copied, built = (vars(capture_material(each, 1, 0)) | {"label": ""} for each in made)
    assert copied == built and copied["textures"]["base"].name == "b.tga"
    assert capture_material(first, 1, 0).textures["base"].name == "a.tga"
    assert len(bpy.data.materials) == 3
