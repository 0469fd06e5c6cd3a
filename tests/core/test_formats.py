"""Which format a file is."""

from pathlib import Path

import pytest
from oldbones.core import FormatError, formats
from oldbones.core.formats import FileType, file_type, target_type
from oldbones.core.game.declaration import Format, Game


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
