"""Gothic 1 and 2: source and compiled models, scripts, textures and lens flares."""

from ..game.declaration import Format, Game
from . import compiled_properties, flare_properties, properties

GAME = Game(
    key="gothic",
    label="Gothic",
    scale=0.01,
    formats=(
        Format((".asc",), "ASC model or animation"),
        Format((".mds",), "MDS model script"),
        Format((".mms",), "MMS morph mesh script"),
        Format((".3ds",), "3DS static mesh"),
        Format((".mrm",), "MRM static mesh"),
        Format((".msh",), "MSH polygon mesh", recognises=lambda head: head.startswith(b"\x00\xb0")),
        Format((".mdh",), "MDH hierarchy"),
        Format((".mdm",), "MDM model mesh"),
        Format((".mdl",), "MDL model"),
        Format((".man",), "MAN animation"),
        Format((".mmb",), "MMB morph mesh"),
        Format((".tex",), "TEX texture"),
        Format((".zen",), "ZEN archive"),
    ),
    refused={
        ".msb": "a compiled model script",
        ".dat": "a compiled script",
        ".src": "a list of scripts",
        ".d": "a script",
        ".bin": "a compiled cutscene library",
        ".csl": "a cutscene library",
        ".fnt": "a font",
        ".dls": "a music instrument bank",
        ".sgt": "a music segment",
        ".sty": "a music style",
    },
    sections=properties.SECTIONS + compiled_properties.SECTIONS + flare_properties.SECTIONS,
    import_options=properties.IMPORT_OPTIONS,
    export_options=properties.EXPORT_OPTIONS,
)
