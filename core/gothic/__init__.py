"""Gothic 1 and 2: source and compiled models, scripts, textures and lens flares."""

from ..game import Format, Game

GAME = Game(
    key="gothic",
    label="Gothic",
    scale=0.01,
    formats=(
        Format((".asc",), "ASC model or animation", codec="asc"),
        Format((".mds",), "MDS model script", codec="mds"),
        Format((".mms",), "MMS morph mesh script", codec="mms"),
        Format((".mrm",), "MRM static mesh", codec="mrm"),
        Format((".mdh",), "MDH hierarchy", codec="mdh"),
        Format((".mdm",), "MDM model mesh", codec="mdm"),
        Format((".mdl",), "MDL model", codec="mdl"),
        Format((".man",), "MAN animation", codec="man"),
        Format((".mmb",), "MMB morph mesh", codec="mmb"),
        Format((".tex",), "TEX texture", codec="tex"),
        Format((".zen",), "ZEN archive", codec="zen"),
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
)
