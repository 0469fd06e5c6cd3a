"""One lossless codec a format of GTA III."""
