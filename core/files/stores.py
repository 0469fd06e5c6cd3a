"""The folders into which Steam and GOG install games."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

_LIBRARY = re.compile(r'"path"\s+"((?:\\.|[^"\\])*)"')
_STEAM_IN_HOME = (
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "Library/Application Support/Steam",
)
_GOG_IN_HOME = ("GOG Games", "Games/Heroic", "Games", ".wine/drive_c/GOG Games")
_PUBLISHERS = ("GOG Galaxy/Games", "GOG.com", "Bethesda Softworks", "Rockstar Games", "JoWooD")


def store_folders() -> list[Path]:
    """Each may hold the folders of games. Most do not exist."""
    home = Path.home()
    variables = ("ProgramFiles(x86)", "ProgramFiles")
    programs = [Path(os.environ[name]) for name in variables if name in os.environ]
    steams = [*(home / name for name in _STEAM_IN_HOME), *(each / "Steam" for each in programs)]
    steams += _registered(r"Software\Valve\Steam", "SteamPath")
    libraries = [library for steam in steams for library in (steam, *_other_libraries(steam))]
    return [
        *(library / "steamapps/common" for library in libraries),
        *(home / name for name in _GOG_IN_HOME),
        *(Path(each.anchor, "GOG Games") for each in programs),
        *(each / name for each in programs for name in _PUBLISHERS),
    ]


def documents_folder() -> Path:
    """Windows lets the user move it, and OneDrive does."""
    key = r"Software\Microsoft\Windows\CurrentVersion\Explorer\Shell Folders"
    return next(iter(_registered(key, "Personal")), Path.home() / "Documents")


def _other_libraries(steam: Path) -> list[Path]:
    """Those on other drives."""
    with suppress(OSError):
        text = (steam / "steamapps/libraryfolders.vdf").read_text("utf-8", "replace")
        return [Path(path.replace("\\\\", "\\")) for path in _LIBRARY.findall(text)]
    return []


def _registered(key: str, name: str) -> list[Path]:
    """The path that Windows keeps for the user under this name, if any."""
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return [Path(winreg.QueryValueEx(opened, name)[0])]
    return []
