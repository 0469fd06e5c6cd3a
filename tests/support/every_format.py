"""One small file of our own making for each format."""

from oldbones.core.formats import file_type, serialise

from .formats import gothic, gta3, morrowind, painkiller, parkan
from .mutations import mutations

SAMPLES = morrowind.SAMPLES | painkiller.SAMPLES | gta3.SAMPLES | gothic.SAMPLES | parkan.SAMPLES


def write_samples(folder):
    for name, sample in SAMPLES.items():
        path = folder / name
        path.write_bytes(sample if isinstance(sample, bytes) else serialise(sample(), path))
    return folder


def mutants(path, count):
    data = path.read_bytes()
    is_text = file_type(path).role.is_text
    return mutations(data, seed=6, count=count, text=is_text)
