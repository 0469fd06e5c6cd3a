"""What the user edits on a DFF's bones and materials, and how textures are written."""

from ..scene.properties import Property, Section

BONE_ID = Property(
    "gta3_bone_id", "Bone Id", -1, "The number by which animations find it. A new bone is given one"
)


def _lighting(key: str, label: str, description: str) -> Property:
    return Property(key, label, 1.0, description, limits=(0, 1))


LIGHTING = (
    _lighting("gta3_ambient", "Ambient", "How much of the surrounding light it takes"),
    _lighting("gta3_specular", "Specular", "How strongly a vehicle's paint reflects"),
    _lighting("gta3_diffuse", "Diffuse", "How much of the sun's light it takes"),
)
"""In the file's order."""

MODEL_SECTIONS = (
    Section("Bone", "node", (BONE_ID,), kinds=("bone",)),
    Section("Lighting", "material", LIGHTING),
)

COMPRESS = Property(
    "compress_textures",
    "Compress Textures",
    True,
    "Store the textures that are added to a TXD as DXT, at a quarter of the size or less",
)
