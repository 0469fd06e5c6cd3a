"""GTA III: models and textures, A3D component trees, and the IDE, IPL and COL made from those."""

from ..game.declaration import Format, Game
from .dff_properties import COMPRESS, MODEL_SECTIONS
from .properties import EXPORT_OPTIONS, IMPORT_OPTIONS, SECTIONS

GAME = Game(
    key="gta3",
    label="GTA III",
    formats=(
        Format((".a3d",), "A3D component tree"),
        Format((".ide",), "IDE definition list"),
        Format((".ipl",), "IPL placement list"),
        Format((".col",), "COL collision file"),
        Format((".dff",), "DFF model"),
        Format((".txd",), "TXD texture dictionary"),
    ),
    refused={
        ".img": "an IMG archive",
        ".dir": "the index of an IMG archive",
        ".ifp": "an IFP animation package",
        ".zon": "a list of zones",
        ".scm": "a compiled mission script",
        ".gxt": "a GXT text table",
    },
    sections=(*SECTIONS, *MODEL_SECTIONS),
    import_options=IMPORT_OPTIONS,
    export_options=(*EXPORT_OPTIONS, COMPRESS),
    has_lights=True,
)
