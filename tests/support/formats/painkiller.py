"""One small file for each of the game's formats."""

from .. import painkiller_samples

SAMPLES = {
    "imp.pkmdl": painkiller_samples.model,
    "imp.walk.ani": painkiller_samples.animation,
    "cellar.mpk": painkiller_samples.level(),
    "cellar.dat": painkiller_samples.map_dat(),
}
