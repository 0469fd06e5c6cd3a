import struct

import pytest
from oldbones.core import write
from oldbones.core.gothic.codecs import asc, mds, mms, zen
from support import gothic_compiled_samples as compiled
from support.findings import assert_found, check, faults
from support.gothic_text_samples import LENS_FLARES, MAX_ASE, MDS, MMS, SKINNED_ASC

BODY = SKINNED_ASC.replace(b"Bip01 Spine", b"Bip01").replace(b"\n0\n", b'\n1\t"Bip01"\t1\n')


def test_a_sound_model_has_no_faults(tmp_path):
    assert faults(asc.parse(BODY), tmp_path / "a.asc") == []


@pytest.mark.parametrize(
    ("old", "new", "severity", "words", "subject"),
    [
        (b'PARENT "BIP01"', b'PARENT "Hip"', "warning", 'parent "Hip"', "zm_Skirt"),
        (b'"Bip01"\t1.0', b'"Bip01 Tail"\t1', "error", 'not in the file: "Bip01 Tail"', "zm_Skirt"),
        (b'"Bip01"\t1.0', b'"Bip01"\t0.5', "warning", "vertex 0 has 0.5", "zm_Skirt"),
        (b"\nzm_Skirt", b"\nzm_Cape", "error", "soft skin without weights", "zm_Skirt"),
        (b'"Wool"', b'"W"', "error", "crashes the game", "W"),
        (b"SAMPLE 193", b"SAMPLE 0", "error", "sample 1 at 0 follows one at 1", "Bip01"),
        (b"FIRSTFRAME 0", b"FIRSTFRAME 5", "error", "before its first", ""),
    ],
)
def test_a_fault_names_its_node(old, new, severity, words, subject, tmp_path):
    found = check(asc.parse(BODY.replace(old, new)), tmp_path / "a.asc")
    assert_found(found, severity, words, subject)


def test_a_texture_without_uvs_and_keys_that_are_not_samples_are_found(tmp_path):
    document = asc.parse(BODY)
    document.node("zm_Skirt").mesh.uvs = []
    assert_found(check(document, tmp_path / "a.asc"), "warning", "no UVs", "zm_Skirt")
    assert_found(check(asc.parse(MAX_ASE), tmp_path / "a.asc"), "warning", "samples", "Camera")


@pytest.mark.parametrize(
    ("numbers", "words"),
    [([], "was not found"), ([0], "no other"), ([0, 2], 'lacks "SKIN_V1.TGA"'), ([0, 1, 2], None)],
)
def test_a_texture_set_runs_from_0_without_a_gap(numbers, words, tmp_path):
    for number in numbers:
        (tmp_path / f"skin_v{number}.tga").touch()
    found = check(asc.parse(BODY.replace(b"wool.tga", b"Skin_V0.tga")), tmp_path / "a.asc")
    assert [words in each.message for each in found] == [True] * bool(words)


@pytest.mark.parametrize("lift", [0, 5])
def test_keys_of_a_mesh_node_are_found_unless_it_only_follows_its_bone(lift, tmp_path):
    document = asc.Document()
    bone, lid = document.add_node("Bip01"), document.add_node("zm_Lid", "Bip01")
    bone.positions = [0, 192], [(0, 0, 0), (9, 0, 0)]
    lid.positions = [0, 192], [(0, 0, 0), (9, 0, lift)]
    found = faults(document, tmp_path / "a.asc")
    assert [(each.subject, "ZM_" in each.message) for each in found] == [("zm_Lid", True)][:lift]


def test_the_manuals_rules_for_animations_and_events_are_known(tmp_path):
    swap = b'*eventSwapMesh (9 "ZS_FOOT" "ZS_HAND")\n*eventSFX'
    script = MDS.replace(b"*eventSFX", swap).replace(b'"t_Back"', b'"t Back"')
    found = check(mds.parse(script), tmp_path / "a.mds")
    assert_found(found, "warning", "no space", "t Back")
    assert_found(found, "note", "at frame 5 follows an event at 9", "s_Walk")
    assert not any("keyword" in each.message for each in found)


def test_a_script_is_checked_against_its_sources(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "WALK.ASC").write_bytes(BODY)
    script = MDS.replace(b"R 0 -1", b"R 9 2").replace(b'MI "s_Walk"', b'MI "s_Trot"')
    found = check(mds.parse(script.replace(b"(5 ", b"(50 ")), tmp_path / "a.mds")
    assert_found(found, "warning", '"Beetle_Body.asc" was not found')
    assert_found(found, "warning", 'frame 19, but "Walk.asc" ends at 1', "s_Walk")
    assert_found(found, "error", "last frame, 2, is before its first, 9", "t_Back")
    assert_found(found, "warning", '"s_Trot"', "s_Run")
    assert_found(found, "warning", "at frame 50", "s_Walk")


def test_a_morph_animation_needs_the_vertices_of_its_reference(tmp_path):
    (tmp_path / "flag.asc").write_bytes(BODY)
    (tmp_path / "flag_wave.asc").write_bytes(MAX_ASE)
    assert_found(check(mms.parse(MMS), tmp_path / "a.mms"), "error", "has 3 vertices", "S_WAVE")


def test_compiled_files_must_fit_their_hierarchy(tmp_path):
    write(compiled.hierarchy(), tmp_path / "ARM.MDH")
    animation, meshes = compiled.animation(), compiled.model_mesh()
    files = [(animation, tmp_path / "ARM-S_WAVE.MAN"), (meshes, tmp_path / "ARM.MDM")]
    assert [faults(*each) for each in files] == [[], []]
    animation.checksum = meshes.checksum = 7
    animation.nodes[0] = meshes.skins[0].weights["node"][0] = 5
    for document, path in files:
        assert_found(check(document, path), "error", "checksum, 7,")
        assert_found(check(document, path), "error", "node 5")
    assert_found(check(animation, tmp_path / "ARM-RUN.MAN"), "warning", "ARM-S_WAVE.MAN")


@pytest.mark.parametrize(
    ("old", "new", "severity", "words"),
    [
        (b"float:-50", b"float:0", "warning", "fills the screen unseen"),
        (b"float:200", b"float:300", "warning", "alpha is 300"),
        (b"float:0.50", b"float:80", "warning", "size is 80"),
        (b"FLARE:1", b"FLARE:3", "error", "type is 3"),
        (b"glow.tga", b"wide.tga", "warning", "looks like an egg"),
    ],
)
def test_a_flare_names_its_effect(old, new, severity, words, tmp_path):
    (tmp_path / "glow.tga").write_bytes(struct.pack("<12x2H", 64, 64))
    (tmp_path / "wide.tga").write_bytes(struct.pack("<12x2H", 64, 32))
    assert check(zen.parse(LENS_FLARES), tmp_path / "a.zen") == []
    found = check(zen.parse(LENS_FLARES.replace(old, new)), tmp_path / "a.zen")
    assert_found(found, severity, words, "LAMP")
