"""MMS: the script that cuts a morph mesh's vertex animations out of ASC files."""

from dataclasses import dataclass, field

from .script import (
    FLAGS,
    INTEGER,
    NUMBER,
    STRING,
    Definition,
    Opening,
    Script,
    Statement,
    Value,
    labelled,
)


class MorphMesh(Opening):
    KEYWORD = "morphMesh"


class MorphRef(Statement):
    KEYWORD = "morphRef"
    source = Value(STRING, "")


class MorphAni(Definition):
    """Flags: L loops, D picks frames at random, S is a whole shape, R becomes the reference."""

    KEYWORD = "morphAni"
    layer = Value(INTEGER, 1)
    blend_in = Value(NUMBER, 0.0)
    hold_time = Value(NUMBER, -1.0)  # seconds; -1 holds it for ever
    blend_out = Value(NUMBER, 0.0)
    flags = Value(FLAGS, "")
    source = Value(STRING, "")
    first_frame = Value(INTEGER, 0)
    last_frame = Value(INTEGER, -1)
    fps = Value(labelled("SPD"), 25.0)


def _new_script() -> list[Statement]:
    return [MorphMesh.new(), Statement("{"), Statement("}")]


@dataclass(eq=False)
class Document(Script):
    statements: list[Statement] = field(default_factory=_new_script)

    KINDS = (MorphMesh, MorphRef, MorphAni)

    @property
    def reference(self) -> str:
        """The ASC file with the mesh at rest; empty if the script names none."""
        found = self.first(MorphRef)
        return found.source if found else ""

    @reference.setter
    def reference(self, source: str) -> None:
        (self.first(MorphRef) or self.insert_after([MorphMesh], MorphRef.new())).source = source

    @property
    def animations(self) -> tuple[MorphAni, ...]:
        return self.all(MorphAni)

    def add(self, animation: MorphAni) -> MorphAni:
        return self.insert_after([MorphAni, MorphRef, MorphMesh], animation)


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    return {
        "name": document.name,
        "reference": document.reference,
        "animations": [animation.name for animation in document.animations],
        "sources": sorted({animation.source for animation in document.animations}),
    }
