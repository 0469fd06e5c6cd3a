"""One small file for each of the game's formats."""

from .. import gothic_compiled_samples as compiled
from .. import gothic_text_samples as gothic

SAMPLES = {
    "beetle.asc": gothic.SKINNED_ASC,
    "beetle.mds": gothic.MDS,
    "flag.mms": gothic.MMS,
    "flares.zen": gothic.LENS_FLARES,
    "rock.mrm": compiled.static_mesh,
    "stones.3ds": compiled.rock_3ds,
    "hut.msh": compiled.polygon_mesh,
    "hut.zen": compiled.world,
    "arm.mdh": compiled.hierarchy,
    "arm.mdm": compiled.model_mesh,
    "door.mdl": compiled.model,
    "arm-s_wave.man": compiled.animation,
    "spike.mmb": compiled.morph_mesh,
    "rock-c.tex": compiled.texture,
}
