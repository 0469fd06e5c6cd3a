"""Each game's files are found as the game finds them."""

import pytest
from oldbones.core.context import Context
from oldbones.core.files.lookup import Lookup
from oldbones.core.formats import GAMES
from oldbones.core.gothic import folders as gothic_folders
from oldbones.core.gothic import textures as gothic_textures
from oldbones.core.installations import game_at, layout_of, usual_installations
from oldbones.core.morrowind import textures as morrowind_textures
from oldbones.core.morrowind.adapter import nif
from oldbones.core.painkiller import textures as painkiller_textures
from support.archives import loose, packed

pytestmark = pytest.mark.windows


def mounted(game, path, lookup=None):
    installation = layout_of(GAMES[game]).at(path, lookup or Lookup())
    return [mount.path.name for mount in installation.mounts]


def morrowind(root, ini=b"[Archives]\r\nArchive 0=Tribunal.bsa\r\n"):
    for name in ("Morrowind", "Tribunal", "Bloodmoon", "Unlisted"):
        files = ("textures/fur.dds", "meshes/r/xrat.nif", "meshes/r/xrat.kf", f"{name}.txt")
        packed(root / f"Data Files/{name}.bsa", dict.fromkeys(files, name.encode()))
    return loose(root, {"Morrowind.ini": ini})


INI = "[General]\nArchive 2=Unlisted.bsa\n[ archives ]\nArchive 1 = tribunal.BSA ; late\n\n"
INI += "ARCHIVE 0=Bloodmoon.bsa\nArchive 3=Unlisted.bsa"


@pytest.mark.parametrize("chosen", ["", "Data Files", "Morrowind.ini"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_morrowinds_archives_count_by_their_numbers_up_to_a_gap(chosen, encoding, tmp_path):
    root = morrowind(tmp_path, INI.encode(encoding))
    order = ["Data Files", "Tribunal.bsa", "Bloodmoon.bsa", "Morrowind.bsa"]
    assert mounted("morrowind", root / chosen) == order


def test_a_model_in_an_archive_gets_the_files_that_win_in_its_installation(tmp_path):
    data = morrowind(tmp_path / "game") / "Data Files"
    mod = tmp_path / "mod"

    def found():
        context = Context(data / "Morrowind.bsa/meshes/r/xrat.nif", data_folders=[mod])
        return [morrowind_textures.find("fur.tga", context).path, *nif.animation_files(context)]

    names = ["textures/fur.dds", "meshes/r/xrat.kf"]
    assert found() == [data / "Tribunal.bsa" / name for name in names]
    for folder in (data, mod):
        loose(folder, dict.fromkeys(names, b""))
        assert found() == [folder / name for name in names]


def test_a_mods_model_gets_its_own_files_and_then_the_games(tmp_path):
    game = morrowind(tmp_path / "game")
    mod = loose(tmp_path / "mod", {"Meshes/R/xrat.nif": b""})
    packed(mod / "mod.bsa", {"textures/fur.dds": b""})
    context = Context(mod / "Meshes/R/xrat.nif", data_folders=[game])
    assert morrowind_textures.find("fur.tga", context).path == mod / "mod.bsa/textures/fur.dds"
    assert nif.animation_files(context) == [game / "Data Files/Tribunal.bsa/meshes/r/xrat.kf"]


def test_openmw_puts_later_folders_first_and_every_folder_before_the_archives(tmp_path):
    data = morrowind(tmp_path / "game") / "Data Files"
    first = 'data=dropped\nconfig="../more"\nfallback-archive=Morrowind.bsa\n'
    second = f"""replace=data
# data=comment
data = "{data}" ignored
data="rock && &"roll&""
data-local=top
data=?global?data
Data=last#one
fallback-archive="tribunal.bsa"
fallback-archive=Gone.bsa
config=../user
"""
    loose(tmp_path, {"user/openmw.cfg": first.encode(), "more/openmw.cfg": second.encode()})
    folders = ["top", "last#one", 'rock & "roll"', "Data Files"]
    for chosen in ("user", "user/openmw.cfg"):
        order = mounted("morrowind", tmp_path / chosen, lookup := Lookup())
        assert order == [*folders, "Tribunal.bsa", "Morrowind.bsa"]
        assert "?global?" in lookup.problems[0] and "Gone.bsa" in lookup.problems[1]
        assert "last#one, which is missing" in lookup.problems[-1]


def test_a_damaged_archive_is_reported_and_the_others_still_count(tmp_path):
    data = loose(morrowind(tmp_path) / "Data Files", {"Tribunal.bsa": b"cut"})
    context = Context(data / "meshes/a.nif")
    assert morrowind_textures.find("fur.dds", context).path.parts[-3] == "Morrowind.bsa"
    assert ["Tribunal.bsa" in each for each in context.lookup.problems] == [True]


def gothic(root):
    texture = "_work/Data/Textures/_compiled/WOOD-C.TEX"
    packed(root / "Data/Textures.vdf", {texture: b"", "_work/Data/Anims/A.ASC": b""}, date=2)
    packed(root / "Data/Zebra.vdf", {texture: b""}, date=1)
    packed(root / "Data/Patch.mod", {"odd/place/WOOD-C.TEX": b""}, date=3)
    packed(root / "Data/modvdf/Waiting.mod", {texture: b""}, date=4)
    return loose(root, {texture: b"", "System/My.ini": b"[FILES]\nVDF=waiting.mod other.mod"})


def test_gothics_newest_archive_wins_and_any_beats_a_loose_file(tmp_path):
    root = gothic(tmp_path / "Gothic")
    order = ["Patch.mod", "Textures.vdf", "Zebra.vdf", "Gothic"]
    assert mounted("gothic", root) == order
    assert mounted("gothic", root / "System/My.ini") == ["Waiting.mod", *order]
    for opened in ("_work/Data/Textures/_compiled/A.MRM", "Data/Zebra.vdf/A.MRM"):
        context = Context(root / opened)
        assert gothic_textures.locate("wood.tga", context).parts[-4] == "Patch.mod"
        source = gothic_folders.find_source(context, "a")
        assert source == root / "Data/Textures.vdf/_WORK/DATA/ANIMS/A.ASC"
    loose(root, {"VDFS.CFG": b"[VDFS]\r\ndata\\*.VDF\r\n[END]\r\n"})
    assert mounted("gothic", root) == order[1:]


def test_painkiller_takes_loose_files_then_mods_then_the_highest_patch(tmp_path):
    data, name = tmp_path / "Data", "Models/skin.dds"
    packed(data / "Models.pak", {"imp.pkmdl": b""})
    places = ["Textures.pak", "Textures2.pak", "Textures10.pak", "my.pkm/Textures", "Textures"]
    for place in places:
        archive, _, folder = place.partition("/")
        files = {f"{folder}/{name}".lstrip("/"): b""}
        (packed if "." in archive else loose)(data / archive, files)
        context = Context(data / "Models.pak/imp.pkmdl")
        assert painkiller_textures.find("skin", context).path == data / place / name


@pytest.mark.parametrize(
    ("game", "mark"),
    [
        ("morrowind", "Morrowind.ini"),
        ("gothic", "system/GOTHIC2.EXE"),
        ("painkiller", "Bin/Painkiller.exe"),
        ("gta3", "models/gta3.img"),
        ("parkan", "iron_3d.exe"),
    ],
)
def test_an_installation_is_known_and_found_in_a_steam_library(game, mark, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    common = tmp_path / "drive/steamapps/common"
    root = loose(common / layout_of(GAMES[game]).store_names[0], {mark: b""})
    assert game_at(root, Lookup()) is GAMES[game] and game_at(common, Lookup()) is None
    assert root not in usual_installations(GAMES[game])
    path = str(tmp_path / "drive").replace("\\", "\\\\")
    listed = f'"libraryfolders"\n{{\n"1"\n{{\n\t"path"\t\t"{path}"\n}}\n}}'
    loose(tmp_path, {".local/share/Steam/steamapps/libraryfolders.vdf": listed.encode()})
    assert root in usual_installations(GAMES[game])
