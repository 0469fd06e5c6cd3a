"""Gothic 1 and 2: source and compiled models, scripts, textures and lens flares."""

from ..game import Format, Game
from . import compiled_properties, flare_properties, properties

GAME = Game(
    key="gothic",
    label="Gothic",
    scale=0.01,
    formats=(
        Format((".asc",), "ASC model or animation", codec="asc", adapter="asc", animated=True),
        Format((".mds",), "MDS model script", codec="mds", adapter="mds", animated=True),
        Format((".mms",), "MMS morph mesh script", codec="mms", adapter="mms", animated=True),
        Format((".mrm",), "MRM static mesh", codec="mrm", adapter="mrm"),
        Format((".mdh",), "MDH hierarchy", codec="mdh", adapter="mdh"),
        Format((".mdm",), "MDM model mesh", codec="mdm", adapter="mdm"),
        Format((".mdl",), "MDL model", codec="mdl", adapter="mdl"),
        Format((".man",), "MAN animation", codec="man", adapter="man", role="animation"),
        Format((".mmb",), "MMB morph mesh", codec="mmb", adapter="mmb", animated=True),
        Format((".tex",), "TEX texture", codec="tex", adapter="tex", role="image"),
        Format((".zen",), "ZEN archive", codec="zen", adapter="zen"),
    ),
    refused={
        ".msh": "an MSH mesh",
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
