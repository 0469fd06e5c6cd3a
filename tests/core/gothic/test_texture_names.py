"""What a texture's name and path mean, and where it is found."""

import pytest
from oldbones.core.context import Context
from oldbones.core.gothic import texture_names, textures


@pytest.mark.parametrize("name", ["wood.tga", "C:\\art\\Wood.png", "_compiled/WOOD-C.TEX", "wood"])
def test_the_game_knows_a_texture_by_its_stem(name):
    assert texture_names.game_name(name) == "WOOD.TGA"


def test_only_a_letter_with_a_number_is_a_channel():
    assert texture_names.channels("Hum_Body_V12_C3.tga") == {"V": 12, "C": 3}
    assert texture_names.channels("WALL_01_AB2_A1X.TGA") == {}
    assert texture_names.set_member("Hum_Body_V12_C3.tga", "V", 0) == "HUM_BODY_V0_C3.TGA"


def test_hints_come_from_below_the_textures_folder():
    found = texture_names.hints("D:\\32bit\\Textures\\Sky_NoMip\\512\\SUN_16bit.tga")
    assert [hint.partition(":")[0] for hint in found] == ["16bit", "nomip", "512"]


def test_a_mods_own_texture_comes_before_the_games_and_a_compiled_one_before_its_tga(tmp_path):
    names = [
        "mod/Textures/_compiled/wood-c.tex",
        "mod/Textures/house/Wood.TGA",
        "game/_work/Data/Textures/_compiled/WOOD-C.TEX",
    ]
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True)
        path.touch()
    for path in paths:
        context = Context(tmp_path / "mod/Meshes/HUT.MRM", data_folders=[tmp_path / "game"])
        assert textures.locate("..\\maps\\WOOD.TGA", context) == path
        path.unlink()
