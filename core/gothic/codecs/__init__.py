"""One lossless codec a format of Gothic."""
