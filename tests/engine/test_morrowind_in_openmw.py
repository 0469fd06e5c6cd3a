"""OpenMW draws and collides with what Blender shows. All scenes go through one run of it."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from engine.measuring import distance
from engine.stage import Job, look
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.clips import find_clips, main_timeline
from oldbones.addon.animation.switching import switch_to
from oldbones.core import write
from oldbones.core.morrowind.adapter.animation.clocks import MIRROR
from oldbones.core.morrowind.codecs import nif
from oldbones.core.scene.transforms import from_euler
from support import morrowind_models as models
from support.blender import activate, armature, clear, meshes, subdivide
from support.morrowind_edits import add_cube
from support.morrowind_scenes import add_empty, add_group, add_hull, flag, spinner, worm
from support.rigs import key

pytestmark = pytest.mark.openmw

EXAMPLES = Path(__file__).parents[2] / "examples"
TOLERANCE = 1e-3
WATCH = (0.45, 0.7, 1.1)
"""More than one round of two seconds."""
SCENES = {}


def scene(*, creature_files=False, **job):
    """The function builds the scene, given the path to which it will be exported."""

    def add(build):
        SCENES[build.__name__] = build, creature_files, job
        return build

    return add


def thing(name):
    return bpy.data.objects[name]


@scene()
def edited_head(_):
    import_file(EXAMPLES / "head.nif")
    subdivide(meshes()[0])


@scene()
def moved_root(_):
    root = next(obj for obj in import_file(EXAMPLES / "bow.nif").objects if not obj.parent)
    root.location, root.rotation_euler = (0.3, 0, 0.2), (0.4, 0, 1)


@scene()
def stretched_and_mirrored(_):
    parent, child = add_cube("Parent"), add_cube("Child", location=(3, 0, 0), rotation=(0.4, 0, 0))
    child.parent, parent.scale = parent, (-1, 2, 0.5)


@scene()
def shadowblade(_):
    add_cube("Shadowblade")


@scene(watch=WATCH)
def spinning(_):
    spinner()


@scene(watch=WATCH)
def waving(_):
    flag()


@scene(watch=WATCH)
def spinning_part(path):
    spinner()
    export_file(path)
    clear()
    host = import_file(EXAMPLES / "head.nif").objects[0]
    import_file(path)
    path.unlink()
    thing("Vane").parent = host
    for obj in [obj for obj in bpy.data.objects if not obj.parent and obj != host]:
        bpy.data.objects.remove(obj)
    activate(host)


@scene(watch=WATCH)
def at_its_own_pace(path):
    write(models.self_playing(MIRROR, frequency=1.5, phase=0.4), path)
    import_file(path)


@scene(creature_files=True, group="idle2", share=0.6)
def spline_rotation(path):
    turns = from_euler(np.array([(0, 0, 0), (0.9, 0, 0), (0.9, 0.2, 1.5), (0, 0, 1.5)]))
    keys = models.keys(nif.NiRotData, [0, 0.7, 1.6, 2], turns, nif.KeyType.TCB)
    write(models.with_group(models.keyed(rotations=keys), "Idle2"), path)
    import_file(path)


@scene()
def two_hulls(_):
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 0.5), rotation=(0, 0, 0.5), size=4)
    add_hull("Left", bpy.context.object, location=(-1, 0, 0), size=1)
    add_hull("Right", location=(1, 0, 0.5), size=1)


@scene()
def hull_by_name(_):
    add_cube("Wall", size=3)
    add_cube("Hull", size=1).parent = add_empty("RootCollisionNode")


@scene()
def ghost(_):
    add_cube("Wall").oldbones.morrowind_notes.add().text = "NCO"


@scene()
def marker(_):
    add_cube("Wall")
    pointer = add_cube("Tri EditorMarker", location=(3, 0, 0))
    pointer.oldbones.morrowind_notes.add().text = "MRK"


@scene(creature_files=True, group="idle", share=0.4)
def new_creature(_):
    worm()
    add_cube("MIDDLE", size=0.2, location=(1, 0, 0))
    add_empty("Bounding Box", type="CUBE").scale = (0.3, 0.3, 1.5)


@scene(creature_files=True, group="idle", share=0.4)
def morphing_creature(_):
    keys = flag().data.shape_keys
    for text, frame in (("Idle:Start", 0), ("Idle : Stop", 48)):
        keys.animation_data.action.pose_markers.new(text).frame = frame


@scene(group="idle", share=0.7)
def renamed_bone(path):
    worm()
    export_file(path, creature_files=True)
    clear()
    import_file(path)
    armature().data.bones["middle"].name = "waist"


@scene(creature_files=True, group="open", share=0.6)
def door(_):
    leaf = add_cube("Leaf", scale=(1, 0.4, 2))
    add_hull("Hull", leaf, scale=(0.8, 0.2, 1.5))
    key(leaf, "rotation_euler", {0: (0, 0, 0), 24: (0, 0, 1.5)})
    add_group(leaf, "Open")


@scene(creature_files=True, group="idle2", share=0.8)
def old_group_beside_a_new_one(path):
    _grown_creature(path)


@scene(creature_files=True, group="idle3", share=0.35)
def new_group_in_tcb_and_euler_keys(path):
    _grown_creature(path)


def _grown_creature(path):
    places = [(0, 0, 0), (2, 1, 0), (3, 0, 2)]
    slide = models.keys(nif.NiPosData, [0, 0.7, 2], places, nif.KeyType.TCB)
    slide.keys["tcb"] = 0.1, 0.2, 0.4
    angles = [models.keys(nif.NiFloatData, [0, 2], [0, end]) for end in (0.5, 1, -0.7)]
    turn = nif.NiRotData(key_type=nif.KeyType.EULER, euler=angles)
    write(models.with_group(models.keyed(translations=slide, rotations=turn), "Idle2"), path)
    import_file(path)
    bpy.ops.oldbones.new_animation(name="Idle3")
    key(thing("Mover"), "location", {0: (0, 0, 0), 5: (0.02, 0, 0.01), 24: (0, 0.03, 0)})
    key(thing("Mover"), "rotation_quaternion", {0: (1, 0, 0, 0), 24: from_euler(np.ones(3) * 2)})


@pytest.fixture(scope="module")
def results(openmw, registered, tmp_path_factory):
    data = tmp_path_factory.mktemp("Data Files")
    shutil.copytree(EXAMPLES / "textures", data / "textures")
    (data / "meshes").mkdir()
    for name, (build, creature_files, _) in SCENES.items():
        clear()
        build(path := data / f"meshes/{name}.nif")
        export_file(path, creature_files=creature_files)
        bpy.ops.wm.save_as_mainfile(filepath=str(data / f"{name}.blend"))
    jobs = [Job(f"{name}.nif", **job) for name, (*_, job) in SCENES.items()]
    return data, dict(zip(SCENES, look(openmw, data, jobs), strict=True))


@pytest.fixture
def shown(results):
    """Opens a scene in Blender, and gives the engine's sights of it."""

    def show(name):
        data, by_name = results
        bpy.ops.wm.open_mainfile(filepath=str(data / f"{name}.blend"))
        assert by_name[name].log == []
        assert all(len(sight.seen) > 10 for sight in by_name[name].sights)
        return by_name[name].sights

    return show


def drawn():
    unseen = ("Left", "Right", "Hull", "Tri EditorMarker")
    return [obj for obj in meshes() if obj.name not in unseen]


@pytest.mark.parametrize(
    "name",
    [name for name, (*_, job) in SCENES.items() if "watch" not in job and "group" not in name],
)
def test_the_engine_draws_what_blender_shows(name, shown):
    (sight,) = shown(name)
    time = sight.time if SCENES[name][2] else 0
    assert time >= 0
    assert distance(sight.seen, time, drawn()) < TOLERANCE


@pytest.mark.parametrize("name", ["spinning", "waving", "spinning_part"])
def test_keys_without_text_keys_play_by_themselves_and_repeat(name, shown):
    sights = shown(name)
    assert sights[-1].clock - sights[0].clock > 2
    assert all(distance(each.seen, each.clock % 2) < TOLERANCE for each in sights)
    assert max(distance(each.seen, 0) for each in sights) > 20 * TOLERANCE


def test_blender_shows_a_controllers_frequency_phase_and_loop(shown):
    assert all(distance(each.seen, each.clock) < TOLERANCE for each in shown("at_its_own_pace"))


def test_a_new_group_plays_as_keyed_and_the_old_one_as_before(shown):
    (new,) = shown("new_group_in_tcb_and_euler_keys")
    assert distance(new.seen, 0.35) < TOLERANCE
    (old,) = shown("old_group_beside_a_new_one")
    clips = find_clips(list(bpy.data.objects))
    switch_to(main_timeline(clips), clips)
    assert distance(old.seen, old.time) < TOLERANCE


@pytest.mark.parametrize(
    ("name", "hulls"),
    [("two_hulls", ["Left", "Right"]), ("hull_by_name", ["Hull"]), ("door", ["Hull"])],
)
def test_the_engine_collides_with_every_hull_and_nothing_else(name, hulls, shown):
    (sight,) = shown(name)
    objects, time = list(map(thing, hulls)), sight.time if name == "door" else 0
    assert distance(sight.solid, time, objects) < 10 * TOLERANCE
    for hull in objects:
        assert min(distance([point], time, [hull]) for point in sight.solid) < 10 * TOLERANCE


def test_nco_on_any_object_turns_collision_off(shown):
    assert shown("shadowblade")[0].solid
    assert not shown("ghost")[0].solid
