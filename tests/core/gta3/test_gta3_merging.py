"""Three versions of an IDE, IPL or COL made into one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oldbones.core.errors import ConflictError
from oldbones.core.gta3.formats import CODE
from support.gta3_samples import COL, IDE, IPL, col_model


def merged(extension, base, ours, theirs, prefer_ours=False):
    role = CODE.roles[extension]
    documents = (data and role.codec.parse(data) for data in (base, ours, theirs))
    return role.codec.serialise(role.merge(*documents, prefer_ours))


def inst(*rows):
    """Each row is a model and its x."""
    lines = (f"7, {model}, {x}, 0, 0, 1, 1, 1, 0, 0, 0, 1\n" for model, x in map(str.split, rows))
    return f"inst\n{''.join(lines)}end\n".encode()


BASE = inst("a 1", "a 2", "b 3", "a 4")


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ("a 1,a 9,b 3,a 4", "c 0,a 8,a 2,b 3,a 4", "c 0,a 8,a 9,b 3,a 4"),
        ("a 1,a 9,b 3,a 4", "a 4,b 3,a 2,a 1", "a 4,b 3,a 9,a 1"),
        ("a 2,b 3,a 4,d 5", "a 1,a 2,a 4,e 6", "a 2,a 4,e 6,d 5"),
        ("a 2,b 3,a 4,d 5", "a 2,b 3,a 4,d 5", "a 2,b 3,a 4,d 5"),
        ("a 2.5,b 3,a 4", "a 2,b 3,a 4", "a 2.5,b 3,a 4"),
        ("a 1,a 2,z 3,a 4", "a 1,b 3", "a 1,z 3"),
    ],
    ids=["neighbours moved", "sorted", "added and deleted", "the same", "nearest", "renamed"],
)
def test_placements_are_followed_through_both_sides_edits(ours, theirs, result):
    ours, theirs, result = (inst(*each.split(",")) for each in (ours, theirs, result))
    assert merged(".ipl", BASE, ours, theirs) == result


@pytest.mark.parametrize("theirs", [("a 1", "a 2", "b 8", "a 4"), ("a 1", "a 2", "a 4")])
def test_a_placement_that_both_changed_is_a_conflict_which_overwrite_decides(theirs):
    versions = BASE, inst("a 1", "a 2", "b 9", "a 4"), inst(*theirs, "c 5")
    with pytest.raises(ConflictError, match="b, row 3"):
        merged(".ipl", *versions)
    rows = merged(".ipl", *versions, prefer_ours=True).splitlines()
    assert sorted(rows) == sorted(inst("a 1", "a 2", "b 9", "a 4", "c 5").splitlines())


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from([0, 1]), st.sampled_from([0, 1, None])),
        max_size=8,
    )
)
def test_edits_of_different_placements_all_survive(rows):
    def version(*sides):
        shifts = [(model, shift if side in sides else 0) for model, side, shift in rows]
        kept = ((at, model, shift) for at, (model, shift) in enumerate(shifts) if shift is not None)
        return inst(*(f"{model} {10 * at + shift}" for at, model, shift in kept))

    assert merged(".ipl", version(), version(0), version(1)) == version(0, 1)


def test_an_ipl_keeps_their_comments_and_merges_its_zones():
    ours = IPL.replace(b"10.50", b"12.50").replace(b"9, 40, 0", b"9, 8, 0")
    theirs = IPL.replace(b"0.707107\n", b"0.707107 # mine\n").replace(b"cull", b"cull\n# rain")
    both = theirs.replace(b"10.50", b"12.50").replace(b"9, 40, 0", b"9, 8, 0")
    assert merged(".ipl", IPL, ours, theirs) == both


def test_a_foreign_ipl_keeps_the_placements_of_other_models():
    assert merged(".ipl", None, inst("a 4", "c 5"), BASE) == inst("b 3", "a 4", "c 5")


def test_a_models_row_and_its_effects_are_merged_apart():
    ours = IDE.replace(b"\n103, ", b"\n200, ")
    theirs = IDE.replace(b"255, 0, 0", b"9, 0, 0").replace(b"generic", b"wood")
    assert merged(".ide", IDE, ours, theirs) == theirs.replace(b"\n103, ", b"\n200, ")
    assert merged(".ide", IDE, theirs, ours) == theirs.replace(b"\n103, ", b"\n200, ")
    with pytest.raises(ConflictError, match="2dfx: lamp"):
        merged(".ide", IDE, IDE.replace(b"255, 0, 0", b"1, 0, 0"), theirs)


def test_two_new_models_with_one_id_are_a_conflict():
    ours, theirs = (IDE + b"objs\n104, %s, a, 50, 0\nend\n" % name for name in (b"buoy", b"net"))
    with pytest.raises(ConflictError, match=r'"net" has the id 104.*"buoy"'):
        merged(".ide", IDE, ours, theirs)


def test_a_col_is_merged_by_model_in_any_letter_case():
    turned, buoy = col_model(b"lamp", (0, 1, 2)), col_model(b"buoy")
    assert merged(".col", COL, col_model() + turned, buoy + COL) == buoy + col_model() + turned
    assert merged(".col", COL, col_model(), COL + buoy) == col_model() + buoy
    assert merged(".col", None, col_model(b"LAMP"), COL) == col_model() + col_model(b"LAMP")
    with pytest.raises(ConflictError, match="lamp"):
        merged(".col", COL, col_model() + turned, col_model())
