import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from support import gothic_compiled_samples as compiled
from support import gothic_text_samples as samples
from support import rigs
from support.blender import assert_same_shape, clear, meshes, seen_vertices, subdivide
from support.corpus import corpus_file
from support.gothic_scripts import assert_plays_after_reopening, changes, show

pytestmark = pytest.mark.usefixtures("blender")


@pytest.fixture
def script(blender, tmp_path):
    path = samples.flag(tmp_path)
    import_file(path, scale=1)
    return path


def test_frames_are_cut_and_timed_as_the_script_says(script):
    assert len(meshes()[0].data.shape_keys.key_blocks) == 1 + 25
    tops = [seen_vertices(frames / 12.5)[:, 2].max() for frames in (0, 1.5, 24)]
    assert tops == pytest.approx([12, 13.5, 36], abs=1e-3)


def test_the_crossbow_shows_the_frames_of_its_source():
    import_file(corpus_file("ITRWCROSSBOW2.MMS"), scale=1)
    frames = read(corpus_file("ITRWCROSSBOW2SHOOT.ASC")).nodes[0].mesh_frames
    for name, time, frame in (("S_SHOOT", 0, 1), ("S_RELAX", 0.4, 12), ("S_READY", 0, 0)):
        show(name)
        assert_same_shape(frames[frame].vertices, seen_vertices(time), 1e-5)


def test_a_name_and_a_property_change_one_line(script):
    action = bpy.data.actions["S_WAVE"]
    action.name, action.oldbones.gothic_script_hold = "S_FLAP", 2
    assert changes(script)[0]["Flag.mms"][1:] == [
        '+ morphAni ("S_FLAP" 1 0.1 2 0.2 L "Flag_Wave.asc" 2 26 SPD:12.5)'
    ]


def test_a_reshaped_frame_is_written_unless_the_user_says_no(script):
    meshes()[0].data.shape_keys.key_blocks["S_WAVE 5"].points[1].co.x = 33
    files, warnings = changes(script, gothic_write_sources=False)
    assert files == {}
    assert 'The frames of "S_WAVE" are not written: they belong in Flag_Wave.asc' in warnings
    files, _ = changes(script)
    assert {name: len(lines) for name, lines in files.items()} == {"Flag_Wave.asc": 2}
    assert read(script.parent / "Flag_Wave.asc").nodes[0].mesh_frames[5].vertices[1, 0] == 33


def test_a_subdivided_mesh_plays_the_same(script):
    subdivide(meshes()[0])
    assert_plays_after_reopening(script, ["S_WAVE"], (0, 0.5, 1.9))


def test_shape_keys_from_nothing_become_animations(tmp_path):
    bpy.ops.mesh.primitive_monkey_add(location=(1, 0, 0))
    head = bpy.context.object
    head.shape_key_add()
    smile, frown = (head.shape_key_add(name=name, from_mix=False) for name in ("Smile", "Frown"))
    smile.points[0].co.z += 2
    frown.points[0].co.z -= 3
    frown.value = 0
    rigs.key(smile, "value", {0: 0, 24: 1})
    head.data.shape_keys.animation_data.action.name = "T_SMILE"
    assert_plays_after_reopening(tmp_path / "Head.mms", ["T_SMILE"], (0, 0.5, 1), scale=0.01)
    show("Frown")
    assert seen_vertices()[:, 2].min() < -2.5


def test_every_action_of_the_shape_keys_is_written(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.shape_key_add()
    lean = cube.shape_key_add(name="Lean")
    lean.points[0].co.z += 2
    for name, value in ("T_HALF", 0.5), ("T_WHOLE", 1):
        cube.data.shape_keys.animation_data_create().action = None
        rigs.key(lean, "value", {0: 0, 10: value})
        action = cube.data.shape_keys.animation_data.action
        action.name, action.use_fake_user = name, True
    export_file(tmp_path / "A.mms")
    assert sorted(each.name for each in read(tmp_path / "A.mms").animations) == [
        "T_HALF",
        "T_WHOLE",
    ]


def test_a_compiled_morph_mesh_keeps_its_animations(tmp_path):
    import_file(corpus_file("morph0.mmb"))
    names = sorted(bpy.data.actions.keys())
    show(names[-1])
    seen = seen_vertices(0.2)
    export_file(tmp_path / "bow.mms")
    clear()
    import_file(tmp_path / "bow.mms")
    assert sorted(bpy.data.actions.keys()) == names
    show(names[-1])
    assert_same_shape(seen, seen_vertices(0.2))


def test_a_compiled_bow_gives_back_the_values_of_the_mod_kits_script(tmp_path):
    import_file(corpus_file("morph0.mmb"))
    assert not any("MMB" in each for each in export_file(tmp_path / "bow.mms").warnings)
    assert {
        ani.name: (ani.blend_in, ani.hold_time, ani.blend_out, ani.flags, ani.fps)
        for ani in read(tmp_path / "bow.mms").animations
    } == {
        "S_NORMAL": (0.1, -1, 0.1, "L", 25),
        "S_SHOOT": (0.1, 0.4, 0.1, "", 25),
        "S_READY": (0.1, -1, 0.1, "L", 25),
        "S_RELAX": (0.1, 1.12, 0.1, "", 25),
    }


@pytest.mark.parametrize(("written", "source"), [("bow.mms", "bow.ASC"), ("bow.asc", "bow.asc")])
def test_a_compiled_bow_lies_as_the_mod_kits_source_does(written, source, tmp_path):
    import_file(corpus_file("morph0.mmb"))
    export_file(tmp_path / written)
    vertices = read(tmp_path / source).nodes[0].mesh.vertices
    assert vertices.min(axis=0) == pytest.approx([-43.722, -26.7513, -2.23846], abs=1e-3)


def test_compiled_flags_that_a_script_is_not_given_are_reported(tmp_path):
    made = compiled.morph_mesh()
    made.animations[0].flags, made.animations[0].blend_in = 3, 0
    import_file(compiled.written(tmp_path, {"A.MMB": made}))
    assert any("flags other than L" in each for each in export_file(tmp_path / "a.mms").warnings)
    (ani,) = read(tmp_path / "a.mms").animations
    assert (ani.flags, ani.blend_in) == ("L", 0)


def test_a_missing_asc_is_named_and_the_rest_opens(tmp_path):
    path = samples.flag(tmp_path)
    (tmp_path / "Flag_Wave.asc").unlink()
    (warning,) = import_file(path).report.warnings
    assert 'without the animation "S_WAVE": Flag_Wave.asc was not found' in warning
    assert len(meshes()) == 1
    assert changes(path)[0] == {}
