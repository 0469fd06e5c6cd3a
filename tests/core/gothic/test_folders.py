import pytest
from oldbones.core.context import Context
from oldbones.core.gothic.folders import find_source

PLACES = ["mod/Anims/mds/", "mod/Anims/mds/bug/", "mod/Anims/asc/", "game/_work/DATA/anims/old/"]


@pytest.mark.parametrize("first", range(len(PLACES)))
def test_the_nearest_source_is_taken_whatever_path_and_case_the_script_gives(first, tmp_path):
    for place in PLACES[first:]:
        (tmp_path / place).mkdir(parents=True, exist_ok=True)
        (tmp_path / place / "WALK.asc").touch()
    context = Context(tmp_path / PLACES[0] / "Bug.mds", data_folders=[tmp_path / "game"])
    assert find_source(context, "..\\elsewhere\\Walk") == tmp_path / PLACES[first] / "WALK.asc"
