"""One small file of our own making for each format."""

from oldbones.core.files import serialise
from oldbones.core.formats import file_type

from . import gothic_compiled_samples as compiled
from . import gothic_text_samples as gothic
from . import gta3_samples, painkiller_samples, parkan_samples
from .head_sample import head
from .morrowind_samples import skinned_shape
from .mutations import mutations

SAMPLES = {
    "head.nif": head,
    "body.nif": skinned_shape,
    "imp.pkmdl": painkiller_samples.model,
    "imp.walk.ani": painkiller_samples.animation,
    "dock.a3d": gta3_samples.A3D,
    "dock.ide": gta3_samples.IDE,
    "dock.ipl": gta3_samples.IPL,
    "dock.col": gta3_samples.COL,
    "beetle.asc": gothic.SKINNED_ASC,
    "beetle.mds": gothic.MDS,
    "flag.mms": gothic.MMS,
    "flares.zen": gothic.LENS_FLARES,
    "rock.mrm": compiled.static_mesh,
    "arm.mdh": compiled.hierarchy,
    "arm.mdm": compiled.model_mesh,
    "door.mdl": compiled.model,
    "arm-s_wave.man": compiled.animation,
    "spike.mmb": compiled.morph_mesh,
    "rock-c.tex": compiled.texture,
    "hall.wea": parkan_samples.TABLE,
    "maps.rlb": parkan_samples.archive(
        ("hall.wea", b"WEAR", parkan_samples.TABLE), ("wall", b"MAT0", parkan_samples.material("a"))
    ),
}


def write_samples(folder):
    for name, sample in SAMPLES.items():
        path = folder / name
        path.write_bytes(sample if isinstance(sample, bytes) else serialise(sample(), path))
    return folder


def mutants(path, count):
    data = path.read_bytes()
    is_text = hasattr(file_type(path).codec.parse(data), "bom")
    return mutations(data, seed=6, count=count, text=is_text)
