"""Import works out most of the baseline instead of reading it back, and copies materials."""

from itertools import product

import bpy
import numpy as np
import pytest
from oldbones.addon import import_file
from oldbones.addon.animation.clips import find_clips
from oldbones.addon.blender.transaction import Transaction
from oldbones.addon.build.images import Images
from oldbones.addon.build.material import MaterialBuilder, build_material
from oldbones.addon.build.objects import ObjectBuilder
from oldbones.addon.capture.material import capture_material
from oldbones.addon.capture.scene import Capture
from oldbones.addon.stored.source import Source
from oldbones.core.changes import as_baseline
from oldbones.core.context import Context
from oldbones.core.morrowind import GAME
from oldbones.core.report import Report
from oldbones.core.scene import Material, Mesh, Node, Scene, Texture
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
        capture.animated(capture.model(), find_clips(imported.objects), source.record)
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


@pytest.mark.parametrize("textures", [{}, {"base": Texture("a.tga")}], ids=["plain", "textured"])
def test_materials_that_differ_only_in_colour_each_keep_their_own(textures, tmp_path):
    builder = MaterialBuilder(Images(GAME, Context(tmp_path / "a.nif"), Transaction()))
    colours = [(0.5, 0.25, 0), (1, 1, 1), (0, 0, 0), (0, 0.5, 1)]
    looks = list(product(colours, colours))
    made = [builder.build(Material(1, "a", *look, textures=textures)) for look in looks]
    for each, (colour, emission) in zip(made, looks, strict=True):
        seen = capture_material(each, 1, 0)
        assert (seen.colour, each.diffuse_color[:3]) == (colour, colour)
        assert seen.emission == emission


@pytest.mark.parametrize("others", [0, 496, 497, 498, 499, 500])
def test_of_parts_with_one_name_the_later_get_the_suffixes(others, tmp_path):
    names = ["b", "a", "b", "c", "a"]
    triangle = np.eye(3), np.array([[0, 1, 2]])
    scene = Scene(materials={id: Material(id, "m") for id in range(1, 6)})
    for id, name in enumerate(names, 1):
        scene.add(Node(id, name, "mesh", mesh=Mesh(*triangle, materials=[id])))
    for id in range(others):
        scene.add(Node(10 + id, f"z{id}"))
    builder = ObjectBuilder(scene, None, Images(GAME, Context(tmp_path), Transaction()), 1)
    builder.build(bpy.context.collection)
    objects = list(builder.objects.values())[: len(names)]
    assert [(obj.name, obj.data.name, obj.active_material.name) for obj in objects] == [
        ("b", "b", "m.002"),
        ("a", "a", "m"),
        ("b.001", "b.001", "m.003"),
        ("c", "c", "m.004"),
        ("a.001", "a.001", "m.001"),
    ]
