"""What a modder edits on Gothic's compiled files."""

from ..game import Section

SECTIONS: tuple[Section, ...] = ()
