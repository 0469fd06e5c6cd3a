"""Which format a file is, and where its bytes come from."""

from pathlib import Path, PurePath

import pytest
from oldbones.core import FormatError, formats
from oldbones.core.context import Context
from oldbones.core.files.lookup import Lookup
from oldbones.core.formats import FileType, file_type, target_type
from oldbones.core.game.declaration import Format, Game
from oldbones.core.morrowind import textures


@pytest.fixture
def rivals(monkeypatch):
    def kind(key):
        format = Format((".two",), f"{key} mesh", lambda head: head.startswith(key.encode()))
        return FileType(Game(key, key.title(), (format,)), format)

    monkeypatch.setitem(formats.FILE_TYPES, ".two", [kind("red"), kind("blue")])
    return formats.FILE_TYPES[".two"]


def test_the_first_bytes_decide_where_games_share_an_extension(rivals, tmp_path):
    (path := tmp_path / "a.TWO").write_bytes(b"blue and more")
    assert file_type(path) is rivals[1]
    assert file_type(path, b"red") is rivals[0]
    with pytest.raises(FormatError, match="does not start like Red's red mesh or Blue's"):
        file_type(path, b"green")


def test_the_game_decides_for_a_file_that_is_to_be_written(rivals):
    assert target_type(Path("a.two"), rivals[1].game) is rivals[1]
    with pytest.raises(FormatError, match="Name the game: red or blue"):
        target_type(Path("a.two"))


class InMemory:
    def __init__(self, files):
        self.files = files

    def names(self, folder):
        paths = (each for path in self.files for each in (path, *path.parents))
        return [each.name for each in paths if each.parent == folder and each.name]

    def is_file(self, path):
        return path in self.files

    def read(self, path, limit=None):
        return self.files[path][:limit]


def test_a_game_finds_files_that_are_on_no_disk():
    data = Path("Data Files").absolute()
    lookup = Lookup(storage=InMemory({PurePath(data / "Textures/Oak.DDS"): b"DDS "}))
    found = textures.find("oak.tga", Context(data / "Meshes/bow.nif", lookup=lookup))
    assert lookup.read(found.path) == b"DDS "
