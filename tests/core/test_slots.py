import pytest
from oldbones.core.scene.slots import follow_slots


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [
        ("ABA", "ABA", [0, 1, 2]),
        ("ABA", "BAA", [1, 0, 2]),
        ("ABA", "BA", [1, 2]),
        ("ABA", "AB", [0, 1]),
        ("AB", "BB", [0, 1]),
        ("AB", "ABA", [0, 1, None]),
        ("AB", "CAB", [None, 0, 1]),
        ("ABC", "CA", [2, 0]),
        ("", "A", [None]),
    ],
)
def test_rows_follow_their_slots(old, new, places):
    assert follow_slots(old, new) == places
