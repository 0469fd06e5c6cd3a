"""What a modder edits on Gothic's source files: ASC, MDS and MMS."""

from dataclasses import replace

from ..scene.properties import Property, Section
from .compiled_properties import LAYER

_MDS, _MMS = (".asc", ".mds"), (".asc", ".mms", ".mmb")
_BOTH = (*_MDS, *_MMS)

SCRIPT_FIELDS = {
    "layer": replace(LAYER, key="gothic_script_layer", extensions=(*_MDS, ".mms")),
    "blend_in": Property(
        "gothic_script_blend_in",
        "Blend In",
        0.0,
        "Seconds in which it fades in",
        limits=(0, 5),
        extensions=_BOTH,
    ),
    "blend_out": Property(
        "gothic_script_blend_out",
        "Blend Out",
        0.0,
        "Seconds in which it fades out",
        limits=(0, 5),
        extensions=_BOTH,
    ),
    "flags": Property(
        "gothic_script_flags",
        "Flags",
        "",
        "MDS: M moves the model, R turns it, E waits for the layer, F flies, I idles. "
        "MMS: L loops, D picks frames at random, S is a whole shape, R becomes the reference",
        extensions=_BOTH,
    ),
    "next": Property(
        "gothic_script_next",
        "Next",
        "",
        "The animation that follows; its own name loops. MDS only",
        extensions=_MDS,
    ),
    "hold_time": Property(
        "gothic_script_hold",
        "Hold",
        -1.0,
        "Seconds before it fades out; -1 holds it for ever. MMS only",
        limits=(-1, 60),
        extensions=_MMS,
    ),
}
"""By the name of the value in a script's statement."""

BODY = Property(
    "gothic_body",
    "Body",
    "",
    "Which of the meshes that an MDS registers to open, by its file name. Empty for the first",
    extensions=(".mds",),
)
WRITE_SOURCES = Property(
    "gothic_write_sources",
    "Write ASC Files",
    True,
    "With an MDS or MMS, write edited meshes and keys into the ASC files that it names. "
    "Without this, only the script and new files are written",
    extensions=(".mds", ".mms"),
)
RESTORE_SOURCES = Property(
    "gothic_restore_sources",
    "Restore ASC Files",
    False,
    "With an MDS or MMS, put the ASC files that hold no edit back as they were imported. "
    "This discards what other programs have changed in them",
    extensions=(".mds", ".mms"),
)

SECTIONS = (Section("Script", "animation", tuple(SCRIPT_FIELDS.values())),)
IMPORT_OPTIONS = (BODY,)
EXPORT_OPTIONS = (WRITE_SOURCES, RESTORE_SOURCES)
