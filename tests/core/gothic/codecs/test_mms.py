import pytest
from oldbones.core import FormatError
from oldbones.core.gothic.codecs import mms
from support.corpus import corpus_file
from support.gothic_text_samples import MMS, SAVED_AS, changed_lines
from support.mutations import assert_refused_or_lossless, mutations


def test_the_real_crossbow_comes_back_the_same():
    data = corpus_file("ITRWCROSSBOW2.MMS").read_bytes()
    document = mms.parse(data)
    assert mms.serialise(document) == data
    assert mms.summarise(document)["animations"] == ["S_READY", "S_SHOOT", "S_RELAX"]
    assert document.animation("s_relax").hold_time == 1.12


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_scripts_as_people_save_them_read_alike(save):
    document = mms.parse(save(MMS))
    (wave,) = document.animations
    assert (document.name, document.reference) == ("Flag", "Flag.asc")
    assert list(wave.values().values()) == [
        "S_WAVE",
        1,
        0.1,
        -1,
        0.2,
        "L",
        "Flag_Wave.asc",
        2,
        26,
        12.5,
    ]
    assert mms.serialise(document) == save(MMS)


def test_replacing_an_animation_changes_one_line():
    document = mms.parse(MMS)
    document.remove(document.animations[0])
    document.add(mms.MorphAni.new(name="S_REST", source="Flag.asc", last_frame=0, fps=25))
    assert changed_lines(MMS, mms.serialise(document))[1:] == [
        '+  morphAni ("S_REST" 1 0.0 -1.0 0.0 . "Flag.asc" 0 0 SPD:25)'
    ]


def test_a_script_is_built_from_nothing():
    document = mms.Document()
    document.name, document.reference = "Bow", "Bow.asc"
    assert mms.serialise(document) == b'morphMesh ("Bow")\r\n{\r\n\tmorphRef ("Bow.asc")\r\n}\r\n'


def test_a_missing_value_is_refused_with_its_line():
    with pytest.raises(FormatError, match=r"line 4: morphAni needs a number for its blend out"):
        mms.parse(MMS.replace(b" -1 ", b" "))


def test_damaged_scripts_are_refused_or_kept_whole():
    damaged = mutations(MMS, seed=1, count=60, text=True)
    assert {assert_refused_or_lossless(mms, data) for data in damaged} == {True, False}
