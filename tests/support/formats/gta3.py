"""One small file for each of the game's formats."""

from .. import dff_samples, gta3_samples

SAMPLES = {
    "dock.a3d": gta3_samples.A3D,
    "dock.ide": gta3_samples.IDE,
    "dock.ipl": gta3_samples.IPL,
    "dock.col": gta3_samples.COL,
    "van.dff": dff_samples.van(),
    "van.txd": dff_samples.van_textures(),
    "figure.dff": dff_samples.figure(),
}
