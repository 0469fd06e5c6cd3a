"""One lossless codec a format of Painkiller."""
