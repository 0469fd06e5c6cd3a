"""One lossless codec a format of Morrowind."""
