"""What a modder edits on Gothic's source files: ASC, MDS and MMS."""

from ..game import Property, Section

SCRIPT_FIELDS = {
    "layer": Property(
        "gothic_script_layer",
        "Layer",
        1,
        "An animation replaces those on its own layer, and plays over those on lower ones",
        limits=(0, 100),
    ),
    "blend_in": Property(
        "gothic_script_blend_in", "Blend In", 0.0, "Seconds in which it fades in", limits=(0, 5)
    ),
    "blend_out": Property(
        "gothic_script_blend_out", "Blend Out", 0.0, "Seconds in which it fades out", limits=(0, 5)
    ),
    "flags": Property(
        "gothic_script_flags",
        "Flags",
        "",
        "MDS: M moves the model, R turns it, E waits for the layer, F flies, I idles. "
        "MMS: L loops, D picks frames at random, S is a whole shape, R becomes the reference",
    ),
    "next": Property(
        "gothic_script_next", "Next", "", "The animation that follows; its own name loops. MDS only"
    ),
    "hold_time": Property(
        "gothic_script_hold",
        "Hold",
        -1.0,
        "Seconds before it fades out; -1 holds it for ever. MMS only",
        limits=(-1, 60),
    ),
}
"""By the name of the value in a script's statement."""

BODY = Property(
    "gothic_body",
    "Body",
    "",
    "Which of the meshes that an MDS registers to open, by its file name. Empty for the first",
)
WRITE_SOURCES = Property(
    "gothic_write_sources",
    "Write ASC Files",
    False,
    "With an MDS or MMS, also write edited meshes and keys into the ASC files that it names",
)

SECTIONS = (Section("Script", "animation", tuple(SCRIPT_FIELDS.values())),)
IMPORT_OPTIONS = (BODY,)
EXPORT_OPTIONS = (WRITE_SOURCES,)
