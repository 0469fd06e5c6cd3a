"""One small file for each of the game's formats."""

from .. import parkan_samples

SAMPLES = {
    "hall.wea": parkan_samples.TABLE,
    "walker.msh": parkan_samples.model(),
    "maps.rlb": parkan_samples.archive(
        ("hall.wea", b"WEAR", parkan_samples.TABLE), ("wall", b"MAT0", parkan_samples.material("a"))
    ),
}
