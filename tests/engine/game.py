"""The least game that OpenMW starts: settings, a player, one room, and an activator a model."""

import struct
from pathlib import Path

_GLOBALS = ("gamehour", "day", "month", "year", "dayspassed", "timescale", "chargenstate")
_SKILLS, _MAGIC_EFFECTS = 27, 143


def _field(tag, value):
    data = value.encode("cp1252") + b"\0" if isinstance(value, str) else value
    return tag.encode() + struct.pack("<I", len(data)) + data


def _record(tag, **fields):
    body = b"".join(_field(name, value) for name, value in fields.items())
    return tag.encode() + struct.pack("<III", len(body), 0, 0) + body


def _number(value):
    return struct.pack("<i", value)


def _setting(name, value):
    if name[0] == "f":
        return _record("GMST", NAME=name, FLTV=struct.pack("<f", float(value)))
    if name[0] == "i":
        return _record("GMST", NAME=name, INTV=_number(int(value)))
    return _record("GMST", NAME=name, STRV=name)


def master_file(models):
    rows = Path(__file__).with_name("game_settings.tsv").read_text().splitlines()
    skill = struct.pack("<2i4f", 0, 0, 1, 1, 1, 1)
    effect = struct.pack("<if4i3f", 0, 1, 0, 0, 0, 0, 1, 1, 1)
    race = struct.pack("<30i4fi", *[-1, 0] * 7, *[50] * 16, 1, 1, 1, 1, 1)
    career = struct.pack("<15i", 0, 1, 0, *range(10), 1, 0)
    stats = struct.pack("<h35Bx3H3Bxi", 1, *[50] * 35, 99, 99, 99, 50, 0, 0, 0)
    light = b"\xff\xff\xff\0" + bytes(4) + b"\x30\x30\x30\0" + bytes(4)
    player = {"RNAM": "race", "CNAM": "class", "NPDT": stats, "FLAG": _number(8)}
    records = [
        *(_setting(*row.split("\t")) for row in rows),
        *(_record("GLOB", NAME=name, FNAM=b"f", FLTV=struct.pack("<f", 1)) for name in _GLOBALS),
        *(_record("SKIL", INDX=_number(index), SKDT=skill) for index in range(_SKILLS)),
        *(_record("MGEF", INDX=_number(index), MEDT=effect) for index in range(_MAGIC_EFFECTS)),
        _record("RACE", NAME="race", FNAM="race", RADT=race),
        _record("CLAS", NAME="class", FNAM="class", CLDT=career),
        _record("NPC_", NAME="player", FNAM="player", **player),
        _record("CELL", NAME="room", DATA=struct.pack("<3i", 1, 0, 0), AMBI=light),
        *(_record("ACTI", NAME=f"model{n}", MODL=at, FNAM="") for n, at in enumerate(models, 1)),
    ]
    header = struct.pack("<fi32s256si", 1.3, 1, b"", b"", len(records))
    return _record("TES3", HEDR=header) + b"".join(records)
