"""What a modder edits on a Morrowind material, besides its shader."""

from ..scene.material import DepthSection
from ..scene.properties import Property, Section

AMBIENT = Property(
    "morrowind_ambient", "Ambient", (1.0, 1.0, 1.0), "Its colour in shadow", subtype="COLOR"
)
SPECULAR = Property(
    "morrowind_specular", "Specular", (0.0, 0.0, 0.0), "The colour of highlights", subtype="COLOR"
)
GLOSSINESS = Property(
    "morrowind_glossiness", "Glossiness", 0.0, "How tight highlights are", limits=(0, 128)
)
DEPTH_TEST = Property(
    "morrowind_depth_test",
    "Depth Test",
    True,
    "What stands in front hides it. Off, it shows through walls",
)
DEPTH_WRITE = Property(
    "morrowind_depth_write",
    "Depth Write",
    True,
    "It hides what lies behind. Off suits smoke and glows",
)

MATERIAL_SECTIONS = (
    Section("Lighting", "material", (AMBIENT, SPECULAR, GLOSSINESS)),
    DepthSection("Z Buffer", "material", (DEPTH_TEST, DEPTH_WRITE)),
)
