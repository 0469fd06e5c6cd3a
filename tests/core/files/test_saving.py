"""The plan for a set of files, and that it is carried out wholly or not at all."""

import pytest
from oldbones.core.changes.entries import merge_entries
from oldbones.core.errors import ConflictError, FormatError
from oldbones.core.files.plan import Known, Output, carry_out, plan
from oldbones.core.files.saving import digest, write_all
from support.failures import FAILURES, contents, failing

pytestmark = pytest.mark.windows

OWN = {"known": Known(digest(b"known"), b"known"), "is_source": True}
NAMED = {"is_named": True}
REFUSED = "refused"


@pytest.mark.parametrize(
    ("ours", "theirs", "facts", "result"),
    [
        (b"known", b"theirs", OWN, b"theirs"),
        (b"known", None, OWN, None),
        (b"known", None, OWN | NAMED, b"known"),
        (b"known", b"theirs", OWN | NAMED, REFUSED),
        (b"ours", b"known", OWN, b"ours"),
        (b"ours", None, OWN, b"ours"),
        (b"ours", b"ours", OWN, b"ours"),
        (b"ours", b"theirs", OWN, REFUSED),
        (b"ours", b"theirs", OWN | NAMED, REFUSED),
        (b"ours", None, {}, b"ours"),
        (b"ours", b"ours", {}, b"ours"),
        (b"ours", b"theirs", NAMED, b"ours"),
        (b"ours", b"theirs", {}, REFUSED),
    ],
)
def test_what_becomes_of_a_file(ours, theirs, facts, result, tmp_path):
    path, other = tmp_path / "a.nif", tmp_path / "b.nif"
    if theirs:
        path.write_bytes(theirs)
    steps = plan([Output(other, b"new"), Output(path, ours, **facts)])
    if result != REFUSED:
        carry_out(steps, overwrite=False)
        assert contents(tmp_path).get("a.nif") == result
        return
    with pytest.raises(ConflictError, match=r"a\.nif.*Nothing was written.*Overwrite"):
        carry_out(steps, overwrite=False)
    assert contents(tmp_path) == {"a.nif": theirs}
    (tmp_path / "a.nif.bak").write_bytes(b"older")
    carry_out(steps, overwrite=True)
    kept = {"a.nif.bak": b"older", "a.nif.bak1": theirs}
    assert contents(tmp_path) == {"a.nif": ours, "b.nif": b"new", **kept}


def test_a_refusal_names_every_conflict(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(b"theirs")
    with pytest.raises(ConflictError) as caught:
        carry_out(plan(Output(tmp_path / name, b"ours") for name in "abc"), overwrite=False)
    assert [path.name for path in caught.value.files] == ["a", "b"]


def test_files_and_folders_are_found_in_any_letter_case(tmp_path):
    (tmp_path / "Textures").mkdir()
    (tmp_path / "Textures/OAK.TGA").write_bytes(b"old")
    outputs = [
        Output(tmp_path / f"textures/{name}.tga", b"new", **NAMED) for name in ("oak", "elm")
    ]
    carry_out(plan(outputs), overwrite=False)
    assert contents(tmp_path) == {"Textures/OAK.TGA": b"new", "Textures/elm.tga": b"new"}


def test_two_new_files_may_not_differ_in_letter_case_alone(tmp_path):
    with pytest.raises(FormatError, match="two different files"):
        plan([Output(tmp_path / "Walk.ani", b"1"), Output(tmp_path / "walk.ani", b"2")])


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_at_any_file_operation_leaves_all_old_or_all_new(failure, tmp_path):
    old = {"a": b"1", "b": b"2", "c": b"3"}
    new = {"a": b"4", "new/d": b"5", "b": b"6", "c": b"7"}
    write_all({tmp_path / name: data for name, data in old.items()})
    for number in range(100):
        with failing(number, failure) as attempt:
            write_all({tmp_path / name: data for name, data in new.items()}, backup=True)
        if contents(tmp_path) != old:
            break
        assert attempt.failed and not (tmp_path / "new").exists()
    assert number > 15
    assert contents(tmp_path) == new | {f"{name}.bak": data for name, data in old.items()}


def test_entries_merge_unless_one_changed_on_both_sides():
    base = {"kept": 0, "ours": 0, "theirs": 0, "both": 0, "gone": 0}
    ours = {"kept": 0, "ours": 1, "theirs": 0, "both": 3, "new": 1}
    theirs = base | {"theirs": 2, "both": 3, "other": 2}
    assert merge_entries(base, ours, theirs) == (["ours", "new"], ["gone"])
    assert merge_entries(None, ours, theirs) == (["ours", "theirs", "new"], [])
    with pytest.raises(ConflictError, match='"gone" changed both'):
        merge_entries(base, ours, theirs | {"gone": 2})
    assert merge_entries(base, ours, theirs | {"gone": 2}, True) == (["ours", "new"], ["gone"])
