"""IPL: where the game places its models."""

from dataclasses import dataclass, field

from ... import text
from ...errors import FormatError
from ...text.words import Value, Vector, floats, whole
from .sections import SectionFile, read_into, serialise

__all__ = ["Document", "Instance", "parse", "serialise", "summarise"]

_COLUMNS = 12
_LATER_GAMES = {13: "Vice City", 11: "San Andreas"}


@dataclass(slots=True)
class Instance:
    id: int
    model: str
    position: Vector = (0.0, 0.0, 0.0)
    scale: Vector = (1.0, 1.0, 1.0)
    quaternion: Vector = (0.0, 0.0, 0.0, 1.0)
    """x, y, z, w of the inverse of the model's rotation."""
    spelling: str | None = field(default=None, compare=False, repr=False)

    def columns(self, section: str) -> list[Value]:
        if section != "inst":
            raise FormatError(f'a placement belongs in "inst", not in "{section}"')
        return [
            whole(self.id, "the id"),
            self.model,
            *floats(self.position, 3, "a position"),
            *floats(self.scale, 3, "a scale"),
            *floats(self.quaternion, 4, "a quaternion"),
        ]


class Document(SectionFile[Instance]):
    TYPED = ("inst",)

    @property
    def instances(self) -> tuple[Instance, ...]:
        return self.records()

    def add(self, *instances: Instance) -> None:
        self.section("inst").rows.extend(instances)

    @staticmethod
    def read_row(section: str, words: list[str], spelling: str) -> Instance:
        if len(words) != _COLUMNS:
            game = _LATER_GAMES.get(len(words))
            found = f"{len(words)}, as in {game}, whose maps are not opened" if game else len(words)
            raise FormatError(f'an "inst" row of GTA III has {_COLUMNS} columns; this has {found}')
        numbers = text.parse_floats(words[2:])
        model_id = whole(text.parse_int(words[0]), "the id")
        return Instance(model_id, words[1], numbers[:3], numbers[3:6], numbers[6:], spelling)


def parse(data: bytes) -> Document:
    if data.startswith(b"bnry"):
        raise FormatError("this is a binary IPL of San Andreas; only GTA III's text is opened")
    return read_into(Document(), data)


def summarise(document: Document) -> dict[str, object]:
    models = {instance.model.lower() for instance in document.instances}
    return {"rows": document.row_counts(), "models": len(models)}
