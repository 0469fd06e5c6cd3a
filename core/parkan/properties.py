"""A table's values besides its names, a mesh's place in its model, and the options for archives."""

from ..scene.properties import Property, Section
from ..scene.slots import NEW_SWATCH, SlotTable

LEGACY_ID = Property(
    "legacy_id", "Legacy Id", 0, "The number before the name. The game reads it and never uses it"
)
LIGHTMAP_NAME = Property("name", "Name", "", "An entry of LightMap.lib, such as BUNKER_LM.0")

ROWS = SlotTable("parkan_rows", "Rows", [], "One for each material slot", columns=(LEGACY_ID,))
LIGHTMAPS = Property(
    "parkan_lightmaps",
    "Lightmaps",
    [],
    "The pictures of baked light that the model uses, in order",
    columns=(LIGHTMAP_NAME, LEGACY_ID),
)
ENTRY_NAME = Property(
    "parkan_entry", "Entry", "", "The table's name inside an archive, such as bunker.wea"
)

COCKPIT = 4
DAMAGE_STAGE = Property(
    "parkan_damage_stage",
    "Damage Stage",
    0,
    "How damaged the part is while the game draws this mesh",
    choices={0: "Intact", 1: "First", 2: "Second"},
)
LEVEL_OF_DETAIL = Property(
    "parkan_level",
    "Level of Detail",
    0,
    "From how far the game draws this mesh",
    choices={0: "0, Nearest", 1: "1", 2: "2", 3: "3, Furthest", COCKPIT: "From Its Own Cockpit"},
)

SECTIONS = (
    Section("Material Table", "node", (ROWS, LIGHTMAPS, ENTRY_NAME), kinds=("slots",)),
    Section("Slot", "node", (DAMAGE_STAGE, LEVEL_OF_DETAIL), kinds=("mesh",)),
)

LIBRARIES = (".lib", ".rlb", ".dlb", ".res", ".trf")
ENTRY_TO_OPEN = Property(
    "entry",
    "Entry",
    "",
    "Which model or table of an archive to open. Left empty, they are listed",
    extensions=LIBRARIES,
)
ENTRY_TO_WRITE = Property(
    "entry",
    "Entry",
    "",
    "Its name inside an archive. Left empty, it keeps its own",
    extensions=LIBRARIES,
)
IMPORT_OPTIONS = (ENTRY_TO_OPEN, NEW_SWATCH)
EXPORT_OPTIONS = (ENTRY_TO_WRITE,)
