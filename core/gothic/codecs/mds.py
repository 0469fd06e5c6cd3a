"""MDS: the script that names a model's meshes and cuts its animations out of ASC files."""

from dataclasses import dataclass, field
from math import inf
from typing import TypeVar

from .script import (
    FLAGS,
    INTEGER,
    NUMBER,
    REVERSE,
    STRING,
    Definition,
    Event,
    Opening,
    Script,
    Statement,
    Value,
    labelled,
    switch,
)

E = TypeVar("E", bound=Event)
S = TypeVar("S", bound=Statement)

# The game's own scripts have these slips.
_ATTACH = switch("ATTACH", '"ATTACH"')
_EMPTY_SLOT = switch("EMPTY_SLOT", "EMTPY_SLOT")


class Model(Opening):
    KEYWORD = "Model"


class MeshAndTree(Statement):
    KEYWORD = "meshAndTree"
    source = Value(STRING, "")
    skeleton_only = Value(switch("DONT_USE_MESH"), False)


class RegisterMesh(Statement):
    KEYWORD = "registerMesh"
    source = Value(STRING, "")


class AniEnum(Statement):
    KEYWORD = "aniEnum"


class ModelTag(Statement):
    KEYWORD = "modelTag"
    tag = Value(STRING, "DEF_HIT_LIMB")
    node = Value(STRING, "", optional=True)


class AniDisable(Statement):
    KEYWORD = "aniDisable"
    name = Value(STRING, "")


class AniMaxFps(Statement):
    KEYWORD = "aniMaxFPS"


class AniSync(Statement):
    KEYWORD = "aniSync"
    name = Value(STRING, "", optional=True)
    next = Value(STRING, "", optional=True)


class AniBatch(Statement):
    """Plays the animations of the BatchPart statements that follow it all at once."""

    KEYWORD = "aniBatch"
    name = Value(STRING, "", optional=True)


class BatchPart(Statement):
    KEYWORD = "*aniBatch"
    original = Value(STRING, "", optional=True)


def moment(event: Event) -> float:
    """Its frame, for putting events in order. A negative one is the animation's last."""
    return event.frame if event.frame >= 0 else inf


class Animation(Definition):
    """An ani, aniAlias, aniBlend or aniComb."""

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(statement for statement in self.block if isinstance(statement, Event))

    def add_event(self, event: E) -> E:
        """Ahead of the first that comes later, since the game needs them in the order of frames."""
        if not self.block:
            self.block = [Statement("{"), Statement("}")]
        end = len(self.block) - (self.block[-1].keyword == "}")
        later = (self.block.index(each) for each in self.events if moment(each) > moment(event))
        self.block.insert(next(later, end), event)
        return event


class Played(Animation):
    """Flags: M moves the model, R turns it, E waits for the layer, F flies, I idles."""

    layer = Value(INTEGER, 1)
    next = Value(STRING, "")
    blend_in = Value(NUMBER, 0.0)
    blend_out = Value(NUMBER, 0.0)
    flags = Value(FLAGS, "")


class Ani(Played):
    KEYWORD = "ani"
    source = Value(STRING, "")
    reverse = Value(REVERSE, False)
    first_frame = Value(INTEGER, 0)
    last_frame = Value(INTEGER, -1)  # -1 is the source's last frame
    fps = Value(labelled("FPS"), 25.0)
    speed = Value(labelled("SPD"), 1.0)
    collision_scale = Value(labelled("CVS"), 1.0)


class AniAlias(Played):
    KEYWORD = "aniAlias"
    original = Value(STRING, "")
    reverse = Value(REVERSE, False, optional=True)


class AniComb(Played):
    """A blend of the `count` animations whose names are `prefix` and a number from 1."""

    KEYWORD = "aniComb"
    prefix = Value(STRING, "")
    count = Value(INTEGER, 0)


class AniBlend(Animation):
    KEYWORD = "aniBlend"
    layer = Value(INTEGER, 0, optional=True)
    next = Value(STRING, "")
    blend_in = Value(NUMBER, 0.0, optional=True)
    blend_out = Value(NUMBER, 0.0, optional=True)


class EventTag(Event):
    KEYWORD = "*eventTag"
    frame = Value(INTEGER, 0, optional=True)
    tag = Value(STRING, "")
    first = Value(STRING, "", optional=True)
    second = Value(STRING, "", optional=True)
    attach = Value(_ATTACH, False)


class EventSfx(Event):
    KEYWORD = "*eventSFX"
    name = Value(STRING, "")
    range = Value(labelled("R"), 1000.0)
    empty_slot = Value(_EMPTY_SLOT, False)


class EventSfxGround(EventSfx):
    KEYWORD = "*eventSFXGrnd"


class EventPfx(Event):
    KEYWORD = "*eventPFX"
    handle = Value(INTEGER, 0, optional=True)
    name = Value(STRING, "")
    node = Value(STRING, "", optional=True)
    attach = Value(_ATTACH, False)


class EventPfxStop(Event):
    KEYWORD = "*eventPFXStop"
    handle = Value(INTEGER, 0)


class EventPfxGround(Event):
    KEYWORD = "*eventPFXGrnd"


class EventMorph(Event):
    KEYWORD = "*eventMMStartAni"
    name = Value(STRING, "")
    node = Value(STRING, "", optional=True)
    intensity = Value(labelled("I"), 1.0)
    hold_time = Value(labelled("H"), 0.0)


class EventSwapMesh(Event):
    """Swaps the meshes that two slots hold, as in drawing a weapon."""

    KEYWORD = "*eventSwapMesh"
    node = Value(STRING, "")
    other_node = Value(STRING, "")


class EventCameraTremor(Event):
    KEYWORD = "*eventCamTremor"
    range = Value(NUMBER, 0.0)
    duration = Value(NUMBER, 0.0)
    least_amplitude = Value(NUMBER, 0.0)
    greatest_amplitude = Value(NUMBER, 0.0)


def _new_script() -> list[Statement]:
    animations = [AniEnum(AniEnum.KEYWORD), Statement("{"), Statement("}")]
    return [Model.new(), Statement("{"), *animations, Statement("}")]


@dataclass(eq=False)
class Document(Script):
    statements: list[Statement] = field(default_factory=_new_script)

    KINDS = (
        *(Model, MeshAndTree, RegisterMesh, AniEnum, ModelTag),
        *(Ani, AniAlias, AniBlend, AniComb, AniDisable),
        *(AniMaxFps, AniSync, AniBatch, BatchPart),
        *(EventTag, EventSfx, EventSfxGround, EventMorph, EventCameraTremor),
        *(EventPfx, EventPfxStop, EventPfxGround, EventSwapMesh),
    )

    @property
    def skeleton(self) -> MeshAndTree | None:
        return self.first(MeshAndTree)

    @property
    def meshes(self) -> tuple[RegisterMesh, ...]:
        return self.all(RegisterMesh)

    @property
    def animations(self) -> tuple[Animation, ...]:
        return self.all(Animation)

    def add(self, statement: S) -> S:
        """Add a statement after the last of its sort."""
        if isinstance(statement, MeshAndTree):
            return self.insert_after([Model], statement)
        if isinstance(statement, RegisterMesh):
            return self.insert_after([RegisterMesh, MeshAndTree, Model], statement)
        if not self.first(AniEnum):
            opening = self.insert_after([RegisterMesh, MeshAndTree, Model], AniEnum("aniEnum"))
            inside = self.statements.index(opening) + 1
            self.statements[inside:inside] = [Statement("{"), Statement("}")]
        return self.insert_after([Animation, AniEnum], statement)


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    skeleton = document.skeleton
    return {
        "name": document.name,
        "skeleton": skeleton.source if skeleton else None,
        "meshes": [mesh.source for mesh in document.meshes],
        "animations": [animation.name for animation in document.all(Ani)],
        "aliases": len(document.all(AniAlias)),
        "blends": len(document.all(AniBlend)),
        "combinations": len(document.all(AniComb)),
        "disabled": len(document.all(AniDisable)),
        "events": sum(len(animation.events) for animation in document.animations),
        "sources": sorted({animation.source for animation in document.all(Ani)}),
        "unknown_keywords": sorted({statement.keyword for statement in document.unknown}),
    }
