"""The first line and version number of a NIF, and the refusal of other games' files."""

from ....binary import U32, Reader

HEADER = b"NetImmerse File Format, Version 4.0.0.2"
VERSION = 0x04000002
MAX_HEADER_LENGTH = 128

# The game also loads 4.0.0.0, whose blocks are the same.
_READABLE = (VERSION, 0x04000000)
_GAMES = {
    "4.1.0.12": "Dark Age of Camelot",
    "4.2.1.0": "Dark Age of Camelot",
    "4.2.2.0": "Dark Age of Camelot or Civilization IV",
    "10.0.1.0": "Oblivion or Civilization IV",
    "10.0.1.2": "Oblivion",
    "10.1.0.101": "Oblivion",
    "10.1.0.106": "Oblivion",
    "10.2.0.0": "Oblivion or Civilization IV",
    "20.0.0.4": "Oblivion or Civilization IV",
    "20.0.0.5": "Oblivion",
    "20.2.0.7": "Skyrim or Fallout",
}


def read_header(reader: Reader) -> tuple[bytes, int]:
    start = reader.data[:MAX_HEADER_LENGTH]
    if not start.startswith((b"NetImmerse File Format", b"Gamebryo File Format")):
        raise reader.error('this is not a NIF: it does not start with "NetImmerse File Format"')
    if b"\n" not in start:
        raise reader.error("the first line has no end. The file is cut off or damaged")
    line = reader.until(b"\n")
    offset, version = reader.offset, reader.read(U32)
    if version not in _READABLE:
        number = ".".join(map(str, version.to_bytes(4, "big")))
        game = f", from {_GAMES[number]}" if number in _GAMES else ""
        cause = f"this NIF is version {number}{game}. Oldbones opens Morrowind's, version 4.0.0.2"
        raise reader.error(cause, offset)
    return line, version
