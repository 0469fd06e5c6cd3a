"""Where Morrowind and OpenMW keep their files: loose ones win, then archives from last to first."""

import os
import re
import sys
from collections import defaultdict
from itertools import count, takewhile
from pathlib import Path

from ..files.installation import Installation, Mount
from ..files.lookup import Lookup
from ..files.stores import documents_folder
from ..game.installation import FolderLayout, ini_values, lines_of

_INI, _CFG = "Morrowind.ini", "openmw.cfg"
_OWN_ARCHIVES = ("morrowind.bsa", "tribunal.bsa", "bloodmoon.bsa")
_QUOTED = re.compile(r'"((?:&.|[^"&])*)')
_TOKEN = re.compile(r"(\?\w+\?)[/\\]?(.*)")


def _read(path: Path, lookup: Lookup) -> Installation:
    if lookup.is_file(path) and path.suffix.lower() == ".cfg":
        return _read_openmw(path, lookup)
    root = path.parent if lookup.is_file(path) else path
    ini = lookup.first_file([root], [_INI])
    if not ini and (cfg := lookup.first_file([root], [_CFG])):
        return _read_openmw(cfg, lookup)
    data = lookup.find(root, "Data Files") or root
    archives = _listed_archives(ini, data, lookup) if ini else _all_archives(data, lookup)
    mounts = [Mount(each) for each in (data, *reversed(archives))]
    return Installation(root, mounts, data, is_mod=not LAYOUT.is_installed_in(root, lookup))


def _listed_archives(ini: Path, data: Path, lookup: Lookup) -> list[Path]:
    """They count by their numbers, up to the first gap."""
    values = ini_values(ini, "archives", lookup)
    names = list(takewhile(bool, (values.get(f"archive {number}", "") for number in count())))
    own = lookup.first_file([data], _OWN_ARCHIVES[:1])
    return [*filter(None, [own]), *_archives_named(names, [data], ini, lookup)]


def _all_archives(data: Path, lookup: Lookup) -> list[Path]:
    """Where nothing lists them, the game's own come first, in their usual order."""
    own = filter(None, (lookup.first_file([data], [name]) for name in _OWN_ARCHIVES))
    return list(dict.fromkeys([*own, *lookup.ending_with(data, ".bsa")]))


def _archives_named(names: list[str], folders: list[Path], by: Path, lookup: Lookup) -> list[Path]:
    found = {name: lookup.first_file(folders, [name]) for name in names}
    missing = (name for name, path in found.items() if not path)
    lookup.problems += [f'{by} lists the archive "{name}", which is missing' for name in missing]
    return [path for name in names if (path := found[name])]


def _read_openmw(cfg: Path, lookup: Lookup) -> Installation:
    folders: dict[str, list[Path]] = defaultdict(list)
    names: list[str] = []
    files = [cfg]
    for file in files:
        values: dict[str, list[str]] = defaultdict(list)
        for key, _, value in (line.partition("=") for line in lines_of(file, lookup, "utf-8")):
            values[key.strip().lower()].append(value.strip())
        for key in ("data", "data-local"):
            kept = [] if key in values["replace"] else folders[key]
            folders[key] = kept + _folders(values[key], file, lookup)
        names = [] if "fallback-archive" in values["replace"] else names
        names += [name.strip('"') for name in values["fallback-archive"]]
        for folder in _folders(values["config"], file, lookup):
            if (other := lookup.first_file([folder], [_CFG])) and other not in files:
                files.append(other)
    data = [*folders["data-local"][-1:], *reversed(folders["data"])]
    archives = _archives_named(names, data, cfg, lookup)
    empty = (each for each in folders["data"] if not lookup.listing(each))
    lookup.problems += [
        f"{cfg} lists the folder {each}, which is missing or empty" for each in empty
    ]
    mounts = [Mount(each) for each in (*data, *reversed(archives))]
    return Installation(cfg.parent, mounts, data[0] if data else cfg.parent)


def _folders(values: list[str], cfg: Path, lookup: Lookup) -> list[Path]:
    folders = []
    for value in filter(None, values):
        start = cfg.parent
        if quoted := _QUOTED.match(value):
            value = re.sub("&(.)", r"\1", quoted[1])
        if token := _TOKEN.match(value):
            known = _user_folders()
            if lookup.first_file([cfg.parent], ["openmw.exe", "openmw"]):
                known["?local?"] = cfg.parent
            if token[1] not in known:
                lookup.problems.append(f'{cfg}: skipped "{value}", since {token[1]} is not known')
                continue
            start, value = known[token[1]], token[2]
        folders.append(Path(os.path.normpath(start / value.replace("\0", "").replace("\\", "/"))))
    return folders


def _user_folders() -> dict[str, Path]:
    home = Path.home()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "openmw")
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share", "openmw")
    if sys.platform == "win32":
        config = data = documents_folder() / "My Games/OpenMW"
    elif sys.platform == "darwin":
        config = home / "Library/Preferences/openmw"
        data = home / "Library/Application Support/openmw"
    return {"?userconfig?": config, "?userdata?": data}


def _openmw_places() -> list[Path]:
    flatpak = Path.home() / ".var/app/org.openmw.OpenMW/config/openmw"
    return [_user_folders()["?userconfig?"], flatpak]


LAYOUT = FolderLayout(
    marks=(_INI, _CFG, "Data Files/Morrowind.esm", "Data Files/Morrowind.bsa"),
    read=_read,
    archives=(".bsa",),
    store_names=("Morrowind", "The Elder Scrolls III Morrowind GOTY"),
    settings=(".ini", ".cfg"),
    data_folder="data files",
    top_folders=("meshes",),
    other_places=_openmw_places,
    installing_a_mod="copy the Mod Folder's files into Data Files, "
    "or name the folder in a data= line of openmw.cfg",
    after_packing="Put {name} into Data Files, and list it under [Archives] in Morrowind.ini, "
    "or as a fallback-archive in openmw.cfg",
)
