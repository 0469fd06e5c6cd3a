"""Between Parkan's Documents and the neutral Scene."""
