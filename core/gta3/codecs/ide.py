"""IDE: the models that the game knows, with their textures, draw distances and flags."""

from dataclasses import dataclass, field

from ... import text
from ...errors import FormatError
from ...text.words import MAX_INTEGER, Value, Vector, whole
from .sections import SectionFile, read_into, serialise

__all__ = ["Definition", "Document", "parse", "serialise", "summarise"]

MAX_DISTANCES = 3
_OTHER_MODELS = ("cars", "peds", "hier")


@dataclass(slots=True)
class Definition:
    id: int
    model: str
    txd: str = "generic"
    distances: Vector = (300.0,)
    flags: int = 0
    hours: tuple[int, int] | None = None
    """When a timed object appears and disappears. After a change, call `Document.regroup`."""
    counted: bool = True
    """False where the row leaves out the number of distances, as it may for just one."""
    spelling: str | None = field(default=None, compare=False, repr=False)

    @property
    def section(self) -> str:
        return "objs" if self.hours is None else "tobj"

    def columns(self, section: str) -> list[Value]:
        name, count = text.shown(self.model), len(self.distances)
        if section != self.section:
            raise FormatError(f'{name} belongs in "{self.section}", not in "{section}"')
        if not 1 <= count <= MAX_DISTANCES:
            raise FormatError(f"{name} has {count} draw distances. Give it 1 to {MAX_DISTANCES}")
        return [
            whole(self.id, "the id"),
            self.model,
            self.txd,
            *([count] if self.counted or count > 1 else []),
            *map(float, self.distances),
            whole(self.flags, "the flags"),
            *(whole(hour, "an hour") for hour in self.hours or ()),
        ]


class Document(SectionFile[Definition]):
    TYPED = ("objs", "tobj")

    @property
    def definitions(self) -> tuple[Definition, ...]:
        return self.records()

    def other_ids(self) -> dict[int, str]:
        """Those of vehicles, people and cutscene objects, each with its section."""
        return {
            int(word): section.name
            for section in self.sections
            if section.name in _OTHER_MODELS
            for word in section.first_words()
            if word.isdecimal() and len(word) <= len(str(MAX_INTEGER))
        }

    def add(self, *definitions: Definition) -> None:
        for definition in definitions:
            self.section(definition.section).rows.append(definition)

    def regroup(self) -> None:
        """Move the rows that have gained or lost their hours between `objs` and `tobj`."""
        rows = ((section.name, row) for section in self.sections for row in section.rows)
        strays = [row for name, row in rows if not isinstance(row, str) and row.section != name]
        self.remove(*strays)
        self.add(*strays)

    @staticmethod
    def read_row(section: str, words: list[str], spelling: str) -> Definition:
        least = 7 if section == "tobj" else 5
        count = len(words) - least
        if not 0 <= count <= MAX_DISTANCES:
            allowed = f"{least} to {least + MAX_DISTANCES} columns"
            raise FormatError(f'a row of "{section}" has {allowed}; this has {len(words)}')
        if count and text.parse_int(words[3]) != count:
            raise FormatError(f"the row declares {words[3]} draw distances, but has {count}")
        flags_at = 4 + count
        distances = text.parse_floats(words[4:flags_at] if count else words[3:4])
        model_id, flags, *times = [
            whole(text.parse_int(word), "a value") for word in (words[0], *words[flags_at:])
        ]
        hours = (times[0], times[1]) if times else None
        return Definition(
            model_id, words[1], words[2], distances, flags, hours, count > 0, spelling
        )


def parse(data: bytes) -> Document:
    return read_into(Document(), data)


def summarise(document: Document) -> dict[str, object]:
    ids = [definition.id for definition in document.definitions]
    return {
        "rows": document.row_counts(),
        "ids": [min(ids), max(ids)] if ids else [],
        "texture_dictionaries": sorted({each.txd.lower() for each in document.definitions}),
    }
