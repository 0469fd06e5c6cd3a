"""What the user can edit of compiled models, their materials and their animations."""

from ..scene.properties import Property, Section

TURNED = Property(
    "gothic_compiled_turned",
    "Turned by the Compiler",
    False,
    "The model stands half a turn from its ASC, as the game's compiler leaves it",
)
LAYER = Property(
    "gothic_compiled_layer",
    "Layer",
    1,
    "An animation replaces those on its own layer, and plays over those on lower ones",
    limits=(0, 100),
    extensions=(".man", ".mmb"),
)
NEXT = Property(
    "gothic_compiled_next", "Next", "", "The animation that follows this MAN", extensions=(".man",)
)
TEXTURE_FPS = Property(
    "gothic_material_texture_fps",
    "Texture Frames a Second",
    0.0,
    "How fast the game plays a texture whose name ends in _A0",
    limits=(0, 60),
)

_GROUPS = ("Undefined", "Metal", "Stone", "Wood", "Earth", "Water", "Snow")

MATERIAL_FIELDS = {
    "group": Property(
        "gothic_material_group",
        "Made Of",
        0,
        "What it sounds like underfoot and when it is hit",
        choices=dict(enumerate(_GROUPS)),
    ),
    "no_collision": Property(
        "gothic_material_no_collision", "No Collision", False, "Things pass through these faces"
    ),
    "no_lightmap": Property(
        "gothic_material_no_lightmap", "No Lightmap", False, "Lit at its vertices, also indoors"
    ),
    "texture_fps": TEXTURE_FPS,
    "environment_mapping": Property(
        "gothic_material_reflects", "Reflects", False, "Shines like metal. Gothic 2 only"
    ),
    "environment_strength": Property(
        "gothic_material_reflection",
        "Reflection",
        1.0,
        "How strongly it shines",
        limits=(0, 1),
        shown_if=("gothic_material_reflects", (True,)),
    ),
}
"""By the name of the field in a compiled material."""

SECTIONS = (
    Section("Compiled Model", "node", (TURNED,), kinds=("armature",)),
    Section("Compiled Material", "material", tuple(MATERIAL_FIELDS.values())),
    Section("Compiled Animation", "animation", (LAYER, NEXT)),
)
