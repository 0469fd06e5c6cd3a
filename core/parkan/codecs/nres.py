"""NRes: an archive of named, typed entries, with its directory at the end."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ...archives.nres import (
    ENTRY,
    HEADER,
    MAGIC,
    MAX_ENTRIES,
    NAME_BYTES,
    VERSION,
    directory_offset,
)
from ...errors import FormatError
from ...text import code_page, shown

WEAR, MAT0, TEXM, MESH = b"WEAR", b"MAT0", b"Texm", b"MESH"

_ALIGNMENT = 8


@dataclass
class Gap:
    """Bytes that belong to no entry."""

    kept: bytes = b""
    misalignment: int = 0
    """Zeros follow until the offset is this far past a multiple of 8."""


@dataclass
class Entry:
    name: str
    type: bytes
    data: bytes = field(default=b"", repr=False)
    attributes: tuple[int, int, int] = (0, 0, 0)
    """Their meaning depends on the type."""
    after_name: bytes = b""
    """What lies in the name's field past its closing zero."""
    place: int = MAX_ENTRIES
    """Payloads are stored in this order, which may differ from the directory's."""
    gap: Gap = field(default_factory=Gap)

    @property
    def is_model(self) -> bool:
        return self.name.lower().endswith(".msh") and self.data.startswith(MAGIC)


@dataclass
class Document:
    entries: list[Entry] = field(default_factory=list)
    first_gap: Gap = field(default_factory=Gap)
    sort_index: list[int] = field(default_factory=list)
    sorted_for: list[str] = field(default_factory=list)
    """The names that `sort_index` was made for. With any others, writing makes a new index."""

    @property
    def tables(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.type == WEAR]

    @property
    def models(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_model]

    def find(self, name: str) -> Entry | None:
        key = name_key(name)
        return next((entry for entry in self.entries if name_key(entry.name) == key), None)

    def put(self, name: str, type: bytes, data: bytes) -> Entry:
        """Replace the type and data of the entry of that name, or add one."""
        entry = self.find(name)
        if entry is None:
            entry = Entry(name, type)
            self.entries.append(entry)
        entry.type, entry.data = type, data
        return entry


def name_key(name: str) -> bytes:
    """What names are compared by: the case of ASCII letters does not count."""
    return name.encode().upper()


def parse(data: bytes) -> Document:
    directory = directory_offset(data, len(data))
    document = Document()
    spans = []
    for row, values in enumerate(ENTRY.iter_unpack(data[directory:])):
        kind, first, second, size, third, name_field, offset, sort_index = values
        name, zero, after_name = name_field.partition(b"\0")
        entry = Entry(code_page.decode(name), kind, attributes=(first, second, third))
        entry.after_name = after_name.rstrip(b"\0")
        if not zero:
            raise _bad_entry(entry, "its name has no end", directory + row * ENTRY.size)
        document.entries.append(entry)
        document.sort_index.append(sort_index)
        document.sorted_for.append(entry.name)
        spans.append((offset, size, row))
    _read_payloads(document, data, spans, directory)
    return document


def _read_payloads(
    document: Document, data: bytes, spans: list[tuple[int, int, int]], directory: int
) -> None:
    gap, end = document.first_gap, HEADER.size
    for place, (offset, size, row) in enumerate(sorted(spans)):
        entry = document.entries[row]
        if offset < end or offset + size > directory:
            cause = f"its {size:,} bytes at {offset:,} overlap another part or leave the file"
            raise _bad_entry(entry, cause, directory + row * ENTRY.size)
        _fill(gap, data[end:offset], offset)
        gap, end = entry.gap, offset + size
        entry.data, entry.place = data[offset:end], place
    _fill(gap, data[end:directory], directory)


def _fill(gap: Gap, content: bytes, end: int) -> None:
    is_padding = len(content) < _ALIGNMENT and not any(content)
    gap.kept, gap.misalignment = b"" if is_padding else content, end % _ALIGNMENT


def _bad_entry(entry: Entry, cause: str, offset: int | None = None) -> FormatError:
    return FormatError(cause, offset=offset, part=f"entry {shown(entry.name)}")


def serialise(document: Document) -> bytes:
    entries = document.entries
    if len(entries) > MAX_ENTRIES:
        raise FormatError(f"the archive has {len(entries):,} entries; the limit is {MAX_ENTRIES:,}")
    data = bytearray(HEADER.size)
    _write_gap(data, document.first_gap)
    offsets = {}
    for row in sorted(range(len(entries)), key=lambda row: entries[row].place):
        offsets[row] = len(data)
        data += entries[row].data
        _write_gap(data, entries[row].gap)
    for row, sort_index in enumerate(_sort_index(document)):
        data += _directory_row(entries[row], offsets[row], sort_index)
    HEADER.pack_into(data, 0, MAGIC, VERSION, len(entries), len(data))
    return bytes(data)


def with_files(library: bytes, files: Mapping[str, bytes]) -> bytes:
    """The library with these entries replaced or added. Without one, a new library."""
    document = parse(library) if library else Document()
    for name, data in files.items():
        known = document.find(name)
        document.put(name, known.type if known else MESH if data.startswith(MAGIC) else WEAR, data)
    return serialise(document)


def _write_gap(data: bytearray, gap: Gap) -> None:
    data += gap.kept
    data += bytes((gap.misalignment - len(data)) % _ALIGNMENT)


def _sort_index(document: Document) -> list[int]:
    """For each position in the order of names, the entry that belongs there."""
    names = [entry.name for entry in document.entries]
    if names == document.sorted_for:
        return document.sort_index
    fold = case_folding(document) or bytes.lower
    return sorted(range(len(names)), key=lambda row: fold(code_page.encode(names[row])))


def case_folding(document: Document) -> Callable[[bytes], bytes] | None:
    """The letter case in which the stored index is in order, if any.

    "_" comes before small letters and after capitals, and tools differ in which they sort by.
    """
    names, order = document.sorted_for, document.sort_index
    if sorted(order) == list(range(len(names))):
        for fold in (bytes.lower, bytes.upper):
            keys = [fold(code_page.encode(names[row])) for row in order]
            if keys == sorted(keys):
                return fold
    return None


def _directory_row(entry: Entry, offset: int, sort_index: int) -> bytes:
    name = code_page.encode(entry.name)
    if len(name) >= NAME_BYTES or 0 in name:
        raise _bad_entry(entry, f"a name has at most {NAME_BYTES - 1} letters. Shorten it")
    if len(entry.type) != len(WEAR):
        raise _bad_entry(entry, "a type has four bytes")
    if not all(0 <= value < 1 << 32 for value in entry.attributes):
        raise _bad_entry(entry, "an attribute does not fit in 32 bits")
    first, second, third = entry.attributes
    name += b"\0" + entry.after_name
    return ENTRY.pack(entry.type, first, second, len(entry.data), third, name, offset, sort_index)


def _type_name(entry: Entry) -> str:
    """Some types are four letters, and others are small numbers."""
    return entry.type.decode() if entry.type.isalnum() else entry.type[::-1].hex()


def summarise(document: Document) -> dict[str, object]:
    return {
        "entries": len(document.entries),
        "types": dict(Counter(map(_type_name, document.entries))),
        "names": [entry.name for entry in document.entries],
    }
