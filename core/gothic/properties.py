"""What a modder edits on Gothic's source files: ASC, MDS and MMS."""

from ..game import Property, Section

SECTIONS: tuple[Section, ...] = ()
EXPORT_OPTIONS: tuple[Property, ...] = ()
