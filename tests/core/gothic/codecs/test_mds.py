import copy

import pytest
from oldbones.core import FormatError
from oldbones.core.gothic.codecs import mds
from support.corpus import corpus_file, corpus_files
from support.gothic_text_samples import MDS, SAVED_AS, changed_lines, line_with
from support.mutations import assert_refused_or_lossless, mutations


@pytest.fixture
def script():
    return mds.parse(MDS)


def meaning(document):
    parts = (part for whole in document.statements for part in (whole, *whole.block))
    return [(part.KEYWORD, part.values()) for part in parts if part.KEYWORD]


def changes(document, source=MDS):
    data = mds.serialise(document)
    assert meaning(mds.parse(data)) == meaning(document)
    return changed_lines(source, data)


def assert_zenkit_agrees(document, path):
    theirs = pytest.importorskip("zenkit").ModelScript.load(str(path))
    assert theirs.skeleton_name == document.skeleton.source
    assert theirs.meshes == [mesh.source for mesh in document.meshes]
    for kind, others in [
        (mds.AniAlias, theirs.animation_aliases),
        (mds.AniBlend, theirs.animation_blends),
        (mds.AniComb, theirs.animation_combines),
    ]:
        assert [(a.name, a.next) for a in document.all(kind)] == [(a.name, a.next) for a in others]
    for ours, other in zip(document.all(mds.Ani), theirs.animations, strict=True):
        for name in ("name", "layer", "next", "first_frame", "last_frame", "fps", "blend_in"):
            assert getattr(ours, name) == pytest.approx(getattr(other, name))
        assert (ours.source, ours.reverse) == (other.model, bool(other.direction.value))
        sounds = [(e.frame, e.name, e.empty_slot) for e in ours.events if type(e) is mds.EventSfx]
        assert sounds == [(e.frame, e.name, e.empty_slot) for e in other.sound_effects]


@pytest.mark.parametrize("path", corpus_files(".mds"))
def test_real_scripts_come_back_the_same(path):
    document = mds.parse(path.read_bytes())
    assert mds.serialise(copy.deepcopy(document)) == path.read_bytes()
    assert not document.unknown


def test_the_meatbug_reads_as_zenkit_reads_it():
    path = corpus_file("MEATBUG.MDS")
    assert_zenkit_agrees(mds.parse(path.read_bytes()), path)


def test_a_script_full_of_slips_loses_nothing():
    document = mds.parse(corpus_file("waran.mds").read_bytes())
    endings = [mesh.source.removeprefix("AnotherTestModelMesh") for mesh in document.meshes]
    assert endings == ["1.asc", "2.asc", "3.asc", "4.asc", "5.asc", "(6).asc"]
    assert [len(found.events) for found in document.animations] == [0, 14, 0, 0, 2, 1, 0, 0, 1, 0]
    assert [found.name for found in document.all(mds.AniDisable)] == ["disable1", "disable2"]
    assert document.animation("aniName1").collision_scale == 0.2
    assert document.animation("blendName2").layer == 113
    assert document.animation("combName2").count == 227


@pytest.mark.parametrize("path", corpus_files(".mds"))
def test_any_statement_of_a_real_script_can_be_removed(path):
    document = mds.parse(path.read_bytes())
    for statement in [*document.animations[::-3], *document.meshes]:
        document.remove(statement)
        assert changes(document, path.read_bytes())


def test_every_field_is_named(script):
    walk, back, run, blend = script.animations
    assert (script.name, script.skeleton.skeleton_only) == ("Beetle", True)
    assert (walk.source, walk.first_frame, walk.last_frame, walk.fps) == ("Walk.asc", 1, 19, 10)
    assert (back.reverse, back.flags, back.last_frame, back.fps) == (True, "", -1, 25)
    assert (run.original, run.flags, blend.next) == ("s_Walk", "MI", "s_Walk")
    sound, tag = walk.events
    assert sound.values() == {"frame": 5, "name": "Step", "range": 500, "empty_slot": True}
    assert (tag.frame, tag.tag, tag.first) == (0, "DEF_WINDOW", "6 13")


@pytest.mark.parametrize(
    ("name", "field", "value", "ending"),
    [
        ("s_walk", "last_frame", 20, "F 1 20 FPS:10) // slow"),
        ("s_walk", "fps", 12.5, "19 FPS:12.5) // slow"),
        ("t_back", "collision_scale", 0.2, "R 0 -1 CVS:0.2)"),
        ("t_back", "flags", "M", '0.2 M. "Walk.asc" R 0 -1)'),
        ("s_run", "reverse", False, '"s_Walk" F)'),
        ("t_Run_2_Walk", "blend_out", 0.3, '"s_Walk" 0.0 0.3)'),
    ],
)
def test_changing_one_value_changes_one_line(script, name, field, value, ending):
    setattr(script.animation(name), field, value)
    _, new = changes(script)
    assert new.endswith(ending)


def test_events_are_edited_added_and_removed(script):
    walk, back, *_ = script.animations
    sound, tag = walk.events
    sound.empty_slot = False
    script.remove(tag)
    back.add_event(mds.EventPfx.new(frame=3, name="Dust", node="Bip01", attach=True))
    assert [line for line in changes(script) if line[0] == "+"] == [
        '+\t\t\t*eventSFX (5 "Step" R:500)',
        "+\t\t{",
        '+\t\t\t*eventPFX (3 "Dust" "Bip01" ATTACH)',
        "+\t\t}",
    ]


def test_removing_an_animation_takes_its_events_and_leaves_the_comment_above(script):
    script.remove(script.animation("s_Walk"))
    assert [line[0] for line in changes(script)] == ["-"] * 5
    assert b"// Walking" in mds.serialise(script)


def test_a_new_animation_lines_up_with_the_others(script):
    script.add(mds.Ani.new(name="t_Die", source="Die.asc", flags="M"))
    assert changes(script) == ['+\t\tani ("t_Die" 1 "" 0.0 0.0 M "Die.asc" F 0 -1)']


def test_a_script_built_from_nothing_opens_in_zenkit(tmp_path):
    document = mds.Document()
    document.name = "Door"
    swing = document.add(mds.Ani.new(name="t_Open", source="Open.asc", reverse=True, fps=10))
    swing.add_event(mds.EventSfx.new(frame=2, name="Creak"))
    document.add(mds.AniAlias.new(name="t_Shut", original="t_Open"))
    document.add(mds.RegisterMesh.new(source="Leaf.asc"))
    document.add(mds.MeshAndTree.new(source="Door.asc"))
    data = mds.serialise(document)
    assert data.startswith(b'Model ("Door")\r\n{\r\n\tmeshAndTree ("Door.asc")\r\n')
    assert data.endswith(b'"t_Open")\r\n\t}\r\n}\r\n')
    (tmp_path / "door.mds").write_bytes(data)
    assert_zenkit_agrees(document, tmp_path / "door.mds")


SLIPS = {
    "no braces": lambda data: data.replace(b"{", b"").replace(b"}", b""),
    "stray braces": lambda data: data.replace(b"}", b"}}"),
    "no closing parentheses": lambda data: data.replace(b")", b""),
    "open string": lambda data: data.replace(b'Body.asc")', b"Body.asc)"),
    "option outside": lambda data: data.replace(b" FPS:10)", b") fps: 10"),
    "split line": lambda data: data.replace(b" M. ", b" // flags\nM. "),
    "upper case": lambda data: data.replace(b"ani", b"ANI").replace(b"event", b"EVENT"),
    "unknown": lambda data: data.replace(b"\t*eventTag", b'*eventNew (1 "x")\n*eventTag'),
}


@pytest.mark.parametrize("name", SAVED_AS | SLIPS)
def test_scripts_as_people_type_them_read_alike(script, name):
    data = (SAVED_AS | SLIPS)[name](MDS)
    document = mds.parse(data)
    assert meaning(document) == meaning(script)
    assert len(document.animations[0].events) == 2
    assert mds.serialise(document) == data


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (b"F 1 19", b"F 1", "whole number for its last frame"),
        (b'asc" R 0', b'asc" X 0', 'F or R .* found "X"'),
        (b"0.0 0.2", b"0.0 1e999", "expected a number"),
        (b"Model (", b"morphMesh (", "expected Model"),
    ],
)
def test_a_mistake_is_refused_with_its_line(good, bad, cause):
    with pytest.raises(FormatError, match=cause) as refusal:
        mds.parse(MDS.replace(good, bad))
    assert refusal.value.line == line_with(MDS, good)


@pytest.mark.parametrize(
    ("field", "value"), [("name", 'a")'), ("flags", "M)"), ("layer", 1.5), ("fps", float("nan"))]
)
def test_values_that_do_not_fit_are_refused(script, field, value):
    with pytest.raises(FormatError):
        setattr(script.animations[0], field, value)
    assert mds.serialise(script) == MDS


def test_damaged_scripts_are_refused_or_kept_whole():
    damaged = mutations(MDS, seed=1, count=60, text=True)
    assert {assert_refused_or_lossless(mds, data) for data in damaged} == {True, False}
