import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, read
from support import gothic_text_samples as samples
from support import rigs
from support.blender import (
    armature,
    clear,
    editing,
    meshes,
    save_and_reopen,
    seen_vertices,
)
from support.corpus import corpus_file
from support.gothic_scripts import assert_plays_after_reopening, changes, show
from support.mutations import mutations

pytestmark = pytest.mark.usefixtures("blender")


@pytest.fixture
def script(blender, tmp_path):
    path = samples.beetle(tmp_path)
    import_file(path, scale=1)
    return path


def hip_at(name, frame):
    show(name)
    bpy.context.scene.frame_set(frame)
    return armature().pose.bones["Bip01"].head.y


def lift_leg(name, frame):
    show(name)
    rigs.key(armature().pose.bones["Bip01 Leg"], "location", {frame: (0, 0, 5)})


def test_animations_are_cut_and_reversed_as_the_script_says(script):
    assert sorted(bpy.data.actions.keys()) == ["s_Run", "s_Walk", "t_Back"]
    assert [hip_at("s_Walk", frame) for frame in (0, 18)] == pytest.approx([1, 19], abs=1e-3)
    assert [hip_at(name, 2) for name in ("t_Back", "s_Run")] == pytest.approx([17, 17], abs=1e-3)
    markers = [(each.frame, each.name) for each in bpy.data.actions["s_Walk"].pose_markers]
    assert markers == [(4, 'eventSFX "Step" R:500 EMPTY_SLOT'), (0, 'eventTag "DEF_WINDOW" "6 13"')]


def test_spd_changes_how_fast_an_animation_plays_and_edits_still_find_their_frames(tmp_path):
    path = samples.beetle(tmp_path)
    path.write_bytes(samples.MDS.replace(b"R 0 -1)", b"R 0 -1 SPD:0.5)"))
    import_file(path, scale=1)
    assert [hip_at("t_Back", frame) for frame in (4, 36)] == pytest.approx([17, 1], abs=1e-3)
    assert changes(path)[0] == {}
    lift_leg("t_Back", 8)
    lines = changes(path)[0]["WALK.ASC"]
    assert [line.split()[2] for line in lines] == [str(1 + 14 * 192)] * 2
    lift_leg("t_Back", 50)
    assert_plays_after_reopening(path, ["t_Back"], (0.4, 1.2, 2))


def test_syncs_and_batches_are_known_and_follow_a_new_name(tmp_path):
    path = samples.beetle(tmp_path)
    rare = b'aniMaxFPS (30)\naniSync ("t_A" "s_Run")\naniBatch ("t_B") {\n*aniBatch ("s_Run")\n}\n'
    path.write_bytes(samples.MDS.replace(b"\t\t// Walking", rare))
    assert not read(path).unknown
    import_file(path, scale=1)
    bpy.data.actions["s_Run"].name = "s_Flee"
    lines = changes(path)[0]["Beetle.mds"]
    assert {'+aniSync ("t_A" "s_Flee")', '+*aniBatch ("s_Flee")'} <= set(lines)


def test_fps_only_thins_the_samples_of_a_real_compiled_animation():
    compiled = read(corpus_file("HUMANS-S_FISTRUN.MAN"))
    assert compiled.script_line.split()[-3:] == ["1", "50", "FPS:10)"]
    assert len(compiled.samples) / compiled.fps == 50 / compiled.source_fps


def test_the_meatbug_has_every_animation_and_jumps_back_as_it_runs():
    path = corpus_file("MEATBUG.MDS")
    import_file(path)
    assert len(meshes()) > 10
    anis = {each.name for each in read(path).animations if each.KEYWORD in ("ani", "aniAlias")}
    assert set(bpy.data.actions.keys()) == anis
    show("s_FistRunL")
    running = seen_vertices(3 / 25)
    assert np.abs(running - seen_vertices(9 / 25)).max() > 0.01
    show("t_FistJumpB")
    assert np.abs(running - seen_vertices(15 / 25)).max() < 1e-4


def test_an_unedited_script_changes_no_file_also_after_reopening(script, tmp_path_factory):
    show("t_Back")
    with editing(armature()):
        pass
    save_and_reopen(tmp_path_factory.mktemp("blend"))
    assert changes(script)[0] == {}


def test_edited_markers_reach_their_lines(script):
    markers = bpy.data.actions["s_Walk"].pose_markers
    markers[0].frame = 7
    markers[1].name = 'eventTag "DEF_WINDOW" "6 14"'
    bpy.data.actions["t_Back"].pose_markers.new('eventSFXGrnd "Run"').frame = 2
    assert changes(script)[0] == {
        "Beetle.mds": [
            '- *eventSFX (5 "Step" R:500 EMPTY_SLOT)',
            '- *eventTag ("DEF_WINDOW" "6 13")',
            '+ *eventSFX (8 "Step" R:500 EMPTY_SLOT)',
            '+ *eventTag (0 "DEF_WINDOW" "6 14")',
            "+ {",
            '+ *eventSFXGrnd (17 "Run")',
            "+ }",
        ]
    }


@pytest.mark.parametrize(
    "text", ["F_03", 'eventSFX "a") } ani ("x"', 'eventSFX "a" // b', "eventSFX"]
)
def test_a_marker_that_is_no_event_is_reported(script, text):
    bpy.data.actions["s_Walk"].pose_markers.new(text)
    files, warnings = changes(script)
    assert files == {}
    assert f'The marker "{text}" of "s_Walk" is no event' in warnings


def test_names_properties_and_deletions_reach_the_script(script):
    walk = bpy.data.actions["s_Walk"]
    walk.name, walk.oldbones.gothic_script_layer = "s_Crawl", 3
    walk.pose_markers.remove(walk.pose_markers[0])
    bpy.data.actions.remove(bpy.data.actions["t_Back"])
    assert list(changes(script)[0]) == ["Beetle.mds"]
    crawl, run, blend = read(script).animations
    assert (crawl.name, crawl.next, run.original, blend.next) == ("s_Crawl",) * 4
    assert (crawl.layer, len(crawl.events)) == (3, 1)


def test_edits_stay_out_of_the_asc_files_on_request(script):
    lift_leg("s_Walk", 4)
    meshes()[0].data.vertices[0].co.z -= 1
    files, warnings = changes(script, gothic_write_sources=False)
    assert files == {}
    assert 'The keys of "s_Walk" are not written: they belong in Walk.asc' in warnings
    assert "Edits to the model are not written: they belong in Beetle_Body.asc" in warnings


def test_edits_change_their_lines_in_the_asc_files(script):
    lift_leg("t_Back", 4)
    meshes()[0].data.vertices[0].co.z -= 1
    files, warnings = changes(script)
    assert {name: len(lines) for name, lines in files.items()} == {
        "WALK.ASC": 2,
        "Beetle_Body.asc": 2,
    }
    assert files["WALK.ASC"][1].startswith(f"+ *CONTROL_POS_SAMPLE {1 + 14 * 192} ")
    assert 'also play in "s_Walk", "s_Run"' in warnings


def test_an_exported_edit_that_was_undone_leaves_its_file_again(script):
    before, vertex = samples.contents(script.parent), meshes()[0].data.vertices[0]
    vertex.co.z -= 1
    assert list(changes(script)[0]) == ["Beetle_Body.asc"]
    vertex.co.z += 1
    changes(script)
    assert samples.contents(script.parent) == before


def test_an_asc_that_another_program_changed_is_restored_only_on_request(script):
    before, body = samples.contents(script.parent), script.parent / "Beetle_Body.asc"
    body.write_bytes(body.read_bytes() + b"\r\n")
    assert changes(script)[0] == {}
    changes(script, gothic_restore_sources=True)
    assert samples.contents(script.parent) == before


def test_an_edit_reaches_an_asc_elsewhere_in_the_anims_folder(tmp_path):
    (anims := tmp_path / "Anims").mkdir()
    (anims / "Scripts").mkdir()
    path = samples.beetle(anims).rename(anims / "Scripts" / "Beetle.mds")
    import_file(path, scale=1)
    meshes()[0].data.vertices[0].co.z -= 1
    assert anims / "Beetle_Body.asc" in export_file(path).written
    assert [each.name for each in path.parent.iterdir()] == ["Beetle.mds"]


def test_an_edit_of_a_model_whose_asc_was_missing_is_refused(tmp_path):
    (path := tmp_path / "Rat.mds").write_text('Model ("Rat") { meshAndTree ("rat.asc") }')
    import_file(path)
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(FormatError, match="its ASC was missing"):
        export_file(path, scope="SCENE")


def test_a_renamed_bone_reaches_the_meshes_that_were_not_opened(tmp_path):
    path = samples.beetle(tmp_path)
    (tmp_path / "Skirt.asc").write_bytes((tmp_path / "Beetle_Body.asc").read_bytes())
    path.write_bytes(samples.MDS.replace(b"\taniEnum", b'\tregisterMesh ("Skirt.asc")\n\taniEnum'))
    import_file(path)
    armature().data.bones["Bip01 Leg"].name = "Bip01 Arm"
    export_file(path)
    assert read(tmp_path / "Skirt.asc").node("Bip01 Arm")
    armature().data.bones["Bip01 Arm"].name = "Bip01 Wing"
    export_file(path)
    assert read(tmp_path / "Skirt.asc").node("Bip01 Wing")
    armature().data.bones["Bip01 Wing"].name = "Bip01 Leg"
    export_file(path)
    assert (tmp_path / "Skirt.asc").read_bytes() == (tmp_path / "Beetle_Body.asc").read_bytes()
    theirs = (tmp_path / "Skirt.asc").read_bytes().replace(b"Bip01 Leg", b"Bip01 Paw")
    for name in ("Skirt.asc", "Beetle_Body.asc"):
        (tmp_path / name).write_bytes(theirs)
    export_file(path)
    assert (tmp_path / "Skirt.asc").read_bytes() == theirs


def test_an_animations_name_loses_its_spaces(script):
    bpy.data.actions["s_Walk"].name = "s Walk fast"
    changes(script)
    walk = read(script).animations[0]
    assert (walk.name, walk.next) == ("s_Walk_fast", "s_Walk_fast")


def test_new_and_moved_events_are_written_in_the_order_of_their_frames(script):
    markers = bpy.data.actions["t_Back"].pose_markers  # It plays frames 19 to 1.
    for frame in (2, 9, 5):
        markers.new(f'eventSwapMesh "ZS_{frame}" "ZS_FOOT"').frame = frame
    changes(script)
    assert [each.frame for each in read(script).animation("t_Back").events] == [10, 14, 17]
    clear()
    import_file(script)
    bpy.data.actions["t_Back"].pose_markers[0].frame = 3
    changes(script)
    events = read(script).animation("t_Back").events
    assert [(each.frame, each.node) for each in events] == [
        (14, "ZS_5"),
        (16, "ZS_9"),
        (17, "ZS_2"),
    ]


def test_a_timeline_marker_becomes_an_event_of_the_animation_that_plays(script):
    show("t_Back")
    bpy.context.scene.timeline_markers.new('eventSFX "Thud"', frame=2)
    assert changes(script)[0] == {"Beetle.mds": ["+ {", '+ *eventSFX (17 "Thud")', "+ }"]}


def test_every_action_of_a_new_model_is_written_whatever_it_moves(tmp_path):
    rig, _ = rigs.tentacle()
    rigs.sway(rig)
    rig.animation_data.action.name = "s_Sway"
    bpy.ops.oldbones.new_animation(name="t_Hop")
    rigs.key(rig, "location", {0: (0, 0, 0), 24: (0, 0, 1)})
    assert_plays_after_reopening(tmp_path / "A.mds", ["t_Hop"], (0, 0.5, 1), scale=0.01)
    assert sorted(each.name for each in read(tmp_path / "A.mds").animations) == ["s_Sway", "t_Hop"]


def test_new_nodes_get_their_prefixes_and_a_keyed_mesh_a_bone(tmp_path):
    bpy.ops.mesh.primitive_cube_add(location=(1, 0, 0))
    rigs.key(bpy.context.object, "location", {0: (1, 0, 0), 24: (1, 0, 2)})
    bpy.context.object.animation_data.action.name = "t_Lift"
    bpy.ops.object.empty_add()
    assert_plays_after_reopening(tmp_path / "Lift.mds", ["t_Lift"], (0, 0.5, 1), scale=0.01)
    parents = {node.name: node.parent for node in read(tmp_path / "Lift.ASC").nodes}
    assert parents == {"BIP01 Cube": None, "ZM_Cube": "BIP01 Cube", "ZS_Empty": None}


def test_longer_and_conflicting_animations_get_files_of_their_own(script):
    lift_leg("s_Walk", 5)
    lift_leg("t_Back", 5)
    lift_leg("s_Run", 30)
    names = ["s_Walk", "t_Back", "s_Run"]
    assert_plays_after_reopening(script, names, (0, 0.2, 0.52, 1.2))


def test_a_renamed_and_moved_bone_reaches_the_model_and_the_animations(script):
    with editing(armature()) as bones:
        bones["Bip01 Leg"].head.z += 5
    armature().data.bones["Bip01 Leg"].name = "Bip01 Arm"
    for action in ("s_Walk", "t_Back", "s_Run"):
        show(action)
    assert_plays_after_reopening(script, ["s_Walk", "t_Back"])
    assert read(script.parent / "anims" / "WALK.ASC").node("ZS_FOOT").parent == "Bip01 Arm"


def test_a_rig_from_nothing_becomes_a_script_with_its_files(tmp_path):
    rig, _ = rigs.tentacle()
    rig.scale, rig.rotation_euler = (2, 2, 2), (0.5, 0, 0)
    rigs.sway(rig)
    action = rig.animation_data.action
    action.name = "s_Sway"
    action.pose_markers.new('eventSFX "Swish"').frame = 6
    assert_plays_after_reopening(tmp_path / "Worm.mds", ["s_Sway"], (0, 0.5, 1), scale=0.01)
    assert sorted(samples.contents(tmp_path)) == ["Worm.ASC", "Worm.mds", "Worm_s_Sway.ASC"]
    assert read(tmp_path / "Worm.mds").animations[0].events[0].frame == 6


def test_a_new_script_replaces_an_asc_only_on_request(tmp_path):
    rigs.tentacle()
    (tmp_path / "worm.asc").write_bytes(samples.MAX_ASE)
    with pytest.raises(FormatError, match=r"worm\.asc: another file of this name"):
        export_file(tmp_path / "Worm.mds")
    assert samples.contents(tmp_path) == {"worm.asc": samples.MAX_ASE}
    assert sorted(changes(tmp_path / "Worm.mds", overwrite=True)[0])[:2] == ["Worm.mds", "worm.asc"]


def test_a_missing_or_damaged_asc_is_named_and_the_rest_opens(tmp_path):
    path = samples.beetle(tmp_path)
    (tmp_path / "Beetle_Body.asc").unlink()
    (warning,) = import_file(path).report.warnings
    assert warning.startswith("Opened without a mesh: Beetle_Body.asc was not found")
    assert len(bpy.data.actions) == 3
    clear()
    (tmp_path / "anims" / "WALK.ASC").write_bytes(samples.SKINNED_ASC[:300])
    warnings = import_file(path).report.warnings
    assert 'without the animation "s_Walk" and 2 more' in warnings[1]
    assert "WALK.ASC, line" in warnings[1]
    assert len(armature().data.bones) == 3
    assert changes(path)[0] == {}


def test_a_missing_file_that_is_both_mesh_and_skeleton_is_named_once(tmp_path):
    path = tmp_path / "Rat.mds"
    path.write_text('Model ("Rat") { meshAndTree ("rat.asc" DONT_USE_MESH) registerMesh ("RAT") }')
    (warning,) = import_file(path).report.warnings
    assert "RAT.ASC was not found" in warning


def test_another_registered_mesh_can_be_opened_and_edited(tmp_path):
    path = samples.beetle(tmp_path)
    (tmp_path / "Skirt.asc").write_bytes(samples.SKINNED_ASC)
    path.write_bytes(samples.MDS.replace(b"\taniEnum", b'\tregisterMesh ("Skirt.asc")\n\taniEnum'))
    with pytest.raises(FormatError, match='registers no mesh "Hat"'):
        import_file(path, gothic_body="Hat")
    import_file(path, gothic_body="skirt")
    bpy.data.objects["zm_Skirt"].data.vertices[0].co.z += 1
    assert list(changes(path)[0]) == ["Skirt.asc"]


def test_damaged_scripts_are_refused_or_come_back_the_same(tmp_path):
    path = samples.beetle(tmp_path)
    accepted = 0
    for data in mutations(samples.MDS, 1, 15, text=True):
        path.write_bytes(data)
        try:
            import_file(path)
        except FormatError:
            continue
        accepted += 1
        assert changes(path)[0] == {}
        clear()
    assert accepted > 4


@pytest.mark.parametrize("name", ["ZS_FOOT", "ZS_TOE"])
@pytest.mark.parametrize("parent", ["Bip01", None])
def test_a_new_parent_that_is_taken_back_leaves_the_other_meshes_too(name, parent, tmp_path):
    path, body, skirt = (
        samples.beetle(tmp_path),
        tmp_path / "Beetle_Body.asc",
        tmp_path / "Skirt.asc",
    )
    skirt.write_bytes(body.read_bytes())
    path.write_bytes(samples.MDS.replace(b"\taniEnum", b'\tregisterMesh ("Skirt.asc")\n\taniEnum'))
    import_file(path)
    armature().data.bones["ZS_FOOT"].name = name
    for each in (parent, "Bip01 Leg"):
        with editing(armature()) as bones:
            bones[name].use_connect, bones[name].parent = False, bones.get(each or "")
        export_file(path)
        assert (read(skirt).node(name).parent or None) == each
    assert skirt.read_bytes() == body.read_bytes()


def test_an_alias_gets_no_events_since_other_readers_refuse_them(script):
    bpy.data.actions["s_Run"].pose_markers.new('eventSFX "Step"')
    data = script.read_bytes()
    (warning,) = export_file(script).warnings
    assert "is an alias" in warning and script.read_bytes() == data


def test_a_new_animation_does_not_ask_to_rename_the_games_own_nodes(tmp_path):
    import_file(corpus_file("MEATBUG.MDS"))
    bpy.ops.oldbones.new_animation(name="t_Wave")
    rigs.key(armature().pose.bones[0], "location", {0: (0, 0, 0), 5: (0, 0, 1)})
    report = export_file(tmp_path / "MEATBUG.MDS")
    assert tmp_path / "MEATBUG_t_Wave.ASC" in report.written
    assert not any("Rename" in each.message for each in report.findings)
