"""What a modder edits on Gothic's lens flares."""

from ..game import Section

SECTIONS: tuple[Section, ...] = ()
