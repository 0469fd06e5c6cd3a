import copy

import pytest
from oldbones.core import FormatError
from oldbones.core.gothic.codecs import zen
from support.corpus import corpus_files, expected
from support.gothic_text_samples import (
    LENS_FLARES,
    OBJECT_TREE,
    SAVED_AS,
    ZEN_HEADER,
    changed_lines,
    line_with,
)
from support.mutations import assert_refused_or_lossless, mutations


def values(document):
    items = (item for owner in document.root.walk() for item in owner.items)
    return {item.name: item.value for item in items if isinstance(item, zen.Field)}


@pytest.mark.parametrize("path", corpus_files(".zen"))
def test_real_archives_come_back_the_same(path):
    document = zen.parse(path.read_bytes())
    for owner in document.root.walk():
        for item in owner.items:
            if isinstance(item, zen.Field):
                item.value = item.value
    assert zen.serialise(copy.deepcopy(document)) == path.read_bytes()
    assert expected(path).items() <= zen.summarise(document).items()


@pytest.mark.parametrize("save", [bytes, *SAVED_AS.values()], ids=["clean", *SAVED_AS])
def test_fields_are_read_by_their_type_however_the_file_is_saved(save):
    document = zen.parse(save(OBJECT_TREE))
    assert values(document) == {
        "wpName": "GATE: a=b",
        "position": (1.5, -2, 300),
        "underWater": True,
        "tint": (1, 2, 3, 255),
        "turn": b"\0\0\x80\x3f",
        "box": (0, 0.5),
    }
    _, second, way = document.root.objects[0].objects
    assert way.target is second
    assert zen.serialise(document) == save(OBJECT_TREE)


def test_changing_one_number_changes_only_that_number():
    document = zen.parse(OBJECT_TREE)
    document.instances[1].find("POSITION").value = (1.5, 8, 300)
    assert changed_lines(OBJECT_TREE, zen.serialise(document))[1:] == [
        "+\t\tposition=vec3:1.50 8 3e+002"
    ]


def test_removing_an_object_renumbers_the_rest_and_their_references():
    document = zen.parse(OBJECT_TREE)
    del document.instances[0].items[0]
    lines = changed_lines(OBJECT_TREE, zen.serialise(document))
    assert [line for line in lines if line[0] == "+"] == [
        "+objects 2        ",
        "+\t[second zCWaypoint 0 1]",
        "+\t[way \xa7 0 1]",
    ]


def test_an_object_that_is_referred_to_cannot_be_removed():
    document = zen.parse(OBJECT_TREE)
    del document.instances[0].items[1]
    with pytest.raises(FormatError, match='reference "way"'):
        zen.serialise(document)


def test_an_archive_is_built_from_nothing():
    document = zen.Document()
    light = zen.Object(class_name="zCVobLight", items=[zen.Field.new("range", "float", 2.5)])
    document.root.items += [light, zen.Object.reference(light, "again")]
    body = b"[% zCVobLight 0 0]\n\trange=float:2.5\n[]\n[again \xa7 0 0]\n[]\n"
    assert zen.serialise(document) == SAVED_AS["crlf"](ZEN_HEADER % 1 + body)


def test_lens_flares_are_built_from_nothing():
    flare = zen.Flare.new("glow.tga")
    flare.type, flare.size, flare.alpha, flare.range_min = zen.GLOW, 0.5, 200, -50
    document = zen.Document(line_end="\n")
    zen.set_effects(document, [zen.Effect.new("LAMP", [flare])])
    assert zen.serialise(document) == LENS_FLARES.replace(b"0.50", b"0.5")


def test_flares_are_added_reordered_and_removed_with_the_right_count():
    document = zen.parse(LENS_FLARES)
    (lamp,) = zen.effects(document)
    lamp.flares = [zen.Flare.new("ring.tga"), *lamp.flares]
    data = zen.serialise(document)
    assert b"numFlares=int:2\n\t\t[% % 0 0]\n\t\t\ttexName=string:ring.tga\n" in data
    (again,) = zen.effects(zen.parse(data))
    assert [flare.texture for flare in again.flares] == ["ring.tga", "glow.tga"]
    lamp.object.items.remove(lamp.flares[0].object)
    assert zen.serialise(document) == LENS_FLARES


def test_a_new_effect_only_adds_lines():
    document = zen.parse(LENS_FLARES)
    zen.set_effects(document, [*zen.effects(document), zen.Effect.new("MOON")])
    data = zen.serialise(document)
    assert [line[0] for line in changed_lines(LENS_FLARES, data)] == ["+"] * 4
    assert zen.summarise(zen.parse(data))["effects"] == {"LAMP": 1, "MOON": 0}


@pytest.mark.parametrize(
    ("sample", "good", "bad", "cause"),
    [
        (LENS_FLARES, b"int:1", b"int:2", 'effect "LAMP": numFlares is 2, but 1'),
        (LENS_FLARES, b"float:0.50", b"float:0,5", "expected a number"),
        (LENS_FLARES, b"float:200", b"string:200", "must be of type float"),
        (LENS_FLARES, b"size=", b"size ", "name=type:value"),
        (LENS_FLARES, b"[% % 0 0]", b"[% % 0 0", "name class version index"),
        (OBJECT_TREE, b"\xa7 0 2", b"\xa7 0 9", "refers to object 9"),
        (OBJECT_TREE, b"first zCWaypoint", b"MeshAndBsp %", "world"),
    ],
    ids=["count", "comma", "type", "field", "opening", "reference", "world"],
)
def test_a_mistake_is_refused_with_its_line(sample, good, bad, cause):
    with pytest.raises(FormatError, match=cause) as refusal:
        zen.parse(sample.replace(good, bad))
    assert refusal.value.line == line_with(sample, good)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (LENS_FLARES.replace(b"ASCII", b"BINARY"), "binary ZEN archive"),
        (LENS_FLARES.replace(b"ASCII", b"BIN_SAFE"), "BinSafe"),
        (LENS_FLARES[:-3], "cut off"),
        (LENS_FLARES[:40], "header"),
        (b"", "not a ZEN archive"),
        (ZEN_HEADER % 0 + b"[% % 0 0]\n" * 1000, "nested"),
    ],
    ids=["binary", "binsafe", "cut", "header", "empty", "deep"],
)
def test_other_files_are_refused_by_name(data, cause):
    with pytest.raises(FormatError, match=cause):
        zen.parse(data)


@pytest.mark.parametrize(("field", "value"), [("texture", "a\n[]"), ("type", 0.5), ("size", 1e999)])
def test_values_that_do_not_fit_are_refused(field, value):
    document = zen.parse(LENS_FLARES)
    with pytest.raises(FormatError):
        setattr(zen.effects(document)[0].flares[0], field, value)
        zen.serialise(document)


@pytest.mark.parametrize("sample", [LENS_FLARES, OBJECT_TREE], ids=["flares", "objects"])
def test_damaged_archives_are_refused_or_kept_whole(sample):
    damaged = mutations(sample, seed=1, count=400, text=True)
    assert {assert_refused_or_lossless(zen, data) for data in damaged} == {True, False}
