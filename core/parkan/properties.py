"""What a table holds besides its materials' names, and the options for archives."""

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

SECTIONS = (Section("Material Table", "node", (ROWS, LIGHTMAPS, ENTRY_NAME), kinds=("slots",)),)

ENTRY_TO_OPEN = Property(
    "entry", "Entry", "", "Which table of an archive to open. Left empty, the tables are listed"
)
ENTRY_TO_WRITE = Property(
    "entry", "Entry", "", "The table's name inside an archive. Left empty, it keeps its own"
)
IMPORT_OPTIONS = (ENTRY_TO_OPEN, NEW_SWATCH)
EXPORT_OPTIONS = (ENTRY_TO_WRITE,)
