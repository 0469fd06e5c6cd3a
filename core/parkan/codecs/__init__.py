"""One lossless codec a format of Parkan."""
