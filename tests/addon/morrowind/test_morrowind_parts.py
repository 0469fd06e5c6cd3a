"""Parts taken from a second NIF bring along what Blender cannot show."""

from collections import Counter

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from oldbones.core.morrowind.codecs import nif
from support import morrowind_models as models
from support.blender import activate, armature, clear, exported, meshes, save_and_reopen
from support.corpus import corpus_file
from support.head_sample import head
from support.morrowind_edits import (
    assert_survives,
    blocks,
    curve_of,
    named,
    opened_sample,
    retime,
    seen_by_pyffi,
    text_keys,
)
from support.morrowind_scenes import worm

pytestmark = pytest.mark.usefixtures("blender")
SPLINE = models.keys(nif.NiPosData, [0, 1, 2], [(0, 0, 0), (9, 0, 0), (0, 3, 0)], nif.KeyType.TCB)


def thing(name):
    return bpy.data.objects[name]


def lamp():
    """Its shape slides by itself, and has a controller and a property that Blender lacks."""
    document = models.keyed(translations=SPLINE)
    root = document.blocks[0]
    shape = next(each for each in document.blocks if type(each) is nif.NiTriShape)
    shape.name, shape.properties = "Flame", [document.add(nif.NiDitherProperty(flags=1))]
    target = document.blocks.index(shape)
    shape.controller = document.add(nif.NiRollController(target=target, phase=0.25))
    root.children = [models.node(document, "Loop", root.children, nif.NiBSAnimationNode, flags=42)]
    root.name, root.extra_data = "Lamp", document.add(nif.NiStringExtraData(text="NCO"))
    return document


def take(tmp_path, part, name):
    """Into the model whose root is "Root". What is not taken stays in its own collection."""
    opened_sample(part, tmp_path, "part.nif")
    path = opened_sample(models.strips(), tmp_path)
    thing(name).parent = thing("Root")
    activate(thing("Root"))
    return path


@pytest.mark.parametrize("name", ["Lamp", "Mover"])
def test_a_part_keeps_its_blocks_and_goes_on_playing(name, tmp_path, out):
    take(tmp_path, lamp(), name)
    save_and_reopen(tmp_path)
    assert_survives(out, (0, 0.6))
    flame = named(out, "Flame")
    assert (flame.controller.phase, flame.controller.target) == (0.25, flame)
    assert seen_by_pyffi(out, "NiDitherProperty")[0] in list(flame.properties)
    assert blocks(out, nif.NiKeyframeData)[0].translations.keys.tobytes() == SPLINE.keys.tobytes()
    (player,) = seen_by_pyffi(out, "NiBSAnimationNode")
    assert (player.flags, player.children[0].name) == (42, b"Mover")
    assert named(out, "Root").extra_data is None


def test_a_part_can_be_edited_and_duplicated(tmp_path, out):
    take(tmp_path, lamp(), "Flame")
    twin = thing("Flame").copy()
    thing("Root").users_collection[0].objects.link(twin)
    twin.location.x = 1
    thing("Flame").data.vertices[0].co.z += 0.01
    assert_survives(out)
    assert len(blocks(out, nif.NiRollController)) == 2
    assert not blocks(out, nif.NiKeyframeController)


def test_a_parts_collision_does_not_take_away_the_models(tmp_path, out):
    part = nif.Document()
    hull = models.node(part, "Hull", [models.shape(part, "Tri Hull")], nif.RootCollisionNode)
    models.rooted(part, hull).blocks[0].name = "Part"
    take(tmp_path, part, "Part")
    export_file(out)
    (collision,) = seen_by_pyffi(out, "RootCollisionNode")
    assert {child.name for child in collision.children} == {b"Tri Hull", b"Strip Collision"}


def test_a_mesh_is_skinned_to_the_models_skeleton_and_leaves_its_text_keys(tmp_path, out):
    worm()
    export_file(tmp_path / "a.nif")
    export_file(tmp_path / "b.nif", creature_files=True)
    clear()
    import_file(tmp_path / "xb.nif")
    rig, body = armature(), meshes()[0]
    host = import_file(tmp_path / "a.nif").objects[0]
    body.parent = body.modifiers[0].object = host
    body.location.x = 1
    activate(host)
    bpy.data.objects.remove(rig)
    assert_survives(out, (0, 0.5))
    assert text_keys(out) == text_keys(tmp_path / "a.nif")
    assert len(blocks(out, nif.NiNode)) == len(blocks(tmp_path / "a.nif", nif.NiNode))


def test_a_part_reaches_all_of_a_creatures_files(tmp_path):
    worm()
    export_file(tmp_path / "worm.nif", creature_files=True)
    clear()
    opened_sample(lamp(), tmp_path)
    import_file(tmp_path / "xworm.nif")
    thing("Lamp").parent = armature()
    retime(curve_of(thing("Mover"), "location").keyframe_points[-1], bpy.context.scene.render.fps)
    assert {path.name for path in export_file(tmp_path / "xworm.nif").written} == {
        "worm.nif",
        "xworm.nif",
    }
    for name in ("worm.nif", "xworm.nif"):
        assert named(tmp_path / name, "Flame").controller.phase == 0.25
        assert named(tmp_path / name, "Mover").controller.stop_time == pytest.approx(3)


def test_a_candle_keeps_its_particles(tmp_path, out):
    candle = corpus_file("deEbonyCandle1.nif")
    root = import_file(candle).objects[0]
    path = opened_sample(models.strips(), tmp_path)
    assert exported(out) == path.read_bytes()
    root.parent = thing("Root")
    export_file(out)
    kinds = [Counter(map(type, read(each).blocks)) for each in (candle, path, out)]
    assert not kinds[0] + kinds[1] - kinds[2]
    assert all(each.emitter for each in seen_by_pyffi(out, "NiParticleSystemController"))


def test_a_head_that_is_put_on_other_shapes_still_talks(tmp_path, out):
    part = head()
    part.blocks[0].name = "Part"
    take(tmp_path, part, "Part")
    assert not export_file(out).warnings
    assert named(out, "Root").children[0].name == b"Part"
    assert text_keys(out) == text_keys(tmp_path / "part.nif")
