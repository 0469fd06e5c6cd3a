"""Controllers, which play keys on their target."""

from typing import Annotated

from ....binary import F32, I16, I32, U8, U16, U32, Flag, ListOf, Record, String, When
from .links import NO_LINK, Pointer, Ref, Refs, no_items
from .objects import NiObject, Text

LOOP_BITS = 0b110
"""Of a controller's flags: 0 cycles, 1 reverses and 2 holds."""
ACTIVE_BIT = 0b1000


class NiTimeController(NiObject):
    next: Ref = NO_LINK
    flags: U16 = ACTIVE_BIT
    frequency: F32 = 1.0
    phase: F32 = 0.0
    start_time: F32 = 0.0
    stop_time: F32 = 0.0
    target: Pointer = NO_LINK


class KeyedController(NiTimeController):
    """A controller whose keys are in one other block. No file names this class."""

    data: Ref = NO_LINK


class NiKeyframeController(KeyedController): ...


class NiVisController(KeyedController): ...


class NiMaterialColorController(KeyedController): ...


class NiLightColorController(KeyedController): ...


class NiFloatController(KeyedController): ...


class NiAlphaController(NiFloatController): ...


class NiRollController(NiFloatController): ...


class NiMorpherController(KeyedController): ...


class NiGeomMorpherController(NiMorpherController):
    always_update: U8 = 0


class NiUVController(NiTimeController):
    uv_set: U16 = 0
    data: Ref = NO_LINK


class NiFlipController(NiTimeController):
    slot: U32 = 0
    flip_start_time: F32 = 0.0
    seconds_per_frame: F32 = 0.0
    sources: Refs = no_items()


class NiLookAtController(NiTimeController):
    look_at: Pointer = NO_LINK


class NiPathController(NiTimeController):
    bank_direction: I32 = 1
    max_bank_angle: F32 = 0.0
    smoothing: F32 = 0.0
    follow_axis: I16 = 0
    path_data: Ref = NO_LINK
    percentage_data: Ref = NO_LINK


class SequenceTrack(Record):
    node_name: Text = ""
    controller: Ref = NO_LINK


class NiSequence(NiObject):
    name: Text = ""
    accumulation_root: Text = ""
    text_keys: Ref = NO_LINK
    tracks: Annotated[list[SequenceTrack], ListOf(SequenceTrack)] = no_items()


class ManagedSequence(Record):
    name: Text = ""
    external: Annotated[int, Flag(U8, "file_name")] = 0
    file_name: Annotated[str | None, String(), When("external")] = None
    unknown: Annotated[I32, When(lambda s: not s.external)] = 0
    unknown_block: Annotated[Ref, When(lambda s: not s.external)] = NO_LINK
    tracks: Annotated[list[SequenceTrack], ListOf(SequenceTrack)] = no_items()


class NiKeyframeManager(NiTimeController):
    sequences: Annotated[list[ManagedSequence], ListOf(ManagedSequence)] = no_items()
